// A list of any length, of which only the rows in sight exist. One row is selected.

import { h, whenResized } from "./dom.js";

export const ROW_HEIGHT = 26;
const PRINTED_ROWS = 100;
const SPARE_ROWS = 4;

export class List {
  /**
   * @param {object} options
   * @param {string} options.label
   * @param {HTMLElement} options.head
   * @param {(index: number) => HTMLElement} options.row
   * @param {(index: number) => void} [options.onSelect]
   * @param {(index: number) => void} [options.onOpen]
   * @param {(index: number, key: string) => boolean} [options.onKey] true if it used the key
   * @param {number} [options.rowHeight]
   */
  constructor(options) {
    this.options = options;
    this.rowHeight = options.rowHeight ?? ROW_HEIGHT;
    this.count = 0;
    this.selected = -1;
    this.body = h("div", { class: "rows", role: "rowgroup", onclick: (event) => this.click(event) });
    this.more = h("p", "note printed");
    this.element = h(
      "div",
      {
        class: "list",
        role: "grid",
        tabindex: 0,
        "aria-label": options.label,
        style: `--row:${this.rowHeight}px`,
      },
      options.head,
      this.body,
      this.more,
    );
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener("printing", () => this.drawForPrint());
    /** The row to bring into sight once the list has a size. */
    this.wanted = -1;
    whenResized(this.element, () => this.reveal(this.wanted, true));
  }

  /** @param {number} count @param {number} selected */
  reset(count, selected = -1) {
    this.count = count;
    this.selected = selected;
    this.body.style.height = `${count * this.rowHeight}px`;
    this.element.setAttribute("aria-rowcount", String(count));
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / this.rowHeight) - SPARE_ROWS);
    this.drawRows(first, Math.ceil(this.element.clientHeight / this.rowHeight) + 2 * SPARE_ROWS);
  }

  drawForPrint() {
    const first = this.selected < PRINTED_ROWS ? 0 : this.selected - PRINTED_ROWS / 2;
    this.drawRows(first, PRINTED_ROWS);
    const last = Math.min(this.count, first + PRINTED_ROWS);
    this.more.textContent = this.count > PRINTED_ROWS ? `Rows ${first + 1} to ${last} of ${this.count}.` : "";
  }

  /** @param {number} first @param {number} count */
  drawRows(first, count) {
    const rows = [];
    for (let index = first; index < Math.min(this.count, first + count); index++) {
      const row = this.options.row(index);
      row.style.top = `${index * this.rowHeight}px`;
      row.setAttribute("role", "row");
      row.setAttribute("aria-rowindex", String(index + 1));
      row.setAttribute("aria-selected", String(index === this.selected));
      rows.push(row);
    }
    this.body.replaceChildren(...rows);
  }

  /** @param {number} index @param {boolean} centred */
  reveal(index, centred) {
    const { element, rowHeight } = this;
    const room = element.clientHeight - this.options.head.offsetHeight;
    this.wanted = room > 0 ? -1 : index;
    const top = index * rowHeight;
    if (index >= 0 && room > 0) {
      element.scrollTop = centred
        ? Math.round((top - room * 0.45) / rowHeight) * rowHeight
        : Math.max(Math.min(element.scrollTop, top), top + rowHeight - room);
    }
    this.draw();
  }

  /** @param {number} index @param {boolean} centred */
  select(index, centred = false) {
    if (index < 0 || index >= this.count) return;
    this.selected = index;
    this.reveal(index, centred);
    this.options.onSelect?.(index);
  }

  /** @param {MouseEvent} event */
  click(event) {
    const target = /** @type {Element} */ (event.target);
    const index = Number(target.closest("[role=row]")?.getAttribute("aria-rowindex")) - 1;
    if (!(index >= 0) || target.closest("a") || (event.detail === 1 && String(getSelection()))) return;
    if (target.closest(".twist")) this.options.onKey?.(index, " ");
    else if (event.detail === 2) this.options.onOpen?.(index);
    else this.select(index);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.target !== this.element || event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.max(1, Math.floor(this.element.clientHeight / this.rowHeight) - 2);
    /** @type {Record<string, number>} */
    const steps = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    if (event.key in steps)
      this.select(Math.max(0, Math.min(this.count - 1, this.selected + steps[event.key])));
    else if (this.selected < 0) return;
    else if (event.key === "Enter") this.options.onOpen?.(this.selected);
    else if (!this.options.onKey?.(this.selected, event.key)) return;
    event.preventDefault();
  }
}
