// A table that can be sorted and searched, with a choice of columns. Its rows are numbers.

import { oneOf, parameter, remember, SELECTION, watch } from "./address.js";
import { searchBox } from "./controls.js";
import { button, h, indexes, withTools } from "./dom.js";
import { List } from "./list.js";
import { brief, counted, whole } from "./numbers.js";

/**
 * @typedef {object} GridColumn
 * @property {string} name
 * @property {(row: number) => string} text
 * @property {(row: number) => number} [value] for a column of numbers; NaN where unknown
 * @property {(row: number) => Node} [draw] in place of its text
 * @property {number} width in pixels
 * @property {number} [grow] its part of the room that is left
 * @property {string} [label] in place of its name
 * @property {boolean} [hidden] until it is chosen
 * @property {number} [spare] shown only if there is room; the lowest has the first claim
 * @property {number} [digits] the length of the figures beside its bars
 * @property {boolean} [ascending] whether its numbers name the rows, so that the small come first and all can be searched
 * @property {string} [about]
 */

/**
 * @typedef {object} GridOptions
 * @property {string} name under which the address has the user's choices
 * @property {string} [label] in place of that
 * @property {GridColumn[]} columns
 * @property {number[] | {names: string[], all: () => number[]}} rows or, where the owner orders and searches them,
 *   the parameters that they rest on and what makes them
 * @property {string} [sort] a column's name
 * @property {() => number | undefined} wanted the selected row; if that is not in sight, the first. Undefined for none
 * @property {(row: number) => void} onPick is to change the selection
 * @property {(row: number) => void} [onShow] with the row that is shown as selected, or -1 if no row is left
 * @property {(row: number) => void} [onOpen]
 * @property {(row: number, key: string) => boolean} [onKey]
 * @property {Node[]} [tools]
 * @property {number} [rowHeight]
 */

const FEWEST_TO_SEARCH = 9;
const NARROWEST_TEXT = 96;

/** Rows in order of their keys, largest first, with what is unknown last. @param {number[]} rows @param {(row: number) => number} key */
function byNumber(rows, key) {
  const keys = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    const value = key(rows[i]);
    keys[i] = Number.isNaN(value) ? -Number.MAX_VALUE : value;
  }
  return indexes(rows.length)
    .sort((a, b) => keys[b] - keys[a])
    .map((i) => rows[i]);
}

/** @param {number[]} rows @param {(row: number) => string} key @param {number} sign */
function byText(rows, key, sign) {
  const keys = rows.map((row) => key(row).toLowerCase());
  return indexes(rows.length)
    .sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0))
    .map((i) => rows[i]);
}

/** What it should have. @param {GridColumn} column */
function widthOf(column) {
  return Math.max(column.width, Math.min((column.label ?? column.name).length, 30) * 7.2 + 28);
}

/** What it can do with, in a narrow window: figures stay whole, and text and bars give way. @param {GridColumn} column */
function leastWidthOf(column) {
  if (column.value && !column.draw) return column.width;
  return Math.min(widthOf(column), column.value ? (column.digits ?? 6) * 7.6 + 34 : NARROWEST_TEXT);
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}

export class Grid {
  /** @param {GridOptions} options */
  constructor(options) {
    this.options = options;
    const own = (/** @type {string} */ field) => `${options.name}.${field}`;
    this.names = { sort: own("sort"), order: own("order"), search: own("search"), columns: own("columns") };
    /** @type {number[]} */
    this.sorted = [];
    /** @type {number[]} */
    this.rows = [];
    /** @type {GridColumn[]} */
    this.columns = [];
    this.boxes = options.columns.slice(1).map((column) => this.box(column));
    this.menu = h("summary");
    this.head = h("div", { class: "head", role: "row" });
    this.status = h("span", { class: "status", role: "status" });
    /** @type {List} */
    this.list = new List({
      name: options.name,
      label: options.label ?? options.name,
      head: this.head,
      rowHeight: options.rowHeight,
      row: (index) => this.row(this.rows[index]),
      onPick: (index) => options.onPick(this.rows[index]),
      onOpen: (index) => options.onOpen?.(this.rows[index]),
      onKey: (index, key) => options.onKey?.(this.rows[index], key) ?? false,
      onResize: () => this.layOut(),
    });
    const boxes = this.boxes.map((box, i) => {
      const { about, label, name } = options.columns[i + 1];
      return h("label", { title: about }, box, label ?? name);
    });
    this.element = withTools(
      [this.search(), options.tools ?? [], this.status, h("details", "menu", this.menu, h("div", {}, boxes))],
      this.list.element,
    );
    this.follow();
  }

  /** Each step runs after those that it rests on. */
  follow() {
    const { element, list, options } = this;
    const { sort, order, search, columns } = this.names;
    const arranging = [sort, order, ...(Array.isArray(options.rows) ? [] : options.rows.names)];
    watch(element, arranging, () => this.arrange());
    watch(element, [...arranging, search], () => this.filter());
    watch(element, [sort, order, search], () => list.hasSize && list.element.scrollTo({ top: 0 }));
    watch(element, [sort, order, columns], () => list.hasSize && this.layOut());
    let before = options.wanted();
    watch(element, [...arranging, search, columns, ...SELECTION], () => {
      const wanted = options.wanted();
      const index = wanted === undefined || !this.rows.length ? -1 : Math.max(0, this.rows.indexOf(wanted));
      list.show(index, wanted !== before);
      before = wanted;
      if (wanted !== undefined) options.onShow?.(this.rows[index] ?? -1);
    });
  }

