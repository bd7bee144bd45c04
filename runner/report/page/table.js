// Every case, sorted and filtered.
/* global html, mainPhase, appendInPages, timeText, rateText, percentText, ratioText */
/* global shareBar, shareLegend, sparkline, trendChart */
/* exported caseTable */

/**
 * @typedef {{result: CaseResult, phase?: PhaseResult, verdict?: PhaseVerdict, text: string}} Row
 * @typedef {{title: string, numeric?: boolean, key?: (row: Row) => string | number | undefined,
 *            cell: (row: Row) => Child}} Column
 */

/** @type {(result: CaseResult) => HTMLElement} */
const statusCell = ({ status, expected, notes }) => {
  const tone = status === "passed" ? "good" : status === "skipped" || expected ? "faint" : "bad";
  const aside = expected ? "expected" : notes;
  return html("span", { class: tone }, aside ? `${status} (${aside})` : status);
};

/** @type {(row: Row) => Child} */
const changeCell = ({ verdict }) => {
  if (!verdict) return "";
  const tone = { slower: "bad", faster: "good" }[verdict.verdict] ?? "faint";
  const text = `${verdict.ratio.toFixed(2)}× ${verdict.verdict}`;
  return html("span", { class: tone, title: ratioText(verdict) }, text);
};

/** @type {(title: string, key: (phase: PhaseResult) => number, text: (phase: PhaseResult) => string) => Column} */
const phaseColumn = (title, key, text) => ({
  title,
  numeric: true,
  key: ({ phase }) => phase && key(phase),
  cell: ({ phase }) => (phase && key(phase) > 0 ? text(phase) : ""),
});

/** @type {Column[]} */
const resultColumns = [
  { title: "Case", key: ({ result }) => result.id, cell: ({ result }) => result.id },
  { title: "Status", key: ({ result }) => result.status, cell: ({ result }) => statusCell(result) },
  phaseColumn("Kernel", ({ ns }) => ns, ({ ns }) => timeText(ns)),
  phaseColumn("Spread", ({ spread }) => spread, ({ spread }) => percentText(spread)),
  phaseColumn("Throughput", ({ bytesPerS }) => bytesPerS, ({ bytesPerS }) => rateText(bytesPerS, "B/s")),
  phaseColumn("Of peak", ({ share }) => share, ({ share, cached }) => percentText(share) + (cached ? " (cache)" : "")),
  { title: "Shares", cell: ({ result }) => shareBar(result) },
];

/** @type {Column[]} */
const historyColumns = [
  { title: "Change", numeric: true, key: ({ verdict }) => verdict?.ratio, cell: changeCell },
  { title: "Trend", cell: ({ result }) => sparkline(result.trend) },
];

/** @type {(result: CaseResult, dates: string[]) => Child[]} */
const caseDetail = (result, dates) => {
  const phases = result.phases.map(({ name, ns, itemsPerS, unit }) =>
    `${name}: ${timeText(ns)}${itemsPerS > 0 ? `, ${rateText(itemsPerS, "")} ${unit}/s` : ""}`);
  return [
    html("pre", {}, [`build: ${result.build}`, ...phases, result.outputs, result.notes, result.reason].join("\n").trim()),
    html("pre", { class: "command" }, result.reproduce),
    dates.length > 1 ? trendChart(result.trend, dates) : "",
  ];
};

/** @type {(row: Row, columns: Column[], dates: string[]) => HTMLElement} */
const caseRow = (row, columns, dates) => {
  const cells = columns.map(({ numeric, cell }) => html("td", numeric ? { class: "number" } : {}, cell(row)));
  const line = html("tr", { class: "case", tabindex: 0 }, ...cells);
  const toggle = () => {
    if (line.nextElementSibling?.className === "detail") return line.nextElementSibling.remove();
    const detail = html("td", { colspan: columns.length }, ...caseDetail(row.result, dates));
    line.after(html("tr", { class: "detail" }, detail));
  };
  line.addEventListener("click", toggle);
  line.addEventListener("keydown", (event) => event.key === "Enter" && toggle());
  return line;
};

/**
 * Rows without a value come last either way.
 * @type {(rows: Row[], key: NonNullable<Column["key"]>, direction: number) => void}
 */
const sortRows = (rows, key, direction) => {
  const collator = new Intl.Collator("en", { numeric: true });
  rows.sort((first, second) => {
    const [a, b] = [key(first), key(second)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return direction * (typeof a === "number" ? a - Number(b) : collator.compare(a, String(b)));
  });
};

/** @type {(data: ReportData) => HTMLElement} */
const caseTable = (data) => {
  const verdicts = new Map(data.comparison?.phases.map((each) => [`${each.id}\n${each.phase}`, each]));
  const rows = data.cases.map((result) => {
    const phase = mainPhase(result);
    const verdict = verdicts.get(`${result.id}\n${phase?.name}`);
    const text = [result.id, result.status, result.build, verdict?.verdict].join(" ").toLowerCase();
    return { result, phase, verdict, text };
  });
  const columns = data.dates.length > 1 ? [...resultColumns, ...historyColumns] : resultColumns;
  const filter = html("input", { id: "filter", type: "search", placeholder: "Filter by words of the id, status or verdict" });
  const count = html("span", { id: "count", class: "faint" });
  const header = html("tr", {});
  const body = html("tbody", {});
  const footer = html("p", {});

  const show = () => {
    const words = filter.value.toLowerCase().split(" ");
    const matching = rows.filter(({ text }) => words.every((word) => text.includes(word)));
    count.textContent = ` ${matching.length} of ${rows.length}; click a row for more`;
    body.replaceChildren();
    footer.replaceChildren(appendInPages(body, matching, 200, (row) => caseRow(row, columns, data.dates)));
  };
  for (const { title, numeric, key } of columns) {
    const heading = html("th", numeric ? { class: "number" } : {}, key ? html("button", {}, title) : title);
    header.append(heading);
    if (!key) continue;
    heading.addEventListener("click", () => {
      const descending = heading.getAttribute("aria-sort") === "ascending";
      for (const other of header.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      sortRows(rows, key, descending ? -1 : 1);
      show();
    });
  }
  filter.addEventListener("input", show);
  show();
  const table = html("div", { class: "scroll" }, html("table", {}, html("thead", {}, header), body));
  return html("section", { id: "cases" }, html("h2", {}, "Cases"), filter, count, shareLegend(), table, footer);
};
