// The inputs whose values are parts of the state.

import { oneOf, parameter, remember, watch } from "./address.js";
import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */

/** @param {string} owner the table or drawing @param {string} verb @param {string} label @param {(key: string) => void} [onKey] of Enter and the arrow down */
export function searchBox(owner, verb, label, onKey) {
  return h("input", {
    type: "search",
    placeholder: `${verb}  /`,
    "aria-label": label,
    value: parameter(`${owner}.search`),
    oninput: (event) => remember({ [`${owner}.search`]: event.target.value }),
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      onKey?.(event.key);
    },
  });
}

/**
 * Has an element that folds keep to the state.
 *
 * @param {string} owner
 * @param {HTMLDetailsElement} details
 * @param {boolean} usually whether it is open where the address does not say
 * @param {() => (Child | Child[])[]} [content] is made when it is first opened
 */
export function folding(owner, details, usually, content) {
  const name = `${owner}.open`;
  let made = !content;
  /** @type {HTMLElement} */ (details.firstElementChild).onclick = (event) => {
    event.preventDefault();
    remember({ [name]: details.open ? "no" : "yes" });
  };
  watch(details, [name], () => {
    details.open = (oneOf(name, ["yes", "no"]) || (usually ? "yes" : "no")) === "yes";
    if (details.open && !made) details.append(h("div", {}, ...(content?.() ?? [])));
    made ||= details.open;
  });
  return details;
}
