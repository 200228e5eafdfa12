// A view that is made of other reports' tables: bounds, elapsed time, OpenMP, MPI, the GPU and memory.

import { SELECTION, settle, watch } from "./address.js";
import { cellText, cellValue } from "./cells.js";
import { folding } from "./controls.js";
import { curveChart } from "./curve.js";
import { card, h, prose } from "./dom.js";
import { highlighter, indentOf } from "./highlight.js";
import { isLinkable, linksOf, linkTo } from "./links.js";
import { matrixChart } from "./matrix.js";
import { commandsCard, patchCard } from "./patch.js";
import { describe } from "./properties.js";
import { choiceOfStacks, stackedTable, wholeBar } from "./stacks.js";
import { anyTable } from "./tables.js";

/** @import {Child} from "./dom.js" */
/** @import {Sheet} from "./sheet.js" */
/** @import {Panel, Section} from "./types.js" */

/** Why a loop misses and what to try, above its source. @param {Sheet} sheet @param {Panel} panel */
function adviceCard(sheet, { table, place }) {
  const { title, columns, rows, footnotes } = table;
  const { profile } = sheet;
  const texts = rows.map((row) => row.map((cell, i) => cellText(columns[i], cell)));
  const code = texts.map((row) => row[1] ?? "");
  const highlight = highlighter(profile?.data.files[place?.file ?? -1] ?? "", code, indentOf(code));
  const line = (/** @type {string[]} */ [number], /** @type {number} */ i) =>
    h(
      "div",
      { style: `--heat:${Number(cellValue(rows[i][0]) === place?.line)}` },
      h("span", "number line", number),
      h("span", "text", highlight(i)),
    );
  const source =
    profile &&
    place?.line &&
    isLinkable(profile, place) &&
    linkTo(profile, place, profile.place(place.file ?? -1, place.line));
  const element = h(
    "section",
    `card${place ? " verdict advice" : ""}`,
    source ? h("p", "links", source) : null,
    h("h2", {}, prose(title)),
    footnotes.map((text) => h("p", "sentence", prose(text))),
    rows.length > 0 && h("div", "excerpt bare", texts.map(line)),
  );
  if (!profile || !place) return element;
  element.addEventListener("click", () => sheet.pick(sheet.of(table), 0));
  watch(element, SELECTION, () => {
    const chosen = sheet.chosen();
    const isChosen = chosen.rows === sheet.of(table);
    element.setAttribute("aria-selected", String(isChosen));
    element.toggleAttribute("data-reveal", isChosen && Boolean(chosen.isNamed));
    if (isChosen) describe("Advice", title.replaceAll("`", ""), linksOf(profile, place));
  });
  return element;
}

/** @param {Sheet} sheet @param {Panel} panel */
function panelCard(sheet, panel) {
  const { shape, table, more } = panel;
  const { name } = sheet.of(table);
  if (shape === "stacked") return card(table.title, stackedTable(sheet, table, more));
  if (shape === "whole") return card(table.title, wholeBar(table));
  if (shape === "choice") return card(table.title, choiceOfStacks(sheet, table));
  if (shape === "advice") return adviceCard(sheet, panel);
  if (shape === "patch") return patchCard(table.title, panel.bytes, "advice.patch", table.footnotes);
  if (shape === "commands") return commandsCard(table.title, table.footnotes);
  if (shape === "matrix") return card(table.title, matrixChart(sheet, panel));
  if (shape === "curve") return card(table.title, curveChart(name, table, more));
  if (shape !== "folded") return card(table.title, anyTable(sheet, table));
  const isChosen = sheet.chosen().rows === sheet.of(table);
  if (isChosen) settle({ [`${name}.open`]: "yes" });
  return folding(name, h("details", "card", h("summary", {}, table.title)), false, () =>
    anyTable(sheet, table),
  );
}

/** @param {Section["caveats"]} caveats */
function caveatList(caveats) {
  return h(
    "ul",
    "caveats",
    caveats.map(({ level, text }) => h("li", {}, h("span", `badge ${level}`, level), h("span", {}, text))),
  );
}

/** @param {Sheet} sheet @param {Child} [drawing] stands after the first table */
export function sectionView(sheet, drawing) {
  const { section } = sheet;
  describe(section.title, "Nothing is selected");
  const warnings = section.caveats.filter(({ level }) => level === "warning");
  const notes = section.caveats.filter(({ level }) => level !== "warning");
  const panels = section.panels.map((panel) => panelCard(sheet, panel));
  return h(
    "div",
    "scrolling",
    warnings.length > 0 && h("section", "card warnings", caveatList(warnings)),
    section.summary.length > 0 &&
      h(
        "section",
        "card verdict",
        section.summary.map((sentence) => h("p", {}, prose(sentence))),
      ),
    panels[0],
    drawing,
    panels.slice(1),
    notes.length > 0 && card("Before you trust it", caveatList(notes)),
  );
}
