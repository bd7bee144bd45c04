// The look that all charts share. Chart.js draws them.
/* global Chart, html, go */
/* exported chart, lineStyle, failureMarks, dropHiddenCharts, colour */

const pointShapes = ["circle", "rect", "triangle", "rectRot"];

/** @type {(name: string) => string} */
const colour = (name) => window.getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * Points are hollow, and differ in shape and size, so that equal values stay in sight.
 * @type {(position: number, hue?: number) => object}
 */
const lineStyle = (position, hue = position) => ({
  borderColor: colour(`series${hue % 6}`),
  backgroundColor: "transparent",
  borderWidth: 1.5,
  pointStyle: pointShapes[position % pointShapes.length],
  pointRadius: 3 + 1.5 * (position % pointShapes.length),
  pointHoverRadius: 9,
});

/**
 * Crosses along the foot of a chart.
 * @type {(points: {x: number, tip: string, id?: string}[]) => Series[]}
 */
const failureMarks = (points) => points.length === 0 ? [] : [{
  label: "failed", data: points.map((point) => ({ ...point, y: 0.04 })), yAxisID: "foot",
  showLine: false, pointStyle: "crossRot", pointRadius: 6, borderWidth: 2, borderColor: colour("bad"),
}];

/** @typedef {{title: string, text: (value: number) => string, log?: boolean, ticks?: number[], range?: object}} Axis */

/** @type {(axis: Axis) => object} */
const scaleOf = ({ title, text, log, ticks, range }) => ({
  type: log ? "logarithmic" : "linear",
  title: { display: true, text: log ? `${title} (log scale)` : title, color: colour("faint") },
  grid: { color: colour("line") },
  ticks: { callback: text, color: colour("faint"), maxRotation: 0, maxTicksLimit: 9 },
  afterBuildTicks: (/** @type {{ticks: {value: number}[]}} */ scale) => {
    const wanted = ticks?.map((value) => ({ value }));
    const round = scale.ticks.filter(({ value }) => /^[125]e/.test(Number(value.toPrecision(6)).toExponential()));
    scale.ticks = wanted ?? (log && round.length > 2 ? round : scale.ticks);
  },
  ...range,
});

/** @type {(label: string, x: Axis, y: Axis, datasets: Series[]) => HTMLElement} */
const chart = (label, x, y, datasets) => {
  const canvas = html("canvas", { role: "img", "aria-label": label });
  const options = {
    animation: false,
    maintainAspectRatio: false,
    scales: { x: scaleOf(x), y: scaleOf(y), foot: { axis: "y", display: false, min: 0, max: 1 } },
    interaction: { mode: "point" },
    plugins: {
      legend: { position: "bottom", labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7, padding: 16, color: colour("text") } },
      tooltip: { callbacks: { title: () => "", label: (/** @type {{raw: Point}} */ { raw }) => raw.tip?.split("\n") } },
    },
    onClick: (/** @type {Event} */ _event, /** @type {{datasetIndex: number, index: number}[]} */ [hit]) => {
      const id = hit && datasets[hit.datasetIndex].data[hit.index].id;
      if (id) go({ case: id });
    },
  };
  // It takes its size from the page, which does not hold it yet.
  window.queueMicrotask(() => canvas.isConnected && new Chart(canvas, { type: "line", data: { datasets }, options }));
  return html("div", { class: "chart" }, canvas);
};

const dropHiddenCharts = () => {
  for (const drawn of Object.values(Chart.instances)) {
    if (!drawn.canvas.isConnected) drawn.destroy();
  }
};
