// Which is fastest: sides of a versus, sweeps, and searches.
/* global data, html, svg, section, groupBy, appendInPages, pagedTable, caseLink, rowsOf, mainRow */
/* global chart, lineStyle, failureMarks, timeText, sizeText, ratioText, percentText, settingsText */
/* exported versusSection, rankingsSection, searchFigure, verdictCell */

/** @type {(ratio: Ratio, text: string) => HTMLElement} */
const verdictCell = (ratio, text) => {
  const tone = { slower: "bad", faster: "good" }[ratio.verdict] ?? "faint";
  return html("span", { class: tone, title: ratioText(ratio) }, `${text} ${ratio.verdict}`);
};

/** @type {(ratio: Ratio, span: number) => SVGElement} */
const intervalBar = ({ ratio, low, high }, span) => {
  /** @type {(value: number) => number} */
  const x = (value) => 80 + (74 * Math.log(value)) / span;
  return svg("svg", { class: "interval", width: 160, height: 16, "aria-hidden": "true" },
    svg("line", { class: "even", x1: 80, x2: 80, y1: 0, y2: 16 }),
    svg("line", { x1: x(low), x2: x(high), y1: 8, y2: 8 }),
    svg("circle", { cx: x(ratio), cy: 8, r: 3 }));
};

/** @type {(rows: Row[]) => Child} */
const versusSection = (rows) => {
  const sides = rows.flatMap(({ result: { id, versus }, phase }) =>
    versus?.phases[phase] ? [{ id, versus, phase, ratio: versus.phases[phase] }] : []);
  if (sides.length === 0) return "";
  const span = sides.reduce((most, { ratio }) => Math.max(most, -Math.log(ratio.low), Math.log(ratio.high)), 0.01);
  return section("versus", "Versus",
    pagedTable(["Case", "Phase", "Against", "Time ratio (95% interval)", ""], sides, 30, ({ id, versus, phase, ratio }) =>
      [caseLink(id), phase, `${versus.axis} ${versus.against}`, verdictCell(ratio, ratioText(ratio)), intervalBar(ratio, span)]));
};

/** @type {(ranked: Ranked[], effects: [string, number][]) => Child[]} */
const ranking = (ranked, effects) => {
  const [best, ...others] = ranked;
  /** @type {(each: Ranked) => string} */
  const tie = ({ tied, ns }) => (!tied ? "" : ns < 1.05 * best.ns ? "tied" : "too noisy to tell");
  const lead = others.map(tie).find(Boolean) ?? "winner";
  const table = pagedTable(["Values", "Time", "Margin", ""], ranked, 5, (each) => [
    each.id ? caseLink(each.id, each.values) : each.values,
    timeText(each.ns),
    each === best ? "" : `${each.ns < best.ns ? "-" : "+"}${percentText(Math.abs(each.ns / best.ns - 1))}`,
    html("span", { class: each === best ? "good" : "faint" }, each === best ? lead : tie(each)),
  ]);
  const strongest = Math.max(0.02, ...effects.map(([, ratio]) => Math.log(ratio)));
  const bars = effects.sort((a, b) => b[1] - a[1]).flatMap(([name, ratio]) =>
    [html("span", {}, name), html("meter", { max: strongest, value: Math.log(ratio), "aria-label": name }), html("span", {}, `${ratio.toFixed(2)}×`)]);
  if (bars.length === 0) return [table];
  return [table, html("div", {}, html("p", { class: "faint" }, "Each one's effect: the best time with another value, over the best."),
    html("div", { class: "effects" }, ...bars))];
};

/** @type {(trials: number[]) => Child} */
const trialsChart = (trials) => {
  if (!trials.some((ns) => ns > 0)) return "";
  let best = Infinity;
  const each = trials.map((ns, i) => ({ x: i + 1, y: ns || null, tip: `trial ${i + 1}: ${ns ? timeText(ns) : "failed"}` }));
  const soFar = each.map(({ x, y }) => ({ x, y: Number.isFinite((best = Math.min(best, y ?? best))) ? best : null }));
  return chart("The best time against trials",
    { title: "trial", text: (x) => (Number.isInteger(x) ? String(x) : ""), range: { min: 0, max: trials.length + 1 } },
    { title: "time", text: timeText, log: true },
    [{ label: "best so far", data: soFar, ...lineStyle(0), stepped: "before", pointRadius: 0, pointHitRadius: 0 },
      { label: "trial", data: each, ...lineStyle(0, 1), showLine: false, pointRadius: 2 },
      ...failureMarks(each.filter(({ y }) => y === null))]);
};

/** @type {(title: Child, search: Search) => HTMLElement} */
const searchFigure = (title, { tried, space, failed, gain, top, effects, trials }) =>
  html("figure", { class: "search" }, html("h3", {}, title),
    html("p", {}, `${tried} of ${space} tried, ${failed} failed.`,
      gain > 0 ? ` The winner is ${gain.toFixed(2)}× as fast as the default.` : "",
      top.length > 1 ? " Each time is that of its trial; a final in turns chose the winner." : ""),
    html("div", { class: "parts" }, ...(top.length > 0 ? ranking(top, Object.entries(effects)) : []), trialsChart(trials)));

/** @type {(rivals: StoredCase[]) => HTMLElement} */
const sweepFigure = (rivals) => {
  const rows = rivals.map((result) => mainRow(rowsOf(result))).sort((a, b) => a.ns - b.ns);
  const { setup, result, ns, phase } = rows[0];
  /** @type {(of: Setup, tuned: boolean) => string} */
  const settings = (of, tuned) => settingsText(Object.entries(of.settings).filter(([name]) => of.tuning.includes(name) === tuned));
  const effects = setup.tuning.flatMap((name) => {
    const other = rows.find((row) => row.setup.settings[name] !== setup.settings[name]);
    return other ? [/** @type {[string, number]} */ ([name, other.ns / ns])] : [];
  });
  const title = [setup.job, sizeText(result.size, setup.sizeUnit), setup.build, settings(setup, false), setup.device, phase];
  return html("figure", { class: "sweep" }, html("h3", {}, title.filter(Boolean).join(", ")),
    ...ranking(rows.map((row) => ({ id: row.result.id, values: settings(row.setup, true), ns: row.ns, tied: row.result.tied ?? false })), effects));
};

/**
 * A sweep is shown whole if any of its cases is, or the filter would pick the winner.
 * @type {(cases: StoredCase[]) => Child}
 */
const rankingsSection = (cases) => {
  const shown = new Set(cases.map(({ sweep }) => sweep));
  const sweeps = groupBy(data.cases.filter(({ sweep }) => sweep && shown.has(sweep)), ({ sweep }) => sweep);
  const figures = [
    ...cases.flatMap(({ id, tune }) => (tune ? [() => searchFigure(caseLink(id), tune)] : [])),
    ...[...sweeps.values()].map((rivals) => () => sweepFigure(rivals)),
  ];
  if (figures.length === 0) return "";
  const grid = html("div", { class: "figures" });
  return section("rankings", "Searches and sweeps", grid, appendInPages(grid, figures, 4, (make) => make()));
};
