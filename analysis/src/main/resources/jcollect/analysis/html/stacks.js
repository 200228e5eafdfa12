// Tables whose columns are parts of a whole, drawn as bars.

import { PARTS } from "./colours.js";
import { button, h, indexes, largest, note, swatch } from "./dom.js";
import { baseName, percent } from "./numbers.js";
import { cellText, cellValue, describeRow, tableColumns, tableGrid } from "./tables.js";

/** @import {GridColumn} from "./grid.js" */
/** @import {Profile} from "./profile.js" */
/** @import {Table} from "./types.js" */

/** The columns that are parts of a whole. @param {Table} table */
function partsOf(table) {
  return indexes(table.columns.length).filter((i) => table.columns[i].role === "bar");
}

/** Its keys and figures, with one bar of all the parts. @param {Table} table @returns {GridColumn[]} */
function stackedColumns(table) {
  const parts = partsOf(table);
  const value = (/** @type {number} */ row, /** @type {number} */ i) =>
    Math.max(0, cellValue(table.rows[row][i]) || 0);
  const sum = (/** @type {number} */ row) => parts.reduce((total, i) => total + value(row, i), 0);
  const most = largest(indexes(table.rows.length), sum) || 1;
  const columns = tableColumns(asFigures(table));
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
  const peak = (/** @type {number} */ i) => largest(indexes(table.rows.length), (row) => value(row, i));
  return [
    ...columns
      .filter((_, i) => !parts.includes(i))
      .map((column) =>
        column.value
          ? {
              ...column,
              draw: undefined,
              width: Math.min(column.width, 84),
              grow: 0,
              spare: column.spare && 1,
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

/** Selecting a row shows the rows of the second table that have its keys. @param {Profile | undefined} profile @param {Table} table @param {Table | null} more */
export function stackedTable(profile, table, more) {
  const detail = h("div", "detail");
  const keys = table.columns.filter((heading) => heading.role === "key").map((heading) => heading.name);
  const keyOf = (/** @type {Table} */ own, /** @type {number} */ row) =>
    own.columns.flatMap((heading, i) =>
      keys.includes(heading.name) ? [cellText(heading, own.rows[row][i])] : [],
    );
  const title = (/** @type {number} */ row) =>
    keyOf(table, row)
      .map((key, i) => (keys[i] === "file" ? baseName(key) : key))
      .join(", ")
      .slice(0, 200);
  const grid = tableGrid(profile, table, {
    columns: stackedColumns(table),
    sort: more ? undefined : "split",
    onSelect(row) {
      describeRow(profile, asFigures(table), row);
      if (!more) return;
      const wanted = keyOf(table, row).join();
      const kept = indexes(more.columns.length).filter((i) => !keys.includes(more.columns[i].name));
      const rows = more.rows
        .filter((_, each) => keyOf(more, each).join() === wanted)
        .map((cells) => kept.map((i) => cells[i]));
      const own = { ...more, columns: kept.map((i) => more.columns[i]), rows };
      detail.replaceChildren(
        h("h2", {}, `${more.title} ${title(row)}`),
        tableGrid(profile, own, {
          columns: stackedColumns(own),
          onSelect: (each) => describeRow(profile, asFigures(own), each),
        }).element,
        ...more.footnotes.map(note),
      );
    },
  });
  grid.element.classList.add("short");
  if (more) grid.announce();
  const legend = partsOf(table).map(
    (i, order) =>
      table.rows.some((row) => cellValue(row[i]) > 0) &&
      swatch(PARTS[order % PARTS.length], table.columns[i].name.replaceAll("_", " ")),
  );

  return [grid.element, h("p", "note legends", legend), ...table.footnotes.map(note), detail];
}

/** A stacked table for each value of the first column, of which one is shown. @param {Profile | undefined} profile @param {Table} table */
export function choiceOfStacks(profile, table) {
  const values = [...new Set(table.rows.map((row) => String(row[0])))];
  const body = h("div");
  const buttons = values.map((value) => button(value, () => show(value)));
  /** @param {string} chosen */
  function show(chosen) {
    buttons.forEach((each, i) => each.setAttribute("aria-pressed", String(values[i] === chosen)));
    const rows = table.rows.filter((row) => row[0] === chosen).map((row) => row.slice(1));
    const own = { ...table, title: `${table.title}: ${chosen}`, columns: table.columns.slice(1), rows };
    body.replaceChildren(...stackedTable(profile, own, null));
    body.querySelector(".tools")?.prepend(switcher);
    buttons[values.indexOf(chosen)]?.focus({ preventScroll: true });
  }
  const switcher = h("div", "segments", buttons);
  show(values[Math.min(1, values.length - 1)]);
  return body;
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
