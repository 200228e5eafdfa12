// How evenly ranks, or threads, share an event: in a sentence, as columns, and as a map of heat.

import { h, indexes, largest } from "./dom.js";
import { counted, measured } from "./numbers.js";
import { withTips } from "./tip.js";

/** @import {Sums} from "./figures.js" */
/** @import {Profile} from "./profile.js" */

/** With fewer samples for each, chance alone makes the busiest stand out. */
const FEWEST_SAMPLES = 100;
const FEWEST_SAMPLES_TO_LIST = 3;
/** How opaque the grey under a picture is. */
const GREY = 0.28;

/** Clear at the mean, blue below it and orange above, so that only what is uneven has a colour. @param {number} times the mean */
function channels(times) {
  return [
    ...(times < 1 ? [0, 114, 198] : [222, 90, 0]),
    Math.round(255 * Math.min(1, Math.abs(times - 1)) ** 0.7),
  ];
}

/** @param {number} times the mean */
function shade(times) {
  const [red, green, blue, alpha] = channels(times);
  return `color-mix(in srgb,rgb(${red},${green},${blue}) ${Math.round(alpha / 2.55)}%,var(--line))`;
}

export function shadeLegend() {
  const style = `background:linear-gradient(to right,${[0, 0.5, 1, 1.5, 2].map(shade).join()})`;
  return h("span", "legend", "none", h("i", { class: "ramp", style }), "twice the mean, or more");
}

export class Balance {
  /** @param {Profile} profile @param {Sums} sums by thread */
  constructor({ event, data }, sums) {
    const { noun, names, numbers, ofThread } = data.peers;
    this.event = event;
    this.noun = noun;
    this.names = names;
    this.numbers = numbers;
    this.values = names.map(() => 0);
    let samples = 0;
    ofThread.forEach((peer, thread) => {
      if (peer < 0) return;
      this.values[peer] += event.value(sums, thread);
      samples += sums.samples[thread * sums.width + event.formula.events[0]];
    });
    this.mean = this.values.reduce((sum, value) => sum + value, 0) / names.length;
    this.most = largest(this.values, (value) => value);
    this.least = this.values.reduce((least, value) => Math.min(least, value), Infinity);
    this.ratio = this.most / this.mean;
    this.sparse = event.facts.uncertain && samples < FEWEST_SAMPLES_TO_LIST * names.length;
    this.rough = event.facts.uncertain && samples < FEWEST_SAMPLES * names.length;
  }

  sentence() {
    const { event, values, noun } = this;
    if (!(this.mean > 0)) return `No ${event.name} in these ${noun}s.`;
    const idle = values.filter((value) => !value).length;
    return (
      `The busiest of ${counted(values.length, noun)} has ${measured(this.ratio, "")} times the mean` +
      (idle ? `, and ${idle} ${idle > 1 ? "have" : "has"} none.` : ".") +
      (this.rough ? " With so few samples, that is rough." : "")
    );
  }

  /** @param {number} peer */
  caption(peer) {
    return `${this.names[peer]}: ${this.event.format(this.values[peer])}`;
  }

  /** A square for each. They are the pixels of one picture, since there may be thousands. @param {(peer: number) => void} [pick] */
  map(pick) {
    const count = this.values.length;
    const across = Math.min(count, count > 512 ? 64 : 32);
    const down = Math.ceil(count / across);
    const map = h(
      "div",
      {
        class: "heat-map",
        role: "img",
        "aria-label": this.sentence(),
        style: `--across:${across};--down:${down}`,
      },
      this.picture(this.values, across),
    );
    const peerAt = (/** @type {number} */ x, /** @type {number} */ y) =>
      Math.floor((across * x) / map.clientWidth) + across * Math.floor((down * y) / map.clientHeight);
    map.addEventListener(
      "click",
      ({ offsetX, offsetY }) => peerAt(offsetX, offsetY) < count && pick?.(peerAt(offsetX, offsetY)),
    );
    withTips(map, (x, y) => (peerAt(x, y) < count ? [this.caption(peerAt(x, y))] : null));
    return map;
  }

  /** A pixel for each value, over a grey that shows where it is at the mean. @param {number[]} values @param {number} across */
  picture(values, across) {
    const image = new ImageData(across, Math.ceil(values.length / across));
    values.forEach((value, i) => {
      const [red, green, blue, alpha] = channels(this.mean > 0 ? value / this.mean : 1);
      const weight = alpha / 255;
      const mixed = [red, green, blue].map(
        (own) => (weight * own + (1 - weight) * GREY * 140) / (weight + (1 - weight) * GREY),
      );
      image.data.set([...mixed, 255 * (weight + (1 - weight) * GREY)], 4 * i);
    });
    const canvas = h("canvas", { class: "heat-strip", width: image.width, height: image.height });
    canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
    return canvas;
  }

  /** A column for each, behind a line at the mean. @param {(peer: number) => void} pick */
  chart(pick) {
    return h(
      "div",
      {
        class: "peers",
        role: "img",
        "aria-label": this.sentence(),
        style: `--mean:${this.mean / this.most || 0}`,
      },
      this.values.map((value, peer) =>
        h(
          "div",
          { title: this.caption(peer), onclick: () => pick(peer) },
          h("i", { style: `height:${(100 * value) / this.most || 0}%` }),
          h("small", {}, String(this.numbers[peer])),
        ),
      ),
    );
  }

  /** One line of a heat map. Where they outnumber its cells, a cell shows the busiest of its own. */
  strip() {
    const cells = Math.min(this.values.length, 256);
    const each = this.values.length / cells;
    const busiest = (/** @type {number} */ cell) =>
      Math.max(...this.values.slice(Math.floor(cell * each), Math.ceil((cell + 1) * each)));
    return this.picture(indexes(cells).map(busiest), cells);
  }
}
