// Elements. Text is only ever added as text nodes, so that no name of a user's becomes markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes those that start with "on" are listeners
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes | string} attributes or just its classes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const all = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  return fill(document.createElement(tag), all, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...(Child | Child[])} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} text @param {() => unknown} onclick @param {Attributes} more */
export function button(text, onclick, more = {}) {
  return h("button", { type: "button", onclick, ...more }, text);
}

/** @param {string} title @param {...(Child | Child[])} children */
export function card(title, ...children) {
  return h("section", "card", h("h2", {}, title), ...children);
}

/** A view under its bar of tools. @param {(Child | Child[])[]} tools @param {...(Child | Child[])} children */
export function withTools(tools, ...children) {
  return h("div", "grid", h("div", "tools", ...tools), ...children);
}

/** @param {string} text */
export function note(text) {
  return h("p", "note", text);
}

/** What stands in place of a view that has nothing to show. @param {string} title @param {string} text */
export function lacking(title, text) {
  return h("div", "lacking", h("h2", {}, title), h("p", {}, text));
}

/** @param {[string, Child][]} pairs */
export function facts(pairs) {
  return h(
    "dl",
    "facts",
    pairs.filter((pair) => pair[1]).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/**
 * @param {string} label
 * @param {[string, string][]} options values and their texts
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function choice(label, options, chosen, choose) {
  const select = h(
    "select",
    { name: label, onchange: (event) => choose(event.target.value) },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  return h("label", "choice", label, select);
}

/** A colour of the style sheet. @param {string} name */
export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** From pale yellow to dark red: its lightness alone tells the order. @param {number} part from 0 to 1 */
export function ramp(part) {
  const stops = [
    [255, 243, 200],
    [253, 190, 100],
    [235, 110, 50],
    [140, 25, 45],
  ];
  const at = Math.min(Math.max(part, 0), 0.9999) * (stops.length - 1);
  const low = Math.floor(at);
  return `rgb(${stops[low].map((value, i) => Math.round(value + (stops[low + 1][i] - value) * (at - low))).join()})`;
}

/** @param {string} low @param {string} high */
export function rampLegend(low, high) {
  const style = `background:linear-gradient(to right,${[0, 1 / 3, 2 / 3, 1].map(ramp).join()})`;
  return h("span", "legend", low, h("i", { class: "ramp", style }), high);
}

/** A figure, and beside it a bar. @param {string} text @param {number} part @param {string} [paint] */
export function meter(text, part, paint) {
  const style = `--part:${part > 0 ? Math.min(part, 1) : 0}${paint ? `;--bar:${paint}` : ""}`;
  return h("span", "meter", text && h("span", {}, text), h("i", { style }));
}

/** @param {string} background @param {string} text */
export function swatch(background, text) {
  return h("span", "legend", h("i", { style: `background:${background}` }), text);
}

/** A sentence, in which what stands between backquotes is code. @param {string} text */
export function prose(text) {
  const pieces = text.split("`");
  return pieces.length % 2 ? pieces.map((piece, i) => (i % 2 ? h("code", {}, piece) : piece)) : [text];
}

/** @param {string} text */
export function notice(text) {
  return h("p", "notice", text);
}

/** @type {(() => void)[]} */
const unmeasured = [];

/** Calls back once an element has a size, and whenever that changes. @param {Element} element @param {() => void} draw */
export function whenResized(element, draw) {
  let last = "0 0";
  const check = () => {
    const size = `${element.clientWidth} ${element.clientHeight}`;
    if (size === last || !element.isConnected) return;
    last = size;
    draw();
  };
  const observer = new ResizeObserver(() => (element.isConnected ? check() : observer.disconnect()));
  observer.observe(element);
  unmeasured.push(check);
}

/** Lets new elements take their sizes now, and not at the next frame. */
export function measure() {
  while (unmeasured.length) unmeasured.shift()?.();
}

/** Sizes a canvas for this screen. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function surface(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

/** Writes as much of a text as fits. @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y @param {number} room */
export function label(pen, text, x, y, room) {
  let shown = text.slice(0, Math.max(0, Math.floor(room / 4)));
  while (shown.length > 2 && pen.measureText(shown).width > room - 8)
    shown = shown.slice(0, shown.length * 0.9);
  if (shown.length > 2 || shown === text) pen.fillText(shown === text ? text : `${shown}…`, x, y);
}

/** 0, 1, 2 and so on. @param {number} count */
export function indexes(count) {
  const all = new Array(count);
  for (let i = 0; i < count; i++) all[i] = i;
  return /** @type {number[]} */ (all);
}

/** The largest of some numbers, and at least 0. @template T @param {ArrayLike<T>} items @param {(item: T) => number} value */
export function largest(items, value) {
  let most = 0;
  for (let i = 0; i < items.length; i++) {
    const each = value(items[i]);
    if (each > most) most = each;
  }
  return most;
}
