// The one way to link to a routine, loop, line, region, thread or kernel. A link selects the thing, and clears
// whatever would hide it. Where a view cannot show the thing, there is a reason in place of the link.

import { anchor, link, parameterNames, viewName, visit } from "./address.js";
import { h, note } from "./dom.js";
import { brief } from "./numbers.js";
import { instructionOf, isRegion, lineOf, selecting } from "./things.js";

/** @import {Changes} from "./address.js" */
/** @import {Child} from "./dom.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Thing} from "./types.js" */
/** @typedef {{view?: string, changes?: Changes}} Way the view, unless it is the nearest; and other changes of the state */

export const UNSAMPLED =
  "This was counted but not sampled, so it has no place in the code, no thread and no time.";

/** The section that has a row for a site. @param {Profile} profile @param {number | undefined} site */
function sectionOf(profile, site) {
  return profile.once(`section of ${site}`, () =>
    profile.data.sections.find(({ panels }) =>
      panels.some(({ table }) => site !== undefined && table.things.some((thing) => thing.site === site)),
    ),
  );
}

/** Why a view cannot show a thing; empty if it can. @param {Profile} profile @param {Thing} thing @param {string} view */
export function obstacle(profile, thing, view) {
  const { data, loops } = profile;
  const { routine = -1, site = -1 } = thing;
  const region = isRegion(profile, thing);
  if (routine >= 0 && routine === profile.unsampled && view !== "routines") return UNSAMPLED;
  if (view === "source" && !lineOf(profile, thing))
    return (
      data.missing.Lines ??
      "It has no line information. Build it with -g, or install its library's debug symbols."
    );
  if (view === "loops" && !loops.line.some((line, row) => line && loops.routine[row] === routine))
    return "None of its loops has counts.";
  if (view === "instructions" && !instructionOf(profile, thing))
    return thing.line && instructionOf(profile, { routine })
      ? "No instruction that the page holds comes from there."
      : "The page holds those of the hottest symbols only. jprof source -asm -routine NAME shows any that the profile has.";
  if (view === "threads" && !region && thing.thread === undefined && !profile.whole.routines.hasAny(routine))
    return "It has no counts of its own to split by thread.";
  if (view === "calls" && (region ? !data.calls?.regions[site] : !profile.calls.routine.includes(routine)))
    return "No sample fell within it, so its callers are unknown.";
  return "";
}

/** Where a thing is best seen. @param {Profile} profile @param {Thing} thing */
function nearestView(profile, thing) {
  if (thing.routine === undefined && !thing.line) return sectionOf(profile, thing.site)?.id ?? "threads";
  return profile.hasLines && !obstacle(profile, thing, "source") ? "source" : "routines";
}

/** Whether any view can show it. @param {Profile} profile @param {Thing} thing */
export function isLinkable(profile, thing) {
  return thing.line ? profile.hasLines : thing.routine !== undefined && profile.hasCode;
}

/** @param {Profile} profile @param {Thing} thing @param {Way} way */
export function addressOf(profile, thing, { view = nearestView(profile, thing), changes } = {}) {
  const chosen = selecting(profile, thing);
  const hiding = parameterNames(
    new RegExp(`^${view}(-[\\w-]+)?\\.(search|only)$|^${view}-tree[\\w-]*\\.open$`),
  );
  const region = isRegion(profile, thing);
  return link(view, {
    ...Object.fromEntries(hiding.map((name) => [name, null])),
    ...chosen,
    side: profile.side || null,
    ...(view === "loops" && { "loops.only": chosen.routine }),
    ...(view === "calls" && {
      "calls.mode": "callers",
      "calls.of": region ? null : chosen.routine,
      "calls.region": region ? chosen.site : null,
    }),
    // A region's figures are totals of the whole run.
    ...(region && view !== "source" && { from: null, to: null }),
    ...changes,
  });
}

/** @param {Profile} profile @param {Thing} thing @param {Child} words @param {Way} way */
export function linkTo(profile, thing, words, way = {}) {
  return anchor(() => addressOf(profile, thing, way), {}, words);
}

/** In a list, whose rows the keys reach. Only its words, if it leads nowhere. @param {Profile} profile @param {Thing} thing @param {string} words @param {Way} way */
export function rowLink(profile, thing, words, way = {}) {
  if (!isLinkable(profile, thing) || obstacle(profile, thing, way.view ?? ""))
    return h("span", {}, brief(words));
  const made = linkTo(profile, thing, brief(words), way);
  made.tabIndex = -1;
  return made;
}

/** Follows the link to a thing. @param {Profile} profile @param {Thing} thing @param {Way} way */
export function open(profile, thing, way = {}) {
  visit(() => addressOf(profile, thing, way));
}

/** The views that have something on a thing, and their names in a link. @param {Profile} profile @param {Thing} thing */
function viewsFor(profile, thing) {
  const { data } = profile;
  const kind = data.sites[thing.site ?? -1]?.kind ?? "routine";
  const ofRoutine = thing.routine !== undefined && kind === "routine";
  const section = sectionOf(profile, thing.site);
  /** @type {[unknown, string, string][]} */
  const all = [
    [section, section?.id ?? "", section?.title ?? ""],
    [ofRoutine && profile.hasCode, "routines", "Routine"],
    [ofRoutine && profile.hasLoops, "loops", "Loops"],
    [(thing.line || thing.routine !== undefined) && profile.hasLines, "source", "Source"],
    [ofRoutine && data.symbols.length, "instructions", "Instructions"],
    [
      (ofRoutine || kind === "parallel" || thing.thread !== undefined) && profile.hasThreads,
      "threads",
      ofRoutine && thing.thread === undefined ? profile.threadsTitle : "Threads",
    ],
    [(ofRoutine || kind === "parallel") && data.calls, "calls", "Callers"],
  ];
  return all.filter(([has, view]) => has && (view !== viewName() || view === "calls"));
}

/** The row of links in the pane. @param {Profile} profile @param {Thing} thing */
export function linksOf(profile, { routine, file, line, loop, site, thread }) {
  if (routine === profile.unsampled) return note(UNSAMPLED);
  const thing = { routine, file, line, loop, site, thread };
  return h(
    "p",
    "links",
    viewsFor(profile, thing).map(([, view, words]) => {
      const why = obstacle(profile, thing, view);
      return why
        ? h("span", { title: why, "aria-disabled": "true" }, words)
        : linkTo(profile, thing, words, { view });
    }),
  );
}
