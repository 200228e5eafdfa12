// A file's text, with heat in the margin and the compiler's remarks under their loops.

import { reject, SELECTION, watch } from "./address.js";
import { choice, h, indexes, lacking, largest, note, notice, withTools } from "./dom.js";
import { Sums } from "./figures.js";
import { highlighter } from "./highlight.js";
import { linksOf, obstacle, open } from "./links.js";
import { List } from "./list.js";
import { CODE_HEIGHT, finder, heatStrip, Margin, remarkChip } from "./listing.js";
import { baseName, brief, percent } from "./numbers.js";
import { describe, describeRoutine, figuresOf, part, remarksPart } from "./properties.js";
import { hotSpots, selectedSpot } from "./spots.js";
import { lineOf, lineThing, select, selected } from "./things.js";

/** @import {Profile} from "./profile.js" */
/** @import {Source, Thing} from "./types.js" */

const MOST_FILES = 200;
/** What the selection has for its row, where that is the remarks under its line. */
const REMARKS = "remarks";

/** By the text of a file. @type {WeakMap<string[], {all: number[], highlight: ReturnType<typeof highlighter>, longest: number}>} */
const layouts = new WeakMap();

/** The row of the hottest line of those that pass a test, or -1. @param {Profile} profile @param {(row: number) => boolean} suits */
function hottestLine(profile, suits) {
  const heats = profile.heats("lines");
  let best = -1;
  for (let row = 0; row < heats.length; row++)
    if ((best < 0 || heats[row] > heats[best]) && profile.lines.line[row] && suits(row)) best = row;
  return best;
}

/** @param {Profile} profile @param {number} file */
function fileChoice(profile, file) {
  const { lines, tables, data } = profile;
  const heats = new Float64Array(data.files.length);
  const byLine = profile.heats("lines");
  for (let row = 0; row < byLine.length; row++) heats[lines.file[row]] += byLine[row];
  const total = profile.event.value(tables.total, 0);
  const shares = indexes(heats.length)
    .filter((each) => data.sources[each] || each === file)
    .map((each) => [each, heats[each] / total]);

  const files = shares.sort((a, b) => b[1] - a[1]).filter(([each], i) => i < MOST_FILES || each === file);
  const text = (/** @type {number} */ each, /** @type {number} */ share) =>
    brief(baseName(data.files[each]), 60) + (data.sources[each] ? ` (${percent(share)})` : "");
  return choice(
    "File",
    files.map(([each, share]) => [String(each), text(each, share)]),
    String(file),
    (chosen) => open(profile, { file: Number(chosen) }, { view: "source" }),
  );
}

/** Each line's counts, over all the routines that have it, and the row with the most of them. @param {Profile} profile @param {number} file */
function countsByLine(profile, file) {
  const { lines, tables } = profile;
  const heats = profile.heats("lines");
  /** By line: its place in the sums. */
  const at = new Int32Array((profile.data.sources[file]?.lines.length ?? 0) + 1).fill(-1);
  /** The same, for lines that the text lacks. @type {Map<number, number>} */
  const beyond = new Map();
  const place = (/** @type {number} */ line) => (line < at.length ? at[line] : (beyond.get(line) ?? -1));
  const heaviest = new Int32Array(heats.length);
  const shared = new Uint8Array(heats.length);
  const sums = new Sums(heats.length, tables.lines.scales);
  sums.count = 0;
  for (let row = 0; row < heats.length; row++) {
    const line = lines.line[row];
    if (lines.file[row] !== file || !line) continue;
    let index = place(line);
    if (index < 0) {
      index = sums.count++;
      heaviest[index] = row;
      if (line < at.length) at[line] = index;
      else beyond.set(line, index);
    } else shared[index] = 1;
    if (heats[row] > heats[heaviest[index]]) heaviest[index] = row;
    sums.add(index, tables.lines, row);
  }
  return { place, beyond, heaviest, shared, sums };
}

/** A row is a line's number, or its negative for the remarks under that line. @param {Source | undefined} source @param {Iterable<number>} beyond */
function rowsOf(source, beyond) {
  const rows = [];
  const remarked = new Set(Object.keys(source?.remarks ?? {}).map(Number));
  for (let line = 1, last = source?.lines.length ?? 0; line <= last; line++) {
    rows.push(line);
    if (remarked.has(line) && source?.remarks[line]?.digest) rows.push(-line);
  }
  for (const line of [...beyond].sort((a, b) => a - b)) rows.push(line);
  return rows;
}

