// Any report's typed table, sortable and searchable, with bars.

import { go } from "./address.js";
import { facts, h, indexes, largest, meter, note, prose } from "./dom.js";
import { Grid } from "./grid.js";
import { amount, baseName, interval, measured, percent, UNKNOWN, whole } from "./numbers.js";
import { describe, routineLinks } from "./properties.js";

/** @import {GridColumn, GridOptions} from "./grid.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Cell, Heading, Table} from "./types.js" */

const SAMPLED_ROWS = 200;

/** @param {Heading} heading @param {Cell} cell */
export function cellText({ role, unit, uncertain }, cell) {
  if (typeof cell === "string") return cell;
  if (cell === null) return role === "prose" || role === "excerpt" ? "" : UNKNOWN;
  if (cell.text !== undefined) return cell.text;
  if (cell.whole) return role === "figure" ? whole(cell.value) : String(cell.value);
  if (role === "bar") return "";
  if (cell.share !== undefined) return amount(cell.value, unit, uncertain);
  return (
    measured(cell.value, unit) +
    (cell.low === undefined || cell.high === undefined ? "" : interval(cell.low, cell.high, unit))
  );
}

/** @param {Cell} cell */
export function cellValue(cell) {
  return typeof cell === "string" ? NaN : (cell?.value ?? NaN);
}

/**
 * Who gets the room, lowest first: misses, other figures in their order, and last what is long or follows from others.
 *
 * @param {Heading} heading
 * @param {number} i
 * @param {number} longest
 */
function claim({ name }, i, longest) {
  return /_MISSES$/.test(name) ? 1 : longest > 24 ? 3 : /_(REFS|MPKI|RETIRED)$/.test(name) ? 4 : 2 + i / 100;
}

/** @param {Table} table @returns {GridColumn[]} */
export function tableColumns(table) {
  const first = table.rows.slice(0, SAMPLED_ROWS);
  const isNumeric = (/** @type {number} */ i) =>
    first.some((row) => typeof row[i] === "object" && row[i] !== null);
  const barred = table.columns.findIndex(
    (heading, i) =>
      isNumeric(i) &&
      /^(event|bar)$|figure$/.test(heading.role) &&
      (heading.role !== "figure" || /^(elapsed|time|device|device.time|total|misses)$/.test(heading.name)),
  );
  const seen = new Set();
  return table.columns.map((heading, i) => {
    const path = /^(file|module)$/.test(heading.name);
    const plain = (/** @type {number} */ row) => cellText(heading, table.rows[row][i]);
    const text = (/** @type {number} */ row) => (path ? baseName(plain(row)) : plain(row));
    const share = (/** @type {number} */ row) => {
      const cell = table.rows[row][i];
      return typeof cell === "object" && typeof cell?.share === "number" ? percent(cell.share) : "";
    };
    const value = (/** @type {number} */ row) => cellValue(table.rows[row][i]);
    const longest = largest(indexes(first.length), (row) => text(row).length);
    let name = heading.name || " ";
    while (seen.has(name)) name += " ";
    seen.add(name);
    const spare = i === 0 || i === barred || heading.role === "key" ? 0 : claim(heading, i, longest);
    const hidden =
      i > 0 && table.rows.length > 0 && table.rows.every((row) => row[i] === null || row[i] === "");
    const common = { name, text, spare, hidden };
    if (!isNumeric(i))
      return {
        ...common,
        width: Math.min(longest, /^(where|line|loop)$/.test(heading.name) ? 36 : i ? 22 : 28) * 7.2 + 22,
        grow: Math.min(longest, 80) / 20 + 0.2,
      };
    const column = {
      ...common,
      value,
      grow: 0.15,
      width: longest * 7.6 + 22,
      ascending: heading.role === "key",
    };
    if (i !== barred && heading.role !== "bar") return column;
    const most = largest(indexes(table.rows.length), value);
    const shared = indexes(first.length).some(share);
    const caption = (/** @type {number} */ row) =>
      text(row) + (shared ? `  ${share(row).padStart(6, "\u2007")}` : "");
    const digits = largest(indexes(first.length), (row) => caption(row).length);
    return {
      ...column,
      digits,
      width: digits * 7.6 + 80,
      grow: 1,
      draw: (/** @type {number} */ row) => meter(caption(row), value(row) / most),
    };
  });
}

/** The routine that a row names, or -1. @param {Profile | undefined} profile @param {Table} table @param {number} row */
function routineOf(profile, table, row) {
  const name = table.rows[row][table.columns.findIndex((heading) => heading.name === "routine")];
  return typeof name === "string" ? (profile?.names.indexOf(name.trim()) ?? -1) : -1;
}

/** @param {Profile | undefined} profile @param {Table} table @param {number} row */
export function describeRow(profile, table, row) {
  const texts = table.columns.map((heading, i) => cellText(heading, table.rows[row][i]));
  const routine = routineOf(profile, table, row);
  describe(
    table.title || "Row",
    typeof table.rows[row][0] === "string" ? texts[0] : `${table.columns[0].name} ${texts[0]}`,
    profile && routine >= 0 && routineLinks(profile, routine),
    facts(table.columns.slice(1).map((heading, i) => [heading.name, texts[i + 1]])),
  );
}

/** @param {Profile | undefined} profile @param {Table} table @param {Partial<GridOptions>} more */
export function tableGrid(profile, table, more = {}) {
  return new Grid({
    name: table.title,
    columns: tableColumns(table),
    rows: indexes(table.rows.length),
    onSelect: (row) => describeRow(profile, table, row),
    onOpen: (row) =>
      profile?.hasLines &&
      routineOf(profile, table, row) >= 0 &&
      go("source", { routine: routineOf(profile, table, row) }),
    ...more,
  });
}

/** @param {Profile | undefined} profile @param {Table} table */
export function anyTable(profile, table) {
  const last = table.columns.at(-1)?.role;
  // Code and sentences are to be read in order, and whole.
  const plain =
    last === "code" ||
    ((last === "prose" || (last === "excerpt" && !table.columns[0].name)) && table.rows.length <= 30);
  const cell = (/** @type {Cell} */ each, /** @type {number} */ i) =>
    h(
      "td",
      i === table.columns.length - 1
        ? `${last}-cell`
        : table.columns[i].role === "key"
          ? "key-cell"
          : "number",
      cellText(table.columns[i], each),
    );
  const body = plain
    ? h(
        "div",
        "wide",
        h(
          "table",
          "plain",
          h(
            "tr",
            {},
            table.columns.map((heading, i) =>
              h("th", heading.role === "key" || i === table.columns.length - 1 ? "" : "number", heading.name),
            ),
          ),
          table.rows.map((row) => h("tr", {}, row.map(cell))),
        ),
      )
    : tableGrid(profile, table).element;
  return table.rows.length
    ? [body, ...table.footnotes.map(note)]
    : table.footnotes.map((text) => h("p", "sentence", prose(text)));
}
