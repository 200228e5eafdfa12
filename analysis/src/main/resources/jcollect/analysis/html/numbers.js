// Numbers for people, as the text reports write them.

export const UNKNOWN = "–";
const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const PLAIN = /** @type {const} */ ({ roundingMode: "halfEven", useGrouping: false });
const THREE_DIGITS = new Intl.NumberFormat("en-US", {
  ...PLAIN,
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const TENTHS = new Intl.NumberFormat("en-US", {
  ...PLAIN,
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
});

/** @param {number} value */
export function whole(value) {
  return GROUPED.format(value);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} value */
function digits(value) {
  if (value === 0) return "0";
  return Math.abs(value) >= 1e-5 && Math.abs(value) < 1e9 ? THREE_DIGITS.format(value) : value.toPrecision(3);
}

/** @param {number} value */
function scaled(value) {
  let power = 0;
  while (Math.abs(value) / 1000 ** power >= 999.5 && power < 6) power++;
  return digits(value / 1000 ** power) + " kMGTPE"[power].trim();
}

/** What is not quite nothing, or not quite all, does not pass for it. @param {number} fraction */
export function percent(fraction) {
  if (!Number.isFinite(fraction)) return UNKNOWN;
  if (fraction > 0 && fraction < 0.0005) return "<0.1%";
  return fraction < 1 && fraction >= 0.9995 ? ">99.9%" : `${TENTHS.format(100 * fraction)}%`;
}

/** @param {number} value */
export function seconds(value) {
  const size = Math.abs(value);
  if (size === 0 || size >= 0.9995) return `${digits(value)} s`;
  if (size >= 0.9995e-3) return `${digits(value * 1e3)} ms`;
  return size >= 0.9995e-6 ? `${digits(value * 1e6)} µs` : `${digits(value * 1e9)} ns`;
}

/** @param {number} value @param {number} precision */
export function bytes(value, precision = 4) {
  const power = Math.min(4, Math.max(0, Math.floor(Math.log2(value) / 10)));
  return `${Number((value / 1024 ** power).toPrecision(precision))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** An event's events or seconds. @param {number} value @param {string} unit @param {boolean} uncertain */
export function amount(value, unit, uncertain) {
  if (!Number.isFinite(value)) return UNKNOWN;
  if (unit === "s") return seconds(value);
  return uncertain && value >= 1000 ? scaled(value) : whole(value);
}

/** A metric's value. @param {number} value @param {string} unit */
export function measured(value, unit) {
  if (!Number.isFinite(value)) return UNKNOWN;
  if (unit === "s") return seconds(value);
  return unit === "%"
    ? `${digits(100 * value)}%`
    : scaled(value) + (/^(B.*|\/.*|)$/.test(unit) ? "" : " ") + unit;
}

/** @param {number} low @param {number} high @param {string} unit */
export function interval(low, high, unit) {
  const factor = unit === "%" ? 100 : 1;
  return ` (${scaled(factor * low)}${low < 0 ? " to " : "–"}${scaled(factor * high)})`;
}

/** A round step that makes about so many ticks. @param {number} span @param {number} ticks */
export function roundStep(span, ticks) {
  const power = 10 ** Math.floor(Math.log10(span / ticks));
  return power * ([1, 2, 5].find((factor) => factor * power >= span / ticks) ?? 10);
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} text @param {number} most */
export function brief(text, most = 200) {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}