/** The rows of the loop that starts on a line: one for each routine that has a copy. @param {Profile} profile @param {number} file @param {number} line */
function copiesOf({ loops }, file, line) {
  const rows = [];
  for (let row = loops.line.indexOf(line); row >= 0; row = loops.line.indexOf(line, row + 1))
    if (loops.file[row] === file) rows.push(row);
  return rows;
}

/** Of the chosen routine if it has the line, or else of the one with most of it. @param {Profile} profile @param {number} chosen @param {number} file @param {number} line @param {number} heaviest */
function ownerOf(profile, chosen, file, line, heaviest) {
  const { lines, loops } = profile;
  const loop = chosen < 0 ? -1 : profile.loopAround(chosen, file, line);
  if (loop >= 0) return { routine: chosen, loop };
  const routine = lines.routine[heaviest] ?? -1;
  const other = profile.loopAround(routine, file, line);
  return { routine: routine < 0 && other >= 0 ? loops.routine[other] : routine, loop: other };
}

/** @param {Profile} profile @param {{file: number, line: number, routine: number, loop: number}} place @param {ReturnType<typeof countsByLine>} counts */
function describeLine(profile, { file, line, routine, loop }, { place, heaviest, shared, sums }) {
  const { loops, tables, data, event } = profile;
  const index = place(line);
  // A line that is one routine's alone has a row of its own, and so its intervals.
  const figures =
    index >= 0 &&
    (shared[index] ? figuresOf(profile, sums, index) : figuresOf(profile, tables.lines, heaviest[index]));
  const copies = loop < 0 ? 0 : copiesOf(profile, file, loops.line[loop]).length;
  describe(
    "Line",
    profile.place(file, line),
    routine >= 0 && [note(`in ${brief(profile.names[routine])}`), linksOf(profile, { routine, file, line })],
    loop >= 0 &&
      part(
        `Its loop, lines ${loops.line[loop]}–${loops.last[loop]}`,
        h(
          "p",
          {},
          `${percent(profile.share(tables.inLoops, loop))} of ${event.label} (${event.text(tables.inLoops, loop)})`,
        ),
        copies > 1 && note(`That is this routine's copy, one of ${copies}. The listing counts them all.`),
      ),
    remarksPart("The compiler, of that loop", data.loops.remarks[loop]),
    loops.line[loop] !== line && remarksPart("The compiler, of this line", data.sources[file]?.remarks[line]),
    figures
      ? part("On this line", figures)
      : note(
          line === profile.routines.callLine[routine]
            ? "No counts on this line itself. It has the routine's hottest call."
            : "No counts on this line.",
        ),
  );
}

/** The line to show for the selection, with its routine if that is known. @param {Profile} profile @returns {Thing} */
function target(profile) {
  const { lines, routines, data } = profile;
  // Not the loader's, nor a system library's.
  const isOwn = (/** @type {number} */ row) =>
    !data.routines.system.includes(routines.module[lines.routine[row]]);
  const thing = selected(profile);
  if (thing.line || thing.routine !== undefined) return { ...thing, ...lineOf(profile, thing) };
  const row =
    thing.file !== undefined
      ? hottestLine(profile, (each) => lines.file[each] === thing.file)
      : (hotSpots(profile).find(isOwn) ?? hottestLine(profile, isOwn));
  if (row >= 0) return lineThing(profile, row);
  if (thing.file !== undefined) return { file: thing.file, line: 1 };
  const { routine, file, line } = data.sites.find((site) => site.line) ?? {};
  return { routine, file, line };
}

