// Each hot loop's arithmetic against its traffic, under the machine's roofs. A loop's dots lead to its source.

import { drawnAnchor, oneOf, remember, SELECTION, watch } from "./address.js";
import { card, choice, h, indexes, note, notice, svg, swatch, whenResized } from "./dom.js";
import { addressOf } from "./links.js";
import { brief, measured, percent, seconds } from "./numbers.js";
import { withTips } from "./tip.js";

/** @import {Profile} from "./profile.js" */
/** @import {Roofline, RoofPoint, Thing} from "./types.js" */
/** @typedef {{x: (intensity: number) => number, y: (rate: number) => number, across: number[], up: number[], right: number, bottom: number}} Axes */

/** By level, as in the drawing of jprof roofline. */
const COLOURS = ["#009e73", "#0072b2", "#e69f00", "#d55e00"];
const [LEFT, TOP, LINE_HEIGHT, LETTER_WIDTH] = [50, 28, 15, 6.4];
const [EVERY, NEAREST] = ["every level", "nearest its roof"];

/** @param {Roofline} roofline */
function highestPeak({ peak, hasSingles }) {
  return hasSingles ? 2 * peak : peak;
}

/** The powers of ten between which some values lie, with a margin. @param {number[]} values @param {number} below @param {number} above */
function extent(values, below, above) {
  return [Math.log10(Math.min(...values) / below), Math.log10(Math.max(...values) * above)];
}

/** Round values, of which there are more where the axis is short. @param {number[]} extent @param {number} pixels */
function ticks([low, high], pixels) {
  const digits = pixels / (high - low) > 110 ? [1, 2, 5] : [1];
  return indexes(Math.ceil(high) - Math.floor(low) + 1)
    .flatMap((i) => digits.map((digit) => Number(`${digit}e${Math.floor(low) + i}`)))
    .filter((value) => Math.log10(value) >= low && Math.log10(value) <= high);
}

/** They take in every point, so they stay as they are when other levels are chosen. @param {Roofline} roofline @param {number} width @param {number} height @returns {Axes} */
function axesOf(roofline, width, height) {
  const { points, levels } = roofline;
  const peak = highestPeak(roofline);
  const ridge = peak / levels[levels.length - 1].bandwidth;
  const across = extent(
    [...points.map((point) => Math.min(point.intensity, 100 * ridge)), ridge / 10, ridge],
    2,
    4,
  );
  const up = extent([...points.map((point) => point.performance), peak / 4, peak], 2.5, 1.5);
  const [right, bottom] = [width - 14, height - 42];
  const part = (/** @type {number} */ value, /** @type {number[]} */ [low, high]) =>
    (Math.log10(value) - low) / (high - low);
  return {
    x: (intensity) => Math.min(right, LEFT + (right - LEFT) * part(intensity, across)),
    y: (rate) => bottom - (bottom - TOP) * part(rate, up),
    across,
    up,
    right,
    bottom,
  };
}

/** @param {string} words @param {number} x @param {number} y @param {string} anchor @param {string} [kind] */
function text(words, x, y, anchor, kind) {
  return svg("text", { x, y, "text-anchor": anchor, class: kind }, words);
}

/** @param {Axes} axes */
function rules({ x, y, across, up, right, bottom }) {
  return [
    ...ticks(across, right - LEFT).flatMap((value) => [
      svg("line", { class: "rule", x1: x(value), x2: x(value), y1: TOP, y2: bottom }),
      text(String(value), x(value), bottom + 16, "middle"),
    ]),
    ...ticks(up, bottom - TOP).flatMap((value) => [
      svg("line", { class: "rule", x1: LEFT, x2: right, y1: y(value), y2: y(value) }),
      text(String(Number((value / 1e9).toPrecision(1))), LEFT - 6, y(value) + 4, "end"),
    ]),
    text("Operations for each byte", (LEFT + right) / 2, bottom + 36, "middle"),
    text("Gflop/s of one thread", 0, TOP - 14, "start"),
  ];
}

