// The timeline's samples, and the tables of any range of them.

import { indexes } from "./dom.js";
import { Sums } from "./figures.js";
import { numbers, smallNumbers } from "./payload.js";

/** @import {Timeline} from "./types.js" */
/** @import {Profile, Tables} from "./profile.js" */

/** Turns steps into times, in seconds. @param {Float64Array} steps @param {number} perSecond */
export function timesOf(steps, perSecond) {
  for (let i = 0, now = 0; i < steps.length; i++) {
    now += steps[i];
    steps[i] = now / perSecond;
  }
  return steps;
}

export class Samples {
  /** @param {Profile} profile @param {Timeline} data */
  constructor(profile, data) {
    this.profile = profile;
    this.scales = data.scales.map((scale) => scale ?? NaN);
    this.measure = smallNumbers(data.measure);
    this.lane = smallNumbers(data.lane);
    this.site = smallNumbers(data.site);
    this.time = timesOf(numbers(data.step), 1e6);
    this.weight = numbers(data.weight);
    this.observations = smallNumbers(data.observations);
    this.stretches = profile.figures.events.map((event) => Boolean(event.facts.stretch));
    // A site is its line, its node among the calls, and how many loops it is in, and then those.
    this.sites = smallNumbers(data.sites);
    /** @type {number[]} */
    this.starts = [];
    for (let at = 0; at < this.sites.length; at += 3 + this.sites[at + 2]) this.starts.push(at);
    this.routineOfSite = Int32Array.from(this.starts, (at) => profile.lines.routine[this.sites[at]]);
  }

  /**
   * Sums the samples of a range by site, and by thread within each of some groups of routines.
   *
   * @param {number} from
   * @param {number} to
   * @param {Int32Array} groupOf by routine; -1 leaves it out
   * @param {number} groups
   */
  sum(from, to, groupOf, groups) {
    const { time, measure, site, lane, weight, observations, stretches, routineOfSite } = this;
    const bySite = new Sums(this.starts.length, this.scales);
    const byThread = indexes(groups).map(() => new Sums(this.profile.whole.threads.count, this.scales));
    const width = bySite.width;
    for (let i = 0; i < time.length; i++) {
      const group = time[i] < from ? -1 : groupOf[routineOfSite[site[i]]];
      if (group < 0) continue;
      let part = time[i] < to ? weight[i] : 0;
      if (stretches[measure[i]])
        part = 1e9 * (Math.min(time[i], to) - Math.max(time[i] - weight[i] / 1e9, from));
      if (part > 0) {
        bySite.weights[site[i] * width + measure[i]] += part;
        bySite.samples[site[i] * width + measure[i]] += observations[i];
        byThread[group].weights[lane[i] * width + measure[i]] += part;
        byThread[group].samples[lane[i] * width + measure[i]] += observations[i];
      }
    }
    return { bySite, byThread };
  }

  /** @param {number} from @param {number} to @returns {Tables} */
  tables(from, to) {
    const { bySite, byThread } = this.sum(from, to, new Int32Array(this.profile.names.length), 1);
    const like = (/** @type {keyof Tables} */ name) => new Sums(this.profile.whole[name].count, this.scales);
    const tables = {
      total: like("total"),
      routines: like("routines"),
      lines: like("lines"),
      loops: like("loops"),
      inLoops: like("inLoops"),
      calls: like("calls"),
      threads: byThread[0],
    };
    this.starts.forEach((at, site) => {
      if (!bySite.hasAny(site)) return;
      tables.total.add(0, bySite, site);
      tables.routines.add(this.routineOfSite[site], bySite, site);
      tables.lines.add(this.sites[at], bySite, site);
      if (tables.calls.count) tables.calls.add(this.sites[at + 1], bySite, site);
      tables.loops.add(this.sites[at + 3], bySite, site);
      for (let i = 0; i < this.sites[at + 2]; i++) tables.inLoops.add(this.sites[at + 3 + i], bySite, site);
    });
    return tables;
  }
}
