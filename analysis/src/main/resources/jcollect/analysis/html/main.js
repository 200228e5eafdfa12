// The frame around the views: the header, the tabs, the keys, and which view the address asks for.

import {
  anchor,
  catchUp,
  go,
  indexParameter,
  keepScroll,
  link,
  oneOf,
  parameter,
  readAddress,
  reject,
  settleOn,
  takeProblems,
  viewName,
} from "./address.js";
import { button, facts, h, measure, notice } from "./dom.js";
import { headerOf, openHotSpot } from "./header.js";
import { typedMetrics } from "./metrics.js";
import { brief, seconds } from "./numbers.js";
import { unpack } from "./payload.js";
import { Profile } from "./profile.js";
import { pane } from "./properties.js";
import { selected } from "./things.js";
import { tip } from "./tip.js";
import { nearestView, viewsOf } from "./views.js";

/** @import {PageData} from "./types.js" */
/** @import {View} from "./views.js" */

/** @type {[string, string][]} */
const KEYS = [
  ["1 to 9, [ ]", "Go to a view; the one before or after"],
  ["H, N, P", "The hottest spot; the next; the one before"],
  ["/", "Search"],
  ["↑ ↓, J K", "Select a row"],
  ["Enter", "Go deeper: routine, loops, source, instructions"],
  ["← →", "Close or open a branch; pan the timeline"],
  ["+ −, Home", "Zoom the timeline"],
  ["R", "Take what the timeline shows as the range"],
  [", .", "The span before; the next"],
  ["Esc", "Leave a box; clear the range"],
  ["I", "Show or hide the properties"],
  ["T", "Light or dark"],
  ["?", "These keys"],
];

const MOST_PROBLEMS = 5;

/** Scrolls a view of several tables to the row that a link has named. @param {Element} view */
function revealSelection(view) {
  const row = view.querySelector("[data-reveal] [aria-selected=true], [data-reveal][aria-selected=true]");
  if (!row) return;
  const [own, frame] = [row, view].map((each) => each.getBoundingClientRect());
  if (own.bottom > frame.bottom)
    view.scrollTop += own.top - frame.top - Math.max(12, (frame.height - own.height) / 2);
}

class Frame {
  /** @param {PageData} page */
  constructor(page) {
    this.page = page;
    /** @type {Profile[]} */
    this.profiles = [];
    this.header = h("header");
    this.tabs = h("nav", { "aria-label": "Views" });
    this.main = h("main");
    /** @type {HTMLDialogElement} */
    this.help = h(
      "dialog",
      { "aria-label": "Keys" },
      h("h2", {}, "Keys"),
      facts(KEYS),
      button("Close", () => this.help.close()),
    );
    /** @type {View[]} */
    this.views = [];
    /** The one that the address names. @type {Profile | undefined} */
    this.profile = undefined;
  }

  /** @param {number} side */
  profileOf(side) {
    return (this.profiles[side] ??= new Profile(this.page.profiles[side], side));
  }

  /** Sets the profile that the address names to its metrics, event and range. */
  chooseProfile() {
    const side = Math.max(0, indexParameter("side", this.page.profiles.length));
    const profile = this.page.profiles.length ? this.profileOf(side) : undefined;
    const range = ["from", "to"].map((name) =>
      Number(parameter(name) || (name === "to" ? profile?.data.timeline?.end : 0)),
    );
    const event = oneOf("event", profile?.figures.events.map(({ name }) => name) ?? []);
    profile?.figures.adopt(typedMetrics());
    profile?.choose(event, parameter("from") || parameter("to") ? range[0] : NaN, range[1]);
    if (!profile?.range)
      for (const name of ["from", "to"]) reject(name, "is no stretch of this profile's time");
    selected(profile);
    return profile;
  }

  /** The view that the address names, or else the nearest. */
  chooseView() {
    const asked = viewName();
    const view = this.views.find(({ id }) => id === asked) ?? nearestView(this.views, asked);
    settleOn(
      view.id,
      asked && asked !== view.id ? `This page has no view “${brief(asked, 40)}”.` : undefined,
    );
    return view;
  }

  /** @param {View} view */
  buttons(view) {
    return [
      !view.wide &&
        button("◨", () => this.switchPane(), {
          title: "Properties (I)",
          "aria-label": "Properties",
          "aria-pressed": String(!parameter("pane")),
        }),
      button("◐", () => this.switchTheme(), { title: "Light or dark (T)", "aria-label": "Light or dark" }),
      button("?", () => this.help.showModal(), { title: "Keys", "aria-label": "Keys" }),
    ];
  }

  /** What a range means for a view, so that no part passes for the whole. @param {View} view */
  rangeNotice(view) {
    const { profile } = this;
    if (!profile?.range || ["timeline", "comparison"].includes(view.id)) return null;
    if (view.whole) return notice(`This view is of ${profile.extent()}, and not of the range.`);
    const [from, to] = profile.range.map(seconds);
    const notes = profile.data.timeline?.rangeNotes ?? [];
    return h(
      "p",
      "notice ranged",
      [`Figures and shares are of the range from ${from} to ${to}.`, ...notes].join(" "),
    );
  }

