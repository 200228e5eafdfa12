// A view that is made of other reports' tables: elapsed time, OpenMP, MPI, the GPU and memory.

import { curveChart } from "./curve.js";
import { card, h, prose } from "./dom.js";
import { highlighter, indentOf } from "./highlight.js";
import { matrixChart } from "./matrix.js";
import { describe } from "./properties.js";
import { choiceOfStacks, stackedTable, wholeBar } from "./stacks.js";
import { anyTable, cellText, cellValue, describeRow } from "./tables.js";

/** @import {Profile} from "./profile.js" */
/** @import {Panel, Section, Table} from "./types.js" */

/** Why a loop misses and what to try, above its source. @param {Table} table @param {Panel["place"]} place */
function adviceCard({ title, columns, rows, footnotes }, place) {
  const texts = rows.map((row) => row.map((cell, i) => cellText(columns[i], cell)));
  const code = texts.map((row) => row[1] ?? "");
  const highlight = highlighter(place?.file ?? "", code, indentOf(code));
  const line = (/** @type {string[]} */ [number], /** @type {number} */ i) =>
    h(
      "div",
      { style: `--heat:${Number(cellValue(rows[i][0]) === place?.line)}` },
      h("span", "number line", number),
      h("span", "text", highlight(i)),
    );
  return h(
    "section",
    `card${rows.length ? " verdict" : ""}`,
    h("h2", {}, prose(title)),
    footnotes.map((text) => h("p", "sentence", prose(text))),
    rows.length > 0 && h("div", "excerpt bare", texts.map(line)),
  );
}

/** @param {Profile | undefined} profile @param {Panel} panel */
function panelCard(profile, { shape, table, more, place }) {
  if (shape === "stacked") return card(table.title, stackedTable(profile, table, more));
  if (shape === "whole") return card(table.title, wholeBar(table));
  if (shape === "choice") return card(table.title, choiceOfStacks(profile, table));
  if (shape === "advice") return adviceCard(table, place);
  if (shape === "commands")
    return card(
      table.title,
      table.footnotes.map((text) => h("p", "sentence", h("code", {}, text))),
    );
  if (shape === "matrix") return card(table.title, matrixChart(table));
  if (shape === "curve") return card(table.title, curveChart(table, more));
  if (shape !== "folded") return card(table.title, anyTable(profile, table));
  const folded = h("details", "card", h("summary", {}, table.title));
  folded.addEventListener("toggle", () => folded.append(h("div", {}, anyTable(profile, table))), {
    once: true,
  });
  return folded;
}

/** @param {Section["caveats"]} caveats */
function caveatList(caveats) {
  return h(
    "ul",
    "caveats",
    caveats.map(({ level, text }) => h("li", {}, h("span", `badge ${level}`, level), h("span", {}, text))),
  );
}

/** @param {Profile | undefined} profile @param {Section} section */
export function sectionView(profile, section) {
  const first = section.panels.find(({ shape, table }) => shape === "table" && table.rows.length > 0);
  if (first) describeRow(profile, first.table, 0);
  else describe(section.title, "Nothing is selected");
  const warnings = section.caveats.filter(({ level }) => level === "warning");
  const notes = section.caveats.filter(({ level }) => level !== "warning");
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
    section.panels.map((panel) => panelCard(profile, panel)),
    notes.length > 0 && card("Before you trust it", caveatList(notes)),
  );
}
