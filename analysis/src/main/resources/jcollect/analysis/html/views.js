// The views that a page has. One appears only where the profile has its data.

import { callsView } from "./calls.js";
import { comparisonView } from "./comparison.js";
import { h } from "./dom.js";
import { instructionsView } from "./instructions.js";
import { loopsView, routinesView } from "./routines.js";
import { sectionView } from "./sections.js";
import { sourceView } from "./source.js";
import { summaryView } from "./summary.js";
import { threadsView } from "./threads.js";
import { timelineView } from "./timeline.js";

/** @import {Profile} from "./profile.js" */
/** @import {PageData} from "./types.js" */
/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} title
 * @property {() => Element} draw
 * @property {boolean} [wide] it has no properties
 * @property {boolean} [fixed] the chosen event changes nothing in it
 * @property {boolean} [whole] nor does the range
 */

/** What Java wrote as plain HTML. */
const opening = [...(document.querySelector("#opening")?.children ?? [])];
const summaries = [...document.querySelectorAll(".summary")];

/** @param {Profile} profile @param {number} side @returns {View[]} */
function profileViews(profile, side) {
  const { data, samples } = profile;
  const { timeline } = data;
  const traced = profile.figures.events.every((event) => event.facts.basis === "traced");
  /** @type {(View | false | null)[]} */
  const views = [
    {
      id: "summary",
      title: "Summary",
      wide: true,
      fixed: true,
      whole: true,
      draw: () => summaryView(profile, summaries[side]),
    },
    profile.hasCode && { id: "routines", title: "Routines", draw: () => routinesView(profile) },
    profile.hasLoops && { id: "loops", title: "Loops", draw: () => loopsView(profile) },
    profile.hasLines && { id: "source", title: "Source", draw: () => sourceView(profile) },
    data.symbols.length > 0 && {
      id: "instructions",
      title: "Instructions",
      whole: true,
      draw: () => instructionsView(profile),
    },
    profile.hasCode &&
      profile.threadCount > 1 && {
        id: "threads",
        title: data.peers.noun === "rank" ? "Ranks" : "Threads",
        draw: () => threadsView(profile),
      },
    data.calls && { id: "calls", title: traced ? "Calls" : "CPU details", draw: () => callsView(profile) },
    samples &&
      timeline && { id: "timeline", title: "Timeline", draw: () => timelineView(profile, samples, timeline) },
    ...data.sections.map((section) => ({
      id: section.id,
      title: section.title,
      fixed: true,
      whole: true,
      draw: () => sectionView(profile, section),
    })),
  ];
  return views.filter((view) => view !== false && view !== null);
}

/** @param {PageData} page @param {Profile | undefined} profile @param {number} side @returns {View[]} */
export function viewsOf({ comparison, report, profiles }, profile, side) {
  const views = profile ? profileViews(profile, side) : [];
  if (comparison)
    views.unshift({
      id: "comparison",
      title: "Comparison",
      wide: true,
      draw: () => comparisonView(comparison, opening, profiles),
    });
  if (report) {
    const draw = () =>
      h(
        "div",
        "scrolling",
        opening.slice(0, -1),
        [...sectionView(undefined, report).children],
        opening.slice(-1),
      );
    views.unshift({ id: "report", title: "Report", draw });
  }
  return views;
}
