// A symbol's instructions, each beside the source line that it comes from.

import { reject, SELECTION, watch } from "./address.js";
import { choice, h, indexes, lacking, largest, note, withTools } from "./dom.js";
import { linksOf, obstacle, open } from "./links.js";
import { List } from "./list.js";
import { CODE_HEIGHT, finder, heatStrip, Margin } from "./listing.js";
import { brief, percent } from "./numbers.js";
import { describe, describeRoutine, figuresOf, part } from "./properties.js";
import { instructionOf, select, selected, symbolOf } from "./things.js";

/** @import {Profile} from "./profile.js" */
/** @import {Thing} from "./types.js" */

/** The selected instruction, or else the hottest of what is selected. @param {Profile} profile */
function target(profile) {
  const thing = selected(profile);
  const [, key, offset] = /^([^]*)\+([\da-f]+)$/.exec(thing.instruction ?? "") ?? [];
  const symbol = key ? profile.keys.symbol.find(key) : -1;
  const index = symbol < 0 ? -1 : symbolOf(profile, symbol).offset.indexOf(parseInt(offset, 16));
  if (index >= 0) return { symbol, index };
  reject("instruction", "is not in this page");
  return instructionOf(profile, thing);
}

/** @param {Profile} profile @param {number} symbol @param {number} index @returns {Thing} */
function thingAt(profile, symbol, index) {
  const { offset, file, line, routines } = symbolOf(profile, symbol);
  const { lines } = profile;
  // Inlined code counts toward its own routine, which is one of the symbol's.
  const row = lines.line.findIndex(
    (each, i) => each === line[index] && lines.file[i] === file[index] && routines.includes(lines.routine[i]),
  );
  return {
    routine: lines.routine[row] ?? routines[0],
    ...(line[index] > 0 && { file: file[index], line: line[index] }),
    instruction: `${profile.keys.symbol.of(symbol)}+${offset[index].toString(16)}`,
  };
}

/** @param {Profile} profile @param {number} chosen a symbol @param {Node} chooser */
function listing(profile, chosen, chooser) {
  const symbol = symbolOf(profile, chosen);
  const { offset, target: jumps, file, line, sums, texts } = symbol;
  const margin = new Margin(profile, sums, profile.whole.total);
  const address = (/** @type {number} */ i) =>
    (BigInt(`0x${symbol.address}`) + BigInt(offset[i])).toString(16);
  const source = (/** @type {number} */ i) =>
    `${profile.place(file[i], line[i])}  ${profile.data.sources[file[i]]?.lines[line[i] - 1]?.trim() ?? ""}`;
  const backwards = indexes(offset.length).filter((i) => jumps[i] >= 0 && jumps[i] <= offset[i]);
  /** The shortest jump back over the selected instruction, or -1. */
  let closing = -1;
  const width = Math.min(
    40,
    largest(texts, (each) => each.length),
  );
  const tracks = `${Math.max(6, symbol.address.length) * 7.3 + 26}px ${width * 7.3 + 20}px minmax(0,1fr)`;
  /** @type {List} */
  const list = new List({
    name: "instructions",
    label: "Instructions",
    rowHeight: CODE_HEIGHT,
    head: h("div", { class: "head", role: "row" }),
    row(i) {
      const [, name, operands] = /^(\S*)(.*)$/.exec(texts[i]) ?? [];
      const inLoop = closing >= 0 && jumps[closing] <= offset[i] && i <= closing;
      const placed =
        line[i] > 0 && (line[i] !== line[i - 1] || file[i] !== file[i - 1] || margin.heat(i) > 0.05);
      return margin.row(
        i,
        h("div", `number line${inLoop ? " in-loop" : ""}`, address(i)),
        h(
          "div",
          { class: "text", title: texts[i] },
          h("span", "word", name),
          operands,
          backwards.includes(i) && h("span", "loop-share", "↑ back"),
        ),
        h("div", "text faint", placed && brief(source(i))),
      );
    },
    onPick: (i) => select(profile, thingAt(profile, chosen, i)),
    onOpen(i) {
      if (jumps[i] >= 0) list.pick(offset.indexOf(jumps[i]));
      else if (line[i]) open(profile, { ...thingAt(profile, chosen, i), instruction: undefined });
    },
    onResize: () => margin.layOut(list, ["address", "instruction", "source"], tracks, width + 20),
  });
  list.setCount(offset.length);
  watch(list.element, SELECTION, () => {
    const i = target(profile)?.index ?? 0;
    const reach = (/** @type {number} */ jump) => offset[jump] - jumps[jump];
    closing =
      backwards
        .filter((jump) => jumps[jump] <= offset[i] && i <= jump)
        .sort((a, b) => reach(a) - reach(b))[0] ?? -1;
    list.show(i);
    const thing = thingAt(profile, chosen, i);
    thing.routine = selected(profile).routine ?? thing.routine;
    describe(
      "Instruction",
      `${address(i)}  ${texts[i]}`,
      note(
        `in ${brief(profile.names[thing.routine ?? 0])}${line[i] ? `, at ${profile.place(file[i], line[i])}` : ""}`,
      ),
      linksOf(profile, thing),
      profile.data.skids &&
        note("A sample usually lands on the instruction after the one that was slow, or a few later."),
      part("On this instruction", figuresOf(profile, sums, i, profile.whole.total)),
      part("Symbol", note(brief(symbol.name, 2000))),
    );
  });
  return withTools(
    [finder(list, (i) => `${texts[i]} ${source(i)}`), chooser],
    h(
      "div",
      "with-strip",
      list.element,
      heatStrip(list, (i) => margin.heat(i)),
    ),
  );
}

/** @param {Profile} profile @param {number} chosen or -1 */
function symbolChoice(profile, chosen) {
  const { symbols } = profile.data;
  const total = profile.event.value(profile.whole.total, 0);
  const heats = (/** @type {number} */ symbol) => symbolOf(profile, symbol).heats;
  const all = profile.once("symbols", () =>
    indexes(symbols.length)
      .map((symbol) => [symbol, heats(symbol).reduce((sum, heat) => sum + heat, 0)])
      .sort((a, b) => b[1] - a[1]),
  );
  /** @type {[string, string][]} */
  const options = all.map(([symbol, sum]) => [
    String(symbol),
    `${brief(symbols[symbol].title, 60)}: ${percent(sum / total)}`,
  ]);
  return choice("Symbol", chosen < 0 ? [["-1", "none"], ...options] : options, String(chosen), (value) => {
    const symbol = Number(value);
    const hottest = heats(symbol).indexOf(largest(heats(symbol), (heat) => heat));
    open(profile, thingAt(profile, symbol, hottest), { view: "instructions" });
  });
}

/** @param {Profile} profile */
export function instructionsView(profile) {
  const found = target(profile);
  if (found) return listing(profile, found.symbol, symbolChoice(profile, found.symbol));
  const thing = selected(profile);
  const { routine = -1, file = -1, line } = thing;
  if (routine >= 0) describeRoutine(profile, routine);
  return withTools(
    [symbolChoice(profile, -1)],
    lacking(
      `No instructions for ${line ? profile.place(file, line) : brief(profile.names[routine], 80)}`,
      obstacle(profile, thing, "instructions"),
    ),
  );
}
