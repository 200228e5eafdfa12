// What the properties say of the timeline's range, of a span and of a sample.

import { PALETTE } from "./colours.js";
import { facts, h, indexes, meter } from "./dom.js";
import { linksOf, linkTo } from "./links.js";
import { brief, counted, percent, seconds } from "./numbers.js";
import { describe, figuresOf, part } from "./properties.js";
import { siteThing } from "./things.js";

/** @import {Child} from "./dom.js" */
/** @import {Sums} from "./figures.js" */
/** @import {Lanes} from "./lanes.js" */
/** @import {Profile} from "./profile.js" */

const LISTED_ROUTINES = 10;

/** The heaviest routines of a table. @param {Sums} sums @param {number} measure @param {number} count */
export function heaviest(sums, measure, count) {
  return indexes(sums.count)
    .filter((row) => sums.value(row, measure) > 0)
    .sort((a, b) => sums.value(b, measure) - sums.value(a, measure))
    .slice(0, count);
}

/** @param {Profile} profile @param {number} measure @param {number[]} coloured routines @param {number} length in seconds @param {Child[]} buttons */
export function describeRange(profile, measure, coloured, length, buttons) {
  const { tables, range } = profile;
  const share = (/** @type {number} */ routine) =>
    tables.routines.value(routine, measure) / tables.total.value(0, measure);
  const routines = heaviest(tables.routines, measure, LISTED_ROUTINES);
  const rows = routines.map((routine) =>
    h(
      "tr",
      { title: brief(profile.names[routine]) },
      h("th", {}, linkTo(profile, { routine }, brief(profile.names[routine], 60), { view: "routines" })),
      h(
        "td",
        {},
        meter(
          percent(share(routine)),
          share(routine) / share(routines[0]),
          PALETTE.at(coloured.indexOf(routine)),
        ),
      ),
    ),
  );
  describe(
    range ? "Range" : `T${profile.extent().slice(1)}`,
    range ? `${seconds(range[0])} to ${seconds(range[1])}` : seconds(length),
    range && h("p", "links", buttons),
    rows.length > 0 && [
      part(`Routines, by ${profile.figures.events[measure].label}`, h("table", "plain bars named", rows)),
      part("Totals", figuresOf(profile, tables.total, 0)),
    ],
  );
}

/** @param {Lanes} lanes @param {number} lane */
function laneLink({ profile, names, threads }, lane) {
  return lane < threads && profile.hasThreads ? linkTo(profile, { thread: lane }, names[lane]) : names[lane];
}

/** @param {Lanes} lanes @param {number} span @param {Child[]} buttons */
export function describeSpan(lanes, span, buttons) {
  const { site, lane, start, end } = lanes;
  const like = indexes(site.length).filter((i) => site[i] === site[span] && lane[i] === lane[span]);
  const sum = like.reduce((total, i) => total + end[i] - start[i], 0);
  const { label, name, file, site: known } = lanes.sites[site[span]];
  describe(
    label,
    name,
    h("p", "links", buttons),
    known >= 0 && linksOf(lanes.profile, siteThing(lanes.profile, known)),
    facts([
      ["Lane", laneLink(lanes, lane[span])],
      ["Start", `${start[span].toFixed(6)} s`],
      ["Length", seconds(end[span] - start[span])],
      ["File", file],
    ]),
    part(
      "All of these in its lane",
      h(
        "p",
        {},
        `${counted(like.length, "span")} on the timeline, ${seconds(sum)} in all, ${seconds(sum / like.length)} each.`,
      ),
    ),
  );
}

/** @param {Lanes} lanes @param {number} sample */
export function placeOf({ samples, profile: { lines } }, sample) {
  const row = samples.sites[samples.starts[samples.site[sample]]];
  return { routine: lines.routine[row], file: lines.file[row], line: lines.line[row] };
}

/** @param {Lanes} lanes @param {number} sample */
export function describeSample(lanes, sample) {
  const { profile, samples } = lanes;
  const { routine, file, line } = placeOf(lanes, sample);
  const measure = samples.measure[sample];
  const event = profile.figures.events[measure];
  describe(
    "Sample",
    profile.names[routine],
    linksOf(profile, { routine, file, line }),
    facts([
      ["Lane", laneLink(lanes, samples.lane[sample])],
      ["Time", `${samples.time[sample].toFixed(6)} s`],
      ["Stands for", `${event.format(samples.weight[sample] * samples.scales[measure])} of ${event.name}`],
      ["Line", line > 0 && linkTo(profile, { routine, file, line }, profile.place(file, line))],
    ]),
  );
}
