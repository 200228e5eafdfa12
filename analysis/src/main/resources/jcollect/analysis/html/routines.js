// The tables by routine and by loop.

import { link, parameter, reject, segments } from "./address.js";
import { figureColumns, shareColumn, usualSort } from "./columns.js";
import { h, indexes, largest, note, notice } from "./dom.js";
import { Grid } from "./grid.js";
import { obstacle, open, rowLink } from "./links.js";
import { remarkChip } from "./listing.js";
import { metricTools } from "./metrics.js";
import { baseName, brief } from "./numbers.js";
import { describeLoop, describeNoMatch, describeRoutine } from "./properties.js";
import { loopOf, loopThing, select, selected } from "./things.js";

/** @import {Profile} from "./profile.js" */

const LEAST_SHARE_OUTSIDE_LOOPS = 0.01;

/** @param {Profile} profile */
export function routinesView(profile) {
  const sums = profile.tables.routines;
  const { files } = profile.data;
  const asked = selected(profile).routine;
  return new Grid({
    name: "routines",
    columns: [
      {
        name: "routine",
        width: 220,
        grow: 1.4,
        text: (row) => profile.names[row],
        draw: (routine) =>
          profile.hasLines
            ? rowLink(profile, { routine }, profile.names[routine], { view: "source" })
            : h("span", {}, brief(profile.names[routine])),
      },
      ...figureColumns(profile, sums),
      {
        name: "file",
        width: 120,
        grow: 0.5,
        spare: 5.5,
        hidden: !profile.hasLines,
        text: (row) => baseName(files[profile.routines.file[row]]),
      },
      {
        name: "module",
        width: 130,
        grow: 0.5,
        spare: 3,
        text: (row) => baseName(files[profile.routines.module[row]]),
      },
    ],
    // One that only calls others has a row too, so that it can be found and linked to.
    rows: indexes(sums.count).filter(
      (row) => sums.hasAny(row) || row === asked || !profile.whole.routines.hasAny(row),
    ),
    sort: usualSort(profile),
    tools: metricTools(profile),
    wanted: () => selected(profile).routine ?? -1,
    onPick: (routine) => select(profile, { routine }),
    onShow: (routine) => (routine < 0 ? describeNoMatch() : describeRoutine(profile, routine)),
    onOpen(routine) {
      const view = obstacle(profile, { routine }, "loops") ? "source" : "loops";
      if (profile.hasLines) open(profile, { routine }, { view });
    },
  }).element;
}

/** The selected loop, or else the hottest of the selected routine; or -1. @param {Profile} profile */
function wantedLoop(profile) {
  const thing = selected(profile);
  const own = loopOf(profile, thing);
  if (own >= 0 || thing.routine === undefined) return own;
  const { routine, line } = profile.loops;
  const heats = profile.heats("loops");
  let best = -1;
  for (let row = routine.indexOf(thing.routine); row >= 0; row = routine.indexOf(thing.routine, row + 1))
    if (line[row] && (best < 0 || heats[row] > heats[best])) best = row;
  return best;
}

/** @param {Profile} profile @param {(row: number) => string} place @param {boolean} ofOneRoutine */
function loopColumns(profile, place, ofOneRoutine) {
  const { loops, tables, data } = profile;
  const columns = figureColumns(profile, tables.loops);
  /** @type {import("./grid.js").GridColumn[]} */
  const all = [
    {
      name: "loop",
      width: 165,
      grow: 0.6,
      text: place,
      draw: (row) => rowLink(profile, loopThing(profile, row), place(row), { view: "source" }),
    },
    {
      name: "routine",
      width: Math.min(
        200,
        30 + 7.4 * largest(profile.ranked().slice(0, 8), (row) => profile.names[row].length),
      ),
      grow: 0.7,
      hidden: ofOneRoutine,
      text: (row) => profile.names[loops.routine[row]],
    },
    ...columns.slice(0, 2),
    {
      ...shareColumn(profile, "with inner loops", tables.inLoops),
      spare: 2.5,
      about: "Its share with the loops inside it; calls are left out",
    },
    ...columns.slice(2).map((column) => ({ ...column, hidden: column.hidden || (column.spare ?? 0) > 4 })),
    {
      name: "depth",
      width: 60,
      hidden: true,
      text: (row) => String(loops.depth[row] || ""),
      value: (row) => loops.depth[row] || NaN,
    },
    {
      name: "compiler",
      width: 200,
      grow: 2.5,
      spare: 0.5,
      hidden: !Object.values(data.loops.remarks).some((remarks) => remarks?.digest),
      text: (row) => data.loops.remarks[row]?.digest ?? "",
      draw(row) {
        const remarks = data.loops.remarks[row];
        return remarks?.digest ? remarkChip(remarks) : h("span");
      },
    },
  ];
  return all;
}

/** @param {Profile} profile */
export function loopsView(profile) {
  const { loops, tables, data, keys } = profile;
  const asked = selected(profile).routine;
  const kept = parameter("loops.only") ? keys.routine.find(parameter("loops.only")) : -1;
  if (kept < 0) reject("loops.only", "is not in this profile");
  // A routine that was selected since takes the place of the one that the table was kept to.
  const only = kept < 0 ? -1 : (asked ?? kept);
  const first = wantedLoop(profile);
  const place = (/** @type {number} */ row) =>
    loops.line[row]
      ? profile.place(loops.file[row], loops.line[row]) +
        (loops.last[row] > loops.line[row] ? `–${loops.last[row]}` : "")
      : data.sources[loops.file[row]]
        ? "(outside loops)"
        : "(no source)";
  const scope = h("span");
  const lack = h("div");
  const showScope = (/** @type {number} */ routine) => {
    const thing = () => ({ "loops.only": keys.routine.of(routine), routine: keys.routine.of(routine) });
    scope.replaceChildren(
      segments([
        ["All routines", () => link("", { "loops.only": null }), only < 0],
        [brief(profile.names[routine], 30), () => link("", thing()), only >= 0],
      ]),
    );
  };
  const grid = new Grid({
    name: "loops",
    columns: loopColumns(profile, place, only >= 0),
    rows: indexes(tables.loops.count).filter((row) =>
      only >= 0
        ? loops.routine[row] === only
        : loops.line[row]
          ? tables.inLoops.hasAny(row) || row === first
          : profile.share(tables.loops, row) >= LEAST_SHARE_OUTSIDE_LOOPS || row === first,
    ),
    sort: usualSort(profile),
    tools: [scope, ...metricTools(profile)],
    wanted: () => wantedLoop(profile),
    onPick: (row) => select(profile, loopThing(profile, row)),
    onShow(row) {
      if (row >= 0 || only >= 0) showScope(loops.routine[row] ?? only);
      else scope.replaceChildren();
      if (row < 0) describeNoMatch();
      else describeLoop(profile, row);
      const { routine = -1 } = selected(profile);
      const hasNone = routine >= 0 && wantedLoop(profile) < 0;
      lack.replaceChildren(
        hasNone ? notice(`No loop of ${brief(profile.names[routine], 80)} has counts.`) : "",
      );
    },
    onOpen: (row) => open(profile, loopThing(profile, row), { view: "source" }),
  });
  return h(
    "div",
    "stack",
    lack,
    grid.element,
    only < 0 && note("Code outside loops has a row only from 1%; Routines has all of it."),
  );
}
