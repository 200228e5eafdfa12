// The colours of drawings. Okabe and Ito's stay apart for colour-blind readers; the pale ones differ in lightness.

/** The last is for all else. */
export const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#a9aeb8"];

/** For the parts of a whole. */
export const PARTS = ["#56b4e9", "#d55e00", "#cc79a7", "#f0e442", "#0072b2", "#009e73", "#e69f00", "#8b8f98"];

/** By a span's kind. The first is for all else. @type {[string, string][]} */
export const SPANS = [
  ["", "#d3d7de"],
  ["routine", "#9cc4ea"],
  ["region", "#cdbcee"],
  ["frame", "#cdbcee"],
  ["task", "#f5e9a8"],
  ["parallel", "#a8dfc9"],
  ["wait", "#ec8b4a"],
  ["mpi", "#dd93c0"],
  ["kernel", "#a8dfc9"],
  ["transfer", "#e6b030"],
];

/** Its place among the spans' colours. @param {string} kind */
export function spanColour(kind) {
  return Math.max(
    0,
    SPANS.findIndex(([known]) => known === kind),
  );
}

/** As a word of an image's data. @param {string} hex @param {number} alpha from 0 to 255 */
export function pixel(hex, alpha = 255) {
  const channels = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...channels, alpha).buffer)[0];
}
