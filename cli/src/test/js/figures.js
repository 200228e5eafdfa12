// Scenarios that hold the summary, the roofline, advice and tuning to the command line's figures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import {
  amount,
  percent,
  seconds,
} from "../../../../analysis/src/main/resources/jcollect/analysis/html/numbers.js";
import { assertNear, assertRoutines, dragRange, report, rows, SELECTED, visitAll } from "./checks.js";

/** @import {Tab} from "./browser.js" */

/** @param {Record<string, any>} row of a report @param {string} event */
function ends(row, event) {
  return [row[`${event}_low`], row[`${event}_high`]].map((value) => amount(value, "", true));
}

/** As reports write a time, which is never in microseconds. @param {number} time */
function written(time) {
  return time < 0.9995e-3 ? `${(1e3 * time).toPrecision(3)} ms` : seconds(time);
}

/** Every dot is a row of jprof roofline, and every row that can be drawn has a dot. @param {Tab} tab @param {Record<string, any>[]} wanted */
async function assertDots(tab, wanted) {
  const dots = await tab.page.$$eval(".roofline circle", (all) =>
    all.map((dot) => ({
      name: dot.closest("a")?.getAttribute("aria-label"),
      side: Number(dot.closest("a")?.getAttribute("href")?.includes("side=1")),
      level: dot.dataset.level,
      figures: [Number(dot.dataset.intensity), Number(dot.dataset.performance)],
    })),
  );
  const drawable = wanted.filter((row) => row.intensity > 0 && row.performance > 0);
  assert.ok(dots.length > 4);
  assert.equal(dots.length, drawable.length);
  for (const row of drawable) {
    const name = row.routine + (row.line ? `, mgrid.f90:${row.line}` : "");
    const dot = dots.find(
      (each) =>
        each.name === name && each.level === row.level && each.side === Number(row.profile === "after.out"),
    );
    [row.intensity, row.performance].forEach((value, i) => assertNear(dot?.figures[i] ?? NaN, value, name));
  }
}

/** The bytes that its link saves, and the text that its button copies. @param {Tab} tab @param {string} card */
async function taken(tab, card) {
  await tab.page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void (document.body.dataset.copied = text);
  });
  await tab.click(`${card} button`, "Copy");
  const [address = ""] = await tab.page.$$eval(`${card} a[download]`, (all) => all.map((link) => link.href));
  const copied = await tab.page.evaluate(() => document.body.dataset.copied ?? "");
  assert.equal((await tab.texts(`${card} pre`))[0], copied);
  return { saved: Buffer.from(address.replace(/.*,/, ""), "base64"), copied };
}

/** @param {Tab} tab @param {string} file */
async function assertPatch(tab, file) {
  const { saved, copied } = await taken(tab, ".patch");
  assert.match(copied, /^\+.*(for|do)/m);
  assert.deepEqual([saved, copied], [readFileSync(file), readFileSync(file, "utf8")]);
}