/** @param {Roofline} roofline @param {Axes} axes */
function roofs(roofline, { x, y, across, up, right }) {
  const { levels, peak } = roofline;
  const highest = highestPeak(roofline);
  const slopes = levels.map(({ bandwidth }, level) => {
    const from = Math.max(10 ** across[0], 10 ** up[0] / bandwidth);
    const ends = { x1: x(from), y1: y(from * bandwidth), x2: x(highest / bandwidth), y2: y(highest) };
    return svg("line", { class: "roof", stroke: COLOURS[level], ...ends });
  });
  const tops = [...new Set([peak, highest])].flatMap((top) => [
    svg("line", { class: "roof peak", x1: x(top / levels[0].bandwidth), x2: right, y1: y(top), y2: y(top) }),
    text(
      `${measured(top / 1e9, "Gflop/s")}, ${top > peak ? "single" : "double"}`,
      right - 4,
      y(top) - 5,
      "end",
    ),
  ]);
  return [...slopes, ...tops];
}

/** Whether two things are one loop, or one routine's code outside loops. @param {Thing} one @param {Thing | undefined} other */
function isSame(one, other) {
  return other?.routine === one.routine && other?.file === one.file && other?.line === one.line;
}

/** The points of each loop, highest first. @param {RoofPoint[]} points */
function byLoop(points) {
  /** @type {Map<string, RoofPoint[]>} */
  const loops = new Map();
  for (const point of [...points].sort((a, b) => b.performance - a.performance)) {
    const key = JSON.stringify(point.place);
    loops.set(key, [...(loops.get(key) ?? []), point]);
  }
  return [...loops.values()];
}

/**
 * Finds each name a place that covers no dot and no other name, as near to its loop as can be.
 *
 * @param {RoofPoint[]} shown
 * @param {Axes} axes
 */
function namePlacer(shown, { x, y, right, bottom }) {
  const taken = shown.map(({ intensity, performance }) => ({
    from: x(intensity) - 7,
    to: x(intensity) + 7,
    y: y(performance),
  }));
  return (/** @type {number} */ last, /** @type {number} */ level, /** @type {number} */ width) => {
    const from = Math.max(LEFT, Math.min(last + 20, right - width));
    const places = indexes(40).map((i) => ({
      from,
      to: from + width,
      y: level + LINE_HEIGHT * (i % 2 ? (i + 1) / 2 : -i / 2),
    }));
    const isFree = (/** @type {(typeof places)[0]} */ own) =>
      own.y > TOP &&
      own.y < bottom &&
      taken.every(
        (other) => Math.abs(other.y - own.y) >= LINE_HEIGHT - 2 || other.to < own.from || other.from > own.to,
      );
    const place = places.find(isFree) ?? places[0];
    taken.push(place);
    return place;
  };
}

/** From before to after, at the levels that are shown. @param {Roofline} roofline @param {RoofPoint[]} shown @param {Axes} axes */
function arrows({ moves, points }, shown, { x, y }) {
  return moves.flatMap((move) => {
    const [from, to] = move.map((index) => {
      const { place } = points[index];
      const own = shown.filter((point) => point.place.side === place.side && isSame(point.place, place));
      return own.find((point) => point.leads) ?? own[0];
    });
    if (!from || !to) return [];
    const [x1, y1, x2, y2] = [x(from.intensity), y(from.performance), x(to.intensity), y(to.performance)];
    // Dots that touch have no room for one.
    return Math.hypot(x2 - x1, y2 - y1) < 12
      ? []
      : [svg("line", { class: "move", x1, y1, x2, y2, "marker-end": "url(#head)" })];
  });
}

/**
 * @param {Roofline} roofline
 * @param {string} owner the view that it is in
 * @param {(side: number) => Profile} profileOf
 * @param {() => Thing | undefined} chosen the loop to mark
 */
