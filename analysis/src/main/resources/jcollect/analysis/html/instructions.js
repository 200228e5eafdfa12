// A symbol's instructions, each beside the source line that it comes from.

import { go, indexParameter, link, parameter } from "./address.js";
import { choice, h, indexes, lacking, largest, note, withTools } from "./dom.js";
import { Sums } from "./figures.js";
import { List } from "./list.js";
import { CODE_HEIGHT, finder, heatStrip, Margin } from "./listing.js";
import { brief, percent } from "./numbers.js";
import { smallNumbers } from "./payload.js";
import { describe, describeRoutine, figuresOf, part } from "./properties.js";

/** @import {Profile} from "./profile.js" */
/** @import {Listing} from "./types.js" */

/** @param {Profile} profile @param {Listing} symbol @param {Node} chooser */
function listing(profile, symbol, chooser) {
  const [offset, target, file, line] = [symbol.offset, symbol.target, symbol.file, symbol.line].map(
    smallNumbers,
  );
  const sums = Sums.unpack(symbol.sums, profile.figures.scales);
  const margin = new Margin(profile, sums, profile.whole.total);
  const steps = indexes(offset.length);
  const address = (/** @type {number} */ i) =>
    (BigInt(`0x${symbol.address}`) + BigInt(offset[i])).toString(16);
  const source = (/** @type {number} */ i) =>
    `${profile.place(file[i], line[i])}  ${profile.data.sources[file[i]]?.lines[line[i] - 1]?.trim() ?? ""}`;
  const backwards = steps.filter((i) => target[i] >= 0 && target[i] <= offset[i]);
  /** The shortest jump back over the selected instruction, or -1. */
  let closing = -1;
  const list = new List({
    label: "Instructions",
    rowHeight: CODE_HEIGHT,
    head: margin.head(["address", "instruction", "source"]),
    row(i) {
      const [, name, operands] = /^(\S*)(.*)$/.exec(symbol.texts[i]) ?? [];
      const inLoop = closing >= 0 && target[closing] <= offset[i] && i <= closing;
      const placed =
        line[i] > 0 && (line[i] !== line[i - 1] || file[i] !== file[i - 1] || margin.heat(i) > 0.05);
      return margin.row(
        i,
        h("div", `number line${inLoop ? " in-loop" : ""}`, address(i)),
        h(
          "div",
          { class: "text", title: symbol.texts[i] },
          h("span", "word", name),
          operands,
          backwards.includes(i) && h("span", "loop-share", "↑ back"),
        ),
        h("div", "text faint", placed && brief(source(i))),
      );
    },
    onSelect(i) {
      const reach = (/** @type {number} */ jump) => offset[jump] - target[jump];
      closing =
        backwards
          .filter((jump) => target[jump] <= offset[i] && i <= jump)
          .sort((a, b) => reach(a) - reach(b))[0] ?? -1;
      list.draw();
      describe(
        "Instruction",
        `${address(i)}  ${symbol.texts[i]}`,
        line[i] > 0 &&
          h(
            "p",
            "links",
            h(
              "a",
              { href: link("source", { file: file[i], line: line[i] }) },
              profile.place(file[i], line[i]),
            ),
          ),
        profile.data.skids &&
          note("A sample usually lands on the instruction after the one that was slow, or a few later."),
        part("On this instruction", figuresOf(profile, sums, i, profile.whole.total)),
        part("Symbol", note(brief(symbol.name, 2000))),
      );
    },
    onOpen(i) {
      if (target[i] >= 0) list.select(offset.indexOf(target[i]), true);
      else if (line[i]) go("source", { file: file[i], line: line[i] });
    },
  });
  const width = Math.min(
    40,
    largest(symbol.texts, (each) => each.length),
  );
  margin.layOut(
    list,
    `${Math.max(6, symbol.address.length) * 7.3 + 26}px ${width * 7.3 + 20}px minmax(0,1fr)`,
    width + 20,
  );
  list.reset(steps.length);
  const onLine = steps.filter(
    (i) => String(line[i]) === parameter("line") && String(file[i]) === parameter("file"),
  );
  const hottest = (onLine.length ? onLine : steps).reduce((best, i) =>
    margin.heat(i) > margin.heat(best) ? i : best,
  );
  list.select(hottest, true);
  return withTools(
    [finder(list, (i) => `${symbol.texts[i]} ${source(i)}`), chooser],
    h(
      "div",
      "with-strip",
      list.element,
      heatStrip(list, (i) => margin.heat(i)),
    ),
  );
}

/** @param {Profile} profile */
export function instructionsView(profile) {
  const { symbols } = profile.data;
  const routine = indexParameter("routine", profile.names.length);
  const heat = (/** @type {number} */ index) => {
    const sums = Sums.unpack(symbols[index].sums, profile.figures.scales);
    return indexes(sums.count).reduce((sum, row) => sum + profile.event.value(sums, row), 0);
  };
  const all = profile.once("symbols", () =>
    indexes(symbols.length)
      .map((index) => [index, heat(index)])
      .sort((a, b) => b[1] - a[1]),
  );
  const own = all.filter(([index]) => routine < 0 || symbols[index].routines.includes(routine));
  const total = profile.event.value(profile.whole.total, 0);
  const asked = indexParameter("symbol", symbols.length);
  const chosen = asked >= 0 ? asked : own[0]?.[0];
  if (chosen === undefined) {
    describeRoutine(profile, routine);
    return lacking(
      `No instructions for ${brief(profile.names[routine], 80)}`,
      "The page holds those of the hottest symbols only. jprof source -asm -routine NAME shows any that the profile has.",
    );
  }
  return listing(
    profile,
    symbols[chosen],
    choice(
      "Symbol",
      all.map(([index, sum]) => [
        String(index),
        `${brief(symbols[index].title, 60)}: ${percent(sum / total)}`,
      ]),
      String(chosen),
      (symbol) => go("instructions", { symbol, routine: symbols[Number(symbol)].routines[0] }),
    ),
  );
}
