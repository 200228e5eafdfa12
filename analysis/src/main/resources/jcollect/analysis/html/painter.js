// Paints the timeline's lanes. What is too short to see is summed by column, so a colour's area is its share.

import { PALETTE, pixel, spanColour, SPANS } from "./colours.js";
import { colour, label, largest } from "./dom.js";
import { MOST_DEPTH } from "./lanes.js";

/** @import {Lanes} from "./lanes.js" */
/** @typedef {{from: number, to: number, left: number, width: number, top: number, height: number}} Sight */

const COLUMN_WIDTH = 4;
const NARROWEST_SPAN = 3;
const MOST_CELLS = 600_000;
const COLOURS = PALETTE.length;
const SAMPLE_PIXELS = PALETTE.map((hex) => [255, 190, 130].map((alpha) => pixel(hex, alpha)));
const SPAN_PIXELS = SPANS.map(([, hex]) => [255, 190, 130].map((alpha) => pixel(hex, alpha)));

/**
 * One pass over the samples: each measure's weight in each column, and one measure's by lane and colour.
 *
 * @param {Lanes} lanes
 * @param {Sight} sight
 * @param {number} shown the measure
 * @param {Uint8Array} colourOf by site
 */
export function gather(lanes, { from, to, width }, shown, colourOf) {
  const { time, measure, lane, site, weight, scales } = lanes.samples;
  const columns = Math.max(
    8,
    Math.floor(Math.min(width / COLUMN_WIDTH, MOST_CELLS / Math.max(1, lanes.threads))),
  );
  const rates = scales.map(() => new Float64Array(columns));
  const cells = new Float32Array(lanes.threads * columns * COLOURS);
  const perSecond = columns / (to - from);
  // A sample of a clock stands for the time before it.
  const reach = Float64Array.from(lanes.profile.figures.events, (event) =>
    event.facts.unit === "s" ? perSecond / 1e9 : 0,
  );
  for (let i = 0; i < time.length; i++) {
    const kind = measure[i];
    const right = (time[i] - from) * perSecond;
    const length = weight[i] * reach[kind];
    const left = right - length;
    if (right < 0 || left > columns) continue;
    const last = Math.min(columns - 1, Math.floor(right));
    for (let column = length ? Math.max(0, Math.floor(left)) : last; column <= last; column++) {
      const part = length ? (Math.min(column + 1, right) - Math.max(column, left)) / reach[kind] : weight[i];
      rates[kind][column] += part;
      if (kind === shown) cells[(lane[i] * columns + column) * COLOURS + colourOf[site[i]]] += part;
    }
  }
  return { columns, rates, cells, full: Math.min(1 / reach[shown], fullest(cells)) };
}

/** @param {Float32Array} cells */
function fullest(cells) {
  let most = 0;
  for (let at = 0; at < cells.length; at += COLOURS) {
    let sum = 0;
    for (let i = 0; i < COLOURS; i++) sum += cells[at + i];
    most = Math.max(most, sum);
  }
  return most;
}

