// CPU details: the call trees and the flame graph.

import { go, indexParameter, link, parameter } from "./address.js";
import { figureColumn, figureColumns } from "./columns.js";
import { h, note, notice, segments } from "./dom.js";
import { flameGraph } from "./flame.js";
import { Grid } from "./grid.js";
import { brief } from "./numbers.js";
import { describe, figuresOf, part, routineLinks } from "./properties.js";
import { Tree } from "./tree.js";

/** @import {Profile} from "./profile.js" */

const OPEN_FROM_SHARE = 0.05;
const DEEPEST_INDENT = 24;
const MOST_MATCHES = 200;

/** @param {Tree} tree @param {number} index */
function describeBranch(tree, index) {
  const { profile } = tree;
  const { routine } = tree.branches[index];
  const path = tree
    .path(index)
    .slice(-30)
    .map((branch) => h("li", {}, brief(tree.name(branch), 80)));
  describe(
    "Call path",
    tree.name(index),
    routine >= 0 && routineLinks(profile, routine),
    part(
      tree.upwards ? "What came this way" : "With all that it calls",
      figuresOf(profile, tree.inclusive, index),
    ),
    path.length > 1 && part(tree.upwards ? "Called by, in turn" : "Reached through", h("ol", "path", path)),
  );
}

/** The branches in sight, in order. @param {Tree} tree @param {Set<number>} open @param {Set<number> | null} kept */
function visible(tree, open, kept) {
  const rows = [];
  for (const pending = [0]; pending.length; ) {
    const index = pending.pop() ?? 0;
    if (index) rows.push(index);
    if (index && !open.has(index)) continue;
    const children = tree.children(index);
    const some =
      kept && children.some((child) => kept.has(child))
        ? children.filter((child) => kept.has(child))
        : kept && !index
          ? []
          : children;
    for (let i = some.length - 1; i >= 0; i--) pending.push(some[i]);
  }
  return rows;
}

/** The heavy paths are open at first. @param {Tree} tree @param {number} chosen */
function openAtFirst(tree, chosen) {
  const open = new Set(tree.upwards ? [chosen] : [0]);
  const least = OPEN_FROM_SHARE * tree.heat(tree.upwards ? chosen : 0);
  for (const index of open) {
    for (const child of tree.children(index))
      if (tree.heat(child) >= least && tree.heat(tree.children(child)[0]) >= least && open.size < 200)
        open.add(child);
  }
  return open;
}

/** @param {Tree} tree @param {Node} modes */
function treeTable(tree, modes) {
  const { profile, branches } = tree;
  const routine = indexParameter("routine", profile.names.length);
  const roots = tree.children(0);
  const first =
    (tree.upwards ? roots.find((index) => branches[index].routine === routine) : undefined) ?? roots[0] ?? 0;
  const open = openAtFirst(tree, first);
  /** @type {Set<number> | null} */
  let kept = null;
  const search = h("input", { type: "search", placeholder: "Search  /", "aria-label": "Search the tree" });
  search.addEventListener("input", () => {
    const wanted = search.value.toLowerCase();
    const named = profile.names.map((name) => name.toLowerCase().includes(wanted));
    const found = (tree.upwards ? roots : [...branches.keys()]).filter(
      (index) => named[branches[index].routine] && tree.heat(index) > 0,
    );
    kept = wanted
      ? new Set(
          found
            .sort((a, b) => tree.heat(b) - tree.heat(a))
            .slice(0, MOST_MATCHES)
            .flatMap((index) => tree.path(index)),
        )
      : null;
    kept?.forEach((index) => open.add(branches[index].parent));
    grid.setRows(visible(tree, open, kept));
  });
  const name = (/** @type {number} */ index) =>
    h(
      "span",
      { style: `padding-left:${14 * Math.min(branches[index].depth, DEEPEST_INDENT)}px` },
      h("span", "twist", tree.children(index).length ? (open.has(index) ? "▾" : "▸") : ""),
      brief(tree.name(index)),
    );
  const columns = figureColumns(profile, tree.inclusive);
  const grid = new Grid({
    name: tree.upwards ? "bottom-up" : "top-down",
    ordered: true,
    columns: [
      { name: "routine", width: 380, grow: 2.5, text: (index) => tree.name(index), draw: name },
      ...columns.slice(0, 2),
      ...(tree.upwards ? [] : [{ ...figureColumn(profile.event, tree.self), name: "self", label: "self" }]),
      ...columns.slice(2),
    ],
    rows: visible(tree, open, null),
    selected: first,
    tools: [modes, search],
    onSelect: (index) => describeBranch(tree, index),
    onOpen: (index) => profile.hasLines && go("source", { routine: branches[index].routine }),
    onKey(index, key) {
      if (![" ", "ArrowLeft", "ArrowRight"].includes(key)) return false;
      const target = key === "ArrowLeft" && !open.has(index) ? branches[index].parent || index : index;
      if (key === "ArrowLeft" || (key === " " && open.has(index))) open.delete(target);
      else open.add(target);
      grid.setRows(visible(tree, open, kept));
      grid.list.select(grid.rows.indexOf(target));
      return true;
    },
  });
  return h(
    "div",
    "stack",
    grid.announce().element,
    note(
      tree.upwards
        ? "Under each routine is what calls it, with the part of its own counts that came that way."
        : "Under each routine is what it calls. Figures include that; self does not.",
    ),
  );
}

/** @param {Profile} profile */
export function callsView(profile) {
  const mode = ["bottom-up", "flame"].find((each) => each === parameter("mode")) ?? "top-down";
  const modes = segments(
    [
      ["Top down", "top-down"],
      ["Bottom up", "bottom-up"],
      ["Flame graph", "flame"],
    ].map(([text, each]) => [text, link("calls", { mode: each }), each === mode]),
  );
  const tree = new Tree(profile, mode === "bottom-up");
  return h(
    "div",
    "stack",
    (profile.data.calls?.caveats ?? []).map(notice),
    mode === "flame"
      ? flameGraph(tree, modes, (index) => describeBranch(tree, index))
      : treeTable(tree, modes),
  );
}
