// The pane that describes whatever is selected.

import { Balance } from "./balance.js";
import { facts, h, meter, note } from "./dom.js";
import { linksOf } from "./links.js";
import { baseName, brief, counted, percent } from "./numbers.js";
import { loopThing } from "./things.js";

/** @import {Child} from "./dom.js" */
/** @import {Sums} from "./figures.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Remarks} from "./types.js" */

const MOST_BARS = 16;
const LONGEST_NAME = 600;

export const pane = h("aside", { id: "properties", "aria-label": "Properties" });

/** @param {string} kind @param {string} name @param {...(Child | Child[])} parts */
export function describe(kind, name, ...parts) {
  pane.replaceChildren(
    h("div", {}, h("p", "kind", kind), h("h2", { title: name }, brief(name, LONGEST_NAME)), ...parts),
  );
}

/** @param {string} title @param {...(Child | Child[])} parts */
export function part(title, ...parts) {
  return h("section", {}, h("h3", {}, title), ...parts);
}

/**
 * The featured figures of a row, the chosen event first.
 *
 * @param {Profile} profile
 * @param {Sums} sums
 * @param {number} row
 * @param {Sums} total what its shares are of
 */
export function figuresOf(profile, sums, row, total = profile.tables.total) {
  const { event, figures } = profile;
  const known = figures.all.filter(
    (figure) => figure.facts.featured && !Number.isNaN(figure.value(total, 0)),
  );
  return h(
    "table",
    "plain figures",
    figures
      .paired([event, ...figures.ratesOf(event), ...known])
      .map((figure) =>
        h(
          "tr",
          { title: `${figure.name}: ${figure.facts.about}` },
          h("th", {}, figure.label),
          h(
            "td",
            "number",
            figure.format(figure.value(sums, row)),
            h("small", "faint", figure.interval(sums, row)),
          ),
          sums !== total &&
            h(
              "td",
              "number faint",
              figure.isEvent && percent(figure.value(sums, row) / figure.value(total, 0)),
            ),
        ),
      ),
  );
}

/** @param {Profile} profile @param {number} routine */
function threadsPart(profile, routine) {
  const sums = profile.data.peers.names.length > 1 && profile.threadsOf([routine])[0];
  const balance = sums && new Balance(profile, sums);
  if (!balance || !(balance.mean > 0)) return null;
  const texts = balance.values.map((value) => profile.event.format(value));
  const bar = (/** @type {number} */ value, /** @type {number} */ peer) =>
    h("tr", {}, h("th", {}, balance.names[peer]), h("td", {}, meter(texts[peer], value / balance.most)));
  const style = `--digits:${profile.event.format(balance.most).length}`;
  return part(
    `Its ${balance.noun}s`,
    texts.length > MOST_BARS
      ? balance.map()
      : h("table", { class: "plain bars", style }, balance.values.map(bar)),
    note(balance.sentence()),
  );
}

export function describeNoMatch() {
  describe("Search", "No row matches");
}

/** @param {Profile} profile @param {number} routine */
export function describeRoutine(profile, routine) {
  const { files, routines } = profile.data;
  describe(
    "Routine",
    profile.names[routine],
    linksOf(profile, { routine }),
    threadsPart(profile, routine),
    part("In its own code", figuresOf(profile, profile.tables.routines, routine)),
    part(
      "Where",
      facts([
        ["Full name", routines.fullNames[routine]],
        ["File", files[profile.routines.file[routine]]],
        ["Module", files[profile.routines.module[routine]]],
      ]),
    ),
  );
}

/** @param {string} title @param {Remarks | undefined} remarks */
export function remarksPart(title, remarks) {
  if (!remarks?.digest && !remarks?.words.length) return null;
  const words = remarks.words.map(([kind, compiler, text]) =>
    h("li", {}, h("span", `badge ${kind}`, kind), h("span", {}, `${compiler}: ${brief(text, 2000)}`)),
  );
  const count = counted(remarks.words.length + remarks.more, "remark");
  return part(
    title,
    remarks.digest && h("p", "digest", remarks.digest),
    words.length > 0 &&
      h(
        "details",
        { open: words.length <= 3 },
        h("summary", {}, `In its own words (${count})`),
        h("ul", "caveats", words),
        remarks.more > 0 && note("jprof remarks lists the rest."),
      ),
  );
}

/** @param {Profile} profile @param {number} loop */
export function describeLoop(profile, loop) {
  const { routine, file, line, last, depth } = profile.loops;
  const name = baseName(profile.data.files[file[loop]]);
  describe(
    line[loop] ? `Loop, depth ${depth[loop]}` : "Outside any known loop",
    line[loop] ? `${name}:${line[loop]}–${last[loop]}` : profile.names[routine[loop]],
    line[loop] > 0 && note(`in ${brief(profile.names[routine[loop]])}`),
    linksOf(profile, loopThing(profile, loop)),
    remarksPart("The compiler", profile.data.loops.remarks[loop]),
    part("With the loops inside it", figuresOf(profile, profile.tables.inLoops, loop)),
  );
}
