// Tables whose columns are parts of a whole, drawn as bars.

import { go, oneOf } from "./address.js";
import { cellText, cellValue } from "./cells.js";
import { PARTS } from "./colours.js";
import { button, h, indexes, largest, note, swatch } from "./dom.js";
import { percent } from "./numbers.js";
import { describeRow, tableColumns, tableGrid } from "./tables.js";
import { selected } from "./things.js";

/** @import {GridColumn, GridOptions} from "./grid.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Sheet} from "./sheet.js" */
/** @import {Table} from "./types.js" */

/** The columns that are parts of a whole. @param {Table} table */
function partsOf(table) {
  return indexes(table.columns.length).filter((i) => table.columns[i].role === "bar");
}

/** Its keys and figures, with one bar of all the parts. @param {Profile | undefined} profile @param {Table} table @param {number[]} rows those that are shown @returns {GridColumn[]} */
function stackedColumns(profile, table, rows) {
  const parts = partsOf(table);
  const value = (/** @type {number} */ row, /** @type {number} */ i) =>
    Math.max(0, cellValue(table.rows[row][i]) || 0);
  const sum = (/** @type {number} */ row) => parts.reduce((total, i) => total + value(row, i), 0);
  const most = largest(rows, sum) || 1;
  const columns = tableColumns(profile, asFigures(table));
  if (!parts.length) return columns;
  const draw = (/** @type {number} */ row) =>
    h(
      "span",
      "stacked",
      parts.map((i, order) =>
        h("i", {
          style: `width:${(100 * value(row, i)) / most}%;background:${PARTS[order % PARTS.length]}`,
          title: `${table.columns[i].name}: ${columns[i].text(row)}, ${percent(value(row, i) / sum(row))}`,
        }),
      ),
    );
  const peak = (/** @type {number} */ i) => largest(rows, (row) => value(row, i));
  return [
    ...columns
      .filter((_, i) => !parts.includes(i))
      .map((column) =>
        column.value && !column.ascending
          ? {
              ...column,
              draw: undefined,
              width: column.digits ? column.digits * 7.6 + 22 : column.width,
              grow: 0,
              spare: column.spare && (column.spare < 2 ? 3.5 : 1),
            }
          : column,
      ),
    { name: "split", width: 170, grow: 2.5, text: () => "", value: sum, draw },
    ...parts.map((i) => ({
      ...columns[i],
      draw: undefined,
      grow: 0,
      hidden: !peak(i),
      spare: 3 - peak(i) / most,
    })),
  ];
}

/** @param {Table} table @returns {Table} */
function asFigures(table) {
  return {
    ...table,
    columns: table.columns.map((heading) =>
      heading.role === "bar" ? { ...heading, role: "figure" } : heading,
    ),
  };
}

/** @param {Table} table @param {number[]} rows */
function legendOf(table, rows) {
  return h(
    "p",
    "note legends",
    partsOf(table).map(
      (i, order) =>
        rows.some((row) => cellValue(table.rows[row][i]) > 0) &&
        swatch(PARTS[order % PARTS.length], table.columns[i].name.replaceAll("_", " ")),
    ),
  );
}

/** Some of a table's rows. @param {Sheet} sheet @param {Table} table @param {number[]} rows @param {Partial<GridOptions>} more */
function stackedGrid(sheet, table, rows, more) {
  return tableGrid(sheet, table, { columns: stackedColumns(sheet.profile, table, rows), rows, ...more });
}

/** The rows that a table has for one site. @param {Sheet} sheet @param {Table} table @param {number} site @param {Partial<GridOptions>} more */
export function rowsOfSite(sheet, table, site, more = {}) {
  const rows = indexes(table.rows.length).filter((row) => table.things[row].site === site);
  const title = `${table.title} ${sheet.profile?.data.sites[site].name}`;
  const onShow = (/** @type {number} */ row) => describeRow(sheet.profile, asFigures(table), row, title);
  return [
    h("h2", {}, title),
    stackedGrid(sheet, table, rows, { label: title, onShow, ...more }),
    legendOf(table, rows),
    ...table.footnotes.map(note),
  ];
}

/** The site of the selected row has its rows of the second table below. @param {Sheet} sheet @param {Table} table @param {Table | null} more */
export function stackedTable(sheet, table, more) {
  const detail = h("div", "detail");
  const all = indexes(table.rows.length);
  let shown = -2;
  const grid = stackedGrid(sheet, table, all, {
    wanted() {
      const { site } = selected(sheet.profile);
      return sheet.wanted(sheet.of(table)) ?? table.things.findIndex((thing) => thing.site === site);
    },
    onShow(row) {
      if (sheet.wanted(sheet.of(table)) !== undefined) describeRow(sheet.profile, asFigures(table), row);
      const site = table.things[row]?.site ?? -1;
      if (site === shown) return;
      shown = site;
      detail.replaceChildren(...(more && site >= 0 ? rowsOfSite(sheet, more, site) : []));
    },
  });
  grid.classList.add("short");
  return [grid, legendOf(table, all), ...table.footnotes.map(note), detail];
}

/** A stacked table for each value of the first column, of which one is shown. @param {Sheet} sheet @param {Table} table */
export function choiceOfStacks(sheet, table) {
  const values = [...new Set(table.rows.map((row) => String(row[0])))];
  const own = sheet.of(table);
  const name = `${own.name}.level`;
  const chosen = oneOf(name, values) || values[Math.min(1, values.length - 1)];
  const choose = (/** @type {string} */ value) => () =>
    go("", { [name]: value, ...(sheet.wanted(own) !== undefined && { row: null }) });
  const buttons = values.map((value) =>
    button(value, choose(value), { "aria-pressed": String(value === chosen) }),
  );
  const rows = indexes(table.rows.length).filter((row) => table.rows[row][0] === chosen);
  const grid = tableGrid(sheet, table, {
    rows,
    columns: stackedColumns(sheet.profile, table, rows).slice(1),
    sort: "split",
    tools: [h("div", "segments", buttons)],
    onShow: (row) => describeRow(sheet.profile, asFigures(table), row),
  });
  grid.classList.add("short");
  return h("div", {}, grid, legendOf(table, rows), table.footnotes.map(note));
}

/** The parts of the only row, as one wide bar. @param {Table} table */
export function wholeBar(table) {
  const [row] = table.rows;
  const parts = partsOf(table).map((i, order) => ({
    name: table.columns[i].name.replaceAll("_", " "),
    text: cellText({ ...table.columns[i], role: "figure" }, row[i]),
    value: cellValue(row[i]),
    paint: PARTS[order % PARTS.length],
  }));
  const sum = parts.reduce((total, { value }) => total + (value || 0), 0);
  const some = parts.filter(({ value }) => value > 0);
  const unknown = parts.filter(({ value }) => Number.isNaN(value)).map(({ name }) => name);
  return [
    h(
      "div",
      "stacked whole",
      some.map(({ value, paint }) => h("i", { style: `flex:${value / sum};background:${paint}` })),
    ),
    h(
      "p",
      "legends",
      some.map(({ name, text, value, paint }) => swatch(paint, `${name} ${percent(value / sum)} (${text})`)),
      unknown.length > 0 && h("span", "legend", `not measured: ${unknown.join(", ")}`),
    ),
  ];
}
