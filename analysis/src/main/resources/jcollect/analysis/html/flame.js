// The call tree as a flame graph, callers on top: width is an event, and colour may be any rate.

import { go, keepScroll, oneOf, parameter, SELECTION, watch } from "./address.js";
import { searchBox } from "./controls.js";
import {
  button,
  choice,
  colour,
  h,
  label,
  largest,
  ramp,
  rampLegend,
  surface,
  swatch,
  whenResized,
  withTools,
} from "./dom.js";
import { metricTools } from "./metrics.js";
import { baseName, brief, percent } from "./numbers.js";
import { select, selected, selecting } from "./things.js";
import { withTips } from "./tip.js";

/** @import {Figure} from "./figures.js" */
/** @import {Tree} from "./tree.js" */
/** @typedef {{branch: number, x: number, width: number, level: number}} Box */

const LEVEL_HEIGHT = 28;
/** Hues for the heaviest modules: orange, blue, green and pink. */
const HUES = [32, 208, 158, 325];
const MOST_LEVELS = 300;
const NARROWEST = 1;

/** The boxes that are wide enough to see: a root's callers, the root, and what it calls. @param {Tree} tree @param {number} root @param {number} width */
function layOut(tree, root, width) {
  /** @type {Box[]} */
  const boxes = [0, ...tree.path(root)].slice(-8).map((branch, level) => ({ branch, x: 0, width, level }));
  for (let i = boxes.length - 1; i < boxes.length && boxes[i].level < MOST_LEVELS; i++) {
    let x = boxes[i].x;
    for (const branch of tree.children(boxes[i].branch)) {
      const own = (width * tree.heat(branch)) / tree.heat(root);
      if (!(own >= NARROWEST)) break;
      boxes.push({ branch, x, width: own, level: boxes[i].level + 1 });
      x += own;
    }
  }
  return boxes;
}

/** @param {Tree} tree @param {number} branch @param {string} key */
function neighbour(tree, branch, key) {
  const { parent } = tree.branches[branch];
  const siblings = parent < 0 ? [] : tree.children(parent);
  if (key === "ArrowUp") return Math.max(0, parent);
  if (key === "ArrowDown") return tree.children(branch)[0];
  return siblings[siblings.indexOf(branch) + (key === "ArrowLeft" ? -1 : 1)];
}

/**
 * @typedef {object} Colouring
 * @property {(branch: number) => [string, string]} of its box's colour, and its text's
 * @property {Node[]} legend
 */

/** A hue for each heavy module, in shades that keep neighbours apart. @param {Tree} tree @returns {Colouring} */
function byModule({ profile, branches }) {
  const { module } = profile.routines;
  /** @type {Map<number, number>} */
  const heats = new Map();
  profile
    .heats("routines")
    .forEach((heat, routine) => heats.set(module[routine], (heats.get(module[routine]) ?? 0) + heat));
  const modules = [...heats]
    .filter(([, heat]) => heat > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, HUES.length)
    .map(([each]) => each);
  const shade = (/** @type {number} */ rank, /** @type {number} */ lightness) =>
    rank < 0 ? `hsl(220 10% ${lightness + 6}%)` : `hsl(${HUES[rank]} ${rank ? 58 : 90}% ${lightness}%)`;
  return {
    of(branch) {
      const { routine } = branches[branch];
      return [shade(modules.indexOf(module[routine]), 66 + ((routine * 7) % 5) * 3.5), "#1c2330"];
    },
    legend: [
      ...modules.map((each, rank) =>
        swatch(shade(rank, 70), brief(baseName(profile.data.files[each]) || "unnamed", 24)),
      ),
      swatch(shade(-1, 70), "others"),
    ],
  };
}

/** @param {Tree} tree @param {Box[]} boxes @param {Figure | undefined} rate or else the part in its own code @returns {Colouring} */
function byFigure(tree, boxes, rate) {
  const value = (/** @type {number} */ branch) =>
    rate
      ? rate.value(tree.inclusive, branch)
      : tree.profile.event.value(tree.self, branch) / tree.heat(branch);
  const least = -largest(boxes, (box) => -value(box.branch)) || 0;
  const most = rate ? largest(boxes, (box) => value(box.branch)) : 1;
  const unknown = /** @type {[string, string]} */ ([colour("line"), colour("ink")]);
  return {
    of(branch) {
      const part = (value(branch) - least) / (most - least || 1);
      return Number.isNaN(part) ? unknown : [ramp(part), part > 0.7 ? "#fff" : "#222"];
    },
    legend: rate
      ? [rampLegend(rate.format(least), rate.format(most)), swatch(unknown[0], "unknown")]
      : [rampLegend("0", "all in its own code")],
  };
}

