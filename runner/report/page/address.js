// What is shown stands in the address, so that a link shows the same, and back and forward work.
/* global html, breakable */
/* exported currentView, go, caseLink */

/** @type {() => View} */
const currentView = () => {
  const given = new URLSearchParams(location.hash.slice(1));
  const [filter, phase, sort, open] = ["filter", "phase", "sort", "case"].map((key) => given.get(key) ?? "");
  return { filter, phase, sort, case: open };
};

/** @type {(change: Partial<View>) => string} */
const addressWith = (change) =>
  `#${new URLSearchParams(Object.entries({ ...currentView(), ...change }).filter(([, value]) => value))}`;

/** @type {(change: Partial<View>) => void} */
const go = (change) => {
  const typing = "filter" in change;
  // One entry for a filter, and not one for each letter.
  history[typing && history.state?.typing ? "replaceState" : "pushState"]({ typing }, "", addressWith(change));
  window.dispatchEvent(new Event("popstate"));
};

/** @type {(id: string, text?: string) => HTMLElement} */
const caseLink = (id, text) => {
  const link = html("a", { href: addressWith({ case: id }) }, ...(text ? [text] : breakable(id)));
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ case: id });
  });
  return link;
};
