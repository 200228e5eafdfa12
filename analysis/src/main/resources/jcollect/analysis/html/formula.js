// Metrics' formulas. Those of the profile come as trees from Java, and only what the user types is parsed here.

/** @import {FormulaTree} from "./types.js" */
/** @typedef {{value: (event: (index: number) => number) => number, events: number[], divisors: number[][], size: number}} Formula its size is how many operands it has */

const TOKEN =
  /\s*(?:((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|([\p{L}_][\p{L}\w.]*)|'([^']+)'|"([^"]+)"|(\S))/guy;
const MOST_TOKENS = 5000;

/** @type {Record<string, (a: number, b: number) => number>} */
const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => (Number.isNaN(a) ? a : a ** b),
  min: Math.min,
  max: Math.max,
};

/** @param {number} value @returns {Formula} */
export function constant(value) {
  return { value: () => value, events: [], divisors: [], size: 1 };
}

/** @param {string} sign @param {Formula} left @param {Formula} right @returns {Formula} */
function combine(sign, left, right) {
  const operator = OPERATORS[sign];
  // Metrics that each use the one before twice would otherwise take for ever.
  if (left.size + right.size > MOST_TOKENS) throw new Error("The formula is too long.");
  return {
    size: left.size + right.size,
    value(event) {
      const result = operator(left.value(event), right.value(event));
      return Number.isFinite(result) ? result : NaN;
    },
    events: [...new Set([...left.events, ...right.events])],
    divisors: [...left.divisors, ...right.divisors, ...(sign === "/" ? [right.events] : [])],
  };
}

/** Looks up a tree's names. @param {FormulaTree} tree @param {(name: string) => Formula} named @returns {Formula} */
export function bind(tree, named) {
  if (typeof tree === "number") return constant(tree);
  if (typeof tree === "string") return named(tree);
  return combine(tree[0], bind(tree[1], named), bind(tree[2], named));
}

/** Reads the language of jprof -metric, or throws an Error that says what is wrong. @param {string} text */
export function parse(text) {
  const tokens = [...text.matchAll(TOKEN)];
  if (tokens.length > MOST_TOKENS) throw new Error("The formula is too long.");
  let at = 0;
  const take = (/** @type {string} */ signs) =>
    tokens[at]?.[5] && signs.includes(tokens[at][5]) ? tokens[at++][5] : "";
  const expected = (/** @type {string} */ what) =>
    new Error(`Expected ${what} ${at < tokens.length ? `at “${tokens[at][0].trim()}”` : "at the end"}.`);

  /** @param {string} signs @param {() => FormulaTree} operand */
  function chain(signs, operand) {
    let left = operand();
    for (let sign = take(signs); sign; sign = take(signs)) left = [sign, left, operand()];
    return left;
  }

  /** @returns {FormulaTree} */
  function sum() {
    return chain("+-", () => chain("*/", signed));
  }

  /** @returns {FormulaTree} */
  function signed() {
    if (take("-")) return ["-", 0, signed()];
    if (take("+")) return signed();
    const base = atom();
    return take("^") ? ["^", base, signed()] : base;
  }

  /** @param {FormulaTree} inner */
  function closed(inner) {
    if (!take(")")) throw expected("“)”");
    return inner;
  }

  /** @returns {FormulaTree} */
  function atom() {
    if (take("(")) return closed(sum());
    if (at >= tokens.length || tokens[at][5] || Number(tokens[at][1]) === Infinity)
      throw expected("a name or a number");
    const [, number, word, single, double] = tokens[at++];
    if (number) return Number(number);
    if (!/^(min|max)$/i.test(word ?? "") || !take("(")) return word ?? single ?? double;
    let extreme = sum();
    while (take(",")) extreme = [word.toLowerCase(), extreme, sum()];
    return closed(extreme);
  }

  const tree = sum();
  if (at < tokens.length) throw expected("an operator");
  return tree;
}
