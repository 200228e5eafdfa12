// Before and after: changes with their intervals, each run as a dot, and the source diffs.

import { go, link, parameter } from "./address.js";
import { diffCard } from "./diff.js";
import { choice, h, indexes, largest, note, segments, svg } from "./dom.js";
import { Grid } from "./grid.js";
import { counted } from "./numbers.js";

/** @import {GridColumn} from "./grid.js" */
/** @import {Change, Compared, Comparison, ProfileData} from "./types.js" */

const WIDEST_CHANGE = 1;
const MOST_HEADLINES = 5;

/** A change and its interval, about a line at none. @param {Change} row @param {number} reach */
function intervalMark({ change, low, high, verdict }, reach) {
  const x = (/** @type {number} */ value) => `${50 + 46 * Math.max(-1, Math.min(1, value / reach))}%`;
  return svg(
    "svg",
    { class: `mark ${verdict}`, "aria-hidden": "true" },
    svg("line", { class: "zero", x1: "50%", x2: "50%", y1: 0, y2: "100%" }),
    change !== null && svg("line", { class: "reach", x1: "50%", x2: x(change), y1: "50%", y2: "50%" }),
    low !== null &&
      high !== null &&
      svg("line", { class: "whisker", x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    change !== null &&
      (Math.abs(change) > reach
        ? svg("text", { x: x(change), y: "50%" }, change > 0 ? "▶" : "◀")
        : svg("circle", { cx: x(change), cy: "50%", r: 4 })),
  );
}

/** The least and the most of both sides' runs. @param {Change} row */
function extent({ runs }) {
  const values = runs.flat().filter((value) => value !== null);
  return [Math.min(...values), Math.max(...values)];
}

/** Each run, before above after, on a scale from the least to the most. @param {Change} row */
function runDots(row) {
  const runs = row.runs[0].length > 1 || row.runs[1].length > 1 ? row.runs : [];
  const [least, most] = extent(row);
  return svg(
    "svg",
    { class: "mark", "aria-hidden": "true" },
    runs.flatMap((values, side) =>
      values.flatMap((value) =>
        value === null
          ? []
          : [
              svg("circle", {
                class: side ? "after" : "before",
                cx: `${most > least ? 4 + (92 * (value - least)) / (most - least) : 50}%`,
                cy: side ? "70%" : "30%",
                r: 3.2,
              }),
            ],
      ),
    ),
  );
}

/** One total's change in large figures, above its runs or its two values. @param {Compared} quantity */
function headline({ total, basis }) {
  const most = largest(total.values, (value) => value ?? 0) || 1;
  const bar = (/** @type {string} */ side, /** @type {number} */ i) =>
    h("i", { class: side, style: `width:${(100 * (total.values[i] ?? 0)) / most}%` });
  return h(
    "div",
    `tile ${total.verdict}`,
    h("span", {}, total.name),
    h(
      "div",
      "figure",
      h("strong", {}, total.percent),
      total.verdict && h("span", `badge ${total.verdict}`, total.verdict),
    ),
    h("span", "detail", total.texts.join(" → ")),
    total.runs[0].length > 1 ? runDots(total) : h("div", "pair", ["before", "after"].map(bar)),
    total.interval && h("small", {}, `95%: ${total.interval}`),
    h("small", {}, [basis, total.evidence].filter(Boolean).join(", ")),
  );
}

/** A routine's source on each side that has it. @param {ProfileData[]} profiles @param {string} name */
function sourceLinks(profiles, name) {
  return h(
    "span",
    "sides",
    profiles.map(({ routines, sources }, side) => {
      const routine = routines.names.indexOf(name);
      return (
        routine >= 0 &&
        Object.keys(sources).length > 0 &&
        h("a", { href: link("source", { side, routine, from: null, to: null }) }, side ? "after" : "before")
      );
    }),
  );
}

/** @param {string} name @param {Change[]} rows @param {(row: number) => string} last @param {ProfileData[]} profiles @param {Node[]} tools */
function changeGrid(name, rows, last, profiles = [], tools = []) {
  const reach = Math.min(
    WIDEST_CHANGE,
    Math.max(
      0.05,
      largest(rows, (row) =>
        Math.max(...[row.change, row.low, row.high].map((value) => Math.abs(value ?? 0))),
      ),
    ),
  );
  const side = (/** @type {number} */ i) => ({
    name: i ? "after" : "before",
    width:
      24 +
      7.8 *
        Math.max(
          7,
          largest(rows, (row) => row.texts[i].length),
        ),
    text: (/** @type {number} */ row) => rows[row].texts[i],
    value: (/** @type {number} */ row) => rows[row].values[i] ?? NaN,
  });
  const change = (/** @type {number} */ row) => rows[row].change ?? NaN;
  /** @type {GridColumn[]} */
  const columns = [
    { name, width: name === "measure" ? 150 : 240, grow: 1.2, text: (row) => rows[row].name },
    side(0),
    side(1),
    { name: "change", width: 84, text: (row) => rows[row].percent, value: change },
    {
      name: `within ±${Math.round(100 * reach)}%`,
      width: 130,
      grow: 1,
      text: (row) => rows[row].interval,
      value: change,
      draw: (row) => intervalMark(rows[row], reach),
    },
    {
      name: "95% interval",
      width: 150,
      spare: 0.5,
      hidden: !rows.some((row) => row.interval),
      text: (row) => rows[row].interval,
    },
    {
      name: "verdict",
      width: 86,
      text: (row) => rows[row].verdict,
      draw: (row) => h("span", rows[row].verdict && `badge ${rows[row].verdict}`, rows[row].verdict),
    },
    {
      name: "runs",
      about: "A dot for each run, from the least to the most: before above, after below",
      width: 130,
      grow: 1,
      hidden: !rows.some((row) => row.runs[0].length > 1),
      text: () => "",
      draw: (row) => runDots(rows[row]),
    },
    {
      name: name === "measure" ? "evidence" : "note",
      width: 140,
      grow: 1,
      spare: 1,
      hidden: !indexes(rows.length).some(last),
      text: last,
    },
  ];
  if (name === "routine")
    columns.push({
      name: "source",
      width: 110,
      spare: 2,
      text: () => "",
      draw: (row) => sourceLinks(profiles, rows[row].name),
    });
  return new Grid({ name: `changes by ${name}`, rowHeight: 30, rows: indexes(rows.length), columns, tools })
    .element;
}

/** @param {Comparison} comparison @param {Element[]} opening warnings and the verdict, then the notes @param {ProfileData[]} profiles */
export function comparisonView({ lead, quantities, diffs }, opening, profiles) {
  const withRows = quantities.filter((quantity) => quantity.routines);
  const chosen =
    withRows.find((quantity) => quantity.total.name === (parameter("measure") || lead)) ?? withRows[0];
  const by = parameter("by") === "loop" ? "loop" : "routine";
  const changes = by === "loop" ? chosen?.loops : chosen?.routines;
  const totals = quantities.filter((quantity) => quantity.featured);
  const rank = (/** @type {Compared} */ { total: { name } }) =>
    [name === "WALL_TIME", name === "CPU_TIME", name === lead, /misses$/i.test(name), true].indexOf(true);
  const headlines = [...totals]
    .sort((a, b) => rank(a) - rank(b))
    .filter((each, i) => i < 3 || rank(each) < 4)
    .slice(0, MOST_HEADLINES);
  const repeated = totals.some((quantity) => quantity.total.runs[0].length > 1);
  const legend = () =>
    h(
      "p",
      "note legends",
      h("span", "legend", h("i", "before"), "before"),
      h("span", "legend", h("i", "after"), "after"),
      repeated && "A dot is a run, on a scale from the least of them to the most.",
    );
  const tools = [
    segments(["routine", "loop"].map((key) => [`By ${key}`, link("", { by: key }), key === by])),
    choice(
      "Measure",
      withRows.map(({ total }) => [total.name, total.name]),
      chosen?.total.name,
      (measure) => go("", { measure }),
    ),
  ];
  return h(
    "div",
    "scrolling",
    opening.filter((part) => part.matches(".warnings")),
    h("div", "headlines", h("div", "tiles", headlines.map(headline)), legend()),
    opening.filter((part) => part.matches(".verdict")),
    changes &&
      h(
        "section",
        "card changes",
        h("h2", {}, `${chosen.total.name} by ${by} (${chosen.basis})`),
        h(
          "div",
          {},
          changeGrid(by, changes.rows, (row) => changes.rows[row].note ?? "", profiles, tools),
        ),
        changes.hidden > 0 &&
          note(
            `${counted(changes.hidden, "lighter row")} left out; the totals count them, and jprof compare -top 0 shows them.`,
          ),
      ),
    diffs.map(diffCard),
    h(
      "section",
      "card totals",
      h("h2", {}, "Totals"),
      changeGrid(
        "measure",
        totals.map((quantity) => quantity.total),
        (row) => `${totals[row].basis}, ${totals[row].total.evidence}`,
      ),
      repeated && legend(),
    ),
    opening.slice(-1),
  );
}
