// The box in which a metric is typed, and the list from which one is removed.

import { go, parameter, parameterNames, reject } from "./address.js";
import { button, h } from "./dom.js";
import { definitionOf } from "./figures.js";
import { brief } from "./numbers.js";

/** @import {Figure} from "./figures.js" */
/** @import {Profile} from "./profile.js" */

const MOST_METRICS = 100;

/** Their definitions, as the address has them. */
export function typedMetrics() {
  if (parameter("metrics").split("\n").length > MOST_METRICS)
    reject("metrics", `is over the limit of ${MOST_METRICS}`);
  return parameter("metrics").split("\n").filter(Boolean);
}

/** @param {Profile} profile @param {string} name */
function remove({ figures }, name) {
  const sorts = parameterNames(/\.sort$/).filter((each) => parameter(each) === name);
  go("", {
    metrics: figures.typed.flatMap((each) => (each.name === name ? [] : [each.text])).join("\n"),
    ...Object.fromEntries(
      [...sorts, ...sorts.map((each) => each.replace(/sort$/, "order"))].map((each) => [each, null]),
    ),
    ...(parameter("calls.colour") === name && { "calls.colour": null }),
  });
}

/** @param {Profile} profile */
export function metricTools(profile) {
  const { figures, event } = profile;
  const other = figures.events.findLast(
    (each) => each !== event && each.facts.featured && each.facts.basis === event.facts.basis,
  );
  const word = (/** @type {Figure} */ { name }) => (/^\w+$/.test(name) ? name : `'${name}'`);
  const input = h("input", {
    type: "text",
    name: "metric",
    placeholder: `Add a metric: X = ${word(event)} / ${other ? word(other) : "THREADS"}`,
    "aria-label": "Add a metric",
    spellcheck: "false",
    autocomplete: "off",
  });
  const problem = h("p", { class: "problem", role: "alert" });
  input.addEventListener("input", () => problem.replaceChildren());
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" || !input.value.trim()) return;
    const { name, text } = definitionOf(input.value);
    const texts = figures.typed.map((each) => each.text);
    const old = figures.typed.findIndex((each) => each.name.toUpperCase() === name.toUpperCase());
    texts.splice(old < 0 ? texts.length : old, 1, text);
    problem.textContent =
      texts.length > MOST_METRICS
        ? `The page takes ${MOST_METRICS} metrics; remove one.`
        : figures.compile(texts)[texts.indexOf(text)].problem;
    if (!problem.textContent) go("", { metrics: texts.join("\n") });
  });
  const chips = figures.typed.map(({ name, text, problem: why }) =>
    h(
      "span",
      { class: why ? "chip broken" : "chip", title: text },
      brief(text, 40) + (why && `: ${brief(why, 200)}`),
      button("✕", () => remove(profile, name), { "aria-label": `Remove ${name}` }),
    ),
  );
  return [h("div", "metric", input, problem), ...chips];
}
