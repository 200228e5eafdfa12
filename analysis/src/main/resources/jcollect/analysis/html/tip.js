// What is under the pointer on a drawing, said at once.

import { h } from "./dom.js";
import { brief } from "./numbers.js";

export const tip = h("div", { id: "tip", role: "tooltip", hidden: true });

/** @param {HTMLElement} element @param {(x: number, y: number, event: Event) => string[] | null} lines a name, then facts */
export function withTips(element, lines) {
  element.addEventListener("pointermove", (event) => {
    const said = event.buttons ? null : lines(event.offsetX, event.offsetY, event);
    tip.hidden = !said;
    if (!said) return;
    tip.replaceChildren(...said.map((line, i) => h(i ? "div" : "b", {}, brief(line, 160))));
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8))}px`;
    const below = event.clientY + 18;
    tip.style.top = `${below + tip.offsetHeight < innerHeight ? below : event.clientY - tip.offsetHeight - 8}px`;
  });
  for (const name of ["pointerleave", "wheel", "keydown"])
    element.addEventListener(name, () => (tip.hidden = true));
}
