// Who sends to whom.

import { oneOf, remember, SELECTION, watch } from "./address.js";
import { cellText, cellValue } from "./cells.js";
import { choice, colour, h, largest, note, ramp, rampLegend, surface } from "./dom.js";
import { amount, bytes, roundStep } from "./numbers.js";
import { describe } from "./properties.js";
import { RANKS_IN_A_ROW } from "./sheet.js";
import { anyTable } from "./tables.js";
import { withTips } from "./tip.js";

/** @import {Sheet} from "./sheet.js" */
/** @import {Panel} from "./types.js" */

/** Senders down, receivers across. @param {Sheet} sheet @param {Panel} panel */
export function matrixChart(sheet, panel) {
  const { table } = panel;
  const [pairs, cells] = [sheet.of(table), sheet.of(panel)];
  const names = table.columns.map(({ name }) => name);
  const colouring = `${pairs.name}.colour`;
  const size = 1 + largest(table.rows, (row) => Math.max(cellValue(row[0]), cellValue(row[1])));
  const cell = Math.max(
    1,
    Math.min(72, Math.floor(Math.max(Math.min(480, innerWidth - 120), innerWidth / 3) / size)),
  );
  const edge = 46;
  const byPair = new Map(
    table.rows.map((row, index) => [cellValue(row[0]) * size + cellValue(row[1]), index]),
  );
  const canvas = h("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": `${table.title}. Arrows move.`,
  });
  const legend = h("span");
  let [shown, from, to] = [2, -1, -1];
  const short = (/** @type {number} */ value) =>
    table.columns[shown].name === "bytes" ? bytes(value, 3) : amount(value, "", true);

  function draw() {
    const pen = surface(canvas, edge + size * cell, edge + size * cell);
    const most = largest(table.rows, (row) => cellValue(row[shown]));
    const gap = cell > 5 ? 1 : 0;
    pen.textAlign = "center";
    pen.font = "11px system-ui, sans-serif";
    pen.fillStyle = colour("page");
    pen.fillRect(edge, edge, size * cell, size * cell);
    for (const row of table.rows.filter((each) => cellValue(each[shown]) > 0)) {
      pen.fillStyle = ramp(cellValue(row[shown]) / most);
      pen.fillRect(edge + cellValue(row[1]) * cell, edge + cellValue(row[0]) * cell, cell - gap, cell - gap);
      pen.fillStyle = cellValue(row[shown]) > 0.7 * most ? "#fff" : "#222";
      if (cell >= 56)
        pen.fillText(
          short(cellValue(row[shown])),
          edge + (cellValue(row[1]) + 0.5) * cell,
          edge + (cellValue(row[0]) + 0.5) * cell,
          cell - 6,
        );
    }
    pen.fillStyle = colour("soft");
    pen.fillText("to rank", edge + (size * cell) / 2, 12);
    pen.rotate(-Math.PI / 2);
    pen.fillText("from rank", -edge - (size * cell) / 2, 8);
    pen.rotate(Math.PI / 2);
    for (let rank = 0; rank < size; rank += Math.ceil(roundStep(Math.max(1, 30 / cell), 1))) {
      pen.fillText(String(rank), edge + (rank + 0.5) * cell, edge - 10);
      pen.fillText(String(rank), edge - 14, edge + (rank + 0.5) * cell);
    }
    pen.strokeStyle = colour("accent");
    pen.lineWidth = 2;
    if (from >= 0) pen.strokeRect(edge + to * cell, edge + from * cell, cell - gap, cell - gap);
    legend.replaceChildren(rampLegend("0", short(most)));
  }

  /** A cell with messages is its row of the table. @param {number} sender @param {number} receiver */
  function select(sender, receiver) {
    const [one, other] = [sender, receiver].map((rank) => Math.max(0, Math.min(size - 1, rank)));
    const row = byPair.get(one * size + other);
    if (row === undefined) sheet.pick(cells, one * RANKS_IN_A_ROW + other);
    else sheet.pick(pairs, row);
  }

  watch(canvas, [colouring, ...SELECTION], () => {
    const { rows, row } = sheet.chosen();
    shown = Math.max(2, names.indexOf(oneOf(colouring, names.slice(2)) || "bytes"));
    [from, to] = rows === pairs ? table.rows[row].map(cellValue) : [-1, -1];
    if (rows === cells) {
      [from, to] = [Math.floor(row / RANKS_IN_A_ROW), row % RANKS_IN_A_ROW];
      describe("Messages", `rank ${from} to rank ${to}`, note("None were seen."));
    }
    draw();
  });

  /** @type {Record<string, number[]>} */
  const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  canvas.addEventListener("click", (event) =>
    select(Math.floor((event.offsetY - edge) / cell), Math.floor((event.offsetX - edge) / cell)),
  );
  canvas.addEventListener("keydown", (event) => {
    if (!(event.key in moves) || event.altKey) return;
    select(from + moves[event.key][0], to + moves[event.key][1]);
    event.preventDefault();
  });
  canvas.addEventListener("printing", draw);
  withTips(canvas, (x, y) => {
    const row =
      x < edge || y < edge
        ? undefined
        : table.rows[byPair.get(Math.floor((y - edge) / cell) * size + Math.floor((x - edge) / cell)) ?? -1];
    if (!row) return null;
    const [sender, receiver, ...figures] = table.columns.map((heading, i) => cellText(heading, row[i]));
    return [
      `rank ${sender} to rank ${receiver}`,
      ...figures.map((text, i) => `${text} ${table.columns[i + 2].name}`),
    ];
  });
  const columns = choice(
    "Colour",
    names.slice(2).map((name) => [name, name]),
    names[shown],
    (name) => remember({ [colouring]: name }),
  );
  return [
    h("div", "tools", columns, legend),
    h("div", "beside matrix", canvas, h("div", {}, anyTable(sheet, table))),
  ];
}
