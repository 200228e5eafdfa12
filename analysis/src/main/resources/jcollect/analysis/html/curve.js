// Misses against the size of the cache.

import { parameter, remember, watch } from "./address.js";
import { cellText, cellValue } from "./cells.js";
import { PALETTE } from "./colours.js";
import { h, indexes, largest, note, svg, whenResized } from "./dom.js";
import { brief, bytes, measured, roundStep } from "./numbers.js";

/** @import {Table} from "./types.js" */

const DASHES = ["", "7 3", "2 3", "9 3 2 3"];

/** @param {number} column */
function stroke(column) {
  return {
    stroke: PALETTE[(column - 1) % PALETTE.length],
    "stroke-width": 2,
    "stroke-dasharray": DASHES[(column - 1) % DASHES.length],
  };
}

/** @param {Table} table @param {Table | null} marks @param {number[]} series the columns to draw @param {number} width */
function plot(table, marks, series, width) {
  const [height, left, top, bottom] = [330, 64, 44, 290];
  const sizes = table.rows.map((row) => Math.log2(cellValue(row[0])));
  const all = [...sizes, ...(marks?.rows ?? []).map((row) => Math.log2(cellValue(row[1])))];
  const [low, high] = [Math.floor(Math.min(...all)), Math.ceil(Math.max(...all))];

  const most = largest(table.rows, (row) => largest(series, (i) => cellValue(row[i]))) || 1;
  const step = roundStep(most, 5);
  const x = (/** @type {number} */ power) => left + ((width - left - 40) * (power - low)) / (high - low || 1);
  const y = (/** @type {number} */ value) =>
    bottom - ((bottom - top) * value) / (Math.ceil(most / step) * step);
  const text = (
    /** @type {number} */ atX,
    /** @type {number} */ atY,
    /** @type {string} */ words,
    anchor = "middle",
  ) => svg("text", { x: atX, y: atY, "text-anchor": anchor }, words);
  const curve = (/** @type {number} */ i) => {
    const known = indexes(sizes.length).filter((row) => cellValue(table.rows[row][i]) >= 0);

    return svg(
      "g",
      {},
      svg("polyline", {
        points: known.map((row) => `${x(sizes[row])},${y(cellValue(table.rows[row][i]))}`).join(" "),
        fill: "none",
        ...stroke(i),
      }),
      known.map((row) =>
        svg(
          "circle",
          { cx: x(sizes[row]), cy: y(cellValue(table.rows[row][i])), r: 3, fill: stroke(i).stroke },
          svg(
            "title",
            {},
            `${table.columns[i].name} at ${bytes(2 ** sizes[row])}: ${cellText(table.columns[i], table.rows[row][i])}`,
          ),
        ),
      ),
    );
  };
  return svg(
    "svg",
    { class: "curve", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": table.title },
    indexes(Math.ceil(most / step) + 1).flatMap((tick) => [
      svg("line", { class: "rule", x1: left, x2: x(high), y1: y(tick * step), y2: y(tick * step) }),
      text(left - 8, y(tick * step) + 4, measured(tick * step, table.columns[1]?.unit ?? ""), "end"),
    ]),
    indexes(high - low + 1)
      .filter((i) => high - low < 12 || (low + i) % 2 === 0)
      .map((i) => text(x(low + i), bottom + 18, bytes(2 ** (low + i)))),
    text(width / 2, height - 3, table.columns[0].name),
    (marks?.rows ?? []).flatMap((row, i) => {
      const above = top - 6 - 16 * (i % 2);
      const at = x(Math.log2(cellValue(row[1])));
      return [
        svg("line", { class: "cache", x1: at, x2: at, y1: above, y2: bottom }),
        text(at, above - 6, `${String(row[0])} ${bytes(cellValue(row[1]))}`),
      ];
    }),
    series.map(curve),
  );
}

/** The first column is a size, on a scale of powers of two. @param {string} owner @param {Table} table @param {Table | null} marks */
export function curveChart(owner, table, marks) {
  const name = `${owner}.hidden`;
  const columns = indexes(table.columns.length).slice(1);
  const hidden = () => parameter(name).split("\n").filter(Boolean);
  const isShown = (/** @type {number} */ column) => !hidden().includes(table.columns[column].name);
  const frame = h("div");
  const draw = () =>
    frame.replaceChildren(plot(table, marks, columns.filter(isShown), Math.max(400, frame.clientWidth)));
  const toggle = (/** @type {number} */ column) =>
    h(
      "label",
      "legend",
      h("input", {
        type: "checkbox",
        checked: isShown(column),
        onchange() {
          const own = table.columns[column].name;
          const others = hidden().filter((each) => each !== own);
          remember({ [name]: (isShown(column) ? [...others, own] : others).join("\n") });
        },
      }),
      svg("svg", { width: 24, height: 8 }, svg("line", { x1: 0, x2: 24, y1: 4, y2: 4, ...stroke(column) })),
      brief(table.columns[column].name, 40),
    );
  whenResized(frame, draw);
  watch(frame, [name], draw);
  return [h("div", "tools", columns.map(toggle)), frame, ...table.footnotes.map(note)];
}
