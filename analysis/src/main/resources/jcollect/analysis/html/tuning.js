// What jcollect -tune tried: its result, each candidate with its change and its code, and the patch.

import { reject } from "./address.js";
import { cellValue } from "./cells.js";
import { card, facts, h, indexes, note, prose } from "./dom.js";
import { Grid } from "./grid.js";
import { highlighter, indentOf } from "./highlight.js";
import { Keys } from "./keys.js";
import { intervalMark, reachOf } from "./marks.js";
import { baseName, percent, seconds, UNKNOWN } from "./numbers.js";
import { patchCard } from "./patch.js";
import { describe, describeNoMatch, part } from "./properties.js";
import { select, selected } from "./things.js";

/** @import {Candidate, Cell, Tuning} from "./types.js" */

/** @type {Record<string, string | undefined>} */
const BADGES = { kept: "done", "changes results": "warning", unsafe: "warning", "does not build": "warning" };

/** @param {number | null} fraction */
function signed(fraction) {
  return fraction === null ? UNKNOWN : (fraction < 0 ? "-" : "+") + percent(Math.abs(fraction));
}

/** @param {Candidate} candidate */
function rowOf(candidate) {
  const known = (/** @type {Cell} */ cell) => (Number.isNaN(cellValue(cell)) ? null : cellValue(cell));
  const [line, before, after, change, low, high] = [
    candidate.line,
    candidate.before,
    candidate.after,
    candidate.change,
    candidate.low,
    candidate.high,
  ].map(known);
  return {
    ...candidate,
    line,
    before,
    after,
    change,
    low,
    high,
    place: `${baseName(candidate.file ?? "")}:${line ?? ""}`,
    interval: low === null ? "" : `${signed(low)} to ${signed(high)}`,
    verdict: candidate.outcome === "kept" ? "lower" : "",
  };
}

/** @param {ReturnType<typeof rowOf>} row */
function describeCandidate(row) {
  const { first = 1, lines = [] } = row.excerpt ?? {};
  const highlight = highlighter(row.file ?? "", lines, indentOf(lines));
  const code = lines.map((_, i) =>
    h(
      "div",
      { style: `--heat:${Number(first + i === row.line)}` },
      h("span", "number line", String(first + i)),
      h("span", "text", highlight(i)),
    ),
  );
  describe(
    "Candidate",
    [row.remedy, row.place].filter(Boolean).join(" at "),
    h("p", "sentence", prose(row.detail ?? "")),
    facts([
      ["Routine", row.routine],
      ["Outcome", row.outcome],
      ["The run", row.after !== null && `${seconds(row.before ?? NaN)} → ${seconds(row.after)}`],
      ["Change", row.change !== null && signed(row.change)],
      ["95% interval", row.interval],
    ]),
    code.length > 0 && part("The loop, as it was", h("div", "excerpt bare", code)),
  );
}

/** @param {Candidate[]} candidates */
function candidateGrid(candidates) {
  const rows = candidates.map(rowOf);
  const keys = new Keys(rows.length, (row) => `tuning:${rows[row].place} ${rows[row].remedy ?? ""}`);
  const reach = reachOf(rows);
  const change = (/** @type {number} */ row) => rows[row].change ?? NaN;
  return new Grid({
    name: "tuning",
    label: "candidates",
    rowHeight: 30,
    rows: indexes(rows.length),
    columns: [
      { name: "loop", width: 130, grow: 0.4, text: (row) => rows[row].place },
      {
        name: "outcome",
        width: 130,
        text: (row) => rows[row].outcome,
        draw: (row) => h("span", `badge ${BADGES[rows[row].outcome] ?? ""}`, rows[row].outcome),
      },
      { name: "change", label: "time", width: 80, text: (row) => signed(rows[row].change), value: change },
      {
        name: "mark",
        label: `within ±${Math.round(100 * reach)}%`,
        width: 140,
        grow: 0.6,
        spare: 1,
        text: (row) => rows[row].interval,
        value: change,
        draw: (row) => intervalMark(rows[row], reach),
      },
      { name: "95% interval", width: 140, spare: 2, text: (row) => rows[row].interval },
      { name: "candidate", width: 220, grow: 2, text: (row) => rows[row].detail?.replaceAll("`", "") ?? "" },
    ],
    wanted() {
      const row = keys.find(selected(undefined).row ?? "");
      if (row < 0) reject("row", "is no candidate here");
      return row;
    },
    onPick: (row) => select(undefined, { row: keys.of(row) }),
    onShow: (row) => (row < 0 ? describeNoMatch() : describeCandidate(rows[row])),
  }).element;
}

/** @param {string} name @param {string} figure @param {string} detail */
function tile(name, figure, detail) {
  return h("div", "tile", h("span", {}, name), h("strong", {}, figure), h("small", {}, detail));
}

/** @param {Tuning} tuning @param {Element[]} opening warnings and the verdict, then the notes */
export function tuningView({ before, after, runs, candidates, notes, patch, bytes }, opening) {
  const kept = candidates.filter(({ outcome }) => outcome === "kept").length;
  const basis = `measured, median of ${runs}`;
  describe("Candidate", "There were none");
  return h(
    "div",
    "scrolling",
    opening.filter((each) => each.matches(".warnings")),
    h(
      "div",
      "tiles",
      before !== undefined &&
        after !== undefined && [
          tile("Wall time before", seconds(before), basis),
          tile("With the patch", seconds(after), basis),
        ],
      tile("Candidates kept", String(kept), `of ${candidates.length}`),
    ),
    opening.filter((each) => each.matches(".verdict")),
    candidates.length > 0 && card("Candidates (measured)", candidateGrid(candidates), notes.map(note)),
    bytes && patchCard("The patch", bytes, baseName(patch), []),
    opening.slice(-1),
  );
}
