// The frame around the views: the header, the tabs, the keys, and which view the address asks for.

import { go, indexParameter, link, parameter, viewName } from "./address.js";
import { button, choice, facts, h, notice, segments } from "./dom.js";
import { baseName, brief, counted, seconds } from "./numbers.js";
import { unpack } from "./payload.js";
import { Profile } from "./profile.js";
import { pane } from "./properties.js";
import { spotLink } from "./spots.js";
import { tip } from "./tip.js";
import { viewsOf } from "./views.js";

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
    this.shown = "";
    this.withPane = true;
  }

  side() {
    return Math.max(0, indexParameter("side", this.page.profiles.length));
  }

  /** The profile that the address names, set to its event and range. */
  profile() {
    const data = this.page.profiles.at(this.side());
    const profile = data && (this.profiles[this.side()] ??= new Profile(data));
    profile?.figures.adopt(parameter("metrics").split("\n"));
    profile?.choose(parameter("event"), Number(parameter("from")), Number(parameter("to")));
    return profile;
  }

  views() {
    const all = viewsOf(this.page, this.profile(), this.side());
    return { all, present: all.find((view) => view.id === viewName()) ?? all[0] };
  }

  /** @param {number} step 0 for the hottest */
  hotSpot(step) {
    const profile = this.profile();
    if (profile?.hasLines) location.hash = spotLink(profile, step && indexParameter("spot", Infinity) + step);
  }

  /** @param {Profile} profile @param {View} view */
  controls(profile, view) {
    const { range, data } = profile;
    const sides =
      this.page.profiles.length > 1 &&
      segments(
        ["Before", "After"].map((text, side) => [
          text,
          link(viewName(), { side, routine: null, from: null, to: null }),
          side === this.side(),
        ]),
      );
    return [
      range &&
        button(`${seconds(range[0])} to ${seconds(range[1])} ✕`, () => go("", { from: null, to: null }), {
          class: "range",
          title: "Back to the whole run (Esc)",
        }),
      sides,
      !view.fixed &&
        profile.events().length > 1 &&
        choice(
          "Event",
          profile.events().map(({ name, label }) => [name, label]),
          profile.event.name,
          (event) => go("", { event, spot: null }),
        ),
      Object.keys(data.sources).length > 0 &&
        h(
          "span",
          "joined",
          button("Hottest spot", () => this.hotSpot(0), { class: "hot", title: "H" }),
          button("Next", () => this.hotSpot(1), { title: "The next hottest (N)" }),
        ),
    ];
  }

  drawHeader() {
    const { all, present } = this.views();
    const profile = present.id === "comparison" ? undefined : this.profile();
    const shown = profile ? [profile.data] : this.page.profiles;
    const title = shown.map((data) => data.name).join(" → ") || this.page.title;
    const names = this.page.profiles.map((data) => baseName(data.name));
    const apart = new Set(names).size === names.length && names.every(Boolean);
    const warnings = profile?.data.warnings ?? 0;
    const badges = [
      ...[...new Set(shown.flatMap((data) => data.badges))].map((badge) =>
        h("span", `badge ${badge}`, badge),
      ),
      ...[...new Set(shown.flatMap((data) => data.limits))].map((limit) => h("span", "badge only", limit)),
    ];
    this.header.replaceChildren(
      h(
        "div",
        {},
        h("span", "brand", "jprof"),
        h("h1", { title }, (apart && shown.map((data) => baseName(data.name)).join(" → ")) || title),
        badges,
        warnings > 0 &&
          h("a", { class: "badge warning", href: link("summary") }, counted(warnings, "warning")),
        h("code", { title: brief(profile?.data.command ?? "", 2000) }, brief(profile?.data.command ?? "")),
        profile && this.controls(profile, present),
        !present.wide &&
          button("◨", () => this.switchPane(), {
            title: "Properties (I)",
            "aria-label": "Properties",
            "aria-pressed": String(this.withPane),
          }),
        button("◐", () => this.switchTheme(), { title: "Light or dark (T)", "aria-label": "Light or dark" }),
        button("?", () => this.help.showModal(), { title: "Keys", "aria-label": "Keys" }),
      ),
    );
    document.body.dataset.address = location.hash; // What has been drawn.
    this.tabs.replaceChildren(
      ...all.map((view) =>
        h("a", { href: link(view.id), "aria-current": view === present && "page" }, view.title),
      ),
    );
  }

  /** What a range means for a view, so that no part passes for the whole. @param {View} view */
  rangeNotice(view) {
    const profile = this.profile();
    if (!profile?.range || ["timeline", "comparison"].includes(view.id)) return null;
    if (view.whole) return notice("This view is of the whole run, and not of the range.");
    const [from, to] = profile.range.map(seconds);
    const notes = profile.data.timeline?.rangeNotes ?? [];
    return h(
      "p",
      "notice ranged",
      [`Figures and shares are of the range from ${from} to ${to}.`, ...notes].join(" "),
    );
  }

  draw() {
    const { present } = this.views();
    const again = this.shown === present.id;
    const scrolled = this.main.lastElementChild?.scrollTop ?? 0;
    const chosenFrom = document.activeElement?.closest("select")?.name;
    pane.replaceChildren();
    pane.hidden = Boolean(present.wide) || !this.withPane;
    tip.hidden = true;
    this.main.replaceChildren(this.rangeNotice(present) ?? "", present.draw());
    this.main.dataset.view = this.shown = present.id;
    this.drawHeader();
    if (again) this.main.lastElementChild?.scrollTo(0, scrolled);
    const target =
      (again && chosenFrom && document.getElementsByName(chosenFrom)[0]) ||
      this.main.querySelector("[data-view=threads] .list") ||
      this.main.querySelector(".scrolling, .list, canvas");
    if (target instanceof HTMLElement) {
      if (target.matches(".scrolling")) target.tabIndex = -1;
      target.focus({ preventScroll: true });
    }
  }

  switchPane() {
    this.withPane = !this.withPane;
    this.draw();
  }

  switchTheme() {
    const root = document.documentElement;
    const dark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    this.draw();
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
      this.draw();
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
    const { all, present } = this.views();
    const open = (/** @type {number} */ index) => all[index] && go(all[index].id);
    /** @type {Record<string, () => unknown>} */
    const keys = {
      h: () => this.hotSpot(0),
      n: () => this.hotSpot(1),
      p: () => this.hotSpot(-1),
      t: () => this.switchTheme(),
      i: () => this.switchPane(),
      "[": () => open(all.indexOf(present) - 1),
      "]": () => open(all.indexOf(present) + 1),
      "/": () => /** @type {HTMLElement | null} */ (this.main.querySelector("input[type=search]"))?.focus(),
      "?": () => this.help.showModal(),
      escape: () => go("", { from: null, to: null }),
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
    for (const name of ["hashchange", "redraw"]) addEventListener(name, () => this.draw());
    addEventListener("remembered", () => this.drawHeader());
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("beforeprint", () => this.print());
    addEventListener("click", (event) =>
      document
        .querySelectorAll(".menu[open]")
        .forEach((menu) => event.composedPath().includes(menu) || menu.removeAttribute("open")),
    );
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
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
