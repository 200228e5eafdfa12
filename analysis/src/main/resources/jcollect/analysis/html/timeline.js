// The timeline: event rates above a lane for each thread, rank and stream.

import {
  go,
  indexParameter,
  keepScroll,
  oneOf,
  parameter,
  reject,
  remember,
  SELECTION,
  watch,
} from "./address.js";
import { PALETTE, spanColour, SPANS } from "./colours.js";
import {
  button,
  colour,
  h,
  indexes,
  label,
  largest,
  note,
  notice,
  surface,
  swatch,
  whenResized,
  withTools,
} from "./dom.js";
import { Lanes } from "./lanes.js";
import { brief, counted, measured, roundStep, seconds } from "./numbers.js";
import { gather, paintLanes, paintRate } from "./painter.js";
import { describeRange, describeSample, describeSpan, heaviest, placeOf } from "./selections.js";
import { select, siteThing } from "./things.js";
import { withTips } from "./tip.js";

/** @import {Profile} from "./profile.js" */
/** @import {Samples} from "./samples.js" */
/** @import {Timeline} from "./types.js" */

const AXIS_HEIGHT = 26;
const RATE_HEIGHT = 44;
const MOST_RATES = 4;
const SHORTEST_SIGHT = 1e-6;
const MOST_THICK_LANES = 48;
const HELP = "Drag to filter the tables by a range. Ctrl+wheel zooms, and Shift+drag pans.";

/** The last sums by column, which a new range or selection leaves as they are. @type {WeakMap<Lanes, {key: string} & ReturnType<typeof gather>>} */
const gatheredOf = new WeakMap();
/** @type {WeakMap<Profile, Lanes>} */
const lanesOf = new WeakMap();

class TimelineView {
  /** @param {Profile} profile @param {Samples} samples @param {Timeline} data */
  constructor(profile, samples, data) {
    this.profile = profile;
    this.samples = samples;
    this.start = data.start;
    this.end = data.end;
    this.lanes = lanesOf.get(profile) ?? new Lanes(profile, samples, data);
    lanesOf.set(profile, this.lanes);
    const timed = indexes(samples.scales.length).filter((i) => samples.scales[i] > 0);
    const chosen = profile.event.formula.events[0];
    this.measure = timed.includes(chosen) ? chosen : (timed[0] ?? chosen);
    this.rates = timed.length ? [...new Set([this.measure, ...timed])].slice(0, MOST_RATES) : [];
    this.coloured = heaviest(profile.whole.routines, this.measure, PALETTE.length)
      .filter((routine) => routine !== profile.unsampled)
      .slice(0, timed.length ? PALETTE.length - 1 : 0);
    const colours = new Uint8Array(profile.names.length).fill(PALETTE.length - 1);
    this.coloured.forEach((routine, i) => (colours[routine] = i));
    this.colourOf = Uint8Array.from(samples.routineOfSite.map((routine) => colours[routine]));
    this.from = this.start;
    this.to = this.end;
    this.left = Math.min(
      innerWidth < 700 ? 110 : 230,
      Math.max(150, 24 + 7 * largest(this.lanes.busy, (lane) => this.lanes.names[lane].length)),
    );
    this.top = AXIS_HEIGHT + this.rates.length * RATE_HEIGHT + 8;
    this.span = -1;
    this.compact =
      (oneOf("timeline.thin", ["yes", "no"]) ||
        (this.lanes.busy.length > MOST_THICK_LANES ? "yes" : "no")) === "yes";
    /** @type {[number, number] | null} */
    this.dragged = null;
    this.canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": `Timeline. ${HELP}` });
    this.spacer = h("div", "spacer");
    this.frame = h(
      "div",
      { class: "canvas timeline", onscroll: () => this.draw() },
      this.canvas,
      this.spacer,
    );
    this.listen();
    watch(this.frame, ["timeline.sight"], () => this.readSight());
    watch(this.frame, SELECTION, () => this.describe());
    watch(this.frame, ["timeline.sight", ...SELECTION], () => this.draw());
    let isFirst = true;
    whenResized(this.frame, () => {
      this.draw();
      if (isFirst) keepScroll("timeline", this.frame, () => {});
      if (isFirst && this.frame.scrollTop) this.draw();
      isFirst = false;
    });
  }