/** @type {import("./checks.js").Scenarios} */
export const figures = {
  async summary(tab) {
    const [[total], routines, bounds] = ["windows-total", "windows", "bounds"].map((name) =>
      rows(`${name}.json`),
    );
    await tab.open("windows.html");
    const tiles = await tab.texts(".tile");
    const time = /^(CPU|MODEL)_TIME/.exec(tiles[0])?.[0] ?? "no time";
    assert.ok(tiles[0].startsWith(time + written(total[time])), tiles[0]);
    const misses = tiles.find((text) => text.startsWith("L2_MISSES")) ?? "";
    assert.ok(
      misses.includes(
        `95%: ${ends(total, "L2_MISSES").join(" to ")}${amount(total.L2_EXPOSED_MISSES, "", true)} of them exposed`,
      ),
      misses,
    );
    await tab.shows(".summary > .card:has(+ .columns) h2", /^Hot loops/);
    const loops = (await tab.texts(".leading tr")).slice(1);
    assert.ok(loops.length >= 3);
    const words = new Map(Object.entries({ system: "kernel", sharing: "share", latency: "latency|TLB" }));
    loops.forEach((text, i) => {
      const { routine, line, time: own, share, headroom, bound } = bounds[i];
      const place = line ? `mgrid.f90:${line}` : "";
      assert.ok(text.startsWith(routine + place + written(own) + percent(share)), text);
      assert.match(text, new RegExp(words.get(bound) ?? bound));
      assert.ok(!headroom || text.endsWith(`${headroom.toFixed(headroom < 10 ? 1 : 0)}x`), text);
    });

    await tab.go("routines?event=L2_MISSES");
    await tab.shows(".head", /L2_MISSES[^A-Z]*share ?L2_EXPOSED_MISSES/);
    await assertRoutines(tab, routines, ["L2_MISSES", "L2_EXPOSED_MISSES"]);
    const resid = routines.find((row) => row.routine === "resid") ?? {};
    await tab.shows(
      "main [data-column=L2_MISSES]",
      new RegExp(`\\(${ends(resid, "L2_MISSES").join("–")}\\)`),
    );
  },

  async roofline(tab) {
    await tab.open("windows.html", "bounds");
    const bounds = rows("bounds.json");
    (await tab.values("headroom")).forEach((value, i) =>
      assertNear(value, bounds[i].headroom ?? NaN, "headroom"),
    );
    await assertDots(tab, rows("roofline.json"));
    const name = (await tab.texts(".roofline .name")).find((text) => text.startsWith("resid")) ?? "resid";
    await tab.click(".roofline .name", name);
    await tab.shows("aside h2", new RegExp(`^${name.replace(/.*, /, "")}$`));
    await tab.shows(`${SELECTED} .text`, /^\s*do /);

    await tab.open("compare.html", "comparison?comparison-roofline.level=every level");
    await assertDots(tab, rows("rooflines.json"));
    // Tiling spares resid a third of its lines from the last level.
    await tab.page.select("[name=Dots]", "LLC");
    await tab.settle();
    const ofResid = await tab.page.$$eval(".roofline a[aria-label^=resid] circle", (all) =>
      all
        .map((dot) => Number(dot.getAttribute("cx")))
        .sort((a, b) => a - b)
        .join(),
    );
    const moves = await tab.page.$$eval(".roofline .move", (all) =>
      all.map((line) => `${line.getAttribute("x1")},${line.getAttribute("x2")}`),
    );
    assert.ok(moves.includes(ofResid), `${ofResid} is not among ${moves}`);
  },

  async topDown(tab) {
    await tab.open("slots.html");
    const widths = await tab.page.$$eval(".stacked.slots i", (all) =>
      all.map((part) => `${part.className} ${part.style.width}`),
    );
    assert.deepEqual(widths, [
      "RETIRING 50%",
      "BAD_SPECULATION 10%",
      "FRONTEND_BOUND 15%",
      "BACKEND_BOUND 25%",
    ]);
    await tab.shows(".legends.slots", /RETIRING 50\.0%/);
  },

  async memory(tab) {
    await tab.open("arrays.html");
    await tab.click(".findings a", "Advice");
    await tab.shows(`.scrolling > ${SELECTED}:first-child`, /1\. transpose[^]*Try: /);
    await assertPatch(tab, "advised.patch");
    // The commands are those of a shell, which here only says what it was given.
    const { copied } = await taken(tab, ".commands");
    const heard = execFileSync(
      "bash",
      ["-ec", `jcollect() { echo "$@"; }; jprof() { echo "$@"; }; ${copied}`],
      { encoding: "utf8" },
    );
    assert.match(heard, /^-arrays .* -o after.out .\/transpose 512 1\ncompare arrays.out after.out\n$/);

    await tab.shows(".curve text", /simulated L2 128 KiB/);
    assert.ok((await tab.texts(".curve circle")).length > 20);
    assert.equal((await tab.values("working set"))[0], rows("reuse.json")[0].working_set);
    for (const level of ["L1D", "L2"]) {
      await tab.click(".segments button", level);
      const [misses] = await tab.values("split");
      assert.equal(misses, Math.max(...rows("arrays.json").map((row) => row[`${level}_MISSES`])), level);
    }
    await tab.go("memory?memory-by-array.sort=size");
    const sizes = (await tab.values("size")).filter(Boolean);
    assert.ok(sizes.length > 2 && sizes.every((size, i) => !i || size <= sizes[i - 1]), String(sizes));
    await visitAll(tab, ["memory"], /simulated/);
  },

  async tuning(tab) {
    const candidates = rows("candidates.json");
    await tab.open("tune.html");
    const [, after] = /takes (\S+ \S+) in place of/.exec((await tab.texts(".verdict"))[0]) ?? [];
    await tab.shows(".tile", new RegExp(`With the patch${after}`));
    const outcomes = await tab.texts("[data-column=outcome]");
    assert.ok(outcomes.includes("kept"));
    const changes = await tab.values("change");
    outcomes.forEach((outcome, i) => {
      assert.equal(outcome, candidates[i].outcome);
      assertNear(changes[i] ?? NaN, parseFloat(candidates[i].change), "a candidate's change");
    });
    await tab.click("[data-column=outcome]", "kept");
    await tab.reload();
    await tab.shows("aside", /Outcomekept[^]*The loop, as it was[^]*(for|do) /);
    await assertPatch(tab, "my work/tune.patch");
  },

  async counters(tab) {
    await tab.open("counters.html");
    const [top] = await tab.texts(".top a");
    await tab.click(".top a");
    assert.deepEqual(await tab.texts(`${SELECTED} [data-column=routine]`), [top]);
    await tab.go("timeline?event=cache-misses");
    await tab.shows(".legends", /Samples of cache-misses/);
    const range = await dragRange(tab);
    await tab.click("nav a", "Routines");
    await assertRoutines(tab, report(`${process.env.DATA}/aarch64-cache-3events.data`, ...range), [
      "cache-misses",
    ]);
    await visitAll(tab, ["timeline"], /sampled/);

    await tab.open("loads.html", "memory");
    const widths = await tab.page.$$eval("aside dd", (all) =>
      all.map((value) => (value.getBoundingClientRect().right <= innerWidth ? value.clientWidth : 0)),
    );
    assert.ok(widths.length > 2 && Math.min(...widths) > 100, String(widths));
  },
};
