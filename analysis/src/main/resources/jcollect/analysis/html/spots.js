// The hot spots: the hottest line of each loop, and the lines outside loops. Only those with source.

import { lineThing, selected } from "./things.js";

/** @import {Profile} from "./profile.js" */

const MOST_LINES = 100;

/** The rows of the hottest lines, in order, without sorting them all. @param {Profile} profile */
function hottestLines(profile) {
  const { lines, data } = profile;
  const heat = profile.heats("lines");
  /** @type {number[]} */
  const best = [];
  for (let row = 0, least = 0; row < heat.length; row++) {
    if (heat[row] <= least || !lines.line[row] || !data.sources[lines.file[row]]) continue;
    best.splice(best.findLastIndex((other) => heat[other] >= heat[row]) + 1, 0, row);
    if (best.length > MOST_LINES) least = heat[best.pop() ?? 0];
  }
  return best;
}

/** Rows by line, the hottest loop's first. @param {Profile} profile */
export function hotSpots(profile) {
  return profile.once("spots", () => {
    const { lines } = profile;
    /** @type {Map<number, {row: number, heat: number}>} */
    const spots = new Map();
    for (const row of hottestLines(profile)) {
      const loop = lines.loop[row];
      const key = loop < 0 ? ~row : loop;
      if (!spots.has(key))
        spots.set(key, { row, heat: loop < 0 ? profile.heats("lines")[row] : profile.heats("loops")[loop] });
    }
    return [...spots.values()].sort((a, b) => b.heat - a.heat).map((spot) => spot.row);
  });
}

/** Which of them is selected, from 0; or -1. @param {Profile} profile */
export function selectedSpot(profile) {
  const { lines } = profile;
  const { routine, file, line } = selected(profile);
  return hotSpots(profile).findIndex(
    (row) => lines.line[row] === line && lines.file[row] === file && lines.routine[row] === routine,
  );
}

/** The nth hottest; nothing if there is none. @param {Profile} profile @param {number} rank from 0 */
export function spotThing(profile, rank) {
  const spots = hotSpots(profile);
  return spots.length ? lineThing(profile, spots[(rank + spots.length) % spots.length]) : {};
}
