// A routine's edit, side by side, with each side's counts.

import { card, h, largest, note } from "./dom.js";
import { highlighter, indentOf } from "./highlight.js";
import { remarkChip } from "./listing.js";
import { sizeOf } from "./numbers.js";
import { smallNumbers } from "./payload.js";

/** @import {Diff, ProfileData} from "./types.js" */

/** Sets each run of removed lines beside the added ones that follow. @param {string[][]} rows */
function paired(rows) {
  /** @type {[number, number][]} */
  const pairs = [];
  let waiting = 0;
  rows.forEach((row, i) => {
    if (row[4].startsWith("- ")) {
      pairs.push([i, -1]);
    } else if (row[4].startsWith("+ ")) {
      if (waiting < pairs.length) pairs[waiting][1] = i;
      else pairs.push([-1, i]);
      waiting++;
    } else {
      waiting = pairs.push([i, i]);
    }
  });
  return pairs;
}

/** The file of the routine that a title begins with, which tells its language. @param {string} title @param {ProfileData} profile */
function fileOf(title, { routines, files, sources }) {
  const routine = routines.names.findIndex((name) => title.startsWith(`${name}: `));
  return files[routine < 0 ? Number(Object.keys(sources)[0]) : smallNumbers(routines.file)[routine]] ?? "";
}

/** @param {Diff} diff @param {ProfileData} profile either side's */
export function diffCard({ title, rows, footnotes }, profile) {
  const code = rows.map((row) => row[4].slice(2));
  const highlight = highlighter(
    fileOf(title, profile),
    code,
    indentOf(code.filter((_, i) => rows[i][2] || rows[i][3])),
  );
  const most = largest(rows, (row) => Math.max(sizeOf(row[0]) || 0, sizeOf(row[1]) || 0));
  const half = (/** @type {number} */ i, /** @type {number} */ side) => {
    if (i < 0 || (!rows[i][2 + side] && rows[i][3 - side])) return [h("td", { colspan: 4, class: "absent" })];
    const mark = rows[i][4][0];
    const kind = mark === "-" ? " removed" : mark === "+" ? " added" : "";
    return [
      h(
        "td",
        { class: "number count", style: `--part:${(sizeOf(rows[i][side]) || 0) / (most || 1)}` },
        rows[i][side],
      ),
      h("td", "number line", rows[i][2 + side]),
      h("td", `sign${kind}`, mark.replace("-", "−")),
      h(
        "td",
        { class: `text${kind}`, style: `--indent:${Math.min(24, code[i].search(/\S|$/))}` },
        highlight(i),
      ),
    ];
  };
  const lines = paired(rows).map(([before, after]) =>
    rows[before]?.[4].startsWith("> ")
      ? h("tr", {}, h("td", { colspan: 8, class: "aside" }, remarkChip(code[before])))
      : h("tr", {}, half(before, 0), half(after, 1)),
  );
  const columns = h(
    "colgroup",
    {},
    [0, 1].flatMap(() => [
      ...[
        Math.max(
          7,
          largest(rows, (row) => Math.max(row[0].length, row[1].length)),
        ) *
          7.3 +
          14,
        46,
        16,
      ].map((width) => h("col", { style: `width:${width}px` })),
      h("col"),
    ]),
  );
  const head = h(
    "tr",
    {},
    ["before", "after"].map((side) => h("th", { colspan: 4 }, side)),
  );
  return card(title, rows.length > 0 && h("table", "diff", columns, head, lines), footnotes.map(note));
}
