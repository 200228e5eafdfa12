// Any report's typed table, sortable and searchable, with bars.

import { SELECTION, watch } from "./address.js";
import { cellText, cellValue } from "./cells.js";
import { facts, h, indexes, largest, meter, note, prose } from "./dom.js";
import { Grid } from "./grid.js";
import { isLinkable, linksOf, open, rowLink } from "./links.js";
import { baseName, percent } from "./numbers.js";
import { describe, describeNoMatch } from "./properties.js";

/** @import {GridColumn, GridOptions} from "./grid.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Sheet} from "./sheet.js" */
/** @import {Heading, Table} from "./types.js" */

const SAMPLED_ROWS = 200;
const MOST_PLAIN_ROWS = 30;
const MOST_BEFORE_PROSE = 4;

/**
 * Who gets the room, lowest first: misses and a launch's overhead, other figures in their order, and last what is long or follows from others.
 *
 * @param {Heading} heading
 * @param {number} i
 * @param {number} longest
 */
function claim({ name }, i, longest) {
  return /_MISSES$|^(launch_)?overhead$/.test(name)
    ? 1
    : longest > 24
      ? 3
      : /_(REFS|MPKI|RETIRED)$|^(min|max)$/.test(name)
        ? 4
        : 2 + i / 100;
}

/** The column whose text is the link to what a row is about: its place, or else its name. @param {Table} table */
function linkColumn({ columns, things }) {
  const names = columns.map(({ name }) => name);
  const found = ["where", "loop", "line", "kernel", "routine"].map((name) => names.indexOf(name));
  return things.length ? (found.find((i) => i >= 0 && columns[i].role !== "figure") ?? -1) : -1;
}

/** Where the row's text is not the thread's one name, that takes its place. @param {Profile | undefined} profile @param {Table} table @param {number} row @param {number} i */
function textOf(profile, { columns, rows, things }, row, i) {
  const thread =
    columns[i].name === "thread" ? profile?.data.threads.names[things[row]?.thread ?? -1] : undefined;
  return thread ?? cellText(columns[i], rows[row][i]);
}

/** @param {Profile | undefined} profile @param {Table} table @returns {GridColumn[]} */
export function tableColumns(profile, table) {
  const first = table.rows.slice(0, SAMPLED_ROWS);
  const linked = linkColumn(table);
  const isNumeric = (/** @type {number} */ i) =>
    !(table.columns[i].name === "thread" && table.things.length) &&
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
    const plain = (/** @type {number} */ row) => textOf(profile, table, row, i);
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
    const link = profile &&
      i === linked && {
        draw: (/** @type {number} */ row) =>
          rowLink(profile, table.rows[row][i] ? table.things[row] : {}, text(row)),
        spare: 0,
      };
    const common = { name, text, spare, hidden, ...link };
    if (!isNumeric(i))
      return {
        ...common,
        width:
          Math.min(longest, /^(where|line|loop|thread)$/.test(heading.name) ? 36 : i ? 22 : 28) * 7.2 + 22,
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

/** @param {Profile | undefined} profile @param {Table} table @param {number} row or -1 */
export function describeRow(profile, table, row, title = table.title) {
  if (row < 0) return describeNoMatch();
  const texts = table.columns.map((_, i) => textOf(profile, table, row, i));
  const thing = table.things[row];
  describe(
    title || "Row",
    typeof table.rows[row][0] === "string" ? texts[0] : `${table.columns[0].name} ${texts[0]}`,
    profile && thing && linksOf(profile, thing),
    facts(table.columns.slice(1).map((heading, i) => [heading.name, texts[i + 1]])),
  );
}

/** @param {Sheet} sheet @param {Table} table @param {Partial<GridOptions>} more */
export function tableGrid(sheet, table, more = {}) {
  const { profile } = sheet;
  const rows = sheet.of(table);
  const { element } = new Grid({
    name: rows.name,
    label: table.title,
    columns: more.columns ?? tableColumns(profile, table),
    rows: indexes(table.rows.length),
    wanted: () => sheet.wanted(rows),
    onPick: (row) => sheet.pick(rows, row),
    onShow: (row) => describeRow(profile, table, row),
    onOpen: (row) =>
      profile && isLinkable(profile, table.things[row] ?? {}) && open(profile, table.things[row]),
    ...more,
  });
  const chosen = sheet.chosen();
  element.toggleAttribute("data-reveal", chosen.rows === rows && Boolean(chosen.isNamed));
  return element;
}

/** One whose rows are as high as their sentences need. @param {Sheet} sheet @param {Table} table */
function plainTable(sheet, table) {
  const { profile } = sheet;
  const { columns, things } = table;
  const own = sheet.of(table);
  const linked = linkColumn(table);
  const last = columns.length - 1;
  const cell = (/** @type {number} */ row, /** @type {number} */ i) => {
    const text = textOf(profile, table, row, i);
    const kind = i === last ? `${columns[i].role}-cell` : columns[i].role === "key" ? "key-cell" : "number";
    const link = profile && i === linked && table.rows[row][i] && rowLink(profile, things[row], text);
    if (link) link.removeAttribute("tabindex");
    return h(
      "td",
      { class: kind, "data-column": columns[i].name, "data-value": cellValue(table.rows[row][i]) },
      link || (columns[i].role === "prose" ? prose(text) : text),
    );
  };
  // After many columns there is no room for a sentence, so it goes under them.
  const across = indexes(columns[last].role === "prose" && last > MOST_BEFORE_PROSE ? last : columns.length);
  const under = (/** @type {number} */ row) =>
    h("tr", "under", h("td", { colspan: last }, prose(textOf(profile, table, row, last))));
  const rows = indexes(table.rows.length).map((row) =>
    h(
      "tbody",
      { onclick: () => sheet.pick(own, row) },
      h(
        "tr",
        {},
        across.map((i) => cell(row, i)),
      ),
      across.length === last && under(row),
    ),
  );
  const head = across.map((i) =>
    h("th", columns[i].role === "key" || i === last ? "" : "number", columns[i].name),
  );
  const element = h("div", "wide", h("table", "plain", h("thead", {}, h("tr", {}, head)), rows));
  watch(element, SELECTION, () => {
    const chosen = sheet.chosen();
    const row = chosen.rows === own ? Math.max(0, chosen.row) : -1;
    rows.forEach((each, i) => each.setAttribute("aria-selected", String(i === row)));
    element.toggleAttribute("data-reveal", row >= 0 && chosen.row >= 0);
    if (row >= 0) describeRow(profile, table, row);
  });
  return element;
}

/** @param {Sheet} sheet @param {Table} table */
export function anyTable(sheet, table) {
  if (!table.rows.length) return table.footnotes.map((text) => h("p", "sentence", prose(text)));
  const last = table.columns.at(-1)?.role;
  // Code and sentences are to be read in order, and whole.
  const plain =
    last === "code" ||
    ((last === "prose" || (last === "excerpt" && !table.columns[0].name)) &&
      table.rows.length <= MOST_PLAIN_ROWS);
  return [plain ? plainTable(sheet, table) : tableGrid(sheet, table), ...table.footnotes.map(note)];
}
