// One profile, unpacked, with the choices that all its views share.

import { indexes } from "./dom.js";
import { Figures, Sums } from "./figures.js";
import { Keys } from "./keys.js";
import { baseName } from "./numbers.js";
import { numbers, smallNumbers } from "./payload.js";
import { Samples } from "./samples.js";

/** @import {PackedSums, Places, ProfileData} from "./types.js" */
/** @typedef {Record<"total" | "routines" | "lines" | "loops" | "inLoops" | "threads" | "calls", Sums>} Tables */

/** @param {Places} packed */
function places(packed) {
  return {
    routine: smallNumbers(packed.routine),
    file: smallNumbers(packed.file),
    line: smallNumbers(packed.line),
  };
}

/** @type {WeakMap<ProfileData, Keys>} */
const keysOfRoutines = new WeakMap();

/** They can be had without unpacking the profile. @param {ProfileData} data */
export function routineKeys(data) {
  const { names } = data.routines;
  const keys = keysOfRoutines.get(data) ?? new Keys(names.length, (row) => names[row]);
  keysOfRoutines.set(data, keys);
  return keys;
}

export class Profile {
  /** @param {ProfileData} data @param {number} side its number among those of the page */
  constructor(data, side) {
    this.data = data;
    this.side = side;
    this.figures = new Figures(data.figures);
    const sums = (/** @type {PackedSums} */ packed) => Sums.unpack(packed, this.figures.scales);
    /** @type {Tables} */
    this.whole = {
      total: sums(data.figures.total),
      routines: sums(data.routines.sums),
      lines: sums(data.lines.sums),
      loops: sums(data.loops.sums),
      inLoops: sums(data.loops.inclusive),
      threads: sums(data.threads.sums),
      calls: data.calls ? sums(data.calls.sums) : new Sums(0, this.figures.scales),
    };
    /** Those of the chosen range. */
    this.tables = this.whole;
    /** @type {[number, number] | null} */
    this.range = null;
    /** What makes code hot. */
    this.event = this.figures.eventNamed("");
    this.names = data.routines.names;
    this.routines = {
      file: smallNumbers(data.routines.file),
      module: smallNumbers(data.routines.module),
      callFile: smallNumbers(data.routines.callFile),
      callLine: smallNumbers(data.routines.callLine),
    };
    this.calls = {
      parent: smallNumbers(data.calls?.parent ?? [0, 0]),
      routine: smallNumbers(data.calls?.routine ?? [0, 0]),
    };
    /** What the address calls them. */
    this.keys = {
      routine: routineKeys(data),
      file: new Keys(data.files.length, (row) => baseName(data.files[row])),
      site: new Keys(data.sites.length, (row) => data.sites[row].name),
      thread: new Keys(data.threads.names.length, (row) => data.threads.names[row]),
      symbol: new Keys(data.symbols.length, (row) => data.symbols[row].name),
    };
    this.lines = { ...places(data.lines), loop: smallNumbers(data.lines.loop) };
    this.loops = {
      ...places(data.loops),
      last: smallNumbers(data.loops.last),
      depth: smallNumbers(data.loops.depth),
    };
    this.split = {
      lengths: smallNumbers(data.threads.lengths),
      threads: smallNumbers(data.threads.threads),
      amounts: numbers(data.threads.amounts),
    };
    this.samples = data.timeline && new Samples(this, data.timeline);
    /** The row among the routines for what was counted but not sampled, or -1. It has no code and no thread. */
    this.unsampled = data.routines.unsampled;
    this.threadCount = this.whole.threads.count - data.threads.unsampled.length;
    this.hasGroups =
      new Set(data.threads.groups.filter((_, row) => !data.threads.unsampled.includes(row))).size > 1;
    this.hasTeams = data.threads.numbers.some((number) => number > 0);
    this.hasCode = !data.missing.Samples;
    this.hasLines =
      (this.hasCode && this.lines.line.some(Boolean)) ||
      Object.keys(data.sources).length > 0 ||
      data.sites.some(({ line }) => line);
    this.hasThreads = this.hasCode && this.threadCount > 1;
    this.threadsTitle = data.peers.noun === "rank" ? "Ranks" : "Threads";
    this.hasLoops = this.hasCode && this.loops.line.some(Boolean);
    /** What was worked out for this event and range. @type {Map<string, any>} */
    this.known = new Map();
  }

