// The views that a page has. One appears only where the profile has its data.

import { callsView } from "./calls.js";
import { comparisonView } from "./comparison.js";
import { h } from "./dom.js";
import { instructionsView } from "./instructions.js";
import { rooflineCard } from "./roofline.js";
import { loopsView, routinesView } from "./routines.js";
import { sectionView } from "./sections.js";
import { Sheet } from "./sheet.js";
import { sourceView } from "./source.js";
import { summaryView } from "./summary.js";
import { threadsView } from "./threads.js";
import { timelineView } from "./timeline.js";
import { tuningView } from "./tuning.js";

/** @import {Profile} from "./profile.js" */
/** @import {PageData, Section} from "./types.js" */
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

/** @param {Profile} profile @param {Section} section @returns {View} */
function viewOfSection(profile, section) {
  const { id, title } = section;
  const draw = () => {
    const sheet = Sheet.of(profile, section);
    const { roofline } = profile.data;
    const chosen = () => {
      const { rows, row } = sheet.chosen();
      return rows?.things[Math.max(0, row)];
    };
    return sectionView(
      sheet,
      id === "bounds" && roofline && rooflineCard(roofline, id, () => profile, chosen),
    );
  };
  return { id, title, fixed: true, whole: true, draw };
}

/** @param {Profile} profile @returns {View[]} */
function profileViews(profile) {
  const { data, samples } = profile;
  const { timeline } = data;
  const traced = profile.figures.events.every((event) => event.facts.basis === "traced");
  const sections = data.sections.map((section) => viewOfSection(profile, section));
  /** @type {(View | false | null)[]} */
  const views = [
    {
      id: "summary",
      title: "Summary",
      wide: true,
      fixed: true,
      whole: true,
      draw: () => summaryView(profile, summaries[profile.side]),
    },
    profile.hasCode && { id: "routines", title: "Routines", draw: () => routinesView(profile) },
    profile.hasLoops && { id: "loops", title: "Loops", draw: () => loopsView(profile) },
    ...sections.filter(({ id }) => id === "bounds"),
    profile.hasLines && { id: "source", title: "Source", draw: () => sourceView(profile) },
    data.symbols.length > 0 && {
      id: "instructions",
      title: "Instructions",
      whole: true,
      draw: () => instructionsView(profile),
    },
    profile.hasThreads && { id: "threads", title: profile.threadsTitle, draw: () => threadsView(profile) },
    data.calls && { id: "calls", title: traced ? "Calls" : "CPU details", draw: () => callsView(profile) },
    samples &&
      timeline && { id: "timeline", title: "Timeline", draw: () => timelineView(profile, samples, timeline) },
    ...sections.filter(({ id }) => id !== "bounds"),
  ];
  return views.filter((view) => view !== false && view !== null);
}

/** @param {PageData} page @param {Profile | undefined} profile @param {(side: number) => Profile} profileOf @returns {View[]} */
export function viewsOf({ comparison, report, tuning }, profile, profileOf) {
  const views = profile ? profileViews(profile) : [];
  if (comparison && profile) {
    const draw = () => comparisonView(comparison, opening, profile, profileOf);
    views.unshift({ id: "comparison", title: "Comparison", wide: true, draw });
  }
  if (tuning) views.unshift({ id: "tuning", title: "Tuning", draw: () => tuningView(tuning, opening) });
  if (report) {
    const draw = () =>
      h(
        "div",
        "scrolling",
        opening.slice(0, -1),
        [...sectionView(Sheet.of(undefined, report)).children],
        opening.slice(-1),
      );
    views.unshift({ id: "report", title: "Report", draw });
  }
  return views;
}

/** How many letters must be put in, taken out or changed to make one word another. @param {string} one @param {string} other */
function distance(one, other) {
  let costs = [...Array(other.length + 1).keys()];
  for (const letter of one) {
    const next = [costs[0] + 1];
    for (let i = 1; i <= other.length; i++)
      next.push(Math.min(costs[i] + 1, next[i - 1] + 1, costs[i - 1] + Number(letter !== other[i - 1])));
    costs = next;
  }
  return costs[other.length];
}

/** For a name that is cut short, misspelt, or that of a view which this profile lacks. @param {View[]} views @param {string} name */
export function nearestView(views, name) {
  const word = (name.toLowerCase().match(/[a-z]+/)?.[0] ?? "").slice(0, 20);
  const ofCode = ["loops", "source", "instructions", "threads", "calls", "bounds"].includes(word);
  return (
    views.find(({ id }) => word.length > 1 && id.startsWith(word)) ??
    views.find(({ id }) => (ofCode ? id === "routines" : word.length > 3 && distance(word, id) <= 2)) ??
    views[0]
  );
}
