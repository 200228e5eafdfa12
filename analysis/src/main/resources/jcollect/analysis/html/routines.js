// The tables by routine and by loop.

import { go, indexParameter, link, parameter, remember } from "./address.js";
import { figureColumns, metricBox, shareColumn } from "./columns.js";
import { h, indexes, largest, note, segments } from "./dom.js";
import { Grid } from "./grid.js";
import { remarkChip } from "./listing.js";
import { baseName, brief } from "./numbers.js";
import { describeLoop, describeRoutine } from "./properties.js";

/** @import {Profile} from "./profile.js" */

const LEAST_SHARE_OUTSIDE_LOOPS = 0.01;

/** @param {Profile} profile */
export function routinesView(profile) {
  const sums = profile.tables.routines;
  const { files, figures } = profile.data;
  const address = (/** @type {number} */ routine) => link("source", { routine });
  const grid = new Grid({
    name: "routines",
    columns: [
      {
        name: "routine",
        width: 250,
        grow: 1.4,
        text: (row) => profile.names[row],
        draw: (row) =>
          h(profile.hasLines ? "a" : "span", { href: address(row), tabindex: -1 }, brief(profile.names[row])),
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
    rows: indexes(sums.count).filter((row) => sums.hasAny(row)),
    sort: parameter("event") || profile.range ? profile.event.name : figures.columns[figures.lead].name,
    selected: indexParameter("routine", sums.count),
    tools: [metricBox(profile)],
    onSelect(routine) {
      remember({ routine });
      describeRoutine(profile, routine);
    },
    onOpen: (routine) =>
      profile.loops.line.some((line, row) => line && profile.loops.routine[row] === routine)
        ? go("loops", { routine, only: 1 })
        : profile.hasLines && go("source", { routine }),
  });
  return grid.announce().element;
}

/** @param {Profile} profile */
export function loopsView(profile) {
  const { loops, tables, data } = profile;

  const routine = indexParameter("routine", profile.names.length);
  const only = routine >= 0 && parameter("only") !== "";
  const place = (/** @type {number} */ row) =>
    loops.line[row]
      ? profile.place(loops.file[row], loops.line[row]) +
        (loops.last[row] > loops.line[row] ? `–${loops.last[row]}` : "")
      : data.sources[loops.file[row]]
        ? "(outside loops)"
        : "(no source)";
  const address = (/** @type {number} */ row) =>
    link("source", { routine: loops.routine[row], file: loops.file[row], line: loops.line[row] || null });
  const columns = figureColumns(profile, tables.loops);
  const digest = (/** @type {number} */ row) => data.loops.remarks[row]?.digest ?? "";
  const scope = segments([
    ["All routines", link("", { only: null }), !only],
    [brief(profile.names[routine] ?? "", 30), link("", { only: 1 }), only],
  ]);
  const grid = new Grid({
    name: "loops",
    columns: [
      {
        name: "loop",
        width: 165,
        grow: 0.6,
        text: place,
        draw: (row) => h("a", { href: address(row), tabindex: -1 }, place(row)),
      },
      {
        name: "routine",
        width: Math.min(
          200,
          30 + 7.4 * largest(profile.ranked().slice(0, 8), (row) => profile.names[row].length),
        ),
        grow: 0.7,
        hidden: only,
        text: (row) => profile.names[loops.routine[row]],
      },
      ...columns.slice(0, 2),
      {
        ...shareColumn(profile, "with inner loops", tables.inLoops),
        spare: 2,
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
        text: digest,
        draw(row) {
          const remarks = data.loops.remarks[row];
          return remarks?.digest ? remarkChip(remarks) : h("span");
        },
      },
    ],
    rows: indexes(tables.loops.count).filter(
      (row) =>
        tables.inLoops.hasAny(row) &&
        (only
          ? loops.routine[row] === routine
          : loops.line[row] > 0 || profile.share(tables.loops, row) >= LEAST_SHARE_OUTSIDE_LOOPS),
    ),
    sort: profile.event.name,
    tools: routine >= 0 ? [scope, metricBox(profile)] : [metricBox(profile)],
    onSelect: (row) => describeLoop(profile, row),
    onOpen: (row) => (location.hash = address(row)),
  });

  return h(
    "div",
    "stack",

    grid.announce().element,
    !only && note("Code outside loops has a row only from 1%; Routines has all of it."),
  );
}
