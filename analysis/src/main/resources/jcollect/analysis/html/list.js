// A list of any length, of which only the rows in sight exist. It tells its owner which row the user
// picks, and the owner tells it which to show as selected.

import { keepScroll, visit } from "./address.js";
import { h, whenResized } from "./dom.js";

export const ROW_HEIGHT = 26;
const PRINTED_ROWS = 100;
const SPARE_ROWS = 4;

export class List {
  /**
   * @param {object} options
   * @param {string} options.name under which the address has its scrolling
   * @param {string} options.label
   * @param {HTMLElement} options.head
   * @param {(index: number) => HTMLElement} options.row
   * @param {(index: number) => void} options.onPick
   * @param {(index: number) => void} [options.onOpen]
   * @param {(index: number, key: string) => boolean} [options.onKey] true if it used the key
   * @param {() => void} [options.onResize] before its rows are drawn
   * @param {number} [options.rowHeight]
   */
  constructor(options) {
    this.options = options;
    this.rowHeight = options.rowHeight ?? ROW_HEIGHT;
    this.count = 0;
    this.selected = -1;
    this.hasSize = false;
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
    /** The first row that was drawn. */
    this.first = -1;
    this.element.addEventListener("scroll", () => this.firstInSight() !== this.first && this.draw());
    this.element.addEventListener("keydown", (event) => this.press(event));
    this.element.addEventListener("printing", () => this.drawForPrint());
    whenResized(this.element, () => {
      options.onResize?.();
      if (!this.hasSize) keepScroll(options.name, this.element, () => this.reveal(true));
      this.hasSize = true;
      this.draw();
    });
  }

  /** @param {number} count */
  setCount(count) {
    this.count = count;
    this.body.style.height = `${count * this.rowHeight}px`;
    this.element.setAttribute("aria-rowcount", String(count));
  }

  /** @param {number} index or -1 for none @param {boolean} reveal whether to scroll to it */
  show(index, reveal = true) {
    this.selected = index;
    if (reveal && this.hasSize) this.reveal(false);
    this.draw();
  }

  firstInSight() {
    return Math.max(0, Math.floor(this.element.scrollTop / this.rowHeight) - SPARE_ROWS);
  }

  draw() {
    if (!this.hasSize) return;
    this.first = this.firstInSight();
    this.drawRows(this.first, Math.ceil(this.element.clientHeight / this.rowHeight) + 2 * SPARE_ROWS);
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

  /** Scrolls to the selected row: just far enough if it is near, and else until it is in the middle. @param {boolean} centred */
  reveal(centred) {
    const { element, rowHeight } = this;
    if (this.selected < 0) return;
    const room = element.clientHeight - this.options.head.offsetHeight;
    const top = this.selected * rowHeight;
    const near = Math.max(Math.min(element.scrollTop, top), top + rowHeight - room);
    element.scrollTop =
      centred || Math.abs(near - element.scrollTop) > room
        ? Math.round((top - Math.max(0, room - rowHeight) * 0.45) / rowHeight) * rowHeight
        : near;
  }

  /** As the user does. @param {number} index */
  pick(index) {
    if (index < 0 || index >= this.count) return;
    this.options.onPick(index);
    if (index === this.selected) this.reveal(false);
  }

  /** @param {MouseEvent} event */
  click(event) {
    const target = /** @type {Element} */ (event.target);
    const index = Number(target.closest("[role=row]")?.getAttribute("aria-rowindex")) - 1;
    if (!(index >= 0) || (event.detail === 1 && String(getSelection()) && !target.closest("a"))) return;
    if (target.closest("a")) this.leaveBy(index, event);
    else if (target.closest(".twist")) this.options.onKey?.(index, " ");
    else if (event.detail === 2) this.options.onOpen?.(index);
    else this.pick(index);
  }

  /** Selects the row whose link is followed, so that Back returns to it. @param {number} index @param {MouseEvent} event */
  leaveBy(index, event) {
    const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href") ?? "";
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    this.pick(index);
    visit(() => href);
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
      this.pick(Math.max(0, Math.min(this.count - 1, this.selected + steps[event.key])));
    else if (this.selected < 0) return;
    else if (event.key === "Enter") this.options.onOpen?.(this.selected);
    else if (!this.options.onKey?.(this.selected, event.key)) return;
    event.preventDefault();
  }
}
