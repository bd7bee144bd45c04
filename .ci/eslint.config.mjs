import js from "@eslint/js";

// The report's scripts are joined into one; each names what it takes from the others.
export default [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: { document: "readonly" } } },
];
