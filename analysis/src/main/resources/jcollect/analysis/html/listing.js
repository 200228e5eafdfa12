// What source and instructions share: a margin of figures, a finder, and a map of the heat.

import { h, ramp } from "./dom.js";
import { brief, percent } from "./numbers.js";

/** @import {Child} from "./dom.js" */
/** @import {Sums} from "./figures.js" */
/** @import {List} from "./list.js" */
/** @import {Profile} from "./profile.js" */

export const CODE_HEIGHT = 21;

/** @param {{digest: string, missed: boolean}} remarks what the compiler said, in short */
export function remarkChip({ digest, missed }) {
  return h("span", { class: `remark${missed ? " missed" : ""}`, title: digest }, brief(digest, 400));
}

export class Margin {
  /** @param {Profile} profile @param {Sums} sums @param {Sums} total */
  constructor(profile, sums, total) {
    this.sums = sums;
    this.event = profile.event;
    this.rates = profile.figures.ratesOf(profile.event);
    this.total = this.event.value(total, 0);
    this.values = sums.column(this.event.formula.events[0]);
    this.most = 0;
    for (let row = 0; row < sums.count; row++) if (this.values[row] > this.most) this.most = this.values[row];
  }

  /** @param {number} row */
  heat(row) {
    return this.values[row] / this.most;
  }

  /** @param {string[]} more the headings that follow */
  head(more) {
    const names = [this.event.label, "share", ...this.rates.map((rate) => rate.label), ...more];
    return h(
      "div",
      { class: "head", role: "row" },
      names.map((name, i) =>
        h("div", { role: "columnheader", class: i < 3 + this.rates.length && "number" }, name),
      ),
    );
  }

  /** @param {List} list @param {string} tracks those that follow the margin's @param {number} longest characters of code */
  layOut(list, tracks, longest) {
    const widths = [
      Math.max(this.event.format(this.most).length * 7.3 + 18, this.event.label.length * 6.8 + 16),
      56,
      ...this.rates.map((rate) => Math.max(64, rate.label.length * 6.8 + 14)),
    ];
    const all = `${widths.map((width) => `${width}px`).join(" ")} ${tracks}`;
    list.element.classList.add("code");
    list.element.style.setProperty("--tracks", all);
    list.element.style.setProperty("--printed", all);
    list.element.style.setProperty(
      "--least",
      `${widths.reduce((sum, width) => sum + width, 90) + 7.3 * longest}px`,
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
      cell(this.event.format(value), { "data-value": value }),
      cell(percent(value / this.total), {
        style: heat > 0.1 && `background:${ramp(heat)};color:${heat > 0.7 ? "#fff" : "#222"}`,
      }),
      this.rates.map((rate) => cell(value > 0 ? rate.format(rate.value(this.sums, row)) : "")),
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
          onclick: () => list.select(index, true),
        }),
    ),
  );
}

/** Goes to the next row that holds some text. @param {List} list @param {(index: number) => string} text */
export function finder(list, text) {
  const input = h("input", {
    type: "search",
    placeholder: "Find  /",
    "aria-label": "Find; Enter goes to the next",
  });
  const find = (/** @type {number} */ first) => {
    const wanted = input.value.toLowerCase();
    let step = 0;
    while (
      step < list.count &&
      !text((first + step) % list.count)
        .toLowerCase()
        .includes(wanted)
    )
      step++;
    input.setAttribute("aria-invalid", String(step === list.count));
    if (step < list.count) list.select((first + step) % list.count, true);
  };
  input.addEventListener("input", () => find(Math.max(0, list.selected)));
  input.addEventListener("keydown", (event) => event.key === "Enter" && find(list.selected + 1));
  return input;
}
