// Events and metrics, and the rows of counts that they are read from.

import { bind, constant, parse } from "./formula.js";
import { amount, interval, measured } from "./numbers.js";
import { numbers } from "./payload.js";

/** @import {Estimates, FigureFacts, PackedSums, ProfileData} from "./types.js" */
/** @import {Formula} from "./formula.js" */

/** What a formula asks for in place of an event's index, to get the seconds that its counts cover. */
const WALL_TIME = -1;
/** The tables' own columns, whose names a metric cannot have. */
const COLUMNS = /^(routine|loop|share|samples|self|file|module|depth|compiler|thread|tid)$/i;

/** @typedef {{name: string, text: string, formula: string}} Definition */

/** @param {string} typed NAME=FORMULA, or a formula that is its own name @returns {Definition} */
export function definitionOf(typed) {
  const [, name, rest] = /^\s*(?:([\w.]+)\s*=)?([^]*)$/.exec(typed) ?? [];
  const formula = rest.trim();
  return { name: name ?? formula, text: name ? `${name}=${formula}` : formula, formula };
}

/** Each measure's weight and samples, row after row. */
export class Sums {
  /** @param {number} count @param {number[]} scales what a weight of 1 comes to, for each measure */
  constructor(count, scales) {
    this.count = count;
    this.scales = scales;
    this.width = scales.length;
    this.weights = new Float64Array(count * this.width);
    this.samples = new Float64Array(count * this.width);
    /** @type {Estimates} */
    this.estimates = {};
  }

  /** @param {PackedSums} packed @param {number[]} scales */
  static unpack(packed, scales) {
    const sums = new Sums(0, scales);
    sums.count = packed.weights[1] / Math.max(1, scales.length);
    sums.weights = numbers(packed.weights);
    sums.samples = numbers(packed.samples);
    sums.estimates = packed.estimates;
    return sums;
  }

  /** @param {number} row @param {Sums} other @param {number} otherRow */
  add(row, other, otherRow) {
    for (let i = 0; i < this.width; i++) {
      this.weights[row * this.width + i] += other.weights[otherRow * this.width + i];
      this.samples[row * this.width + i] += other.samples[otherRow * this.width + i];
    }
  }

  /** @param {number} row */
  hasAny(row) {
    for (let i = 0; i < this.width; i++) if (this.weights[row * this.width + i]) return true;
    return false;
  }

  /** Each row's value of a measure; 0 where it is unknown. @param {number} measure */
  column(measure) {
    const { count, width, weights } = this;
    const scale = this.scales[measure] || 0;
    const values = new Float64Array(count);
    for (let row = 0; row < count; row++) values[row] = weights[row * width + measure] * scale;
    return values;
  }

  /** @param {number} row @param {number} measure */
  value(row, measure) {
    return this.weights[row * this.width + measure] * this.scales[measure];
  }
}

/** A column of numbers. */
export class Figure {
  /** @param {Figures} among @param {FigureFacts} facts @param {Formula} formula */
  constructor(among, facts, formula) {
    const { columns } = among.data;
    const simulated = (/** @type {FigureFacts} */ each) => each.basis === "simulated";
    const mixed = columns.some((each) => each.basis && !simulated(each));
    this.among = among;
    /** Where simulated and measured figures stand side by side, it says which it is. */
    this.label = facts.name + (mixed && formula.events.some((i) => simulated(columns[i])) ? " (sim.)" : "");
    this.divisors = formula.divisors.filter((events) =>
      events.some((i) => columns[i].uncertain && !columns[i].estimated),
    );
    this.facts = facts;
    this.name = facts.name;
    this.isEvent = facts.formula === undefined;
    this.formula = formula;
  }

  /** A ratio whose divisor has few samples is mostly noise. @param {Sums} sums @param {number} row */
  trusted(sums, row) {
    return this.divisors.every(
      (events) =>
        events.reduce((sum, i) => sum + sums.samples[row * sums.width + i], 0) >=
        this.among.data.fewestSamples,
    );
  }

  /** NaN where it is unknown. @param {Sums} sums @param {number} row */
  value(sums, row) {
    if (this.isEvent) return sums.value(row, this.formula.events[0]);
    const estimate = sums.estimates[this.name]?.[row];
    if (estimate !== undefined) return estimate?.value ?? NaN;
    if (!this.facts.known || !this.trusted(sums, row)) return NaN;
    return this.formula.value((i) => (i === WALL_TIME ? this.among.secondsOf(sums) : sums.value(row, i)));
  }

  /** @param {number} value */
  format(value) {
    return this.isEvent
      ? amount(value, this.facts.unit, this.facts.uncertain)
      : measured(value, this.facts.unit);
  }

  /** In brackets, or empty if it has none. @param {Sums} sums @param {number} row */
  interval(sums, row) {
    const { low, high } = sums.estimates[this.name]?.[row] ?? {};
    if (typeof low !== "number" || typeof high !== "number") return "";
    return this.isEvent
      ? ` (${this.format(low)}–${this.format(high)})`
      : interval(low, high, this.facts.unit);
  }

  /** @param {Sums} sums @param {number} row */
  text(sums, row) {
    return this.format(this.value(sums, row)) + this.interval(sums, row);
  }
}