  search() {
    const { name, label, rows } = this.options;
    const wanted = Array.isArray(rows) && (rows.length >= FEWEST_TO_SEARCH || parameter(this.names.search));
    const first = () => {
      this.list.element.focus();
      this.list.pick(0);
    };
    const box = searchBox(name, "Search", `Search ${label ?? name}`, first);
    return wanted ? box : null;
  }

  /** The columns that the user has shown or hidden, each with a sign in front. */
  chosenColumns() {
    return parameter(this.names.columns).split("\n").filter(Boolean);
  }

  /** @param {GridColumn} column */
  box({ name }) {
    const box = h("input", { type: "checkbox", name });
    box.addEventListener("change", () => {
      const others = this.chosenColumns().filter((each) => each.slice(1) !== name);
      remember({ [this.names.columns]: [...others, (box.checked ? "+" : "-") + name].join("\n") });
    });
    return box;
  }

  sortColumn() {
    const { columns, rows, sort } = this.options;
    const chosen = oneOf(
      this.names.sort,
      columns.map((column) => column.name),
    );
    return Array.isArray(rows) ? columns.find((column) => column.name === (chosen || sort)) : undefined;
  }

  isReversed() {
    return oneOf(this.names.order, ["reversed"]) !== "";
  }

  /** Shows the columns that were chosen, and of the usual ones as many as have room. */
  layOut() {
    const { columns } = this.options;
    const { style, clientWidth } = this.list.element;
    const chosen = this.chosenColumns();
    const sorted = this.sortColumn();
    const claim = (/** @type {GridColumn} */ column) => (column === sorted ? 0 : (column.spare ?? 0));
    let room = clientWidth;
    const fitting = columns
      .filter((column) => !column.hidden || column === sorted)
      .sort((a, b) => claim(a) - claim(b))
      .filter((column) => (room -= widthOf(column)) >= 0 || !claim(column));
    this.columns = columns.filter(
      (column, i) =>
        !i ||
        chosen.includes(`+${column.name}`) ||
        (fitting.includes(column) && !chosen.includes(`-${column.name}`)),
    );
    this.boxes.forEach((box, i) => (box.checked = this.columns.includes(columns[i + 1])));
    const more = columns.length - this.columns.length;
    this.menu.textContent = more ? `Columns +${more}` : "Columns";
    const [full, least] = [this.columns.map(widthOf), this.columns.map(leastWidthOf)];
    const squeeze = Math.max(0, Math.min(1, (sum(full) - clientWidth) / (sum(full) - sum(least) || 1)));
    const widths = full.map((width, i) => Math.floor(width - squeeze * (width - least[i])));
    const tracks = this.columns.map(({ grow }, i) =>
      grow ? `minmax(${widths[i]}px,${grow}fr)` : `${widths[i]}px`,
    );
    style.setProperty("--tracks", tracks.join(" "));
    style.setProperty("--printed", full.map((width) => `minmax(0,${width}fr)`).join(" "));
    style.setProperty("--least", `${sum(widths)}px`);
    this.head.replaceChildren(...this.columns.map((column) => this.heading(column, column === sorted)));
  }

  /** @param {GridColumn} column @param {boolean} sorted */
  heading(column, sorted) {
    const ascending = Boolean(!column.value || column.ascending) !== this.isReversed();
    const sort = () => {
      const order = sorted && !this.isReversed() ? "reversed" : null;
      remember({ [this.names.sort]: column.name, [this.names.order]: order });
      this.head.querySelectorAll("button")[this.columns.indexOf(column)]?.focus();
    };
    const label = column.label ?? column.name;
    return h(
      "div",
      {
        role: "columnheader",
        class: column.value && !column.draw && "number",
        title: column.about ?? label,
        "aria-sort": sorted && (ascending ? "ascending" : "descending"),
      },
      Array.isArray(this.options.rows) ? button(label, sort) : label,
    );
  }

  arrange() {
    const { rows } = this.options;
    const all = Array.isArray(rows) ? rows : rows.all();
    const column = this.sortColumn();
    const sign = this.isReversed() !== Boolean(column?.ascending) ? -1 : 1;
    const value = column?.value;
    this.sorted = value
      ? byNumber(all, (row) => sign * value(row))
      : column
        ? byText(all, column.text, sign)
        : all;
  }

  filter() {
    const typed = Array.isArray(this.options.rows) ? parameter(this.names.search) : "";
    const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
    const texts = this.options.columns.filter((column) => !column.value || column.ascending);
    this.rows = words.length
      ? this.sorted.filter((row) =>
          words.every((word) => texts.some((column) => column.text(row).toLowerCase().includes(word))),
        )
      : this.sorted;
    this.status.textContent =
      (words.length ? `${whole(this.rows.length)} of ` : "") + counted(this.sorted.length, "row");
    this.list.setCount(this.rows.length);
  }

  /** @param {number} row */
  row(row) {
    return h(
      "div",
      "row",
      this.columns.map((column) => {
        const text = brief(column.text(row), 500);
        const value = column.value?.(row);
        const attributes = {
          role: "gridcell",
          class: column.value && (value || column.ascending ? "number" : "number faint"),
          style: column.digits && `--digits:${column.digits}`,
          title: text,
          "data-column": column.name,
          "data-value": value,
        };
        return h("div", attributes, column.draw ? column.draw(row) : text);
      }),
    );
  }
}
