// What the scenarios share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** @import {Tab} from "./browser.js" */
/** @typedef {Record<string, (tab: Tab) => Promise<void>>} Scenarios */

export const SELECTED = "[aria-selected=true]";

/** The rows of a report that is made now. @param {string[]} words @returns {Record<string, any>[]} */
export function report(...words) {
  return JSON.parse(execFileSync("jprof", [...words, "-format", "json"], { encoding: "utf8" })).rows;
}

/** Drags across the timeline, and returns the options that choose the same range. @param {Tab} tab */
export async function dragRange(tab) {
  await tab.page.mouse.move(300, 300);
  await tab.page.mouse.down();
  await tab.page.mouse.move(900, 300, { steps: 3 });
  await tab.page.mouse.up();
  await tab.settle();
  const range = new URLSearchParams(tab.page.url().split("?")[1]);
  return ["-from", range.get("from") ?? "", "-to", range.get("to") ?? ""];
}

/** @param {string} file @returns {Record<string, any>[]} */
export function rows(file) {
  const json = JSON.parse(readFileSync(file, "utf8"));
  return json.rows ?? json;
}

/** Reports round to six digits or more. @param {number} shown @param {number} wanted @param {string} what */
export function assertNear(shown, wanted, what) {
  assert.ok(
    Math.abs(shown - wanted) <= 1e-5 * Math.abs(wanted) || (Number.isNaN(shown) && Number.isNaN(wanted)),
    `${what}: ${shown}, not ${wanted}`,
  );
}

/** Each view draws, keeps within the window, and has the badge. @param {Tab} tab @param {string[]} wanted @param {RegExp} badge */
export async function visitAll(tab, wanted, badge, parameters = "") {
  const views = await tab.views();
  for (const view of wanted) assert.ok(views.includes(view), `${view} is not among ${views.join()}`);
  for (const view of views) {
    await tab.go(parameters ? `${view}${view.includes("?") ? "&" : "?"}${parameters}` : view);
    await tab.shows("main", /\w{4}/);
    await tab.shows("header .badge", badge);
    assert.ok(
      await tab.page.evaluate(
        () =>
          document.documentElement.scrollWidth <= innerWidth &&
          document.documentElement.scrollHeight <= innerHeight,
      ),
      view,
    );
    const clipped = await tab.page.$$eval(".list:not(.code)", (all) =>
      all.filter((list) => list.scrollWidth > list.clientWidth + 1).map((list) => list.ariaLabel),
    );
    assert.deepEqual(clipped, [], view);
    assert.deepEqual(await tab.texts("body img"), []);
  }
}

/** The first routines in the table have a report's figures. @param {Tab} tab @param {Record<string, any>[]} wanted @param {string[]} columns */
export async function assertRoutines(tab, wanted, columns) {
  const names = (await tab.texts("main [data-column=routine]")).slice(0, 3);
  assert.ok(names.length > 0 && columns.length > 0);
  for (const column of columns) {
    const shown = await tab.values(column);
    names.forEach((name, i) => {
      if (name.includes(" (")) return; // Namesakes have their files added.
      const value = wanted.find((row) => row.routine === name)?.[column];
      assertNear(shown[i], value === "" || value === null ? NaN : Number(value), `${column} of ${name}`);
    });
  }
}