  readSight() {
    const [from, to] = parameter("timeline.sight").split("~").map(Number);
    const isSound =
      to - from >= SHORTEST_SIGHT / 2 &&
      from >= this.start - SHORTEST_SIGHT &&
      to <= this.end + SHORTEST_SIGHT;
    if (!isSound) reject("timeline.sight", "is no stretch of this profile's time");
    [this.from, this.to] = isSound ? [from, to] : [this.start, this.end];
  }

  describe() {
    const { profile, lanes } = this;
    const sample = indexParameter("sample", this.samples.time.length);
    this.span = indexParameter("span", lanes.site.length);
    if (this.span >= 0) {
      const [start, end] = [lanes.start[this.span], lanes.end[this.span]];
      describeSpan(lanes, this.span, [
        button("Zoom to it", () => this.look(start - (end - start) / 10, 1.2 * (end - start))),
        this.rates.length > 0 && button("Use as the range", () => this.chooseRange(start, end)),
      ]);
    } else if (sample >= 0) describeSample(lanes, sample);
    else {
      const [from, to] = profile.range ?? [0, 0];
      describeRange(profile, this.measure, this.coloured, this.end - this.start, [
        button("Zoom to it", () => this.look(from, to - from)),
        button("Clear", () => this.chooseRange(0, 0)),
      ]);
    }
  }

  sight() {
    const width = Math.max(50, this.frame.clientWidth - this.left - 12);
    return {
      from: this.from,
      to: this.to,
      left: this.left,
      width,
      top: this.top - Math.round(this.frame.scrollTop),
      height: this.frame.clientHeight,
    };
  }

  /** @param {number} x */
  timeAt(x) {
    return Math.min(
      this.to,
      Math.max(this.from, this.from + ((x - this.left) / this.sight().width) * (this.to - this.from)),
    );
  }

  /** @param {number} time */
  xOf(time) {
    return (
      this.left + Math.min(1, Math.max(0, (time - this.from) / (this.to - this.from))) * this.sight().width
    );
  }

  /** @param {number} from @param {number} length */
  look(from, length) {
    const whole = this.end - this.start;
    const kept = Math.min(whole, Math.max(SHORTEST_SIGHT, length));
    const first = Math.min(Math.max(this.start, from), this.end - kept);
    const ends = [first, first + kept].map((time) => Number(time.toFixed(9)));
    remember({ "timeline.sight": kept < whole ? ends.join("~") : null });
  }

  /** @param {number} factor @param {number} around */
  zoom(factor, around = (this.from + this.to) / 2) {
    this.look(around - (around - this.from) * factor, (this.to - this.from) * factor);
  }

  /** @param {number} part of what is in sight */
  pan(part) {
    this.look(this.from + part * (this.to - this.from), this.to - this.from);
  }

  /** @param {number} from @param {number} to */
  chooseRange(from, to) {
    const [low, high] = [from, to].map((time) => Number(time.toFixed(6)));
    go("", {
      ...(low < high ? { from: low, to: high } : { from: null, to: null }),
      site: null,
      span: null,
      sample: null,
    });
  }