  /** @param {string} name of an event @param {number} from @param {number} to */
  choose(name, from, to) {
    const { samples, figures, event, tables } = this;
    this.event = figures.eventNamed(name);
    if (!samples?.time.length || !(from < to)) {
      this.range = null;
      this.tables = this.whole;
    } else {
      if (this.range?.[0] !== from || this.range[1] !== to) this.tables = samples.tables(from, to);
      this.range = [from, to];
      figures.rangeSeconds =
        Math.min(to, this.data.timeline?.end ?? to) - Math.max(from, this.data.timeline?.start ?? 0);
      if (!this.events().includes(this.event)) this.event = this.events()[0] ?? this.event;
    }
    if (event !== this.event || tables !== this.tables) this.known.clear();
  }

  /** Those that can be chosen: a simulated one has no times, and so is unknown in a range. */
  events() {
    return this.figures.events.filter((_, i) => !this.range || (this.samples?.scales[i] ?? 0) > 0);
  }

  /** Works something out once for each event and range. @template T @param {string} name @param {() => T} work @returns {T} */
  once(name, work) {
    if (!this.known.has(name)) this.known.set(name, work());
    return this.known.get(name);
  }

  /** The chosen event in each row; 0 where it is unknown. @param {keyof Tables} table */
  heats(table) {
    return this.once(table, () => this.tables[table].column(this.event.formula.events[0]));
  }

  /** The routines that have the chosen event, heaviest first. */
  ranked() {
    const heats = this.heats("routines");
    return this.once("ranked", () =>
      indexes(heats.length)
        .filter((row) => heats[row] > 0)
        .sort((a, b) => heats[b] - heats[a]),
    );
  }

  /** A row's part of the chosen event. @param {Sums} sums @param {number} row */
  share(sums, row) {
    return this.event.value(sums, row) / this.event.value(this.tables.total, 0);
  }

  /** Each routine's counts by thread; null where the page had no room for them. @param {number[]} routines */
  threadsOf(routines) {
    if (!this.range || !this.samples) return routines.map((routine) => this.threadsInWholeRun(routine));
    const known = this.once("by thread", () => /** @type {Map<number, Sums>} */ (new Map()));
    const wanted = routines.filter((routine) => !known.has(routine));
    if (wanted.length) {
      const groupOf = new Int32Array(this.names.length).fill(-1);
      wanted.forEach((routine, group) => (groupOf[routine] = group));
      this.samples
        .sum(...this.range, groupOf, wanted.length)
        .forEach((sums, i) => known.set(wanted[i], sums));
    }
    return routines.map((routine) => known.get(routine) ?? null);
  }

  /** @param {number} routine */
  threadsInWholeRun(routine) {
    const { lengths, threads, amounts } = this.split;
    if (routine >= lengths.length) return null;
    const sums = new Sums(this.whole.threads.count, this.figures.scales);
    const first = lengths.subarray(0, routine).reduce((sum, length) => sum + length, 0);
    for (let entry = first, at = 2 * first * sums.width; entry < first + lengths[routine]; entry++) {
      for (let i = 0; i < sums.width; i++) {
        sums.weights[threads[entry] * sums.width + i] = amounts[at++];
        sums.samples[threads[entry] * sums.width + i] = amounts[at++];
      }
    }
    return sums;
  }

  /** @param {number} file @param {number} line */
  place(file, line) {
    return baseName(this.data.files[file] ?? "") + (line ? `:${line}` : "");
  }

  /** What the tables cover, to follow "in". */
  scope() {
    return this.range ? "the range" : this.extent();
  }

  /** What the page covers. */
  extent() {
    return this.data.part ? `the part ${this.data.part}` : "the whole run";
  }

  /** The innermost, or -1. @param {number} routine or -1 for any @param {number} file @param {number} line */
  loopAround(routine, file, line) {
    const { line: first, last, depth, file: files, routine: routines } = this.loops;
    let best = -1;
    for (let row = 0; row < first.length; row++) {
      if (first[row] > line || last[row] < line || !first[row] || files[row] !== file) continue;
      if ((routine < 0 || routines[row] === routine) && (best < 0 || depth[row] > depth[best])) best = row;
    }
    return best;
  }
}
