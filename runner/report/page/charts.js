// Throughput against size, the phases' shares, and trends over time.
/* global html, svg, groupBy, mainPhase, timeText, rateText, sizeText, percentText */
/* exported throughputFigure, shareBar, shareLegend, sparkline, trendChart */

const palette = ["#2b7bd6", "#e2791b", "#1f9e6e", "#b04fc4", "#c9a400", "#17a5b8", "#d9507e"];
const frame = { width: 580, height: 300, left: 78, right: 562, top: 12, bottom: 256 };
const transferPhases = ["upload", "kernel", "download"];
const failedInTrend = -2;

/** @typedef {{place: (value: number) => number, ticks: [number, string][], title: string}} Axis */

/** @type {(low: number, high: number, from: number, to: number) => (value: number) => number} */
const logScale = (low, high, from, to) => (value) =>
  from + ((to - from) * Math.log(value / low)) / Math.log(high / low);

/** @type {(values: number[], title: string, label: (value: number) => string) => Axis} */
const valueAxis = (values, title, label) => {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const steps = most / least > 50 ? [1] : [1, 2, 5];
  const marks = [];
  for (let decade = 10 ** Math.floor(Math.log10(least) - 1); decade <= 100 * most; decade *= 10) {
    for (const step of steps) marks.push(step * decade);
  }
  const low = Math.max(...marks.filter((mark) => mark < least));
  const high = Math.min(...marks.filter((mark) => mark > most));
  return {
    place: logScale(low, high, frame.bottom, frame.top),
    ticks: marks.filter((mark) => mark >= low && mark <= high).map((mark) => [mark, label(mark)]),
    title: `${title} (log scale)`,
  };
};

/** @type {(sizes: number[], unit: string) => Axis} */
const sizeAxis = (sizes, unit) => {
  const low = Math.floor(Math.log2(Math.max(1, Math.min(...sizes))));
  const high = Math.max(low + 1, Math.ceil(Math.log2(Math.max(...sizes))));
  /** @type {[number, string][]} */
  const ticks = [];
  for (let power = low; power <= high; power += Math.ceil((high - low) / 8)) {
    ticks.push([2 ** power, sizeText(2 ** power, unit)]);
  }
  const place = logScale(2 ** low, 2 ** high, frame.left + 8, frame.right - 8);
  return { place, ticks, title: `size in ${unit} (log scale)` };
};

/** @type {(x: Axis, y: Axis) => SVGElement} */
const emptyChart = (x, y) => {
  const { width, height, left, right, top, bottom } = frame;
  const chart = svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img" });
  for (const [value, label] of x.ticks) {
    const at = x.place(value);
    chart.append(
      svg("line", { class: "grid", x1: at, x2: at, y1: top, y2: bottom }),
      svg("text", { x: at, y: bottom + 16, "text-anchor": "middle" }, label),
    );
  }
  for (const [value, label] of y.ticks) {
    const at = y.place(value);
    chart.append(
      svg("line", { class: "grid", x1: left, x2: right, y1: at, y2: at }),
      svg("text", { x: left - 6, y: at + 4, "text-anchor": "end" }, label),
    );
  }
  const turned = `translate(11 ${(top + bottom) / 2}) rotate(-90)`;
  chart.append(
    svg("text", { x: (left + right) / 2, y: height - 8, "text-anchor": "middle" }, x.title),
    svg("text", { transform: turned, "text-anchor": "middle" }, y.title),
  );
  return chart;
};

/** @type {(style: Attributes, text: string) => HTMLElement} */
const legendEntry = (style, text) => {
  const sample = svg("line", { x1: 0, x2: 22, y1: 5, y2: 5, "stroke-width": 2, ...style });
  return html("span", {}, svg("svg", { width: 22, height: 10 }, sample), text);
};

/**
 * A phase with no bytes is drawn by its items, and one with neither by its time.
 * @type {(phase: PhaseResult) => {of: (phase: PhaseResult) => number, title: string, unit: string}}
 */
const measureFor = (phase) => {
  if (phase.bytesPerS > 0) return { of: (each) => each.bytesPerS, title: "bytes/s", unit: "B/s" };
  if (phase.itemsPerS > 0) return { of: (each) => each.itemsPerS, title: `${phase.unit}/s`, unit: "" };
  return { of: (each) => 1e9 / each.ns, title: "iterations/s", unit: "" };
};

