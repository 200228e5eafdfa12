// The tables of one section, and which of their rows is selected.

import { reject } from "./address.js";
import { cellText } from "./cells.js";
import { Keys } from "./keys.js";
import { isRegion, loopOf, select, selected } from "./things.js";

/** @import {Profile} from "./profile.js" */
/** @import {Panel, Section, Table, Thing} from "./types.js" */
/** @typedef {{name: string, keys: Pick<Keys, "of" | "find">, things: Thing[], table: Table}} Rows what the address calls a table, and its rows */

/** A matrix's cells are numbered by sender and receiver. */
export const RANKS_IN_A_ROW = 2 ** 26;

/** @type {WeakMap<Section, Sheet>} */
const sheets = new WeakMap();

/** @type {Rows["keys"]} */
const CELLS = {
  of: (cell) => `${Math.floor(cell / RANKS_IN_A_ROW)} ${cell % RANKS_IN_A_ROW}`,
  find: (key) =>
    /^\d{1,7} \d{1,7}$/.test(key)
      ? key.split(" ").reduce((at, rank) => at * RANKS_IN_A_ROW + Number(rank), 0)
      : -1,
};

export class Sheet {
  /** @param {Profile | undefined} profile @param {Section} section */
  constructor(profile, section) {
    this.profile = profile;
    this.section = section;
    /** @type {Map<Table | Panel, Rows>} */
    this.all = new Map();
    for (const panel of section.panels) {
      const { shape, table, more, place } = panel;
      // A piece of advice is one row, whatever lines it shows.
      if (shape === "advice") this.add(table, table, [place ?? {}], new Keys(1, () => "all"));
      else this.add(table, table, table.things, this.keysOf(table));
      if (shape === "stacked" && more) this.add(more, more, more.things, this.keysOf(more));
      if (shape === "matrix") this.add(panel, table, [], CELLS);
    }
    const lead = section.panels.find(
      ({ shape, table }) => ["table", "stacked", "advice"].includes(shape) && table.rows.length,
    );
    this.lead = lead && this.of(lead.table);
  }

  /** @param {Profile | undefined} profile @param {Section} section */
  static of(profile, section) {
    const sheet = sheets.get(section) ?? new Sheet(profile, section);
    sheets.set(section, sheet);
    return sheet;
  }

  /** @param {Table | Panel} owner @param {Table} table @param {Thing[]} things @param {Rows["keys"]} keys */
  add(owner, table, things, keys) {
    const words = (
      table.title
        .toLowerCase()
        .replace(/\(.*/, "")
        .match(/[a-z\d]+/g) ?? []
    ).slice(0, 3);
    const base = [this.section.id, ...words].join("-");
    const taken = [...this.all.values()].map(({ name }) => name);
    let name = base;
    for (let count = 2; taken.includes(name); count++) name = `${base}-${count}`;
    this.all.set(owner, { name, keys, things, table });
  }

  /** @param {Table} table */
  keysOf({ columns, rows, things }) {
    const naming = [...columns.keys()].filter((i) => i === 0 || columns[i].role === "key");
    return new Keys(rows.length, (row) => {
      const site =
        things[row]?.thread === undefined ? undefined : this.profile?.data.sites[things[row].site ?? -1];
      return [site?.name ?? "", ...naming.map((i) => cellText(columns[i], rows[row][i]))].join(" ").trim();
    });
  }

  /** @param {Table | Panel} owner */
  of(owner) {
    return /** @type {Rows} */ (this.all.get(owner));
  }

  /**
   * The selected row; or else one that is about what is selected; or else the first of the leading table.
   *
   * @returns {{rows?: Rows, row: number, isNamed?: boolean}}
   */
  chosen() {
    const thing = selected(this.profile);
    const all = [...this.all.values()];
    if (thing.row?.startsWith(`${this.section.id}-`) || thing.row?.startsWith(`${this.section.id}:`)) {
      const [, name, key] = /^([^:]*):?([^]*)$/.exec(thing.row) ?? [];
      const rows = all.find((each) => each.name === name);
      const row = rows?.keys.find(key) ?? -1;
      if (row >= 0) return { rows, row, isNamed: true };
      reject("row", "is not in this view");
    }
    for (const thread of thing.site === undefined ? [] : new Set([thing.thread, undefined])) {
      for (const rows of all) {
        const row = rows.things.findIndex((each) => each.site === thing.site && each.thread === thread);
        if (row >= 0) return { rows, row, isNamed: true };
      }
    }
    return { rows: this.lead, row: this.nearest(thing) };
  }

  /** In the leading table: the row of a line, of its loop, or of its routine; or -1. @param {Thing} thing */
  nearest(thing) {
    const own = (this.lead?.things ?? []).map((each) =>
      thing.routine !== undefined && each.routine === thing.routine ? each : null,
    );
    const loopLine = this.profile?.loops.line[loopOf(this.profile, thing)];
    const tests = [thing.line, loopLine].map((line) => own.findIndex((each) => each && each.line === line));
    return [...tests, own.findIndex(Boolean)].find((row) => row >= 0) ?? -1;
  }

  /** As a grid wants it. @param {Rows} rows */
  wanted(rows) {
    const chosen = this.chosen();
    return chosen.rows === rows ? chosen.row : undefined;
  }

  /** @param {Rows} rows @param {number} row @returns {Thing} */
  thing({ name, keys, things }, row) {
    return { ...things[row], row: `${name}:${keys.of(row)}` };
  }

  /** @param {Rows} rows @param {number} row */
  pick(rows, row) {
    select(this.profile, this.thing(rows, row));
  }
}

/** The sheet that has the threads of a region, and that table. @param {Profile} profile @param {Thing} thing */
export function threadsOfRegion(profile, thing) {
  const section = profile.data.sections.find(({ panels }) => panels.some(({ shape }) => shape === "stacked"));
  const table = section?.panels.find(({ shape }) => shape === "stacked")?.more;
  return section && table && isRegion(profile, thing)
    ? { sheet: Sheet.of(profile, section), table }
    : undefined;
}
