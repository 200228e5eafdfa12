// What source and instructions share: a margin of figures, a finder, and a map of the heat.

import { parameter } from "./address.js";
import { searchBox } from "./controls.js";
import { h, ramp } from "./dom.js";
import { brief, percent } from "./numbers.js";

/** @import {Child} from "./dom.js" */
/** @import {Sums} from "./figures.js" */
/** @import {List} from "./list.js" */
/** @import {Profile} from "./profile.js" */

export const CODE_HEIGHT = 21;
const LEAST_ROOM_FOR_CODE = 480;

/** @param {{digest: string, missed: boolean}} remarks what the compiler said, in short */
export function remarkChip({ digest, missed }) {
  return h("span", { class: `remark${missed ? " missed" : ""}`, title: digest }, brief(digest, 400));
}

export class Margin {
  /** @param {Profile} profile @param {Sums} sums @param {Sums} total */
  constructor(profile, sums, total) {
    this.sums = sums;
    this.event = profile.event;
    this.rates = [...profile.figures.exposedOf(profile.event), ...profile.figures.ratesOf(profile.event)];
    /** Which of its columns have room. @type {boolean[]} */
    this.shown = [];
    this.total = this.event.value(total, 0);
    this.values = sums.column(this.event.formula.events[0]);
    this.most = 0;
    for (let row = 0; row < sums.count; row++) if (this.values[row] > this.most) this.most = this.values[row];
  }

  /** @param {number} row */
  heat(row) {
    return this.values[row] / this.most;
  }

  /**
   * Shows as many of its columns as leave the code some room: the share, then the event, then the rest.
   *
   * @param {List} list
   * @param {string[]} headings those that follow the margin's
   * @param {string} tracks likewise
   * @param {number} longest characters of code
   */
  layOut(list, headings, tracks, longest) {
    const names = [this.event.label, "share", ...this.rates.map((rate) => rate.label)];
    const widths = [
      Math.max(this.event.format(this.most).length * 7.3 + 18, this.event.label.length * 6.8 + 16),
      56,
      ...this.rates.map((rate) => Math.max(64, rate.label.length * 6.8 + 14)),
    ];
    let room = list.element.clientWidth - LEAST_ROOM_FOR_CODE - widths[1];
    this.shown = widths.map((width, i) => i === 1 || (room -= width) >= 0);
    const kept = widths.filter((_, i) => this.shown[i]);
    const all = `${kept.map((width) => `${width}px`).join(" ")} ${tracks}`;
    list.options.head.replaceChildren(
      ...[...names.filter((_, i) => this.shown[i]), ...headings].map((name, i) =>
        h("div", { role: "columnheader", class: i <= kept.length && "number" }, name),
      ),
    );
    list.element.classList.add("code");
    list.element.style.setProperty("--tracks", all);
    list.element.style.setProperty("--printed", all);
    list.element.style.setProperty(
      "--least",
      `${kept.reduce((sum, width) => sum + width, 90) + 7.3 * longest}px`,
    );
  }

  /** Blank where there are no counts, so that the eye finds those that there are. @param {number} row or -1 @param {...Child} more */
  row(row, ...more) {
    const value = row < 0 ? 0 : this.event.value(this.sums, row);
    const heat = value > 0 ? Math.sqrt(value / this.most) : 0;
    const cell = (/** @type {string} */ text, /** @type {import("./dom.js").Attributes} */ attributes = {}) =>
      h("div", { role: "gridcell", class: "number", ...attributes }, value > 0 && text);
    return h(
      "div",
      { class: heat > 0.1 ? "row" : "row cool", style: `--heat:${heat}` },
      [
        cell(this.event.format(value), { "data-value": value }),
        cell(percent(value / this.total), {
          style: heat > 0.1 && `background:${ramp(heat)};color:${heat > 0.7 ? "#fff" : "#222"}`,
        }),
        ...this.rates.map((rate) => cell(value > 0 ? rate.format(rate.value(this.sums, row)) : "")),
      ].filter((_, i) => this.shown[i]),
      more,
    );
  }
}

/** The whole listing as a strip, with a mark at each hot row. @param {List} list @param {(index: number) => number} heat */
export function heatStrip(list, heat) {
  const slots = 200;
  const hottest = new Int32Array(slots);
  const most = new Float64Array(slots).fill(0.01);
  for (let index = 0; index < list.count; index++) {
    const slot = Math.floor((index / list.count) * slots);
    const own = heat(index);
    if (own > most[slot]) [most[slot], hottest[slot]] = [own, index];
  }
  return h(
    "div",
    { class: "strip", "aria-hidden": "true" },
    [...hottest].map(
      (index, slot) =>
        most[slot] > 0.01 &&
        h("i", {
          style: `top:${(100 * slot) / slots}%;background:${ramp(Math.sqrt(most[slot]))}`,
          onclick: () => list.pick(index),
        }),
    ),
  );
}

/** Goes to the next row that holds some text. @param {List} list @param {(index: number) => string} text */
export function finder(list, text) {
  const { name } = list.options;
  const next = (/** @type {number} */ first) => {
    const wanted = parameter(`${name}.search`).toLowerCase();
    for (let step = 0; step < list.count; step++)
      if (
        text((first + step) % list.count)
          .toLowerCase()
          .includes(wanted)
      )
        return (first + step) % list.count;
    return -1;
  };
  const find = (/** @type {number} */ first) => {
    const found = next(first);
    input.setAttribute("aria-invalid", String(found < 0));
    list.pick(found);
  };
  const input = searchBox(name, "Find", "Find; Enter goes to the next", () => find(list.selected + 1));
  input.addEventListener("input", () => find(Math.max(0, list.selected)));
  input.setAttribute("aria-invalid", String(next(0) < 0));
  return input;
}
