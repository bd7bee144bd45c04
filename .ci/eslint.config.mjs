import js from "@eslint/js";

const browser = ["document", "window", "location", "history", "Event", "URLSearchParams"];

// The report's scripts are joined into one; each names what it takes from the others.
export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: Object.fromEntries(browser.map((name) => [name, "readonly"])) } },
];
