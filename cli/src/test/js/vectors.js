// The page's script against test-data/page, which PageVectorsTest holds the Java code to.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  bind,
  constant,
  parse,
} from "../../../../analysis/src/main/resources/jcollect/analysis/html/formula.js";
import {
  amount,
  interval,
  measured,
  percent,
} from "../../../../analysis/src/main/resources/jcollect/analysis/html/numbers.js";

/** @param {string} name */
function vectors(name) {
  return JSON.parse(
    readFileSync(new URL(`../../../../test-data/page/${name}.json`, import.meta.url), "utf8"),
  );
}

/** @param {string} text */
function ascii(text) {
  return text.replace("µ", "u").replace("–", "-");
}

const formulas = vectors("formulas");
for (const [text, tree, value] of formulas.good) {
  assert.deepEqual(parse(text), tree, text);
  const formula = bind(tree, (name) => constant(formulas.names[name] ?? NaN));
  assert.equal(formula.value(Number), value ?? NaN, text);
}
for (const text of formulas.bad) assert.throws(() => parse(text), /^Error: Expected/, text);

const numbers = vectors("numbers");
for (const [fraction, text] of numbers.percent) assert.equal(percent(fraction), text);
for (const [value, unit, uncertain, text] of numbers.amount)
  assert.equal(ascii(amount(value, unit, uncertain)), text);
for (const [value, low, high, unit, text] of numbers.range)
  assert.equal(ascii(measured(value, unit) + interval(low, high, unit)), text);
