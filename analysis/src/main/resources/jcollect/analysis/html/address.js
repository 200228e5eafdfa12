// The page's one state, which is its address: #view?name=value. What the user does only changes the
// state, and what is on the screen is only read from it. So a link, a reload and Back give the same screen.

import { h, measure, svg } from "./dom.js";
import { brief } from "./numbers.js";

/** @import {Attributes, Child} from "./dom.js" */
/** @typedef {Record<string, string | number | null>} Changes null or empty text removes one */

/** Together they say what is selected: see things.js. */
export const SELECTION = "routine file line loop site thread instruction path row span sample".split(" ");
const SHARED = [...SELECTION, "side", "event", "from", "to", "metrics", "pane", "scroll"];
/** What belongs to one table or drawing has its name in front, which starts with its view's. */
const OWN =
  /^[\w-]+\.(search|sort|order|columns|open|only|mode|of|region|zoom|colour|level|hidden|sight|thin|by|measure)$/;
/** Browsers refuse to change the address much more often. */
const WRITE_EVERY_MS = 120;

let view = "";
/** @type {Map<string, string>} */
let state = new Map();
/** The address that the state was read from, or written to. */
let written = "";
let [timer, isBehind] = [0, false];
/** @type {string[]} */
let problems = [];
/** @type {{element: Element, read: () => string, apply: () => void, last: string}[]} */
let watchers = [];
/** @type {Map<string, Element>} */
let scrollers = new Map();
/** @type {WeakMap<Element, () => string>} */
const anchors = new WeakMap();

/** Takes the state from the address. All that watched the last state is forgotten. */
export function readAddress() {
  const [name, ...rest] = location.hash.slice(1).split("?");
  [view, written, isBehind] = [name, location.hash, false];
  [problems, watchers, scrollers] = [[], [], new Map()];
  state = new Map(new URLSearchParams(rest.join("?")));
  for (const each of state.keys())
    if (!SHARED.includes(each) && !OWN.test(each)) reject(each, "means nothing on this page");
}

export function viewName() {
  return view;
}

/** @param {string} name @param {string} [problem] why it is not the one that was asked for */
export function settleOn(name, problem) {
  view = name;
  if (problem) problems.push(problem);
}

/** @param {string} name */
export function parameter(name) {
  return state.get(name) ?? "";
}

/** The names of those that match. @param {RegExp} pattern */
export function parameterNames(pattern) {
  return [...state.keys()].filter((name) => pattern.test(name));
}

/** Drops a parameter that cannot be followed, and has the user told. @param {string} name @param {string} why */
export function reject(name, why) {
  if (!state.has(name)) return;
  const what = brief(name.replace(/^.*\./, ""), 40) + (parameter(name) && ` “${brief(parameter(name), 80)}”`);
  problems.push(`The address has ${what}, which ${why}.`);
  state.delete(name);
}

/** While a view is built: notes what it has made of the state. @param {Changes} changes */
export function settle(changes) {
  changed(state, changes);
  isBehind = true;
}

/** One of some texts, or else empty. @param {string} name @param {string[]} texts */
export function oneOf(name, texts) {
  if (!texts.includes(parameter(name))) reject(name, "is not among the choices here");
  return parameter(name);
}

/** A number from 0 up to a limit, or else -1. @param {string} name @param {number} limit */
export function indexParameter(name, limit) {
  if (/^\d+$/.test(parameter(name)) && Number(parameter(name)) < limit) return Number(parameter(name));
  reject(name, "is not in this profile");
  return -1;
}

/** Once a view is built: what was wrong with the address, from which it is then taken out. */
export function takeProblems() {
  if (problems.length || isBehind) write();
  showProgress();
  return problems.splice(0);
}

/** @param {Map<string, string>} own @param {Changes} changes */
function changed(own, changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === "") own.delete(name);
    else own.set(name, String(value));
  }
  return own;
}

/** @param {string} name @param {Map<string, string>} own */
function text(name, own) {
  const query = String(new URLSearchParams([...own])).replace(/%(3A|2C|40|2F|7E)/g, decodeURIComponent);
  return `#${name}${query && "?"}${query}`;
}

/**
 * The address of the state with some changes. Only a change within this view leaves the page where it is scrolled to.
 *
 * @param {string} name a view, or empty for this one
 * @param {Changes} changes
 */
