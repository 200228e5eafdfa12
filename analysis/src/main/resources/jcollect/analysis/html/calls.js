// CPU details: the call trees and the flame graph.

import { link, oneOf, parameter, reject, remember, segments, settle } from "./address.js";
import { figureColumn, figureColumns } from "./columns.js";
import { searchBox } from "./controls.js";
import { h, lacking, note, notice, withTools } from "./dom.js";
import { flameGraph } from "./flame.js";
import { Grid } from "./grid.js";
import { linksOf, obstacle, open } from "./links.js";
import { brief } from "./numbers.js";
import { describe, describeNoMatch, figuresOf, part } from "./properties.js";
import { selected, selecting, siteThing } from "./things.js";
import { Tree } from "./tree.js";

/** @import {Profile} from "./profile.js" */
/** @import {Thing} from "./types.js" */

const OPEN_FROM_SHARE = 0.05;
const MOST_OPEN = 200;
const DEEPEST_INDENT = 24;
const MOST_MATCHES = 200;
const MODES = { "top-down": "Top down", "bottom-up": "Bottom up", callers: "Callers", flame: "Flame graph" };
const NOTES = {
  down: "Under each routine is what it calls. Figures include that; self does not.",
  up: "Under each routine is what calls it, with the part of its own counts that came that way.",
  callers:
    "The first row includes all that it calls. Under it is what calls it, with the part that came that way.",
};

/** @param {Tree} tree @param {number} index @param {Thing} thing */
function describeBranch(tree, index, thing = tree.thing(index)) {
  const { profile } = tree;
  const path = tree
    .path(index)
    .slice(-30)
    .map((branch) => h("li", {}, brief(tree.name(branch), 80)));
  describe(
    "Call path",
    tree.name(index),
    thing.routine !== undefined && linksOf(profile, thing),
    part(
      tree.upwards ? "What came this way" : "With all that it calls",
      figuresOf(profile, tree.inclusive, index),
    ),
    path.length > 1 && part(tree.upwards ? "Called by, in turn" : "Reached through", h("ol", "path", path)),
  );
}

/** Which of a tree's branches are in sight, as the address has it. */
class Outline {
  /** @param {Tree} tree */
  constructor(tree) {
    this.tree = tree;
    this.name = `calls-tree-${tree.kind}`;
    /** @type {Set<number>} */
    this.open = new Set();
    /** Those that the search finds, heaviest first. @type {number[]} */
    this.matches = [];
  }

  /** The selected branch, or the first. */
  chosen() {
    return this.tree.branchOf(selected(this.tree.profile)) || (this.tree.children(0)[0] ?? 0);
  }

  /** Until the user opens or closes one: the heavy paths. */
  usual() {
    const { tree } = this;
    const top = tree.upwards ? (tree.path(this.chosen())[0] ?? 0) : 0;
    const heavy = new Set([top]);
    const least = OPEN_FROM_SHARE * tree.heat(top);
    for (const index of heavy) {
      for (const child of tree.children(index))
        if (
          heavy.size < MOST_OPEN &&
          tree.heat(child) >= least &&
          tree.heat(tree.children(child)[0]) >= least
        )
          heavy.add(child);
    }
    return heavy;
  }

  /** The branches on the way to what the search finds; null without one. */
  search() {
    const { tree } = this;
    const wanted = parameter(`${this.name}.search`).toLowerCase();
    this.matches = [];
    if (!wanted) return null;
    const named = tree.profile.names.map((name) => name.toLowerCase().includes(wanted));
    const all = new Set(tree.upwards ? tree.children(0) : tree.branches.keys());
    if (tree.kind === "callers")
      for (const index of all) tree.children(index).forEach((child) => all.add(child));
    this.matches = [...all]
      .filter((index) => named[tree.branches[index].routine] && tree.heat(index) > 0)
      .sort((a, b) => tree.heat(b) - tree.heat(a))
      .slice(0, MOST_MATCHES);
    return new Set(this.matches.flatMap((index) => tree.path(index)));
  }

  /** In order. The way to the selected one is always open. */
  rows() {
    const { tree } = this;
    const kept = this.search();
    const listed = parameter(`${this.name}.open`);
    const keys = new Set(listed.split("."));
    const usual = listed
      ? new Set()
      : kept
        ? new Set([...kept].map((at) => tree.branches[at].parent))
        : this.usual();
    const above = new Set(tree.path(tree.branchOf(selected(tree.profile))).slice(0, -1));
    const rows = [];
    this.open.clear();
    for (const pending = [0]; pending.length; ) {
      const index = pending.pop() ?? 0;
      if (index) rows.push(index);
      if (index && !usual.has(index) && !above.has(index) && !(listed && keys.has(tree.key(index)))) continue;
      if (index) this.open.add(index);
      const children = tree.children(index);
      const found = kept ? children.filter((child) => kept.has(child)) : children;
      const some = found.length || !index ? found : children;
      for (let i = some.length - 1; i >= 0; i--) pending.push(some[i]);
    }
    return rows;
  }

  /** Selects a branch, and notes which are open, so that they stay so. @param {number} index @param {Thing} thing @param {boolean} [opens] */
  pick(index, thing, opens) {
    const { tree } = this;
    const keys = new Set([
      ...parameter(`${this.name}.open`).split("."),
      ...[...this.open].map((at) => tree.key(at)),
    ]);
    if (opens !== undefined) keys[opens ? "add" : "delete"](tree.key(index));
    const listed = [...keys].filter((key) => key.length > 1).join(".") || "-";
    remember({ ...selecting(tree.profile, thing), [`${this.name}.open`]: listed });
  }
}

