// The timeline's samples, and the tables of any range of them.

import { indexes } from "./dom.js";
import { Sums } from "./figures.js";
import { numbers, smallNumbers } from "./payload.js";

/** @import {Timeline} from "./types.js" */
/** @import {Profile, Tables} from "./profile.js" */

const BLOCK = 4096;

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
    this.stretches = Uint8Array.from(profile.figures.events, (event) => Number(event.facts.stretch));
    // Samples are nearly in order, so a range passes over whole blocks of them.
    this.earliest = new Float64Array(Math.ceil(this.time.length / BLOCK)).fill(Infinity);
    this.latest = new Float64Array(this.earliest.length).fill(-Infinity);
    for (let i = 0; i < this.time.length; i++) {
      const block = Math.floor(i / BLOCK);
      const start = this.time[i] - (this.stretches[this.measure[i]] ? this.weight[i] / 1e9 : 0);
      this.earliest[block] = Math.min(this.earliest[block], start);
      this.latest[block] = Math.max(this.latest[block], this.time[i]);
    }
    // A site is its line, its node among the calls, and how many loops it is in, and then those.
    this.sites = smallNumbers(data.sites);
    /** @type {number[]} */
    this.starts = [];
    for (let at = 0; at < this.sites.length; at += 3 + this.sites[at + 2]) this.starts.push(at);
    this.routineOfSite = Int32Array.from(this.starts, (at) => profile.lines.routine[this.sites[at]]);
  }

  /**
   * Sums the samples of a range by thread within each of some groups of routines, and perhaps by site.
   *
   * @param {number} from
   * @param {number} to
   * @param {Int32Array} groupOf by routine; -1 leaves it out
   * @param {number} groups
   * @param {Sums} [bySite]
   */
  sum(from, to, groupOf, groups, bySite) {
    const threads = this.profile.whole.threads.count;
    const all = new Sums(groups * threads, this.scales);
    const firstRows = this.routineOfSite.map((routine) => groupOf[routine] * threads);
    this.earliest.forEach((earliest, block) => {
      if (earliest < to && this.latest[block] >= from) this.addBlock(block, from, to, firstRows, all, bySite);
    });
    return indexes(groups).map((group) => {
      const sums = new Sums(threads, this.scales);
      const [first, end] = [group, group + 1].map((each) => each * threads * all.width);
      sums.weights.set(all.weights.subarray(first, end));
      sums.samples.set(all.samples.subarray(first, end));
      return sums;
    });
  }

  /**
   * @param {number} block
   * @param {number} from
   * @param {number} to
   * @param {Int32Array} firstRows by site, where its group's threads begin; negative leaves it out
   * @param {Sums} byThread
   * @param {Sums} [bySite]
   */
  addBlock(block, from, to, firstRows, { weights, samples, width }, bySite) {
    const { time, measure, site, lane, weight, observations, stretches } = this;
    for (let i = block * BLOCK, end = Math.min(time.length, i + BLOCK); i < end; i++) {
      const first = time[i] < from ? -1 : firstRows[site[i]];
      if (first < 0) continue;
      let part = time[i] < to ? weight[i] : 0;
      if (stretches[measure[i]])
        part = 1e9 * (Math.min(time[i], to) - Math.max(time[i] - weight[i] / 1e9, from));
      if (!(part > 0)) continue;
      weights[(first + lane[i]) * width + measure[i]] += part;
      samples[(first + lane[i]) * width + measure[i]] += observations[i];
      if (!bySite) continue;
      bySite.weights[site[i] * width + measure[i]] += part;
      bySite.samples[site[i] * width + measure[i]] += observations[i];
    }
  }

  /** @param {number} from @param {number} to @returns {Tables} */
  tables(from, to) {
    const bySite = new Sums(this.starts.length, this.scales);
    const byThread = this.sum(from, to, new Int32Array(this.profile.names.length), 1, bySite);
    const { sites, starts, routineOfSite } = this;
    /** Each table is summed when a view first needs it. @type {Partial<Tables>} */
    const made = {};
    /** @param {keyof Tables} name @param {(sums: Sums, site: number, at: number) => void} add */
    const table = (name, add) => {
      if (made[name]) return made[name];
      const sums = new Sums(this.profile.whole[name].count, this.scales);
      for (let site = 0; site < starts.length && sums.count; site++)
        if (bySite.hasAny(site)) add(sums, site, starts[site]);
      return (made[name] = sums);
    };
    const total = new Sums(1, this.scales);
    for (let thread = 0; thread < byThread[0].count; thread++) total.add(0, byThread[0], thread);
    return {
      total,
      threads: byThread[0],
      get routines() {
        return table("routines", (sums, site) => sums.add(routineOfSite[site], bySite, site));
      },
      get lines() {
        return table("lines", (sums, site, at) => sums.add(sites[at], bySite, site));
      },
      get calls() {
        return table("calls", (sums, site, at) => sums.add(sites[at + 1], bySite, site));
      },
      get loops() {
        return table("loops", (sums, site, at) => sums.add(sites[at + 3], bySite, site));
      },
      get inLoops() {
        return table("inLoops", (sums, site, at) => {
          for (let i = 0; i < sites[at + 2]; i++) sums.add(sites[at + 3 + i], bySite, site);
        });
      },
    };
  }
}