/** @param {Profile} profile @param {number} file @param {number} firstLine the one that is selected at first */
function listing(profile, file, firstLine) {
  const { data, loops } = profile;
  const source = data.sources[file];
  const text = source?.lines ?? [];
  const counts = profile.once(`file ${file}`, () => countsByLine(profile, file));
  const layout = layouts.get(text) ?? {
    all: rowsOf(source, new Set([...counts.beyond.keys(), ...(source ? [] : [firstLine])])),
    highlight: highlighter(data.files[file], text),
    longest: largest(text, (each) => each.length),
  };
  layouts.set(text, layout);
  const { all, highlight, longest } = layout;
  if (!all.includes(firstLine)) reject("line", "is past the end of its file");
  const margin = new Margin(profile, counts.sums, profile.tables.total);
  let owner = { routine: -1, loop: -1 };
  const ownerAt = (/** @type {number} */ line, /** @type {number} */ chosen) =>
    ownerOf(profile, chosen, file, line, counts.heaviest[counts.place(line)] ?? -1);
  /** @param {number} each a line @param {number[]} copies */
  const remark = (each, copies) => {
    const own = copies.find((row) => loops.routine[row] === owner.routine) ?? -1;
    const remarks = data.loops.remarks[own] ?? source?.remarks[each];
    return [" ".repeat(Math.min(40, text[each - 1].search(/\S|$/))), remarks?.digest && remarkChip(remarks)];
  };
  /** @param {number} each a line @param {number[]} copies */
  const code = (each, copies) => {
    const share = copies.reduce((sum, loop) => sum + profile.share(profile.tables.inLoops, loop), 0);
    return [...highlight(each - 1), share >= 0.0005 && h("span", "loop-share", `loop ${percent(share)}`)];
  };
  const row = (/** @type {number} */ index) => {
    const each = Math.abs(all[index]);
    const inLoop = loops.line[owner.loop] <= each && each <= loops.last[owner.loop];
    return margin.row(
      all[index] < 0 ? -1 : counts.place(each),
      h("div", `number line${inLoop ? " in-loop" : ""}`, all[index] > 0 && String(each)),
      h("div", "text", (all[index] < 0 ? remark : code)(each, copiesOf(profile, file, each))),
    );
  };
  const thingAt = (/** @type {number} */ index) => {
    const line = Math.abs(all[index]);
    const { routine } = index === list.selected ? owner : ownerAt(line, owner.routine);
    return { routine: routine < 0 ? undefined : routine, file, line };
  };
  const numbers = `${Math.max(3, String(all.at(-1)).length) * 7.3 + 22}px minmax(0,1fr)`;
  /** @type {List} */
  const list = new List({
    name: "source",
    label: "Source",
    rowHeight: CODE_HEIGHT,
    head: h("div", { class: "head", role: "row" }),
    row,
    onPick: (index) => select(profile, { ...thingAt(index), row: all[index] < 0 ? REMARKS : undefined }),
    onOpen: (index) => data.symbols.length && open(profile, thingAt(index), { view: "instructions" }),
    onResize: () => margin.layOut(list, ["line", baseName(data.files[file])], numbers, longest),
  });
  list.setCount(all.length);
  const status = h("span", "status");
  watch(list.element, SELECTION, () => {
    const wanted = target(profile);
    const line =
      wanted.file === file && all.includes(wanted.line ?? 0) ? (wanted.line ?? 0) : Math.abs(all.at(-1) ?? 0);
    const routine = wanted.routine ?? ownerAt(line, -1).routine;
    owner = { routine, loop: profile.loopAround(routine, file, line) };
    list.show(Math.max(all.indexOf(line), wanted.row === REMARKS ? all.indexOf(-line) : -1));
    describeLine(profile, { file, line, ...owner }, counts);
    const spot = selectedSpot(profile);
    status.textContent =
      spot < 0 ? "" : `Hot spot ${spot + 1} of ${hotSpots(profile).length}, by ${profile.event.label}`;
  });
  const heat = (/** @type {number} */ index) => {
    const place = all[index] < 0 ? -1 : counts.place(all[index]);
    return place < 0 ? 0 : margin.heat(place);
  };
  const reason = data.textLeftOut ?? "Name the folder that holds it with -I.";
  return withTools(
    [finder(list, (index) => text[all[index] - 1] ?? ""), fileChoice(profile, file), status],
    !source &&
      notice(
        `The page lacks the text of ${data.files[file] || "this file"}, so there are only counts by line. ${reason}`,
      ),
    h("div", "with-strip", list.element, heatStrip(list, heat)),
  );
}

/** @param {Profile} profile */
export function sourceView(profile) {
  const thing = target(profile);
  const { routine, file, line } = thing;
  if (file !== undefined && line) return listing(profile, file, line);
  if (routine !== undefined) describeRoutine(profile, routine);
  return lacking(
    `No lines${routine === undefined ? "" : ` for ${brief(profile.names[routine], 80)}`}`,
    obstacle(profile, thing, "source"),
  );
}
