// Quantities as text, the same in every locale.
/* exported timeText, rateText, sizeText, percentText, ratioText */

/** @type {(value: number, step: number, units: string[]) => string} */
const scaled = (value, step, units) => {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; ++unit) value /= step;
  return `${Number(value.toPrecision(3))} ${units[unit]}`;
};

/** @type {(nanoseconds: number) => string} */
const timeText = (nanoseconds) => scaled(nanoseconds, 1000, ["ns", "µs", "ms", "s"]);

/** @type {(perSecond: number, unit: string) => string} */
const rateText = (perSecond, unit) => scaled(perSecond, 1000, ["", "k", "M", "G", "T", "P"]) + unit;

/** @type {(size: number, unit: string) => string} */
const sizeText = (size, unit) => {
  if (unit === "bytes") return scaled(size, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
  return size >= 1024 && Number.isInteger(Math.log2(size)) ? `2^${Math.log2(size)}` : String(size);
};

/** @type {(fraction: number) => string} */
const percentText = (fraction) => `${(100 * fraction).toFixed(fraction < 0.1 ? 1 : 0)}%`;

/** @type {(verdict: PhaseVerdict) => string} */
const ratioText = ({ ratio, interval }) =>
  `${ratio.toFixed(2)}× (${interval[0].toFixed(2)} to ${interval[1].toFixed(2)})`;
