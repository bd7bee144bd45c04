// Builds the page from nodes, never from markup, so that outside text stays text.
/* exported html, svg, groupBy, mainPhase, appendInPages */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {T}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function html(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 * @returns {Map<string, T[]>}
 */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/** @type {(result: CaseResult) => PhaseResult | undefined} */
const mainPhase = (result) => result.phases.find((phase) => phase.main);

/**
 * Appends a page of items, and returns a button that appends the next. Thousands of rows at once
 * would make every keystroke slow.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {number} pageSize
 * @param {(item: T) => Node} render
 * @returns {HTMLButtonElement}
 */
function appendInPages(parent, items, pageSize, render) {
  const more = html("button", { class: "more" });
  let shown = 0;
  const appendPage = () => {
    parent.append(...items.slice(shown, shown + pageSize).map(render));
    shown += pageSize;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${items.length - shown} left)`;
  };
  more.addEventListener("click", appendPage);
  appendPage();
  return more;
}
