// What can be selected and linked to, how the address names it, and where it is in each view.

import { indexParameter, parameter, reject, remember, SELECTION } from "./address.js";
import { indexes } from "./dom.js";
import { Sums } from "./figures.js";
import { smallNumbers } from "./payload.js";

/** @import {Changes} from "./address.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Thing} from "./types.js" */

const NAMED = /** @type {const} */ (["routine", "file", "site", "thread"]);
const NUMBERED = /** @type {const} */ (["line", "loop", "span", "sample"]);
const SPELT = /** @type {const} */ (["instruction", "path", "row"]);

/** The page has one selection, and each view shows what it has nearest to that. @param {Profile | undefined} profile */
export function selected(profile) {
  /** @type {Thing} */
  const thing = {};
  for (const field of NAMED.filter(parameter)) {
    const row = profile?.keys[field].find(parameter(field)) ?? -1;
    if (row >= 0) thing[field] = row;
    else reject(field, "is not in this profile");
  }
  if (thing.file === undefined) for (const field of ["line", "loop"]) reject(field, "is in no known file");
  for (const field of NUMBERED)
    if (indexParameter(field, 2 ** 31) >= 0) thing[field] = Number(parameter(field));
  for (const field of SPELT.filter(parameter)) thing[field] = parameter(field);
  return thing;
}

/** What makes a thing the selection. @param {Profile | undefined} profile @param {Thing} thing */
export function selecting(profile, thing) {
  /** @type {Changes} */
  const changes = Object.fromEntries(SELECTION.map((field) => [field, null]));
  for (const field of NAMED) {
    const row = thing[field] ?? -1;
    if (profile && row >= 0) changes[field] = profile.keys[field].of(row);
  }
  for (const field of [...NUMBERED, ...SPELT]) changes[field] = thing[field] ?? null;
  if (!thing.line) changes.line = null;
  return changes;
}

/** @param {Profile | undefined} profile @param {Thing} thing */
export function select(profile, thing) {
  remember(selecting(profile, thing));
}

/** A row by line. @param {Profile} profile @param {number} row @returns {Thing} */
export function lineThing({ lines }, row) {
  return {
    routine: lines.routine[row],
    ...(lines.line[row] > 0 && { file: lines.file[row], line: lines.line[row] }),
  };
}

/** A row by loop. Its depth tells it from others that start on its line. @param {Profile} profile @param {number} row @returns {Thing} */
export function loopThing({ loops }, row) {
  return {
    routine: loops.routine[row],
    file: loops.file[row],
    line: loops.line[row],
    loop: loops.depth[row],
  };
}

/** @param {Profile} profile @param {number} site @returns {Thing} */
export function siteThing({ data }, site) {
  const { routine, file, line } = data.sites[site];
  return { site, routine, file, line };
}

/** Whether it is one of OpenMP's. @param {Profile} profile @param {Thing} thing */
export function isRegion({ data }, { site = -1 }) {
  return data.sites[site]?.kind === "parallel";
}

/** The row of the loop that it is, or is in; or -1. @param {Profile} profile @param {Thing} thing */
export function loopOf(profile, { routine = -1, file = -1, line = 0, loop }) {
  const { loops } = profile;
  const same = loops.line.findIndex(
    (first, row) =>
      first === line &&
      loops.file[row] === file &&
      loops.routine[row] === routine &&
      loops.depth[row] === loop,
  );
  return same >= 0 ? same : profile.loopAround(routine, file, line);
}

/** By routine: the row of its hottest line, or -1. @param {Profile} profile */
function hottestLines(profile) {
  return profile.once("hottest lines", () => {
    const { lines } = profile;
    const heats = profile.heats("lines");
    const best = new Int32Array(profile.names.length).fill(-1);
    for (let row = 0; row < heats.length; row++) {
      const known = best[lines.routine[row]];
      if (lines.line[row] && (known < 0 || heats[row] > heats[known])) best[lines.routine[row]] = row;
    }
    return best;
  });
}

/** A routine's hottest. @param {Profile} profile @param {number} routine */
function lineOutsideLoops(profile, routine) {
  const { lines } = profile;
  const heats = profile.heats("lines");
  const own = [];
  for (let row = lines.routine.indexOf(routine); row >= 0; row = lines.routine.indexOf(routine, row + 1))
    own.push(row);
  const row = own
    .sort((a, b) => heats[b] - heats[a])
    .find((each) => lines.line[each] && profile.loopAround(routine, lines.file[each], lines.line[each]) < 0);
  return row === undefined ? undefined : { file: lines.file[row], line: lines.line[row] };
}

/**
 * Its own line. That of a routine is its hottest; or, if it has none of the event, that of its hottest call.
 *
 * @param {Profile} profile
 * @param {Thing} thing
 * @returns {{file: number, line: number} | undefined}
 */
export function lineOf(profile, { routine = -1, file = -1, line, loop }) {
  if (line) return { file, line };
  if (loop === 0) return lineOutsideLoops(profile, routine);
  const { callFile, callLine } = profile.routines;
  const row = hottestLines(profile)[routine] ?? -1;
  if (callLine[routine] && !(profile.heats("lines")[row] > 0))
    return { file: callFile[routine], line: callLine[routine] };
  return row < 0 ? undefined : { file: profile.lines.file[row], line: profile.lines.line[row] };
}

/** A symbol's columns. @param {Profile} profile @param {number} index */
export function symbolOf(profile, index) {
  return profile.once(`symbol ${index}`, () => {
    const packed = profile.data.symbols[index];
    const [offset, target, file, line] = [packed.offset, packed.target, packed.file, packed.line].map(
      smallNumbers,
    );
    const sums = Sums.unpack(packed.sums, profile.figures.scales);
    return {
      ...packed,
      offset,
      target,
      file,
      line,
      sums,
      heats: sums.column(profile.event.formula.events[0]),
    };
  });
}

/** The hottest instruction of a line, a loop or a routine. @param {Profile} profile @param {Thing} thing */
export function instructionOf(profile, thing) {
  const { symbols } = profile.data;
  const loop = thing.loop ? loopOf(profile, thing) : -1;
  const [first, last] = [thing.line ?? 0, profile.loops.last[loop] ?? thing.line ?? 0];
  const { lines } = profile;
  // A symbol may hold several routines, of which all but one are inlined.
  const own = new Set();
  for (
    let row = lines.routine.indexOf(thing.routine ?? -1);
    row >= 0;
    row = lines.routine.indexOf(lines.routine[row], row + 1)
  )
    own.add(lines.file[row] * 2 ** 31 + lines.line[row]);
  let best = { symbol: -1, index: -1, heat: -1, isOwn: false };
  for (const symbol of indexes(symbols.length)) {
    if (thing.routine !== undefined && !symbols[symbol].routines.includes(thing.routine)) continue;
    const { file, line, heats } = symbolOf(profile, symbol);
    for (let index = 0; index < heats.length; index++) {
      if (first && (file[index] !== thing.file || line[index] < first || line[index] > last)) continue;
      const isOwn = own.has(file[index] * 2 ** 31 + line[index]);
      if (isOwn === best.isOwn ? heats[index] > best.heat : isOwn)
        best = { symbol, index, heat: heats[index], isOwn };
    }
  }
  return best.symbol < 0 ? undefined : best;
}