/** All of a profile's figures: its events, its metrics, and those that the user has typed. */
export class Figures {
  /** @param {ProfileData["figures"]} data */
  constructor(data) {
    this.data = data;
    this.recorded = data.columns.flatMap((facts, index) => {
      try {
        return [
          new Figure(
            this,
            facts,
            facts.formula === undefined ? this.event(index) : this.named(facts.name, [], []),
          ),
        ];
      } catch {
        return []; // It rests on an event under a name that only jprof can resolve.
      }
    });
    this.all = this.recorded;
    /** The user's, in order, each with what is wrong with it or empty text. @type {ReturnType<Figures["compile"]>} */
    this.typed = [];
    this.events = this.all.filter((figure) => figure.isEvent);
    this.scales = this.events.map((event) => event.facts.scale ?? NaN);
    this.rangeSeconds = NaN;
  }

  /** The whole run's sums have these scales, and a range's have the timeline's. @param {Sums} sums */
  secondsOf(sums) {
    return sums.scales === this.scales ? (this.data.constants.WALL_TIME ?? NaN) : this.rangeSeconds;
  }

  /** Makes these the user's metrics. @param {string[]} texts */
  adopt(texts) {
    this.typed = this.compile(texts);
    this.all = [...this.recorded, ...this.typed.flatMap(({ figure }) => figure ?? [])];
  }

  /** All are bound together, so that each follows the present meaning of the names in it. @param {string[]} texts */
  compile(texts) {
    const definitions = texts.map(definitionOf);
    return definitions.map((definition) => {
      try {
        return { ...definition, figure: this.figureOf(definition, definitions), problem: "" };
      } catch (error) {
        return {
          ...definition,
          figure: null,
          problem: error instanceof Error ? error.message : String(error),
        };
      }
    });
  }

  /** Throws an Error that says what is wrong. @param {Definition} definition @param {Definition[]} among */
  figureOf(definition, among) {
    const { name, formula: text } = definition;
    const key = name.toUpperCase();
    const taken =
      COLUMNS.test(name) ||
      [this.data.constants, this.data.aliases].some((names) => key in names) ||
      [...this.recorded, ...among.slice(0, among.indexOf(definition))].some(
        (other) => other.name.toUpperCase() === key,
      );
    if (taken) throw new Error(`There is a ${name} already; choose another name.`);
    const formula = bind(parse(text), (inner) => this.named(inner, name === text ? [] : [key], among));
    const uncertain = formula.events.some((i) => this.data.columns[i].uncertain);
    const about = `Typed on this page${uncertain ? "; jprof -metric gives its interval too" : ""}`;
    const facts = {
      name,
      formula: text,
      unit: "",
      topic: "typed",
      about,
      uncertain,
      featured: true,
      known: true,
    };
    return new Figure(this, facts, formula);
  }

  /** @param {number} index @returns {Formula} */
  event(index) {
    return { value: (event) => event(index), events: [index], divisors: [], size: 1 };
  }

  /** @param {string} name @param {string[]} within the metrics that are being bound @param {Definition[]} typed @returns {Formula} */
  named(name, within, typed) {
    const key = name.toUpperCase();
    const { aliases, constants, formulas, columns } = this.data;
    if (key in aliases) return this.event(aliases[key]);
    if (key === "WALL_TIME") return { value: (event) => event(WALL_TIME), events: [], divisors: [], size: 1 };
    if (key in constants) return constant(constants[key] ?? NaN);
    if (within.includes(key)) throw new Error(`${name} rests on itself.`);
    const own = typed.find((each) => each.name !== each.formula && each.name.toUpperCase() === key);
    const tree = own ? parse(own.formula) : formulas[key];
    if (tree !== undefined)
      return bind(tree, (inner) => this.named(inner, [...within, key], own ? typed : []));
    const events = columns.filter((facts) => facts.formula === undefined).map((facts) => facts.name);
    throw new Error(`The profile has no ${name}. Its events are ${events.join(", ")}.`);
  }

  /** The event of that name, or else the one that the recording was made for. @param {string} name */
  eventNamed(name) {
    return this.events.find((event) => event.name === name) ?? this.events[this.data.leadingEvent];
  }

  /** Of a level's misses: those that no prefetch had covered. @param {Figure} event */
  exposedOf(event) {
    return this.events.filter(({ name }) => name === event.facts.exposed);
  }

  /** Some figures, with exposed misses moved to the side of all misses. @param {Figure[]} some */
  paired(some) {
    const moved = some.flatMap((figure) => this.exposedOf(figure));
    return [
      ...new Set(
        some.flatMap((figure) => (moved.includes(figure) ? [] : [figure, ...this.exposedOf(figure)])),
      ),
    ];
  }

  /** The metrics that belong beside an event: the user's own, and its rate. @param {Figure} event */
  ratesOf(event) {
    const own = this.all.filter(
      (figure) =>
        !figure.isEvent && figure.facts.featured && figure.formula.events.includes(event.formula.events[0]),
    );
    const typed = this.all.filter((figure) => figure.facts.topic === "typed");
    return [...new Set([...typed, ...own.filter((figure) => !typed.includes(figure)).slice(0, 1)])];
  }
}
