// The timeline's lanes and spans: where each lies, and what is at a point.

import { indexes, largest } from "./dom.js";
import { numbers, smallNumbers } from "./payload.js";
import { timesOf } from "./samples.js";

/** @import {Profile} from "./profile.js" */
/** @import {Samples} from "./samples.js" */
/** @import {Timeline} from "./types.js" */

export const MOST_DEPTH = 4;
const GAP = 8;
const LEAST_BAND = 16;

export class Lanes {
  /** @param {Profile} profile @param {Samples} samples @param {Timeline} data */
  constructor(profile, samples, data) {
    this.profile = profile;
    this.samples = samples;
    this.threads = profile.whole.threads.count;
    this.names = [...profile.data.threads.names, ...data.spans.moreLanes];
    this.sites = data.spans.sites;
    this.captions = this.sites.map((site) => (site.kind === "wait" ? "wait" : site.name));
    this.site = smallNumbers(data.spans.site);
    this.lane = smallNumbers(data.spans.lane);
    this.start = timesOf(numbers(data.spans.step), 1e9);
    this.end = numbers(data.spans.length).map((length, i) => this.start[i] + length / 1e9);
    this.depth = new Uint8Array(this.site.length);
    this.depths = this.names.map(() => 0);
    const busyUntil = new Float64Array(this.names.length * MOST_DEPTH);
    this.lane.forEach((lane, i) => {
      let depth = 0;
      while (depth < MOST_DEPTH - 1 && busyUntil[lane * MOST_DEPTH + depth] > this.start[i] + 1e-10) depth++;
      busyUntil[lane * MOST_DEPTH + depth] = Math.max(this.end[i], busyUntil[lane * MOST_DEPTH + depth]);
      this.depth[i] = depth;
      this.depths[lane] = Math.max(this.depths[lane], depth + 1);
    });
    this.sampled = new Int32Array(this.names.length);
    for (let i = 0; i < samples.lane.length; i++) this.sampled[samples.lane[i]]++;
    /** A lane with fewer samples, such as a launcher's, keeps the least height. */
    this.few = largest(this.sampled, (count) => count) / 50;
    /** Those with anything to show; the others get no room. */
    this.busy = indexes(this.names.length).filter((lane) => this.sampled[lane] || this.depths[lane]);
    this.band = 0;
    this.spanHeight = 0;
    this.tops = [0];
  }

  /** Sets the heights of the lanes, and returns their sum. @param {boolean} thin @param {number} room that they may fill */
  layOut(thin, room) {
    const { busy, depths } = this;
    const gap = thin ? 0 : GAP;
    this.spanHeight = thin ? 2 : busy.length > 12 ? 14 : busy.length > 4 ? 18 : 26;
    const taken = busy.reduce((sum, lane) => sum + gap + depths[lane] * this.spanHeight, 0);
    const tall = busy.filter((lane) => this.sampled[lane] > (thin ? 0 : this.few)).length;
    const low = busy.filter((lane) => this.sampled[lane]).length - tall;
    const each = Math.floor((room - taken - low * LEAST_BAND) / Math.max(1, tall));
    this.band = thin ? Math.max(3, Math.min(8, each)) : Math.max(LEAST_BAND, Math.min(120, each));
    this.tops = [0];
    this.names.forEach((_, lane) => {
      const height = this.heightOf(lane);
      this.tops.push(this.tops[lane] + (height && height + gap));
    });
    return this.tops[this.names.length];
  }

  /** The height of a lane's samples. @param {number} lane */
  bandOf(lane) {
    return this.sampled[lane] > this.few ? this.band : this.sampled[lane] && Math.min(this.band, LEAST_BAND);
  }

  /** @param {number} lane */
  heightOf(lane) {
    return this.bandOf(lane) + this.depths[lane] * this.spanHeight;
  }

  /** Or -1. @param {number} y from the top of the first */
  laneAt(y) {
    const lane = this.tops.findLastIndex((top) => top <= y);
    return lane < this.names.length ? lane : -1;
  }

  /** @param {number} span */
  spanTop(span) {
    return this.tops[this.lane[span]] + this.bandOf(this.lane[span]) + this.depth[span] * this.spanHeight;
  }

  /** The span at a point, or -1. @param {number} time @param {number} y @param {number} slack seconds */
  spanAt(time, y, slack) {
    let found = -1;
    for (let i = 0; i < this.site.length && this.start[i] <= time + slack; i++) {
      if (this.end[i] < time - slack || y < this.spanTop(i) || y >= this.spanTop(i) + this.spanHeight)
        continue;
      if (found < 0 || this.start[i] <= time) found = i;
    }
    return found;
  }

  /** A lane's sample nearest to a time, or -1. @param {number} wanted @param {number} lane @param {number} shown @param {number} slack */
  sampleAt(wanted, lane, shown, slack) {
    const { time, measure, weight } = this.samples;
    const clock = this.profile.figures.events[shown].facts.unit === "s";
    let [found, nearest] = [-1, slack];
    for (let i = 0; i < time.length; i++) {
      if (this.samples.lane[i] !== lane || measure[i] !== shown) continue;
      const distance = Math.max(wanted - time[i], time[i] - (clock ? weight[i] / 1e9 : 0) - wanted, 0);
      if (distance < nearest) [found, nearest] = [i, distance];
    }
    return found;
  }
}