/** @type {(results: CaseResult[], phaseName: string, devices: string[]) => Node[]} */
const throughputChart = (results, phaseName, devices) => {
  const timed = results.flatMap((result) =>
    result.phases.filter(({ name, ns }) => name === phaseName && ns > 0).map((phase) => ({ result, phase })),
  );
  if (timed.length === 0) return [html("p", { class: "faint" }, "No timings.")];
  const measure = measureFor(timed[0].phase);
  const points = timed.filter(({ phase }) => measure.of(phase) > 0);
  const withPeak = points.filter(({ phase }) => phase.share > 0 && measure.unit === "B/s");
  const peaks = new Map(withPeak.map(({ result }) => [result.device, result.peak]));
  const x = sizeAxis(points.map(({ result }) => result.size), results[0].sizeUnit);
  const rates = [...points.map(({ phase }) => measure.of(phase)), ...peaks.values()];
  const y = valueAxis(rates, `${phaseName} ${measure.title}`, (rate) => rateText(rate, measure.unit));
  const chart = emptyChart(x, y);
  const legend = html("div", { class: "legend" });
  /** @type {(device: string) => string} */
  const colourOf = (device) => palette[devices.indexOf(device) % palette.length];

  for (const [name, line] of groupBy(points, ({ result }) => `${result.device} ${result.build}`)) {
    const { device, build } = line[0].result;
    const dashes = build === "source" ? "none" : build.startsWith("spirv-native") ? "9 3 2 3" : "6 4";
    const style = { stroke: colourOf(device), "stroke-dasharray": dashes };
    line.sort((a, b) => a.result.size - b.result.size);
    const places = line.map(({ result, phase }) => [x.place(result.size), y.place(measure.of(phase))]);
    chart.append(svg("polyline", { class: "series", points: places.join(" "), ...style }));
    line.forEach(({ result, phase }, i) => {
      const tip = `${result.id}\n${timeText(phase.ns)}, ${rateText(measure.of(phase), measure.unit)}`;
      const dot = { cx: places[i][0], cy: places[i][1], r: 3, fill: style.stroke };
      chart.append(svg("circle", dot, svg("title", {}, tip)));
    });
    legend.append(legendEntry(style, name));
  }
  for (const [device, peak] of peaks) {
    const style = { stroke: colourOf(device), "stroke-dasharray": "1 3" };
    const at = y.place(peak);
    chart.append(svg("line", { class: "peak", x1: frame.left, x2: frame.right, y1: at, y2: at, ...style }));
    legend.append(legendEntry(style, `${device} peak, ${rateText(peak, "B/s")}`));
  }
  return [chart, legend];
};

/**
 * One workload, with a choice of settings and of phase.
 * @type {(job: string, results: CaseResult[], devices: string[]) => HTMLElement}
 */
const throughputFigure = (job, results, devices) => {
  const bySettings = groupBy(results, (result) => result.settings || "default settings");
  const phaseNames = new Set(results.flatMap((result) => result.phases.map((phase) => phase.name)));
  /** @type {(label: string, names: string[]) => HTMLSelectElement} */
  const chooser = (label, names) =>
    html("select", { "aria-label": label }, ...names.map((name) => html("option", { value: name }, name)));
  const settings = chooser("settings", [...bySettings.keys()]);
  const phase = chooser("phase", [...phaseNames]);
  phase.value = mainPhase(results[0])?.name ?? "";
  const drawing = html("div", {});
  const draw = () =>
    drawing.replaceChildren(...throughputChart(bySettings.get(settings.value) ?? [], phase.value, devices));
  const figure = html("figure", {}, html("h3", {}, job), phase, " ", settings, drawing);
  figure.addEventListener("change", draw);
  draw();
  return figure;
};

/** @type {(result: CaseResult) => Child} */
const shareBar = (result) => {
  const parts = result.phases.filter((phase) => transferPhases.includes(phase.name));
  const total = parts.reduce((sum, phase) => sum + phase.ns, 0);
  if (total === 0) return "";
  const bar = svg("svg", { class: "shares", width: 120, height: 12 });
  let x = 0;
  for (const { name, ns } of parts) {
    const box = { x, width: (120 * ns) / total, height: 12, fill: palette[transferPhases.indexOf(name)] };
    bar.append(svg("rect", box, svg("title", {}, `${name} ${timeText(ns)}, ${percentText(ns / total)}`)));
    x += box.width;
  }
  return bar;
};

/** @type {() => HTMLElement} */
const shareLegend = () => {
  const entries = transferPhases.map((name, i) => legendEntry({ stroke: palette[i], "stroke-width": 10 }, name));
  return html("p", { class: "legend" }, "Shares of the time:", ...entries);
};

/** @type {(trend: number[], x: (run: number) => number, y: (ns: number) => number, floor: number) => SVGElement[]} */
const trendMarks = (trend, x, y, floor) => {
  const places = trend.flatMap((ns, run) => (ns > 0 ? [[x(run).toFixed(1), y(ns).toFixed(1)]] : []));
  const failures = trend.flatMap((ns, run) =>
    ns === failedInTrend ? [svg("circle", { class: "failed", cx: x(run), cy: floor, r: 2.5 })] : [],
  );
  return [svg("polyline", { points: places.join(" "), fill: "none", stroke: palette[0] }), ...failures];
};

/** @type {(trend: number[]) => SVGElement} */
const sparkline = (trend) => {
  const times = trend.filter((ns) => ns > 0);
  // The margin keeps a steady case flat.
  const y = logScale(Math.min(...times) / 1.1, Math.max(...times) * 1.1, 21, 1);
  const marks = trendMarks(trend, (run) => 3 + (114 * run) / (trend.length - 1), y, 19);
  return svg("svg", { class: "trend", width: 120, height: 22 }, ...marks);
};

/** @type {(trend: number[], dates: string[]) => Child} */
const trendChart = (trend, dates) => {
  const times = trend.filter((ns) => ns > 0);
  if (times.length === 0) return "";
  const last = dates.length - 1;
  const marked = [...new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((last * quarter) / 4)))];
  /** @type {Axis} */
  const x = {
    place: (run) => frame.left + 16 + ((frame.right - frame.left - 32) * run) / last,
    ticks: marked.map((run) => [run, dates[run].slice(0, 10)]),
    title: "run",
  };
  const y = valueAxis(times, "median time", timeText);
  const chart = emptyChart(x, y);
  chart.append(...trendMarks(trend, x.place, y.place, frame.bottom));
  return chart;
};
