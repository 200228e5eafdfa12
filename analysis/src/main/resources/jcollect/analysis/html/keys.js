// What the address calls a row: its name, which outlasts a new recording as a number would not.

const LONGEST = 60;

/** Six characters or so. @param {string} text */
export function hash(text) {
  let sum = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return (sum >>> 1).toString(36);
}

export class Keys {
  /** @type {string[]} */
  #keys = [];
  /** @type {Map<string, number>} */
  #rows = new Map();

  /** Nothing is worked out until it is needed. @param {number} count @param {(row: number) => string} nameOf */
  constructor(count, nameOf) {
    this.count = count;
    this.nameOf = nameOf;
  }

  #make() {
    /** @type {Map<string, number>} */
    const repeats = new Map();
    for (let row = this.#keys.length; row < this.count; row++) {
      const name = this.nameOf(row) || "-";
      const short = name.length > LONGEST ? `${name.slice(0, LONGEST - 8)}~${hash(name)}` : name;
      const base = short.replace(/\p{Surrogate}/gu, "?");
      let key = base;
      while (this.#rows.has(key)) {
        repeats.set(base, (repeats.get(base) ?? 1) + 1);
        key = `${base}~${repeats.get(base)}`;
      }
      this.#keys.push(key);
      this.#rows.set(key, row);
    }
  }

  /** @param {number} row */
  of(row) {
    this.#make();
    return this.#keys[row];
  }

  /** Or -1. @param {string} key */
  find(key) {
    this.#make();
    return this.#rows.get(key) ?? -1;
  }
}