  draw() {
    if (!this.frame.clientWidth) return;
    this.spacer.style.height = `${Math.max(0, this.top + this.lanes.layOut(this.compact, this.frame.clientHeight - this.top) - this.frame.clientHeight)}px`;
    const sight = this.sight();
    const pen = surface(this.canvas, this.frame.clientWidth, sight.height);
    const key = `${this.from} ${this.to} ${sight.width} ${this.measure}`;
    const known = gatheredOf.get(this.lanes);
    const gathered =
      known?.key === key ? known : { key, ...gather(this.lanes, sight, this.measure, this.colourOf) };
    gatheredOf.set(this.lanes, gathered);
    paintLanes(pen, this.lanes, sight, gathered, this.span);
    pen.fillStyle = colour("card");
    pen.fillRect(0, 0, this.frame.clientWidth, this.top - 2);
    this.drawAxis(pen, sight.width);
    for (const [row, measure] of this.rates.entries())
      this.drawRate(pen, measure, gathered.rates[measure], AXIS_HEIGHT + (row + 1) * RATE_HEIGHT);
    const range = this.dragged ?? this.profile.range;
    if (range) {
      const [x, end] = range.map((time) => this.xOf(time));
      pen.fillStyle = pen.strokeStyle = colour("accent");
      pen.strokeRect(x, -1, end - x, sight.height + 2);
      pen.globalAlpha = 0.13;
      pen.fillRect(x, 0, end - x, sight.height);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} width */
  drawAxis(pen, width) {
    const step = roundStep(this.to - this.from, width / 110);
    const [unit, factor] = this.to < 1 ? ["ms", 1000] : ["s", 1];
    const decimals = Math.max(0, Math.ceil(-Math.log10(step * factor) - 1e-9));
    for (let tick = Math.ceil(this.from / step); tick * step <= this.to; tick++) {
      const x = Math.round(this.xOf(tick * step));
      pen.fillStyle = colour("line");
      pen.fillRect(x, 6, 1, this.top - 12);
      pen.fillStyle = colour("soft");
      if (x < this.left + width - 50)
        pen.fillText(`${(tick * step * factor).toFixed(decimals)} ${unit}`, x + 4, 13);
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} measure @param {Float64Array} bins @param {number} bottom */
  drawRate(pen, measure, bins, bottom) {
    const event = this.profile.figures.events[measure];
    const most = paintRate(pen, this.sight(), bins, bottom, RATE_HEIGHT - 8);
    const peak = (most * this.samples.scales[measure] * bins.length) / (this.to - this.from);
    pen.fillStyle = colour("ink");
    label(pen, event.name, 10, bottom - 26, this.left - 6);
    pen.fillStyle = colour("soft");
    label(
      pen,
      `peak ${measured(peak, event.facts.unit === "s" ? "threads" : "/s")}`,
      10,
      bottom - 11,
      this.left - 6,
    );
  }

  /** @param {number} span */
  selectSpan(span) {
    const { site } = this.lanes.sites[this.lanes.site[span]];
    select(this.profile, { ...(site >= 0 && siteThing(this.profile, site)), span });
  }

  /** What is at a point; -1 for what is not. @param {number} x @param {number} y */
  at(x, y) {
    const { lanes } = this;
    const within = y - this.sight().top;
    const slack = (4 * (this.to - this.from)) / this.sight().width;
    const lane = y < this.top ? -1 : lanes.laneAt(within);
    const inside = lane >= 0 && x >= this.left;
    const inBand = inside && within - lanes.tops[lane] < lanes.bandOf(lane);
    return {
      lane,
      span: inside && !inBand ? lanes.spanAt(this.timeAt(x), within, slack) : -1,
      sample: inBand ? lanes.sampleAt(this.timeAt(x), lane, this.measure, slack) : -1,
    };
  }

  /** @param {number} x @param {number} y */
  pick(x, y) {
    const { span, sample } = this.at(x, y);
    if (span >= 0) this.selectSpan(span);
    else select(this.profile, sample < 0 ? {} : { ...placeOf(this.lanes, sample), sample });
  }

  /** @param {number} x @param {number} y */
  tip(x, y) {
    const { lanes, profile } = this;
    const { lane, span, sample } = this.at(x, y);
    if (span >= 0) {
      const { name, label } = lanes.sites[lanes.site[span]];
      return [name, `${label}, ${seconds(lanes.end[span] - lanes.start[span])}`, lanes.names[lane]];
    }
    if (sample < 0) return lane < 0 ? null : [lanes.names[lane]];
    const { routine, file, line } = placeOf(lanes, sample);
    return [
      profile.names[routine],
      `The nearest sample${line ? `, at ${profile.place(file, line)}` : ""}`,
      lanes.names[lane],
    ];
  }

  /** @param {number} direction */
  stepSpan(direction) {
    const { lane, start, end } = this.lanes;
    let span = this.span < 0 ? end.findIndex((time) => time > this.from) : this.span + direction;
    while (this.span >= 0 && span >= 0 && span < lane.length && lane[span] !== lane[this.span])
      span += direction;
    if (span < 0 || span >= lane.length) return;
    if (start[span] > this.to || end[span] < this.from) this.look(start[span], this.to - this.from);
    this.selectSpan(span);
  }

  listen() {
    const { canvas } = this;
    canvas.addEventListener("printing", () => this.draw());
    withTips(canvas, (x, y) => this.tip(x, y));
    /** @type {{x: number, last: number, pans: boolean} | null} */
    let press = null;
    canvas.addEventListener("pointerdown", (event) => {
      press = {
        x: event.offsetX,
        last: event.offsetX,
        pans: event.shiftKey || event.button === 1 || !this.rates.length,
      };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press || Math.abs(event.offsetX - press.x) < 4) return;
      if (press.pans) this.pan((press.last - event.offsetX) / this.sight().width);
      else
        this.dragged = [
          this.timeAt(Math.min(press.x, event.offsetX)),
          this.timeAt(Math.max(press.x, event.offsetX)),
        ];
      press.last = event.offsetX;
      if (!press.pans) this.draw();
    });
    canvas.addEventListener("pointerup", (event) => {
      const { dragged } = this;
      this.dragged = null;
      if (dragged) this.chooseRange(...dragged);
      else if (press && press.last === press.x) this.pick(event.offsetX, event.offsetY);
      press = null;
    });
    canvas.addEventListener(
      "wheel",
      (event) => {
        const sideways = event.shiftKey
          ? event.deltaX + event.deltaY
          : Math.abs(event.deltaX) > Math.abs(event.deltaY)
            ? event.deltaX
            : 0;
        if (sideways) this.pan(sideways / this.sight().width);
        else if (event.ctrlKey || event.metaKey || !this.spacer.offsetHeight)
          this.zoom(2 ** Math.max(-1, Math.min(1, event.deltaY / 200)), this.timeAt(event.offsetX));
        else return;
        event.preventDefault();
      },
      { passive: false },
    );
    /** @type {Record<string, () => void>} */
    const keys = {
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      Home: () => this.look(0, Infinity),
      ArrowLeft: () => this.pan(-0.2),
      ArrowRight: () => this.pan(0.2),
      r: () => this.chooseRange(this.from, this.to),
      ",": () => this.stepSpan(-1),
      ".": () => this.stepSpan(1),
    };
    canvas.addEventListener("keydown", (event) => {
      if (!(event.key in keys) || event.ctrlKey || event.metaKey || event.altKey) return;
      keys[event.key]();
      event.preventDefault();
    });
  }
}

/** @param {Profile} profile @param {Samples} samples @param {Timeline} data */
export function timelineView(profile, samples, data) {
  const view = new TimelineView(profile, samples, data);
  const kinds = new Map(
    [...new Set(view.lanes.site)]
      .map((site) => view.lanes.sites[site])
      .map(({ kind, label }) => [kind, label]),
  );
  const idle = profile.threadCount + data.spans.moreLanes.length - view.lanes.busy.length;
  const compact = h("input", { type: "checkbox", checked: view.compact });
  compact.addEventListener("change", () => go("", { "timeline.thin": compact.checked ? "yes" : "no" }));
  return withTools(
    [
      button("Zoom in", () => view.zoom(0.5)),
      button("Zoom out", () => view.zoom(2)),
      button(profile.data.part ? "Whole part" : "Whole run", () => view.look(0, Infinity)),
      h("label", "choice", compact, "Thin lanes"),
      h("span", "status hint", HELP),
    ],
    data.notes.map(notice),
    view.frame,
    h(
      "p",
      "note legends",
      view.coloured.length > 0 && [
        h("b", {}, `Samples of ${profile.figures.events[view.measure].name}`),
        ...view.coloured.map((routine, i) => swatch(PALETTE[i], brief(profile.names[routine], 28))),
        swatch(PALETTE[PALETTE.length - 1], "others"),
      ],
      kinds.size > 0 && [
        h("b", {}, "Spans"),
        ...[...kinds].map(([kind, label]) => swatch(SPANS[spanColour(kind)][1], label)),
      ],
    ),
    idle > 0 &&
      note(`${counted(idle, "thread")} with no samples or spans ${idle > 1 ? "have" : "has"} no lane.`),
  );
}
