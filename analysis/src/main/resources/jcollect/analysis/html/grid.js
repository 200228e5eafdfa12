// A table that can be sorted and searched, with a choice of columns. Its rows are numbers.

import { button, h, indexes, whenResized, withTools } from "./dom.js";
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
 * @property {boolean} [ascending] whether its small numbers come first
 * @property {string} [about]
 */

/**
 * @typedef {object} GridOptions
 * @property {string} name under which the user's choices are kept
 * @property {GridColumn[]} columns
 * @property {number[]} rows
 * @property {string} [sort] a column's name
 * @property {boolean} [ordered] true if the rows may not be sorted or searched here
 * @property {number} [selected] a row
 * @property {Node[]} [tools]
 * @property {(row: number) => void} [onSelect]
 * @property {(row: number) => void} [onOpen]
 * @property {(row: number, key: string) => boolean} [onKey]
 * @property {number} [rowHeight]
 */

/** @type {Map<string, {sort: string, reversed: boolean, search: string, shown: Map<string, boolean>}>} */
const choices = new Map();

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

/** The least that it needs. @param {GridColumn} column */
function widthOf(column) {
  return Math.max(column.width, Math.min((column.label ?? column.name).length, 30) * 7.2 + 28);
}

export class Grid {
  /** @param {GridOptions} options */
  constructor(options) {
    this.options = options;
    this.choice = choices.get(options.name) ?? { sort: "", reversed: false, search: "", shown: new Map() };
    choices.set(options.name, this.choice);
    /** @type {number[]} */
    this.sorted = [];
    /** @type {number[]} */
    this.rows = [];
    /** @type {GridColumn[]} */
    this.columns = [];
    /** Those that have room. @type {Set<GridColumn>} */
    this.fitting = new Set();
    this.boxes = h("div");
    this.menu = h("summary");
    this.head = h("div", { class: "head", role: "row" });
    this.status = h("span", { class: "status", role: "status" });
    this.list = new List({
      label: options.name,
      head: this.head,
      rowHeight: options.rowHeight,
      row: (index) => this.row(this.rows[index]),
      onSelect: (index) => options.onSelect?.(this.rows[index]),
      onOpen: (index) => options.onOpen?.(this.rows[index]),
      onKey: (index, key) => options.onKey?.(this.rows[index], key) ?? false,
    });
    this.element = withTools(
      [this.search(), options.tools ?? [], this.status, h("details", "menu", this.menu, this.boxes)],
      this.list.element,
    );
    this.fit();
    this.layOut();
    this.setRows(options.rows, options.selected);
    this.list.reveal(this.list.selected, true);
    whenResized(this.list.element, () => {
      const before = this.fitting.size;
      this.fit();
      if (this.fitting.size === before) return;
      this.layOut();
      this.list.draw();
    });
  }

  fit() {
    const usual = this.options.columns.filter((column) => !column.hidden);
    let room = this.list.element.clientWidth;
    this.fitting = new Set(
      usual
        .sort((a, b) => (a.spare ?? 0) - (b.spare ?? 0))
        .filter((column) => (room -= widthOf(column)) >= 0 || !column.spare),
    );
  }

  search() {
    const input = h("input", {
      type: "search",
      placeholder: "Search  /",
      "aria-label": `Search ${this.options.name}`,
      value: this.choice.search,
    });
    input.addEventListener("input", () => {
      this.choice.search = input.value;
      this.list.element.scrollTop = 0;
      this.filter(this.rows[this.list.selected]);
    });
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      this.list.element.focus();
      this.list.select(0);
    });
    return !this.options.ordered && (this.options.rows.length > 8 || this.choice.search) ? input : null;
  }

  /** @param {GridColumn} column */
  box(column) {
    const box = h("input", { type: "checkbox", name: column.name, checked: this.isShown(column) });
    box.addEventListener("change", () => {
      this.choice.shown.set(column.name, box.checked);
      this.placeColumns();
      this.list.draw();
    });
    return h("label", { title: column.about }, box, column.label ?? column.name);
  }

  /** @param {GridColumn} column */
  isShown(column) {
    return this.choice.shown.get(column.name) ?? this.fitting.has(column);
  }

  sortColumn() {
    const named = (/** @type {string | undefined} */ name) =>
      this.options.columns.find((column) => column.name === name);
    return named(this.choice.sort) ?? named(this.options.sort);
  }

  layOut() {
    this.boxes.replaceChildren(...this.options.columns.slice(1).map((column) => this.box(column)));
    this.placeColumns();
  }

  placeColumns() {
    this.columns = this.options.columns.filter((column) => this.isShown(column));
    const more = this.options.columns.length - this.columns.length;
    this.menu.textContent = more ? `Columns +${more}` : "Columns";
    const widths = this.columns.map(widthOf);
    const tracks = this.columns.map((column, i) =>
      column.grow ? `minmax(${widths[i]}px,${column.grow}fr)` : `${widths[i]}px`,
    );
    this.list.element.style.setProperty("--tracks", tracks.join(" "));
    this.list.element.style.setProperty("--printed", widths.map((width) => `minmax(0,${width}fr)`).join(" "));
    this.list.element.style.setProperty("--least", `${widths.reduce((sum, width) => sum + width, 0)}px`);
    this.head.replaceChildren(...this.columns.map((column) => this.heading(column)));
  }

  /** @param {GridColumn} column */
  heading(column) {
    const sorted = column === this.sortColumn() && !this.options.ordered;
    const ascending = Boolean(!column.value || column.ascending) !== this.choice.reversed;
    const sort = () => {
      this.choice.reversed = sorted && !this.choice.reversed;
      this.choice.sort = column.name;
      this.placeColumns();
      this.list.element.scrollTop = 0;
      this.setRows(this.options.rows, this.rows[this.list.selected]);
      this.head.querySelectorAll("button")[this.columns.indexOf(column)].focus();
    };
    return h(
      "div",
      {
        role: "columnheader",
        class: column.value && !column.draw && "number",
        title: column.about,
        "aria-sort": sorted && (ascending ? "ascending" : "descending"),
      },
      this.options.ordered ? (column.label ?? column.name) : button(column.label ?? column.name, sort),
    );
  }

  /** @param {number[]} rows @param {number} [selected] */
  setRows(rows, selected) {
    this.options.rows = rows;
    const column = this.options.ordered ? undefined : this.sortColumn();
    const sign = this.choice.reversed !== Boolean(column?.ascending) ? -1 : 1;
    const value = column?.value;
    this.sorted = value
      ? byNumber(rows, (row) => sign * value(row))
      : column
        ? byText(rows, column.text, sign)
        : rows;
    this.filter(selected);
  }

  /** @param {number} [selected] */
  filter(selected) {
    const words = this.choice.search.toLowerCase().split(/\s+/).filter(Boolean);
    const texts = this.options.columns.filter((column) => !column.value);
    this.rows = words.length
      ? this.sorted.filter((row) =>
          words.every((word) => texts.some((column) => column.text(row).toLowerCase().includes(word))),
        )
      : this.sorted;
    this.status.textContent =
      (words.length ? `${whole(this.rows.length)} of ` : "") + counted(this.sorted.length, "row");
    this.list.reset(this.rows.length, selected === undefined ? -1 : this.rows.indexOf(selected));
  }

  /** Selects the first row unless one is selected, and tells the owner of it. */
  announce() {
    this.list.select(Math.max(0, this.list.selected), true);
    return this;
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