  /** Draws all from the address alone. */
  draw() {
    const chosenFrom = document.activeElement?.closest("select")?.name;
    readAddress();
    this.profile = this.chooseProfile();
    this.views = viewsOf(this.page, this.profile, (side) => this.profileOf(side));
    const view = this.chooseView();
    pane.replaceChildren();
    pane.hidden = Boolean(oneOf("pane", ["hidden"]) || view.wide);
    tip.hidden = true;
    this.main.replaceChildren();
    const drawn = view.draw();
    const problems = takeProblems();
    const stale =
      problems.length > 0 &&
      h(
        "p",
        { class: "notice stale", role: "alert" },
        [...problems.slice(0, MOST_PROBLEMS), "This is the nearest view."].join(" "),
      );
    this.main.replaceChildren(stale || "", this.rangeNotice(view) ?? "", drawn);
    this.main.dataset.view = view.id;
    this.header.replaceChildren(
      headerOf(this.page, view.id === "comparison" ? undefined : this.profile, view, this.buttons(view)),
    );
    this.tabs.replaceChildren(
      ...this.views.map(({ id, title }) =>
        anchor(() => link(id), { "aria-current": id === view.id && "page" }, title),
      ),
    );
    measure();
    if (drawn.matches(".scrolling")) keepScroll("page", drawn, () => revealSelection(drawn));
    this.tabs.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const target =
      (chosenFrom && document.getElementsByName(chosenFrom)[0]) ||
      this.main.querySelector("[data-reveal] .list, [data-view=threads] .list") ||
      this.main.querySelector(".scrolling, .list, canvas");
    if (target instanceof HTMLElement) {
      if (target.matches(".scrolling")) target.tabIndex = -1;
      target.focus({ preventScroll: true });
    }
  }

  switchPane() {
    go("", { pane: parameter("pane") ? null : "hidden" });
  }

  /** For what is no part of the state, such as the theme. */
  redraw() {
    catchUp();
    this.draw();
  }

  switchTheme() {
    const root = document.documentElement;
    const dark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    this.redraw();
  }

  /** Paper is light, and has room for the rows that are out of sight. */
  print() {
    const { dataset } = document.documentElement;
    const theme = dataset.theme;
    dataset.theme = "light";
    for (const each of document.querySelectorAll(".list, canvas")) each.dispatchEvent(new Event("printing"));
    const restore = () => {
      if (theme) dataset.theme = theme;
      else delete dataset.theme;
      this.redraw();
    };
    addEventListener("afterprint", restore, { once: true });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || this.help.open) return;
    const box = event.target instanceof Element && event.target.closest("input, select, .menu");
    if (box) {
      if (event.key !== "Escape") return;
      box.closest(".menu")?.removeAttribute("open");
      /** @type {HTMLElement | null} */ (this.main.querySelector(".list, canvas"))?.focus();
      return;
    }
    const { views: all, profile } = this;
    const present = all.findIndex(({ id }) => id === viewName());
    const spot = (/** @type {number} */ step) => () => profile && openHotSpot(profile, step);
    const open = (/** @type {number} */ index) => all[index] && go(all[index].id);
    /** @type {Record<string, () => unknown>} */
    const keys = {
      h: spot(0),
      n: spot(1),
      p: spot(-1),
      t: () => this.switchTheme(),
      i: () => this.switchPane(),
      "[": () => open(present - 1),
      "]": () => open(present + 1),
      "/": () => /** @type {HTMLElement | null} */ (this.main.querySelector("input[type=search]"))?.focus(),
      "?": () => this.help.showModal(),
      escape: () => profile?.range && go("", { from: null, to: null }),
    };
    if (/^[1-9]$/.test(event.key)) open(Number(event.key) - 1);
    else if (event.key.toLowerCase() in keys) keys[event.key.toLowerCase()]();
    else return;
    event.preventDefault();
  }

  start() {
    document.body.replaceChildren(
      this.header,
      this.tabs,
      h("div", { id: "panes" }, this.main, pane),
      this.help,
      tip,
    );
    document.body.className = "live";
    addEventListener("hashchange", () => this.draw());
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("beforeprint", () => this.print());
    addEventListener("click", (event) =>
      document
        .querySelectorAll(".menu[open]")
        .forEach((menu) => event.composedPath().includes(menu) || menu.removeAttribute("open")),
    );
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw());
    this.draw();
  }
}

unpack(document.querySelector("#data")?.textContent ?? "").then(
  (page) => new Frame(page).start(),
  () =>
    document.body.prepend(
      h(
        "p",
        "notice",
        "There is only the summary: this file is damaged, or this browser is from before 2023.",
      ),
    ),
);
