// node scenarios.js NAME...: what HtmlIT has a user do, with the pages and reports that it made here.

import assert from "node:assert/strict";
import { inBrowser } from "./browser.js";
import { assertNear, assertRoutines, dragRange, report, rows, SELECTED, visitAll } from "./checks.js";
import { figures } from "./figures.js";
import { parallel } from "./parallel.js";
import { places } from "./places.js";
import { walk } from "./walk.js";
import { wander } from "./wander.js";

const MARKUP = /<\/script><img src=x onerror=alert\(1\)>/;
/** For a longer search than the tests make: SEED=7 STEPS=45 node scenarios.js states */
const [SEED, STEPS] = [Number(process.env.SEED ?? 1), Number(process.env.STEPS ?? 8)];

/** @type {import("./checks.js").Scenarios} */
const scenarios = {
  ...places,
  ...figures,
  ...parallel,

  async links(tab) {
    const fewest = { compare: 80, timed: 30, arrays: 25, hybrid: 30, clang: 8, log: 8 };
    for (const [name, count] of Object.entries(fewest))
      assert.ok((await walk(tab, `${name}.html`)) >= count, name);
  },

  async states(tab) {
    const starts = ["compare#loops", "hybrid#calls", "hybrid#timeline", "arrays#memory"];
    for (const [i, [name, view]] of starts.map((start) => start.split("#")).entries())
      await wander(tab, `${name}.html`, view, 100 * SEED + i, STEPS);
  },

  /** A little of everything, for a second browser. */
  async glance(tab) {
    await figures.memory(tab);
    await walk(tab, "hybrid.html");
    await wander(tab, "hybrid.html", "routines", SEED, STEPS);
  },

  async article(tab) {
    await tab.open("article.html");
    assert.equal((await tab.texts(".top a"))[0], "resid");
    await tab.shows(".spot", /resid[^]*do i = 1, n[^]*vectorised/);
    await tab.click(".findings a", "Heaviest routine");
    await tab.shows(`${SELECTED} [data-column=routine]`, /^resid$/);
    await tab.page.$$eval(".menu input:not(:checked)", (boxes) => boxes.forEach((box) => box.click()));
    const csv = rows("routines.json");
    await assertRoutines(
      tab,
      csv,
      Object.keys(csv[0]).filter((name) => /^[A-Z\d_]+$/.test(name)),
    );
    await tab.define("MINE = 2 * NOPE");
    await tab.shows(".problem", /no NOPE/);
    await tab.define("MINE = max(L2_MISSES, 1) / 2 ^ 2");
    assertNear((await tab.values("MINE"))[0], csv[0].L2_MISSES / 4, "a typed metric");
    await tab.open("article.html", tab.page.url().split("#")[1]);
    assertNear((await tab.values("MINE"))[0], csv[0].L2_MISSES / 4, "a typed metric, from a link");
    await tab.shows(".head", /MINE \(sim\.\)/);
    await tab.press("/", "p", "s", "i", "n", "v");
    assert.deepEqual(await tab.texts("main [data-column=routine]"), ["psinv"]);

    await tab.click("nav a", "Threads");
    const threads = rows("threads.json")
      .filter((row) => row.LLC_MISSES > 0)
      .map((row) => row.LLC_MISSES);
    assert.deepEqual((await tab.values("in routine")).filter(Boolean).sort(), threads.sort());
    await tab.click("header button", "Hottest spot");
    await tab.shows("aside", /in resid/);
    await tab.shows("aside .digest", /^vectorised/);
    await tab.shows("main .remark", /vectorised/);
    const [hottest] = await tab.texts("aside h2");
    await tab.press("n");
    assert.notEqual((await tab.texts("aside h2"))[0], hottest);
    await tab.back();
    assert.equal((await tab.texts("aside h2"))[0], hottest);
    await tab.press("Enter");
    await tab.shows("nav [aria-current]", /Instructions/);
    await tab.go("calls?calls.mode=flame&calls.colour=LLC_MISS_RATE");
    await tab.shows(".legend", /%/);
    await tab.press("ArrowDown", "Enter");
    assert.match(tab.page.url(), /zoom=/);
    await tab.back();
    assert.doesNotMatch(tab.page.url(), /zoom=/);
    // The simulator has no clock, so a range has only the native runs' time.
    await tab.go("routines?from=0&to=1000000");
    await tab.shows(".head [aria-sort]", /^CPU_TIME$/);
    await tab.shows(".ranged", /first native run alone/);
    assert.ok((await tab.page.pdf()).length > 1000);

    await tab.open("compare.html");
    await tab.shows(".verdict", /(L1D|L2|LLC)_MISSES/);
    const measures = await tab.texts("[data-column=measure]");
    const change = rows("changes.json").find((row) => row.measure === "L2_MISSES")?.change;
    assertNear((await tab.values("change", ".totals"))[measures.indexOf("L2_MISSES")], change, "the change");
    assert.equal((await tab.texts(".tile:first-child circle")).length, 6);
    await tab.shows(".diff", /do /);
    await visitAll(tab, ["comparison", "source"], /simulated/);
    await tab.go("comparison");
    await tab.click(".sides a", "after");
    await tab.shows("nav [aria-current]", /Source/);
    await tab.shows("header h1", /^after.out$/);
    await tab.open("calls.html");
    await tab.shows("main", /resid/);

    await tab.page.setJavaScriptEnabled(false);
    await tab.page.goto(tab.page.url().replace("calls.html", "article.html"));
    assert.match(
      await tab.page.$eval("body", (body) => body.innerText),
      /simulated[^]*Hot loops[^]*Findings[^]*Top routines[^]*resid/,
    );
    await tab.page.setJavaScriptEnabled(true);
  },

  async timeline(tab) {
    await tab.open("timed.html", "routines");
    await assertRoutines(tab, rows("whole.json"), ["CPU_TIME"]);
    await tab.go("openmp");
    const work = await tab.values("work", ".detail");
    assert.equal(work.length, 2);
    work.forEach((value, thread) => assertNear(value, rows("regions.json")[thread].work, "a thread's work"));

    await tab.go("timeline");
    await tab.shows(".legend", /OpenMP work/);
    await tab.shows(".legend", /OpenMP wait/);
    await tab.press(".", "+", "ArrowRight", "Home");
    await tab.shows("aside", /Length/);
    const range = await dragRange(tab);
    await tab.click("nav a", "Routines");
    await assertRoutines(tab, report("timed.out", ...range), ["CPU_TIME"]);
    await tab.define("LENGTH = WALL_TIME");
    assertNear((await tab.values("LENGTH"))[0], Number(range[3]) - Number(range[1]), "a range's length");
    await tab.click("nav a", "Threads");
    await tab.shows("main h2", /CPU_TIME in the range/);
    assert.doesNotMatch((await tab.texts("#panes"))[0], /whole run/);
    await tab.click("nav a", "OpenMP");
    await tab.shows(".notice", /of the whole run, and not of the range/);
    await visitAll(
      tab,
      ["timeline", "openmp", "elapsed", "calls"],
      /sampled/,
      `from=${range[1]}&to=${range[3]}`,
    );
  },

  async inlined(tab) {
    await tab.open("jprof.html");
    await tab.shows(".spot h2", /^Hottest spot: step, k.c:[34]$/);
  },

  async copies(tab) {
    await tab.open("jprof.html", "loops");
    const [routines, remarks] = [
      await tab.texts("main [data-column=routine]"),
      await tab.texts("[data-column=compiler]"),
    ];
    assert.match(remarks[routines.indexOf("sum<int>")], /^vectorised/);
    assert.match(remarks[routines.indexOf("sum<float>")], /^not vectorised/);
    await tab.shows("main .remark.missed", /^not vectorised/);
    await tab.shows("main .remark:not(.missed)", /^vectorised/m);
    const shares = await tab.values("share");
    const both = shares[routines.indexOf("sum<int>")] + shares[routines.indexOf("sum<float>")];
    await tab.click(`[aria-rowindex="${routines.indexOf("sum<int>") + 1}"] a`);
    await tab.shows("aside .digest", /^vectorised[^\n]*$/);
    assert.doesNotMatch((await tab.texts("#panes"))[0], /not vectori[sz]ed/);
    const [chip] = await tab.texts(".loop-share");
    assert.ok(Math.abs(parseFloat(chip.slice("loop ".length)) - 100 * both) < 0.051, chip);
  },

  async oddities(tab) {
    await tab.open("markup.html");
    await tab.shows(".facts", MARKUP);
    await tab.press("h");
    await tab.shows("main .comment", MARKUP);
    await tab.shows("aside li", MARKUP);
    await tab.shows("aside h2", /^<b>\.c:4$/);
    await visitAll(tab, ["source"], /sampled/);
    await tab.open("foreign.html", "routines");
    await tab.shows("main [data-column=routine]", MARKUP);
    for (const [file, pattern] of Object.entries({
      foreign: /Nothing here has a time|has no clock/,
      "no-source": /-no-source/,
      "no-lines": /with -g/,
      empty: /shorter -interval/,
      totals: /only totals/,
      torn: /partial/,
    })) {
      await tab.open(`${file}.html`);
      await tab.shows("main", pattern);
      await visitAll(tab, [], file === "torn" ? /partial/ : /\w/);
    }
    await tab.shows("header .warning", /\d warning/);
    // The loader may have lines where the program has none.
    await tab.open("no-lines.html", "source");
    assert.deepEqual(await tab.texts("main .code"), []);
    await tab.open("totals.html");
    assert.deepEqual(await tab.views(), ["summary"]);
    await tab.shows(".tile", /cycles1,000[^]*scaled up/);
  },

  async unsampled(tab) {
    await tab.open("jprof.html");
    await tab.shows(".top a", /^\[not sampled]/);
    assert.doesNotMatch((await tab.texts(".findings")).join(), /not sampled/);
    await visitAll(tab, ["threads", "calls", "timeline"], /sampled/);
    await tab.go("source?routine=[not sampled]");
    await tab.shows("main", /counted but not sampled/);
    await tab.go("threads");
    await tab.shows("main", /The busiest of 301 threads/);
    await tab.go("timeline");
    assert.doesNotMatch((await tab.texts("main .legend")).join(), /not sampled/);
    await tab.go("routines?from=0&to=1000");
    await assertRoutines(tab, rows("range.json"), ["PAGE_FAULTS"]);
    await tab.open("none.html");
    await tab.shows("main", /shorter -interval/);
    await visitAll(tab, [], /sampled/);
    await tab.open("compare.html");
    assert.doesNotMatch((await tab.texts(".facts")).join(), /threads: /);
    await visitAll(tab, ["comparison"], /sampled/);
  },

  async large(tab) {
    await tab.open("jprof.html");
    await tab.shows("main", /keeps 1 sample in 2/);
    await visitAll(tab, ["source", "threads", "calls", "timeline"], /sampled/);
    await tab.go("timeline?from=0&to=100");
    await tab.shows("aside .figures", /CPU_TIME1200 s/);
    await tab.press(".");
    await tab.shows("aside", /saxpy.*GPU 0 stream 7/);
    await tab.go("threads");
    const squares = await tab.page.$$eval("main .heat-map canvas", (all) =>
      all.map((map) => map.width * map.height),
    );
    assert.deepEqual(squares, [256, 256]);
    await tab.go("source");
    await tab.press("End");
    await tab.shows(`${SELECTED} .line`, /^100000$/);
  },
};

await inBrowser(async (tab) => {
  for (const name of process.argv.slice(2)) {
    await tab.page.setViewport({ width: 1280, height: 800 });
    await scenarios[name](tab);
  }
});
