// Scenarios in which the page must keep the user's place, and follow its options and its address.

import assert from "node:assert/strict";
import { assertNear, rows, SELECTED } from "./checks.js";

/** @import {Tab} from "./browser.js" */

const SEARCH = "main input[type=search]";

/** @param {Tab} tab */
function table(tab) {
  return tab.texts("main .head, main .row");
}

/** @param {Tab} tab @param {string} text */
async function shownRoutines(tab, text) {
  assert.deepEqual(await tab.texts("main [data-column=routine]"), [text]);
  assert.deepEqual(await tab.texts("aside h2"), [text]);
}

/** @type {import("./checks.js").Scenarios} */
export const places = {
  async places(tab) {
    for (const view of ["routines", "loops"]) {
      await tab.open("article.html", view);
      const usual = await table(tab);
      await tab.click(".head button", "routine");
      await tab.type(SEARCH, "r");
      await tab.page.$eval(".menu input[name=share]", (box) => box.click());
      await tab.settle();
      const chosen = await table(tab);
      assert.notDeepEqual(chosen, usual);
      await tab.reload();
      assert.deepEqual(await table(tab), chosen);
    }

    await tab.go("routines");
    await tab.type(SEARCH, "psinv");
    await tab.click("nav a", "Summary");
    await tab.click("nav a", "Routines");
    await tab.type(SEARCH, "interp");
    await shownRoutines(tab, "interp");
    await tab.click("nav a", "Summary");
    await tab.click(".findings a", "Heaviest routine");
    await tab.shows(`${SELECTED} [data-column=routine]`, /^resid$/);
    for (let i = 0; i < 4; i++) await tab.back();
    await shownRoutines(tab, "psinv");
    await tab.type(SEARCH, "no such name");
    await tab.shows("aside h2", /^No row matches$/);

    for (const view of ["loops", "instructions", "calls?calls.mode=bottom-up"]) {
      await tab.go(view);
      await tab.press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowDown");
      const before = [await table(tab), await tab.texts(SELECTED)];
      await tab.click("aside .links a", "Source");
      await tab.shows("nav [aria-current]", /Source/);
      await tab.back();
      assert.deepEqual([await table(tab), await tab.texts(SELECTED)], before, view);
    }

    await tab.go("calls");
    await tab.type(SEARCH, "interp");
    await tab.press("Enter");
    await tab.shows(`${SELECTED} [data-column=routine]`, /interp$/);

    // gfortran's main only calls the program.
    await tab.go("calls?routine=main");
    await tab.click("aside .links a", "Source");
    await tab.shows(`${SELECTED} .text`, /^\s*(end )?program|^\s*use /);
    await tab.shows("aside", /in main/);

    await tab.press("h");
    await tab.shows("main .status", /^Hot spot 1 of \d+/);
    await tab.press("PageUp");
    assert.doesNotMatch((await tab.texts("main .status"))[0], /^Hot spot 1 of/);
  },

  async metrics(tab) {
    const [resid] = rows("routines.json");
    await tab.open("article.html", "routines");
    for (const text of ["A=L2_MISSES", "B=A*2", "A=L1D_REFS"]) await tab.define(text);
    assertNear((await tab.values("B"))[0], 2 * resid.L1D_REFS, "a metric of a metric");
    for (const [text, problem] of Object.entries({ "share=A": /already/, "A=B": /itself/ })) {
      await tab.define(text);
      await tab.shows(".problem", problem);
    }
    await tab.click("nav a", "Summary");
    await tab.click(".findings a", "Heaviest routine");
    await tab.reload();
    assertNear((await tab.values("A"))[0], resid.L1D_REFS, "a metric, after a link and a reload");
    await tab.click(".head button", "A (sim.)");
    await tab.click(".chip button");
    await tab.shows(".chip.broken", /^B=A\*2: The profile has no A\./);
    await tab.click(".chip button");
    assert.deepEqual(await tab.texts(".chip, .stale, [data-column=A], [data-column=B]"), []);
  },

  async sides(tab) {
    await tab.open("sorted.html", "loops");
    await tab.shows(".head [aria-sort]", /^L2_MISS_RATE/);
    await tab.open("compare.html");
    await tab.shows(".changes h2", / by loop /);
    await tab.click(".segments a", "By routine");
    await tab.page.select("[name=Measure]", "L2_MISSES");
    await tab.settle();
    const row = (await tab.texts(".changes [data-column=routine]")).indexOf("psinv");
    await tab.click(`.changes [aria-rowindex="${row + 1}"] a`, "after");
    for (const side of ["after", "before"]) {
      await tab.shows("header h1", new RegExp(`^${side}.out$`));
      await tab.shows("aside", /in psinv/);
      assert.equal(await tab.page.$eval("select[name=Event]", (select) => select.value), "L2_MISSES");
      await tab.click("header .segments a", "Before");
    }
  },

  async mangled(tab) {
    const markup = "<img src=x onerror=alert(1)>";
    await tab.open("article.html");
    for (const [address, view, said] of [
      ["rout", "routines", "no view “rout”"],
      ["suorce?routine=psinv", "source", "no view “suorce”"],
      ["gpu", "summary", "no view “gpu”"],
      [`routines?routine=${markup}`, "routines", `routine “${markup}”, which is not in this profile`],
      ["routines?routines.sort=GONE&event=GONE&side=7", "routines", "sort “GONE”"],
      ["source?file=mgrid.f90&line=99999", "source", "past the end"],
      ["source?line=-3&%E0%A4=%", "source", "means nothing"],
      ["instructions?instruction=nowhere%2B10", "instructions", "not in this page"],
      ["calls?path=down.gone&calls.mode=sideways", "calls", "no call path"],
      ["calls?calls.mode=callers&calls.region=gone", "calls", "region “gone”"],
      ["timeline?from=9&to=1&timeline.sight=NaN~1&span=1e99", "timeline", "no stretch"],
      ["bounds?row=bounds-what-holds-each:gone&scroll=page:x", "bounds", "not in this view"],
    ]) {
      await tab.go(address);
      assert.equal(await tab.page.$eval("main", (main) => main.dataset.view), view, address);
      assert.ok(
        (await tab.texts(".stale")).join().includes(said),
        `${address}: ${await tab.texts(".stale")}`,
      );
    }
    const doubling = Array.from({ length: 40 }, (_, i) => `M${i + 1}=M${i}%2BM${i}`);
    await tab.go(`routines?metrics=M0=1%0A${doubling.join("%0A")}%0A${markup}`);
    await tab.shows(".chip.broken", /too long[^]*<img src/);
    assert.deepEqual(await tab.texts("body img"), []);
  },

  async narrow(tab) {
    await tab.page.setViewport({ width: 420, height: 860 });
    await tab.open("article.html", "source");
    const start = await tab.page.$eval(`${SELECTED} .text`, (text) => text.getBoundingClientRect().left);
    assert.ok(start < 140, `the code starts at ${start}`);
    for (const view of ["calls", "routines", "loops", "threads"]) {
      await tab.go(view);
      const cut = await tab.page.$$eval(
        ".list",
        (all) => all.filter((list) => list.scrollWidth > list.clientWidth + 1).length,
      );
      assert.equal(cut, 0, view);
    }
  },

  async part(tab) {
    await tab.open("part.html", "timeline");
    await tab.shows("aside .kind", /^The part from 1\.00 ms to 900 s$/);
    for (const view of ["timeline", "threads"]) {
      await tab.go(view);
      assert.doesNotMatch((await tab.texts("#panes"))[0], /whole run/i);
    }
  },
};