/** An image with a pixel across for each column. */
class Columns {
  /** @param {number} count @param {number} height */
  constructor(count, height) {
    this.count = count;
    this.image = new ImageData(count, Math.max(1, height));
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  /** Rows outside the image are ignored. @param {number} column @param {number} from @param {number} to @param {number} paint */
  fill(column, from, to, paint) {
    for (let y = Math.max(0, from); y < to && y < this.image.height; y++)
      this.pixels[y * this.count + column] = paint;
  }

  /**
   * Stacks each column's colours from the bottom. A row too thin for that has the leading colour, paler where it is emptier.
   *
   * @param {Float32Array} cells
   * @param {number} start the first column's place among them
   * @param {number[][]} paints
   * @param {number} full
   * @param {number} top
   * @param {number} height
   */
  stack(cells, start, paints, full, top, height) {
    for (let column = 0; column < this.count; column++) {
      const at = start + column * paints.length;
      let [sum, lead] = [0, 0];
      for (let i = 0; i < paints.length; i++) {
        sum += cells[at + i];
        if (cells[at + i] > cells[at + lead]) lead = i;
      }
      if (!sum) continue;
      if (height < 10) {
        this.fill(column, top, top + height, paints[lead][sum > 0.66 * full ? 0 : sum > 0.33 * full ? 1 : 2]);
        continue;
      }
      // The least amount still shows.
      const scale = Math.max(height / Math.max(full, sum), 2 / sum);
      for (let i = 0, below = 0; i < paints.length; below += cells[at + i++]) {
        const bottom = top + height - Math.round(below * scale);
        this.fill(column, top + height - Math.round((below + cells[at + i]) * scale), bottom, paints[i][0]);
      }
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {Sight} sight */
  paint(pen, { left, width }) {
    const picture = new OffscreenCanvas(this.count, this.image.height);
    picture.getContext("2d", { willReadFrequently: true })?.putImageData(this.image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(picture, left, 0, width, this.image.height);
  }
}

/** Stacks the short spans, and returns the others in sight. @param {Lanes} lanes @param {Sight} sight @param {Columns} picture @param {number[]} colours by site */
function stackShortSpans(lanes, { from, to, width, top, height }, picture, colours) {
  const { start, end, site, lane, depth, spanHeight } = lanes;
  const perSecond = picture.count / (to - from);
  const shortest = (NARROWEST_SPAN * (to - from)) / width;
  /** @type {({y: number, cells: Float32Array} | undefined)[]} */
  const rows = new Array(lanes.names.length * MOST_DEPTH);
  const long = [];
  for (let i = 0; i < site.length && start[i] < to; i++) {
    const y = top + lanes.spanTop(i);
    if (end[i] < from || y > height || y < -spanHeight) continue;
    if (end[i] - start[i] >= shortest) {
      long.push(i);
      continue;
    }
    const { cells } = (rows[lane[i] * MOST_DEPTH + depth[i]] ??= {
      y,
      cells: new Float32Array(picture.count * SPANS.length),
    });
    const [left, right] = [(start[i] - from) * perSecond, (end[i] - from) * perSecond + 1e-6];
    for (let column = Math.max(0, Math.floor(left)); column < right && column < picture.count; column++)
      cells[column * SPANS.length + colours[site[i]]] += Math.min(column + 1, right) - Math.max(column, left);
  }
  const inset = spanHeight > 2 ? 1 : 0;
  rows.forEach(
    (row) => row && picture.stack(row.cells, 0, SPAN_PIXELS, 1, row.y + inset, spanHeight - inset),
  );
  return long;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Lanes} lanes
 * @param {Sight} sight
 * @param {ReturnType<typeof gather>} gathered
 * @param {number} selected a span, or -1
 */
export function paintLanes(pen, lanes, sight, { columns, cells, full }, selected) {
  const { from, to, left, width, top, height } = sight;
  const [ink, faint, accent, card] = ["soft", "page", "accent", "card"].map(colour);
  const picture = new Columns(columns, height);
  let labelled = -Infinity;
  for (const lane of lanes.busy) {
    const y = top + lanes.tops[lane];
    if (y > height || top + lanes.tops[lane + 1] < 0) continue;
    pen.fillStyle = faint;
    pen.fillRect(left, y, width, lanes.heightOf(lane));
    if (lanes.sampled[lane])
      picture.stack(cells, lane * columns * COLOURS, SAMPLE_PIXELS, full, y, lanes.bandOf(lane));
    if (y - labelled < 20) continue;
    pen.fillStyle = ink;
    pen.fillRect(left - 5, y, 4, 1);
    label(pen, lanes.names[lane], 10, y + Math.max(5, Math.min(10, lanes.heightOf(lane) / 2)), left - 10);
    labelled = y;
  }
  const colours = lanes.sites.map((site) => spanColour(site.kind));
  const long = stackShortSpans(lanes, sight, picture, colours);
  picture.paint(pen, sight);
  const xOf = (/** @type {number} */ time) =>
    left + Math.max(0, Math.min(width, ((time - from) * width) / (to - from)));
  const inset = lanes.spanHeight > 2 ? 1 : 0;
  for (const span of selected < 0 || lanes.end[selected] < from || lanes.start[selected] > to
    ? long
    : [...long, selected]) {
    const [x, y] = [xOf(lanes.start[span]), top + lanes.spanTop(span) + inset];
    const size = Math.max(2, xOf(lanes.end[span]) - x);
    pen.fillStyle = span === selected ? accent : SPANS[colours[lanes.site[span]]][1];
    pen.fillRect(x, y, size > 6 ? size - 1 : size, lanes.spanHeight - inset);
    if (size < 30 || !inset) continue;
    pen.fillStyle = span === selected ? card : "#1c2330";
    label(pen, lanes.captions[lanes.site[span]], x + 4, y + lanes.spanHeight / 2, size - 2);
  }
}

/** A rate's columns, from its baseline up. Returns the highest. @param {CanvasRenderingContext2D} pen @param {Sight} sight @param {Float64Array} weights @param {number} bottom @param {number} height */
export function paintRate(pen, { left, width }, weights, bottom, height) {
  const most = largest(weights, (weight) => weight);
  const each = width / weights.length;
  pen.beginPath();
  pen.moveTo(left, bottom);
  weights.forEach((weight, column) => {
    const y = bottom - (height * weight) / (most || 1);
    pen.lineTo(left + column * each, y);
    pen.lineTo(left + (column + 1) * each, y);
  });
  pen.lineTo(left + width, bottom);
  pen.fillStyle = colour("bar");
  pen.fill();
  pen.fillStyle = colour("line");
  pen.fillRect(left, bottom, width, 1);
  return most;
}
