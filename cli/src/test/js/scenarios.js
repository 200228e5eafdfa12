// node scenarios.js NAME: what HtmlIT has a user do, with the pages and reports that it made here.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { inBrowser } from "./browser.js";

/** @import {Tab} from "./browser.js" */

const MARKUP = /<\/script><img src=x onerror=alert\(1\)>/;
const SELECTED = "[aria-selected=true]";

/** @param {string} file @returns {Record<string, any>[]} */
function rows(file) {
  const json = JSON.parse(readFileSync(file, "utf8"));
  return json.rows ?? json;
}

/** Reports round to six digits or more. @param {number} shown @param {number} wanted @param {string} what */
function assertNear(shown, wanted, what) {
  assert.ok(
    Math.abs(shown - wanted) <= 1e-5 * Math.abs(wanted) || (Number.isNaN(shown) && Number.isNaN(wanted)),
    `${what}: ${shown}, not ${wanted}`,
  );
}

/** Each view draws, keeps within the window, and has the badge. @param {Tab} tab @param {string[]} wanted @param {RegExp} badge */
async function visitAll(tab, wanted, badge, parameters = "") {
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
async function assertRoutines(tab, wanted, columns) {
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

/** @type {Record<string, (tab: Tab) => Promise<void>>} */
const scenarios = {
  async article(tab) {
    await tab.open("jprof.html");
    assert.equal((await tab.texts(".top a"))[0], "resid");
    await tab.shows(".spot", /resid[^]*do i = 1, n[^]*vectorised/);
    await tab.click(".findings a", "Heaviest routine");
    await tab.shows(`${SELECTED} [data-column=routine]`, /^resid$/);
    await tab.page.$$eval(".menu input:not(:checked)", (boxes) => boxes.forEach((box) => box.click()));
    const csv = rows("csv.json");
    await assertRoutines(
      tab,
      csv,
      Object.keys(csv[0]).filter((name) => /^[A-Z\d_]+$/.test(name)),
    );
    await tab.define("MINE = 2 * NOPE");
    await tab.shows(".problem", /no NOPE/);
    await tab.define("MINE = max(L2_MISSES, 1) / 2 ^ 2");
    assertNear((await tab.values("MINE"))[0], csv[0].L2_MISSES / 4, "a typed metric");
    await tab.open("jprof.html", tab.page.url().split("#")[1]);
    assertNear((await tab.values("MINE"))[0], csv[0].L2_MISSES / 4, "a typed metric, from a link");
    await tab.shows(".head", /MINE \(sim\.\)/);
    await tab.press("/", "p", "s", "i", "n", "v");
    assert.deepEqual(await tab.texts("main [data-column=routine]"), ["psinv"]);

    await tab.click("nav a", "Threads");
    const threads = rows("threads.json")
      .filter((row) => row.LLC_MISSES > 0)
      .map((row) => row.LLC_MISSES);
    assert.deepEqual((await tab.values("in resid")).filter(Boolean).sort(), threads.sort());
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
    await visitAll(tab, ["loops", "calls"], /simulated/);
    await tab.go("calls?mode=flame&colour=LLC_MISS_RATE");
    await tab.shows(".legend", /%/);
    await tab.press("ArrowDown", "Enter");
    assert.match(tab.page.url(), /zoom=/);
    await tab.back();
    await tab.shows("aside h2", /^all$/);
    // The simulator has no clock, so a range has only the native runs' time.
    await tab.go("routines?from=0&to=1000000");
    await tab.shows(".head [aria-sort]", /^CPU_TIME$/);
    await tab.shows(".ranged", /first native run alone/);
    assert.ok((await tab.page.pdf()).length > 1000);

    await tab.open("compare.html");
    await tab.shows(".verdict", /L2_MISSES|LLC_MISSES/);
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
    await tab.page.goto(tab.page.url().replace("calls.html", "jprof.html"));
    assert.match(
      await tab.page.$eval("body", (body) => body.innerText),
      /simulated[^]*Findings[^]*Top routines[^]*resid/,
    );
  },

  async timeline(tab) {
    await tab.open("jprof.html", "routines");
    await assertRoutines(tab, rows("whole.json"), ["CPU_TIME"]);
    await visitAll(tab, ["timeline", "openmp", "elapsed", "calls"], /sampled/);
    await tab.go("openmp");
    const work = await tab.values("work", ".detail");
    assert.equal(work.length, 2);
    work.forEach((value, thread) => assertNear(value, rows("regions.json")[thread].work, "a thread's work"));

    await tab.go("timeline");
    await tab.shows(".legend", /OpenMP work/);
    await tab.shows(".legend", /OpenMP wait/);
    await tab.press(".", "+", "ArrowRight", "Home");
    await tab.shows("aside", /Length/);
    await tab.page.mouse.move(300, 300);
    await tab.page.mouse.down();
    await tab.page.mouse.move(900, 300, { steps: 3 });
    await tab.page.mouse.up();
    await tab.click("nav a", "Routines");
    const range = new URLSearchParams(tab.page.url().split("?")[1]);
    const words = ["-format", "json", "-from", range.get("from") ?? "", "-to", range.get("to") ?? ""];
    await assertRoutines(tab, JSON.parse(execFileSync("jprof", words, { encoding: "utf8" })).rows, [
      "CPU_TIME",
    ]);
    await tab.define("LENGTH = WALL_TIME");
    assertNear(
      (await tab.values("LENGTH"))[0],
      Number(range.get("to")) - Number(range.get("from")),
      "a range's length",
    );
    await tab.click("nav a", "Threads");
    await tab.shows("main h2", /CPU_TIME in the range/);
    assert.doesNotMatch((await tab.texts("#panes"))[0], /whole run/);
    await tab.click("nav a", "OpenMP");
    await tab.shows(".notice", /of the whole run, and not of the range/);
    await visitAll(tab, [], /sampled/, `from=${range.get("from")}&to=${range.get("to")}`);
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

  async runtimes(tab) {
    await tab.open("mpi.html");
    await visitAll(tab, ["mpi", "threads", "timeline"], /sampled/);
    await tab.go("timeline");
    await tab.shows(".legend", /MPI call/);
    await tab.go("threads");
    assert.equal((await tab.texts(".card:first-child .peers i")).length, 3, "the launcher is no rank");
    await tab.go("mpi");
    const [{ rank, to, bytes }] = rows("peers.json");
    await tab.page.focus(".matrix canvas");
    await tab.press("ArrowUp", ...Array(rank).fill("ArrowDown"), ...Array(to).fill("ArrowRight"));
    await tab.shows(
      "aside",
      new RegExp(`rank ${rank} to rank ${to}.*bytes${bytes.toLocaleString("en-US")}$`),
    );
    await tab.open("gpu.html");
    await visitAll(tab, ["gpu"], /sampled|traced/);
    await tab.go("gpu");
    await tab.shows("main", /acc_truth\.c/);
    assert.ok(!(await tab.views()).includes("mpi"));
  },

  async memory(tab) {
    await tab.open("jprof.html");
    await visitAll(tab, ["memory"], /simulated/);
    await tab.go("summary");
    await tab.click(".findings a", "Advice");
    await tab.shows(".curve text", /simulated L2 128 KiB/);
    assert.ok((await tab.texts(".curve circle")).length > 20);
    await tab.shows(".verdict", /Try: /);
    for (const level of ["L1D", "L2"]) {
      await tab.click(".segments button", level);
      const [array] = await tab.texts(".short [data-column=array]");
      const [misses] = await tab.values("split");
      assert.equal(
        misses,
        Math.max(...rows("arrays.json").map((row) => row[`${level}_MISSES`])),
        `${level} of ${array}`,
      );
    }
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
    await tab.shows("main a", MARKUP);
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
    await tab.open("totals.html");
    assert.deepEqual(await tab.views(), ["summary"]);
    await tab.shows(".tile", /cycles1,000[^]*scaled up/);
  },

  async unsampled(tab) {
    await tab.open("jprof.html");
    await tab.shows(".top a", /^\[not sampled]/);
    assert.doesNotMatch((await tab.texts(".findings")).join(), /not sampled/);
    await visitAll(tab, ["threads", "calls", "timeline"], /sampled/);
    await tab.go("source?routine=0");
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
    assert.equal((await tab.texts("main .heat-map i")).length, 2 * 256);
    await tab.go("source");
    await tab.press("End");
    await tab.shows(`${SELECTED} .line`, /^100000$/);
  },
};

await inBrowser(scenarios[process.argv[2]]);