/** @param {Tree} tree @param {Node} modes @param {Thing} [subject] of a tree of callers */
function treeTable(tree, modes, subject) {
  const { profile, branches } = tree;
  const outline = new Outline(tree);
  const { name } = outline;
  const thing = (/** @type {number} */ index) => ({ ...tree.thing(index), ...(index === 1 && subject) });
  const search = searchBox(name, "Search", "Search the tree", () => {
    grid.list.element.focus();
    grid.list.pick(Math.max(0, grid.rows.indexOf(outline.matches[0])));
  });
  search.addEventListener("input", () => remember({ [`${name}.open`]: null }));
  const twist = (/** @type {number} */ index) =>
    tree.children(index).length ? (outline.open.has(index) ? "▾" : "▸") : "";
  const columns = figureColumns(profile, tree.inclusive);
  /** @type {Grid} */
  const grid = new Grid({
    name,
    label: "calls",
    columns: [
      {
        name: "routine",
        width: 380,
        grow: 2.5,
        text: (index) => tree.name(index),
        draw: (index) =>
          h(
            "span",
            { class: "branch", style: `--depth:${Math.min(branches[index].depth, DEEPEST_INDENT)}` },
            h("span", "twist", twist(index)),
            brief(tree.name(index)),
          ),
      },
      ...columns.slice(0, 2),
      ...(tree.upwards
        ? []
        : [{ ...figureColumn(profile.event, tree.self), name: "self", label: "self", spare: 0.3 }]),
      ...columns.slice(2),
    ],
    rows: { names: [`${name}.open`, `${name}.search`, "routine", "path"], all: () => outline.rows() },
    tools: [modes, search],
    wanted: () => outline.chosen(),
    onPick: (index) => outline.pick(index, thing(index)),
    onShow: (index) => (index < 0 ? describeNoMatch() : describeBranch(tree, index, thing(index))),
    onOpen: (index) =>
      profile.hasLines && open(profile, { ...thing(index), path: undefined }, { view: "source" }),
    onKey(index, key) {
      if (![" ", "ArrowLeft", "ArrowRight"].includes(key)) return false;
      const isOpen = outline.open.has(index);
      const target = key === "ArrowLeft" && !isOpen ? branches[index].parent || index : index;
      outline.pick(target, thing(target), key === "ArrowRight" || (key === " " && !isOpen));
      return true;
    },
  });
  return h("div", "stack", grid.element, note(NOTES[tree.kind]));
}

/** The routine or region whose callers were asked for. @param {Profile} profile @returns {Thing} */
function subjectOf(profile) {
  const find = (/** @type {string} */ name, /** @type {"routine" | "site"} */ field) => {
    const row = parameter(name) ? profile.keys[field].find(parameter(name)) : -1;
    if (row < 0) reject(name, "is not in this profile");
    return row;
  };
  const [routine, site] = [find("calls.of", "routine"), find("calls.region", "site")];
  const thing = selected(profile);
  // One that was selected in another view since takes its place.
  const isStale = thing.routine !== undefined && !thing.path?.startsWith("callers") && thing.site !== site;
  if (isStale) return { routine: thing.routine };
  return site >= 0 ? siteThing(profile, site) : { routine: routine >= 0 ? routine : profile.ranked()[0] };
}

/** @param {Profile} profile @param {Node} modes */
function callersTable(profile, modes) {
  const subject = subjectOf(profile);
  const { routine = -1, site } = subject;
  const name = site === undefined ? (profile.names[routine] ?? "anything") : profile.data.sites[site].name;
  const tree =
    obstacle(profile, subject, "calls") || (site !== undefined && profile.range)
      ? null
      : site === undefined
        ? Tree.callersOf(profile, routine)
        : Tree.callersOfRegion(profile, site);
  if (tree?.children(0).length) {
    const changes = selecting(profile, subject);
    settle({ "calls.of": site === undefined ? changes.routine : null, "calls.region": changes.site });
    return treeTable(tree, modes, subject);
  }
  const why = tree
    ? `It has no ${profile.event.label} in ${profile.scope()}.`
    : obstacle(profile, subject, "calls") ||
      "A region's figures are of the whole run. Clear the range to see them.";
  describe("Callers", name, linksOf(profile, subject));
  return withTools([modes], lacking(`No callers of ${brief(name, 80)}`, why));
}

/** @param {Profile} profile */
export function callsView(profile) {
  const mode = oneOf("calls.mode", Object.keys(MODES)) || "top-down";
  const modes = segments(
    Object.entries(MODES).map(([each, text]) => [
      text,
      () => link("calls", { "calls.mode": each }),
      each === mode,
    ]),
  );
  const down = () => profile.once("down", () => Tree.down(profile));
  /** @type {Record<string, () => Element>} */
  const draw = {
    "top-down": () => treeTable(down(), modes),
    "bottom-up": () =>
      treeTable(
        profile.once("up", () => Tree.up(profile)),
        modes,
      ),
    callers: () => callersTable(profile, modes),
    flame: () => flameGraph(down(), modes, (index) => describeBranch(down(), index)),
  };
  return h("div", "stack", (profile.data.calls?.caveats ?? []).map(notice), draw[mode]());
}
