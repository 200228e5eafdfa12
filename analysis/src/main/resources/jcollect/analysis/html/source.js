// A file's text, with heat in the margin and the compiler's remarks under their loops.

import { go, indexParameter, parameter, remember } from "./address.js";
import { choice, h, indexes, lacking, largest, note, notice, withTools } from "./dom.js";
import { Sums } from "./figures.js";
import { highlighter } from "./highlight.js";
import { List } from "./list.js";
import { CODE_HEIGHT, finder, heatStrip, Margin, remarkChip } from "./listing.js";
import { baseName, brief, percent } from "./numbers.js";
import {
  describe,
  describeRoutine,
  figuresOf,
  part,
  remarksPart,
  routineLinks,
  UNSAMPLED,
} from "./properties.js";
import { hotSpots } from "./spots.js";

/** @import {Profile} from "./profile.js" */
/** @import {Source} from "./types.js" */

const MOST_FILES = 200;

/** By the text of a file. @type {WeakMap<string[], {all: number[], highlight: ReturnType<typeof highlighter>, longest: number}>} */
const layouts = new WeakMap();

/** The hottest line that suits the address, or -1. @param {Profile} profile @param {number} routine @param {number} file */
function hottestLine(profile, routine, file) {
  const { lines } = profile;
  const heats = profile.heats("lines");
  let best = -1;
  let most = -1;
  for (let row = 0; row < lines.line.length; row++) {
    if ((routine >= 0 && lines.routine[row] !== routine) || (file >= 0 && lines.file[row] !== file)) continue;
    const heat = lines.line[row] ? heats[row] : -0.5;
    if (heat > most) [best, most] = [row, heat];
  }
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
    (chosen) => go("source", { file: chosen, routine: null }),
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
    }
    if (heats[row] > heats[heaviest[index]]) heaviest[index] = row;
    sums.add(index, tables.lines, row);
  }
  return { place, beyond, heaviest, sums };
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

/** @param {Profile} profile @param {{file: number, line: number, routine: number, loop: number}} place @param {Sums} sums @param {number} index */
function describeLine(profile, { file, line, routine, loop }, sums, index) {
  const { loops, tables, data, event } = profile;
  const copies = loop < 0 ? 0 : copiesOf(profile, file, loops.line[loop]).length;
  describe(
    "Line",
    profile.place(file, line),
    routine >= 0 && [note(`in ${brief(profile.names[routine])}`), routineLinks(profile, routine)],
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
    index >= 0 ? part("On this line", figuresOf(profile, sums, index)) : note("No counts on this line."),
  );
}

/** @param {Profile} profile @param {number} routine @param {number} file @param {number} line */
function listing(profile, routine, file, line) {
  const { data, loops } = profile;
  const source = data.sources[file];
  const text = source?.lines ?? [];
  const counts = profile.once(`file ${file}`, () => countsByLine(profile, file));
  const layout = layouts.get(text) ?? {
    all: rowsOf(source, counts.beyond.keys()),
    highlight: highlighter(data.files[file], text),
    longest: largest(text, (each) => each.length),
  };
  layouts.set(text, layout);
  const { all, highlight, longest } = layout;
  const margin = new Margin(profile, counts.sums, profile.tables.total);
  let selectedLoop = -1;
  /** @param {number} each a line @param {number[]} copies */
  const remark = (each, copies) => {
    const own = copies.find((row) => loops.routine[row] === routine) ?? -1;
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
    const inLoop = selectedLoop >= 0 && loops.line[selectedLoop] <= each && each <= loops.last[selectedLoop];
    return margin.row(
      all[index] < 0 ? -1 : counts.place(each),
      h("div", `number line${inLoop ? " in-loop" : ""}`, all[index] > 0 && String(each)),
      h("div", "text", (all[index] < 0 ? remark : code)(each, copiesOf(profile, file, each))),
    );
  };
  const list = new List({
    label: "Source",
    rowHeight: CODE_HEIGHT,
    head: margin.head(["line", baseName(data.files[file])]),
    row,
    onSelect(index) {
      const each = Math.abs(all[index]);
      const place = counts.place(each);
      const owner = ownerOf(profile, routine, file, each, counts.heaviest[place] ?? -1);
      remember(owner.routine < 0 ? { file, line: each } : { file, line: each, routine: owner.routine });
      describeLine(profile, { file, line: each, ...owner }, counts.sums, place);
      selectedLoop = owner.loop;
      list.draw();
    },
    onOpen: (index) => data.symbols.length && go("instructions", { file, line: Math.abs(all[index]) }),
  });
  margin.layOut(list, `${Math.max(3, String(all.at(-1)).length) * 7.3 + 22}px minmax(0,1fr)`, longest);
  list.reset(all.length);
  if (routine >= 0 && !all.includes(line)) describeRoutine(profile, routine);
  list.select(all.indexOf(line), true);
  const heat = (/** @type {number} */ index) => {
    const place = all[index] < 0 ? -1 : counts.place(all[index]);
    return place < 0 ? 0 : margin.heat(place);
  };
  const reason = data.textLeftOut ?? "Name the folder that holds it with -I.";
  return withTools(
    [finder(list, (index) => text[all[index] - 1] ?? ""), fileChoice(profile, file), spotStatus(profile)],
    !source &&
      notice(
        `The page lacks the text of ${data.files[file] || "this file"}, so there are only counts by line. ${reason}`,
      ),
    h("div", "with-strip", list.element, heatStrip(list, heat)),
  );
}

/** @param {Profile} profile */
function spotStatus(profile) {
  const spot = indexParameter("spot", Infinity);
  return h(
    "span",
    "status",
    spot >= 0 && `Hot spot ${spot + 1} of ${hotSpots(profile).length}, by ${profile.event.label}`,
  );
}

/** @param {Profile} profile */
export function sourceView(profile) {
  const { data, lines } = profile;

  const routine = indexParameter("routine", profile.names.length);
  const asked = indexParameter("file", data.files.length);
  const named = asked >= 0 && Number(parameter("line")) > 0;
  const row = named
    ? -1
    : ((routine < 0 && asked < 0 ? hotSpots(profile)[0] : undefined) ?? hottestLine(profile, routine, asked));
  const file =
    asked >= 0 ? asked : row >= 0 ? lines.file[row] : routine >= 0 ? profile.routines.file[routine] : -1;
  const line = Number(parameter("line")) || lines.line[row] || 0;
  if (line || data.sources[file]) return listing(profile, routine, file, line);
  if (routine >= 0) describeRoutine(profile, routine);
  return lacking(
    `No lines${routine < 0 ? "" : ` for ${brief(profile.names[routine], 80)}`}`,
    routine >= 0 && routine === profile.unsampled
      ? UNSAMPLED
      : (data.missing.Lines ??
          "It has no counts with line information. Build it with -g, or install its library's debug symbols."),
  );
}
