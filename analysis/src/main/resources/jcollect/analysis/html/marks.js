// A change as a drawing.

import { largest, svg } from "./dom.js";

/** @typedef {{change: number | null, low: number | null, high: number | null, verdict: string}} Marked */

const WIDEST_CHANGE = 1;

/** The change that the edge of some marks should stand for. @param {Marked[]} rows */
export function reachOf(rows) {
  const widest = largest(rows, (row) =>
    Math.max(...[row.change, row.low, row.high].map((value) => Math.abs(value ?? 0))),
  );
  return Math.min(WIDEST_CHANGE, Math.max(0.05, widest));
}

/** A change and its interval, about a line at none. @param {Marked} row @param {number} reach */
export function intervalMark({ change, low, high, verdict }, reach) {
  const x = (/** @type {number} */ value) => `${50 + 46 * Math.max(-1, Math.min(1, value / reach))}%`;
  return svg(
    "svg",
    { class: `mark ${verdict}`, "aria-hidden": "true" },
    svg("line", { class: "zero", x1: "50%", x2: "50%", y1: 0, y2: "100%" }),
    change !== null && svg("line", { class: "reach", x1: "50%", x2: x(change), y1: "50%", y2: "50%" }),
    low !== null &&
      high !== null &&
      svg("line", { class: "whisker", x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    change !== null &&
      (Math.abs(change) > reach
        ? svg("text", { x: x(change), y: "50%" }, change > 0 ? "▶" : "◀")
        : svg("circle", { cx: x(change), cy: "50%", r: 4 })),
  );
}
