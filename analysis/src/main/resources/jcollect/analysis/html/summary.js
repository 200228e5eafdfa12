// The summary, which Java wrote as plain HTML, and the hottest spot's source to go in it.

import { follow } from "./address.js";
import { folding } from "./controls.js";
import { h, indexes, ramp } from "./dom.js";
import { highlighter, indentOf } from "./highlight.js";
import { addressOf, linkTo } from "./links.js";
import { remarkChip } from "./listing.js";
import { brief, percent } from "./numbers.js";
import { Sheet } from "./sheet.js";
import { hotSpots } from "./spots.js";
import { lineThing } from "./things.js";

/** @import {Profile} from "./profile.js" */
/** @import {Thing} from "./types.js" */

const MOST_LINES = 11;

/** @param {Profile} profile @param {number} spot its row by line */
function excerpt(profile, spot) {
  const { lines, loops, data, event } = profile;
  const [routine, file, line] = [lines.routine[spot], lines.file[spot], lines.line[spot]];
  const text = data.sources[file]?.lines ?? [];
  const loop = profile.loopAround(routine, file, line);
  const first = Math.max(
    1,
    loop >= 0 && line - loops.line[loop] < MOST_LINES - 2 ? loops.line[loop] - 1 : line - 5,
  );
  const last = Math.min(text.length, first + MOST_LINES - 1, Math.max(line + 2, loops.last[loop] ?? 0));
  const shown = indexes(Math.max(0, last - first + 1)).map((i) => first + i);
  const heats = shown.map(() => 0);
  profile.heats("lines").forEach((heat, row) => {
    if (lines.file[row] === file && lines.line[row] >= first && lines.line[row] <= last)
      heats[lines.line[row] - first] += heat;
  });
  const indent = indentOf(text.slice(first - 1, last));
  const highlight = highlighter(data.files[file], text, indent);
  const total = event.value(profile.tables.total, 0);
  const row = (/** @type {number} */ number, /** @type {number} */ i) => {
    const heat = Math.sqrt(heats[i] / Math.max(...heats));
    return h(
      "div",
      { style: `--heat:${heat}` },
      h(
        "span",
        {
          class: "number",
          style: heat > 0.1 && `background:${ramp(heat)};color:${heat > 0.7 ? "#fff" : "#222"}`,
        },
        heats[i] > 0 && percent(heats[i] / total),
      ),
      h("span", "number line", String(number)),
      h("span", "text", highlight(number - 1)),
    );
  };
  const remarks = data.loops.remarks[loop];
  return h(
    "section",
    "card",
    h(
      "h2",
      {},
      "Hottest spot: ",
      linkTo(
        profile,
        lineThing(profile, spot),
        `${brief(profile.names[routine], 60)}, ${profile.place(file, line)}`,
      ),
    ),
    h("div", "excerpt", shown.map(row)),
    remarks?.digest && remarkChip(remarks),
    h("p", "note", `Shares of ${event.label}. Code without source cannot be a hot spot.`),
  );
}

/** Java names a view, and the thing or the table that a link is to. @param {Profile} profile @param {DOMStringMap} names */
function addressFrom(profile, { view, table: title, ...numbers }) {
  /** @type {Thing} */
  let thing = Object.fromEntries(Object.entries(numbers).map(([field, value]) => [field, Number(value)]));
  const section = profile.data.sections.find(({ id }) => id === view);
  const table = section?.panels.find((panel) => panel.table.title === title)?.table;
  if (section && table) {
    const sheet = Sheet.of(profile, section);
    thing = sheet.thing(sheet.of(table), 0);
  }
  // The summary is of the whole run and of its own event, and so is its evidence.
  return addressOf(profile, thing, {
    view: view || undefined,
    changes: { event: null, from: null, to: null },
  });
}

/** @param {Profile} profile @param {Element} written */
export function summaryView(profile, written) {
  for (const each of written.querySelectorAll("a"))
    if ("view" in each.dataset) follow(each, () => addressFrom(profile, each.dataset));
  const details = written.querySelector("details");
  if (details) folding("summary", details, details.classList.contains("usually-open"));
  const spot = profile.range ? undefined : hotSpots(profile)[0];
  written.querySelector(".spot")?.replaceChildren(spot === undefined ? "" : excerpt(profile, spot));
  return h("div", "scrolling", written);
}
