// Before and after: changes with their intervals, each run as a dot, and the source diffs.

import { go, link, oneOf, segments } from "./address.js";
import { diffCard } from "./diff.js";
import { choice, h, indexes, largest, note, svg } from "./dom.js";
import { Grid } from "./grid.js";
import { Keys } from "./keys.js";
import { isLinkable, open, rowLink } from "./links.js";
import { intervalMark, reachOf } from "./marks.js";
import { counted } from "./numbers.js";
import { rooflineCard } from "./roofline.js";
import { select, selected } from "./things.js";

/** @import {GridColumn} from "./grid.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Change, Compared, Comparison} from "./types.js" */

const MOST_HEADLINES = 5;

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

/** @param {Change} row @param {number} side */
function placeOf({ places }, side) {
  return places?.[side] ?? undefined;
}

/**
 * @typedef {object} Leading where a grid's rows lead
 * @property {Profile} profile the one that the other views are of
 * @property {(side: number) => Profile} profileOf
 * @property {string} measure
 */

/** To a side's code, with the event that the table is of. @param {Leading} leading @param {number} side */
function wayTo({ profileOf, measure }, side) {
  const { figures } = profileOf(side);
  const event = figures.events[figures.all.find(({ name }) => name === measure)?.formula.events[0] ?? -1];
  return { changes: { event: event?.name ?? null, from: null, to: null } };
}

/** @param {Change} row @param {Leading} leading */
function sideLinks(row, leading) {
  return h(
    "span",
    "sides",
    ["before", "after"].map((words, side) => {
      const place = placeOf(row, side);
      return place ? rowLink(leading.profileOf(side), place, words, wayTo(leading, side)) : h("span");
    }),
  );
}

/** @param {string} by @param {Change[]} rows @param {(row: number) => string} last @param {Leading} leading @param {Node[]} tools */
function changeGrid(by, rows, last, leading, tools = []) {
  const name = `comparison-${by.replace(/\W+/g, "-")}`;
  const keys = new Keys(rows.length, (row) => rows[row].name);
  const reach = reachOf(rows);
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
    { name: by, width: by === "measure" ? 150 : 240, grow: 1.2, text: (row) => rows[row].name },
    side(0),
    side(1),
    { name: "change", width: 84, text: (row) => rows[row].percent, value: change },
    {
      name: "mark",
      spare: 0.2,
      label: `within ±${Math.round(100 * reach)}%`,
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
      spare: 0.1,
      text: (row) => rows[row].verdict,
      draw: (row) => h("span", rows[row].verdict && `badge ${rows[row].verdict}`, rows[row].verdict),
    },
    {
      name: "runs",
      about: "A dot for each run, from the least to the most: before above, after below",
      width: 130,
      grow: 1,
      spare: 0.7,
      hidden: !rows.some((row) => row.runs[0].length > 1),
      text: () => "",
      draw: (row) => runDots(rows[row]),
    },
    {
      name: by === "measure" ? "evidence" : "note",
      width: 140,
      grow: 1,
      spare: 1,
      hidden: !indexes(rows.length).some(last),
      text: last,
    },
  ];
  if (rows.some(({ places }) => places))
    columns.push({ name: "code", width: 110, text: () => "", draw: (row) => sideLinks(rows[row], leading) });
  const { profile, profileOf } = leading;
  return new Grid({
    name,
    label: by,
    rowHeight: 30,
    rows: indexes(rows.length),
    columns,
    tools,
    wanted() {
      const { row = "" } = selected(profile);
      const found = row.startsWith(`${name}:`) ? keys.find(row.slice(name.length + 1)) : -1;
      return found < 0 ? undefined : found;
    },
    onPick: (row) => select(profile, { ...placeOf(rows[row], profile.side), row: `${name}:${keys.of(row)}` }),
    onOpen(row) {
      const latest = placeOf(rows[row], 1) ? 1 : 0;
      const place = placeOf(rows[row], latest);
      if (place && isLinkable(profileOf(latest), place))
        open(profileOf(latest), place, wayTo(leading, latest));
    },
  }).element;
}

/** @param {Comparison} comparison @param {Element[]} opening warnings and the verdict, then the notes @param {Profile} profile @param {(side: number) => Profile} profileOf */
export function comparisonView(comparison, opening, profile, profileOf) {
  const { lead, quantities, diffs, groupings, roofline } = comparison;
  const withRows = quantities.filter((quantity) => quantity.changes.length);
  const names = withRows.map(({ total }) => total.name);
  const chosen = withRows[Math.max(0, names.indexOf(oneOf("comparison.measure", names) || lead))];
  const by = oneOf("comparison.by", groupings) || comparison.by;
  const changes = chosen?.changes[groupings.indexOf(by)];
  const leading = { profile, profileOf, measure: chosen?.total.name };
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
    segments(groupings.map((key) => [`By ${key}`, () => link("", { "comparison.by": key }), key === by])),
    choice(
      "Measure",
      withRows.map(({ total }) => [total.name, total.name]),
      chosen?.total.name,
      (measure) => go("", { "comparison.measure": measure }),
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
          changeGrid(by, changes.rows, (row) => changes.rows[row].note ?? "", leading, tools),
        ),
        changes.hidden > 0 &&
          note(
            `${counted(changes.hidden, "lighter row")} left out; the totals count them, and jprof compare -top 0 shows them.`,
          ),
      ),
    roofline && rooflineCard(roofline, "comparison", profileOf, () => undefined),
    diffs.map(diffCard),
    h(
      "section",
      "card totals",
      h("h2", {}, "Totals"),
      changeGrid(
        "measure",
        totals.map((quantity) => quantity.total),
        (row) => `${totals[row].basis}, ${totals[row].total.evidence}`,
        leading,
      ),
      repeated && legend(),
    ),
    opening.slice(-1),
  );
}