/** @param {Tree} tree @param {Node} modes @param {(branch: number) => void} describeBranch */
export function flameGraph(tree, modes, describeBranch) {
  const { profile } = tree;
  const rates = profile.figures.all.filter((figure) => !figure.isEvent);
  const asked = oneOf("calls.colour", ["module", "self", ...rates.map(({ name }) => name)]);
  const rate = asked
    ? rates.find((figure) => figure.name === asked)
    : profile.figures.ratesOf(profile.event)[0];
  const canvas = h("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": "Flame graph. Arrows move, Enter zooms in, Backspace zooms out.",
  });
  const frame = h("div", "canvas", canvas);
  const legend = h("div", "tools");
  const scheme = rate?.name ?? (asked === "self" ? "self" : "module");
  const modules = byModule(tree);
  const search = searchBox("calls-flame", "Highlight", "Highlight routines", () => {
    const wanted = search.value.toLowerCase();
    canvas.focus();
    pick(
      boxes.find(({ branch }) => branch && tree.name(branch).toLowerCase().includes(wanted))?.branch,
      false,
    );
  });
  /** @type {Box[]} */
  let boxes = [];
  const root = parameter("calls.zoom") ? tree.follow(parameter("calls.zoom"), "calls.zoom") : 0;
  let chosenBranch = root;

  function draw() {
    boxes = layOut(tree, root, frame.clientWidth);
    const pen = surface(canvas, frame.clientWidth, (largest(boxes, (box) => box.level) + 1) * LEVEL_HEIGHT);
    const colouring = scheme === "module" ? modules : byFigure(tree, boxes, rate);
    const ink = colour("ink");
    const wanted = parameter("calls-flame.search").toLowerCase();
    for (const box of boxes) {
      const [paint, text] = colouring.of(box.branch);
      const y = box.level * LEVEL_HEIGHT;
      pen.globalAlpha = tree.name(box.branch).toLowerCase().includes(wanted) ? 1 : 0.25;
      pen.fillStyle = paint;
      pen.fillRect(box.x, y, Math.max(box.width - 1, 0.6), LEVEL_HEIGHT - 1);
      pen.fillStyle = text;
      const figure =
        box.width > 8 * tree.name(box.branch).length + 70
          ? `  ${percent(profile.share(tree.inclusive, box.branch))}`
          : "";
      if (box.width > 28)
        label(pen, tree.name(box.branch) + figure, box.x + 5, y + LEVEL_HEIGHT / 2, box.width - 6);
      pen.strokeStyle = ink;
      pen.lineWidth = 2;
      if (box.branch === chosenBranch && chosenBranch)
        pen.strokeRect(box.x + 1, y + 1, Math.max(box.width - 3, 1), LEVEL_HEIGHT - 3);
    }
    legend.replaceChildren(...colouring.legend);
  }

  /** @param {number | undefined} branch @param {boolean} zoom */
  function pick(branch, zoom) {
    if (branch === undefined) return;
    if (!zoom) select(profile, tree.thing(branch));
    else
      go("", { ...selecting(profile, tree.thing(branch)), "calls.zoom": branch ? tree.route(branch) : null });
  }

  const boxAt = (/** @type {number} */ x, /** @type {number} */ y) =>
    boxes.find((box) => box.level === Math.floor(y / LEVEL_HEIGHT) && x >= box.x && x < box.x + box.width)
      ?.branch;
  canvas.addEventListener("click", (event) => pick(boxAt(event.offsetX, event.offsetY), false));
  canvas.addEventListener("dblclick", (event) => pick(boxAt(event.offsetX, event.offsetY), true));
  withTips(canvas, (x, y) => {
    const branch = boxAt(x, y);
    if (branch === undefined) return null;
    const { event } = profile;
    return [
      tree.name(branch),
      `${percent(profile.share(tree.inclusive, branch))} of ${event.label} (${event.text(tree.inclusive, branch)})`,
      ...(rate ? [`${rate.label} ${rate.text(tree.inclusive, branch)}`] : []),
    ];
  });
  canvas.addEventListener("keydown", (event) => {
    if (event.key.startsWith("Arrow") && !event.altKey) pick(neighbour(tree, chosenBranch, event.key), false);
    else if (event.key === "Enter" || event.key === "Backspace")
      pick(event.key === "Enter" ? chosenBranch : 0, true);
    else return;
    event.preventDefault();
  });
  canvas.addEventListener("printing", draw);
  whenResized(frame, () => {
    const isFirst = !boxes.length;
    draw();
    if (isFirst) keepScroll("calls-flame", frame, () => {});
  });
  watch(frame, ["calls-flame.search", ...SELECTION], () => {
    chosenBranch = tree.branchOf(selected(profile)) || (parameter("path") ? 0 : root);
    describeBranch(chosenBranch);
    if (frame.isConnected) draw();
  });
  const colours = choice(
    "Colour",
    [
      ["module", "module"],
      ["self", "own code"],
      ...rates.map((each) => /** @type {[string, string]} */ ([each.name, each.label])),
    ],
    scheme,
    (chosen) => go("", { "calls.colour": chosen }),
  );
  return withTools(
    [modes, search, colours, button("Zoom out", () => pick(0, true)), metricTools(profile)],
    legend,
    frame,
    h(
      "p",
      "note",
      `Callers stand above what they call, and width is ${profile.event.label}. Double-click to zoom in.`,
    ),
  );
}