export function link(name, changes = {}) {
  const scroll = name ? null : (parameter("scroll").match(/(?<=^|,)page:[^,]*/)?.[0] ?? null);
  return text(name || view, changed(new Map(state), { scroll, ...changes }));
}

/** A link that follows the state as it changes. @param {() => string} address @param {Attributes} attributes @param {...(Child | Child[])} children */
export function anchor(address, attributes, ...children) {
  return follow(h("a", attributes, ...children), address);
}

/** The same in a drawing. @param {() => string} address @param {Attributes} attributes @param {...(Child | Child[])} children */
export function drawnAnchor(address, attributes, ...children) {
  return follow(svg("a", attributes, ...children), address);
}

/** @template {Element} E @param {E} element @param {() => string} address */
export function follow(element, address) {
  anchors.set(element, address);
  element.setAttribute("href", address());
  return element;
}

/** Links of which one is the present state. @param {[string, () => string, boolean][]} links text, address, present */
export function segments(links) {
  return h(
    "div",
    "segments",
    links.map(([words, address, present]) => anchor(address, { "aria-current": present && "page" }, words)),
  );
}

/** Takes a step that Back undoes, and draws the view anew. @param {() => string} address */
export function visit(address) {
  catchUp();
  location.hash = address();
}

/** @param {string} name @param {Changes} changes */
export function go(name, changes = {}) {
  visit(() => link(name, changes));
}

/** Changes the state without a step for Back, and lets what watches it follow. @param {Changes} changes */
export function remember(changes) {
  changed(state, changes);
  watchers = watchers.filter(({ element }) => element.isConnected);
  for (const watcher of [...watchers]) {
    if (!watcher.element.isConnected || watcher.read() === watcher.last) continue;
    watcher.last = watcher.read();
    watcher.apply();
  }
  measure();
  isBehind = true;
  showProgress();
  if (!timer) catchUp();
}

/**
 * Applies some of the state to an element: now, and whenever that changes.
 *
 * @param {Element} element
 * @param {string[]} names the parameters that it rests on
 * @param {() => void} apply
 */
export function watch(element, names, apply) {
  const read = () => JSON.stringify(names.map(parameter));
  const watcher = { element, read, apply, last: "" };
  watchers.push(watcher);
  apply();
  watcher.last = read();
}

/**
 * Keeps an element's scrolling in the state. Call it once the element has its size.
 *
 * @param {string} name
 * @param {Element} element
 * @param {() => void} otherwise places it where the address does not
 */
export function keepScroll(name, element, otherwise) {
  const kept = parameter("scroll")
    .split(",")
    .find((each) => each.startsWith(`${name}:`));
  const [top, left] = (kept ?? "").split(":").slice(1).map(Number);
  if (kept && !scrollers.has(name)) element.scrollTo(left || 0, top || 0);
  else otherwise();
  scrollers.set(name, element);
  let last = position(element);
  element.addEventListener("scroll", () => {
    if (position(element) === last) return;
    last = position(element);
    remember({});
  });
}

/** @param {Element} element */
function position({ scrollTop, scrollLeft }) {
  return Math.round(scrollTop) + (scrollLeft ? `:${Math.round(scrollLeft)}` : "");
}

function write() {
  history.replaceState(null, "", text(view, state));
  [written, isBehind] = [location.hash, false];
}

/** For whatever drives the page: the address that the screen is of, once that has been written. */
function showProgress() {
  document.body.dataset.address = isBehind ? "behind" : written;
}

/** Brings the address, and every link, up to the state. */
export function catchUp() {
  if (!isBehind || location.hash !== written) return;
  const positions = [...scrollers]
    .filter(([, each]) => each.scrollHeight > each.clientHeight || each.scrollLeft)
    .map(([name, each]) => `${name}:${position(each)}`);
  changed(state, { scroll: positions.join() });
  for (const each of document.querySelectorAll("a[href]")) {
    const address = anchors.get(each);
    if (address) each.setAttribute("href", address());
  }
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    timer = 0;
    catchUp();
  }, WRITE_EVERY_MS);
  write();
  showProgress();
}

for (const name of ["click", "auxclick", "contextmenu", "dragstart", "blur", "beforeunload"])
  addEventListener(name, catchUp, { capture: true });
