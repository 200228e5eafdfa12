// The columns of figures that tables of code share.

import { parameter } from "./address.js";
import { indexes, largest, meter } from "./dom.js";
import { percent, UNKNOWN, whole } from "./numbers.js";

/** @import {Figure, Sums} from "./figures.js" */
/** @import {GridColumn} from "./grid.js" */
/** @import {Profile} from "./profile.js" */

/** @param {Figure} figure @param {Sums} sums @returns {GridColumn} */
export function figureColumn(figure, sums) {
  const intervals = figure.name in sums.estimates;
  return {
    name: figure.name,
    label: figure.label,
    about: [figure.facts.about, figure.facts.formula ?? figure.facts.basis].filter(Boolean).join(": "),
    width: intervals
      ? figure.facts.unit === "s"
        ? 190
        : 165
      : Math.max(90, figure.format(figure.facts.total ?? 0).length * 7.8 + 20),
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
  const asked = figures.events[figures.data.askedEvent];
  const exposed = figures.exposedOf(event);
  const foremost = [lead, asked.name, asked.facts.exposed];
  const others = figures.paired(
    figures.all.filter((figure) => ![event, ...exposed, ...rates].includes(figure)),
  );
  const claim = (/** @type {Figure} */ { name, isEvent }) =>
    foremost.includes(name) ? 2 : /misses$/i.test(name) ? 4 : /RATE$|^IPC$/.test(name) ? 5 : isEvent ? 6 : 7;
  const samples = (/** @type {number} */ row) => sums.samples[row * sums.width + event.formula.events[0]];
  /** @type {GridColumn} */
  const sampled = {
    name: "samples",
    width: 80,
    spare: 3,
    hidden: !event.facts.uncertain || event.facts.estimated,
    text: (row) => (event.facts.uncertain && !event.facts.estimated ? whole(samples(row)) : UNKNOWN),
    value: samples,
  };
  return [
    figureColumn(event, sums),
    shareColumn(profile, "share", sums),
    ...exposed.map((figure) => ({ ...figureColumn(figure, sums), spare: 0.4 })),
    sampled,
    ...rates.map((rate) => ({ ...figureColumn(rate, sums), spare: rate.facts.topic === "typed" ? 0 : 1 })),
    ...others.map((figure) => ({
      ...figureColumn(figure, sums),
      spare: claim(figure),
      hidden:
        (!figure.facts.featured && !foremost.includes(figure.name)) ||
        Number.isNaN(figure.value(tables.total, 0)),
    })),
  ];
}

/** The column that tables of code are sorted by, until the user chooses one. @param {Profile} profile */
export function usualSort({ event, range, data }) {
  return parameter("event") || range ? event.name : data.figures.sort;
}
