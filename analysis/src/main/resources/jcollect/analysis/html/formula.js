// The formulas of metrics, in the language of jprof -metric.

/** @typedef {{value: (event: (index: number) => number) => number, events: number[], divisors: number[][]}} Formula */

const TOKEN = /\s*(?:((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|([A-Za-z_][\w.]*)|'([^']*)'|"([^"]*)"|(\S))/gy;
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
  return { value: () => value, events: [], divisors: [] };
}

/** @param {string} sign @param {Formula} left @param {Formula} right @returns {Formula} */
function combine(sign, left, right) {
  const operator = OPERATORS[sign];
  return {
    value(event) {
      const result = operator(left.value(event), right.value(event));
      return Number.isFinite(result) ? result : NaN;
    },
    events: [...new Set([...left.events, ...right.events])],
    divisors: [...left.divisors, ...right.divisors, ...(sign === "/" ? [right.events] : [])],
  };
}

/**
 * Throws an Error that says what is wrong.
 *
 * @param {string} text
 * @param {(name: string) => Formula} named
 */
export function parse(text, named) {
  const tokens = [...text.matchAll(TOKEN)];
  if (tokens.length > MOST_TOKENS) throw new Error("The formula is too long.");
  let at = 0;
  const take = (/** @type {string} */ signs) =>
    tokens[at]?.[5] && signs.includes(tokens[at][5]) ? tokens[at++][5] : "";
  const expected = (/** @type {string} */ what) =>
    new Error(`Expected ${what} ${at < tokens.length ? `at “${tokens[at][0].trim()}”` : "at the end"}.`);

  /** @param {string} signs @param {() => Formula} operand */
  function chain(signs, operand) {
    let left = operand();
    for (let sign = take(signs); sign; sign = take(signs)) left = combine(sign, left, operand());
    return left;
  }

  /** @returns {Formula} */
  function sum() {
    return chain("+-", () => chain("*/", signed));
  }

  /** @returns {Formula} */
  function signed() {
    if (take("-")) return combine("-", constant(0), signed());
    const base = atom();
    return take("^") ? combine("^", base, signed()) : base;
  }

  /** @param {Formula} inner */
  function closed(inner) {
    if (!take(")")) throw expected("“)”");
    return inner;
  }

  function atom() {
    if (take("(")) return closed(sum());
    if (at >= tokens.length || tokens[at][5]) throw expected("a name or a number");
    const [, number, word, single, double] = tokens[at++];
    if (number) return constant(Number(number));
    if (!/^(min|max)$/i.test(word ?? "") || !take("(")) return named(word ?? single ?? double);
    let extreme = sum();
    while (take(",")) extreme = combine(word.toLowerCase(), extreme, sum());
    return closed(extreme);
  }

  const formula = sum();
  if (at < tokens.length) throw expected("an operator");
  return formula;
}