export function rooflineCard(roofline, owner, profileOf, chosen) {
  const { levels, points, captions } = roofline;
  const name = `${owner}-roofline.level`;
  const options = [EVERY, NEAREST, ...levels.map((level) => level.name)];
  const level = () => oneOf(name, options) || (captions.length > 1 ? NEAREST : EVERY);
  const frame = h("div");
  /** @type {Map<EventTarget | null, RoofPoint>} */
  const dots = new Map();

  /** @param {RoofPoint} point @param {Axes} axes */
  function dot(point, { x, y }) {
    const hollow = point.place.side < captions.length - 1;
    const made = svg("circle", {
      cx: x(point.intensity),
      cy: y(point.performance),
      r: point.leads ? 5.5 : 4,
      stroke: COLOURS[point.level],
      fill: hollow ? "var(--card)" : COLOURS[point.level],
      "data-level": levels[point.level].name,
      "data-intensity": point.intensity,
      "data-performance": point.performance,
    });
    dots.set(made, point);
    return made;
  }

  function draw() {
    const [width, height] = [frame.clientWidth, Math.max(320, Math.min(460, frame.clientWidth * 0.55))];
    const axes = axesOf(roofline, width, height);
    const shown = points.filter((point) =>
      [EVERY, point.leads && NEAREST, levels[point.level].name].includes(level()),
    );
    const followed = new Set(roofline.moves.map(([from]) => JSON.stringify(points[from].place)));
    const placeName = namePlacer(shown, axes);
    dots.clear();
    const loops = byLoop(shown).map((own) => {
      const { place, performance } = own[0];
      const xs = own.map((point) => axes.x(point.intensity));
      const [first, last, y] = [Math.min(...xs), Math.max(...xs), axes.y(performance)];
      const words = brief(own[0].name, width < 600 ? 22 : 40);
      // An arrow's end has the name of both.
      const label = !followed.has(JSON.stringify(place)) && placeName(last, y, LETTER_WIDTH * words.length);
      return drawnAnchor(
        () => addressOf(profileOf(place.side), place),
        { class: isSame(place, chosen()) ? "loop chosen" : "loop", "aria-label": own[0].name },
        svg("line", { class: "tie", x1: first, x2: last, y1: y, y2: y }),
        label && [
          svg("line", { class: "tie", x1: last, x2: Math.max(last, label.from - 3), y1: y, y2: label.y }),
          text(words, label.from, label.y + 4, "start", "name"),
        ],
        own.map((point) => dot(point, axes)),
      );
    });
    const head = svg(
      "marker",
      { id: "head", markerWidth: 8, markerHeight: 8, refX: 11, refY: 3, orient: "auto" },
      svg("path", { d: "M0 0L7 3L0 6z" }),
    );
    frame.replaceChildren(
      svg(
        "svg",
        {
          class: "curve roofline",
          viewBox: `0 0 ${width} ${height}`,
          role: "group",
          "aria-label": "Roofline",
        },
        head,
        rules(axes),
        roofs(roofline, axes),
        loops,
        arrows(roofline, shown, axes),
      ),
    );
  }

  withTips(frame, (_x, _y, { target }) => {
    const point = dots.get(target);
    return point
      ? [
          point.name + (captions.length > 1 ? `, ${point.place.side ? "after" : "before"}` : ""),
          `${measured(point.performance / 1e9, "Gflop/s")} for ${seconds(point.time)}`,
          `${measured(point.intensity, "")} operations for each byte of ${levels[point.level].name}`,
          `${percent(point.share)} of its roof`,
        ]
      : null;
  });
  watch(frame, [name, ...SELECTION], () => frame.isConnected && draw());
  whenResized(frame, draw);
  return card(
    "Roofline",
    roofline.warnings.map(notice),
    h(
      "div",
      "tools",
      choice(
        "Dots",
        options.map((each) => [each, each]),
        level(),
        (each) => remember({ [name]: each }),
      ),
      levels.map((each, i) => swatch(COLOURS[i], `${each.name} ${measured(each.bandwidth, "B/s")}`)),
    ),
    frame,
    captions.map((caption, side) =>
      note(captions.length > 1 ? `${side ? "Filled" : "Hollow"}: ${caption}` : caption),
    ),
    note(`${roofline.legend} The larger dot is that nearest its roof. Click a loop for its source.`),
  );
}
