// Quantities as text, the same in every locale.
/* exported timeText, rateText, sizeText, percentText, ratioText, settingsText, sizesMeant */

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
  if (unit === "bytes" && size % 1024 === 0) return scaled(size, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
  return size >= 1024 && Number.isInteger(Math.log2(size)) ? `2^${Math.log2(size)}` : String(size);
};

/** @type {(fraction: number) => string} */
const percentText = (fraction) => `${(100 * fraction).toFixed(fraction < 0.1 ? 1 : 0)}%`;

/** @type {(ratio: Ratio) => string} */
const ratioText = ({ ratio, low, high }) => `${ratio.toFixed(3)}× (${low.toFixed(3)} to ${high.toFixed(3)})`;

/** @type {(settings: [string, string][]) => string} */
const settingsText = (settings) => settings.map((pair) => pair.join("=")).join(" ");

/**
 * What a word in lower case may mean as a size: 2^24, 16mi, 16m, 1e6, 1,000.
 * @type {(word: string) => number[]}
 */
const sizesMeant = (word) => {
  const [, base, power] = /^(\d+)(?:\^|\*\*)(\d+)$/.exec(word) ?? [];
  if (power) return [Number(base) ** Number(power)];
  const [, digits, prefix, binary] = /^([\d.e]+)([kmgt]?)(i?)b?$/.exec(word.replace(/[,_]/g, "")) ?? [];
  if (!digits) return [];
  return (binary ? [1024] : [1000, 1024]).map((step) => Number(digits) * step ** (prefix ? "kmgt".indexOf(prefix) + 1 : 0));
};
