// The columns of figures that tables of code share, and the box in which a metric is typed.

import { remember } from "./address.js";
import { h, indexes, largest, meter } from "./dom.js";
import { percent, whole } from "./numbers.js";

/** @import {Figure, Sums} from "./figures.js" */
/** @import {GridColumn} from "./grid.js" */
/** @import {Profile} from "./profile.js" */

/** @param {Figure} figure @param {Sums} sums @returns {GridColumn} */
export function figureColumn(figure, sums) {
  const intervals = figure.facts.uncertain && !figure.isEvent && figure.name in sums.estimates;
  return {
    name: figure.name,
    label: figure.label,
    about: [figure.facts.about, figure.facts.formula ?? figure.facts.basis].filter(Boolean).join(": "),
    width: intervals ? 160 : Math.max(90, figure.format(figure.facts.total ?? 0).length * 7.8 + 20),
    text: (row) => figure.text(sums, row),
    value: (row) => figure.value(sums, row),
  };
}

/** Its bars are in proportion to the longest. @param {Profile} profile @param {string} name @param {Sums} sums @returns {GridColumn} */
export function shareColumn(profile, name, sums) {
  const share = (/** @type {number} */ row) => profile.share(sums, row);
  const most = largest(indexes(sums.count), share);
  return {
    name,
    width: 135,
    grow: 1,
    text: (row) => percent(share(row)),
    value: share,
    draw: (row) => meter(percent(share(row)), share(row) / most),
  };
}

/**
 * The chosen event with its share and its rate, and then as many others as have room.
 *
 * @param {Profile} profile
 * @param {Sums} sums
 * @returns {GridColumn[]}
 */
export function figureColumns(profile, sums) {
  const { event, figures, tables } = profile;
  const rates = figures.ratesOf(event);
  const lead = figures.data.columns[figures.data.lead].name;
  const others = figures.all.filter((figure) => figure !== event && !rates.includes(figure));
  const claim = (/** @type {Figure} */ { name, isEvent }) =>
    name === lead ? 2 : /misses$/i.test(name) ? 4 : /RATE$|^IPC$/.test(name) ? 5 : isEvent ? 6 : 7;
  const samples = (/** @type {number} */ row) => sums.samples[row * sums.width + event.formula.events[0]];
  /** @type {GridColumn} */
  const sampled = {
    name: "samples",
    width: 80,
    spare: 3,
    text: (row) => whole(samples(row)),
    value: samples,
  };
  return [
    figureColumn(event, sums),
    shareColumn(profile, "share", sums),
    ...(event.facts.uncertain ? [sampled] : []),
    ...rates.map((rate) => ({ ...figureColumn(rate, sums), spare: rate.facts.topic === "typed" ? 0 : 1 })),
    ...others.map((figure) => ({
      ...figureColumn(figure, sums),
      spare: claim(figure),
      hidden: !figure.facts.featured || Number.isNaN(figure.value(tables.total, 0)),
    })),
  ];
}

/** @param {Profile} profile */
export function metricBox(profile) {
  const { figures, event } = profile;
  const other = figures.events.findLast(
    (each) => each !== event && each.facts.featured && each.facts.basis === event.facts.basis,
  );
  const word = (/** @type {Figure} */ { name }) => (/^\w+$/.test(name) ? name : `'${name}'`);
  const input = h("input", {
    type: "text",
    name: "metric",
    placeholder: `Add a metric: X = ${word(event)} / ${other ? word(other) : "THREADS"}`,
    "aria-label": "Add a metric",
    spellcheck: "false",
    autocomplete: "off",
  });
  const problem = h("p", { class: "problem", role: "alert" });
  input.addEventListener("input", () => problem.replaceChildren());
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" || !input.value.trim()) return;
    try {
      figures.define(input.value);
    } catch (error) {
      problem.textContent = error instanceof Error ? error.message : String(error);
      return;
    }
    remember({ metrics: figures.typed().join("\n") });
    dispatchEvent(new Event("redraw"));
  });
  return h("div", "metric", input, problem);
}
