// A routine's edit, side by side, with each side's counts.

import { card, h, largest, note } from "./dom.js";
import { highlighter, indentOf } from "./highlight.js";
import { remarkChip } from "./listing.js";

/** @import {Diff, DiffRow} from "./types.js" */

/** @type {Record<string, string | undefined>} */
const SIGNS = { removed: "−", added: "+" };

/** Sets each run of removed lines beside the added ones that follow. @param {DiffRow[]} rows */
function paired(rows) {
  /** @type {[number, number][]} */
  const pairs = [];
  let waiting = 0;
  rows.forEach((row, i) => {
    if (row.kind === "removed") {
      pairs.push([i, -1]);
    } else if (row.kind === "added") {
      if (waiting < pairs.length) pairs[waiting][1] = i;
      else pairs.push([-1, i]);
      waiting++;
    } else {
      waiting = pairs.push([i, i]);
    }
  });
  return pairs;
}

/** @param {Diff} diff */
export function diffCard({ title, file, rows, footnotes }) {
  const code = rows.map((row) => row.text);
  const highlight = highlighter(file, code, indentOf(code.filter((_, i) => rows[i].lines.some(Boolean))));
  const most = largest(rows, ({ values }) => Math.max(values[0] ?? 0, values[1] ?? 0));
  const half = (/** @type {number} */ i, /** @type {number} */ side) => {
    if (i < 0 || (!rows[i].lines[side] && rows[i].lines[1 - side]))
      return [h("td", { colspan: 4, class: "absent" })];
    const { counts, values, lines } = rows[i];
    const sign = SIGNS[rows[i].kind];
    const kind = sign ? ` ${rows[i].kind}` : "";
    return [
      h("td", { class: "number count", style: `--part:${(values[side] ?? 0) / (most || 1)}` }, counts[side]),
      h("td", "number line", String(lines[side] || "")),
      h("td", `sign${kind}`, sign ?? " "),
      h(
        "td",
        { class: `text${kind}`, style: `--indent:${Math.min(24, code[i].search(/\S|$/))}` },
        highlight(i),
      ),
    ];
  };
  const lines = paired(rows).map(([before, after]) =>
    ["remark", "missed"].includes(rows[before]?.kind)
      ? h(
          "tr",
          {},
          h(
            "td",
            { colspan: 8, class: "aside" },
            remarkChip({ digest: code[before], missed: rows[before].kind === "missed" }),
          ),
        )
      : h("tr", {}, half(before, 0), half(after, 1)),
  );
  const columns = h(
    "colgroup",
    {},
    [0, 1].flatMap(() => [
      ...[
        Math.max(
          7,
          largest(rows, ({ counts }) => Math.max(counts[0].length, counts[1].length)),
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
