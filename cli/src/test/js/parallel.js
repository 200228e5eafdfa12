// Scenarios of OpenMP, MPI and the GPU.

import assert from "node:assert/strict";
import { assertNear, rows, SELECTED, visitAll } from "./checks.js";
import { walk } from "./walk.js";

/** @import {Tab} from "./browser.js" */

/** Each span of the timeline, as the pane describes it. @param {Tab} tab */
async function spans(tab) {
  await tab.go("timeline");
  return tab.page.evaluate(() => {
    const all = [];
    for (let span = 0; ; span++) {
      history.replaceState(null, "", `#timeline?span=${span}`);
      dispatchEvent(new Event("hashchange"));
      if (document.querySelector(".stale")) return all;
      const [kind, name, lane, start, length] = [
        ...document.querySelectorAll("aside :is(.kind, h2, dd)"),
      ].map((each) => each.textContent ?? "");
      const unit = { s: 1, ms: 1e-3, µs: 1e-6, ns: 1e-9 }[length.split(" ")[1]] ?? NaN;
      all.push({ kind, name, lane, start: parseFloat(start), length: parseFloat(length) * unit });
    }
  });
}

/** @type {import("./checks.js").Scenarios} */
export const parallel = {
  async regions(tab) {
    const teams = rows("teams.json");
    const late = teams.findIndex(({ rank, thread }) => rank === 3 && thread === 1);
    await tab.open("hybrid.html", "openmp");
    await tab.click("aside .links a", "Source");
    await tab.shows(`${SELECTED} .line`, new RegExp(`^${teams[0].line}$`));
    await tab.back();
    await tab.click("aside .links a", "Threads");
    for (const column of ["work", "CPU_TIME"]) {
      const shown = await tab.values(column);
      teams.forEach((row, i) => assertNear(shown[i], row[column], `${column} of a thread`));
    }
    const name = (await tab.texts("main [data-column=thread]"))[late];
    assert.match(name, /^rank 3, thread [2-9] \(OpenMP 1\)$/);
    await tab.click("aside .links a", "Callers");
    assert.deepEqual(
      (await tab.texts("main [data-column=routine]")).map((text) => text.replace(/\W?/, "")).slice(0, 1),
      [`step@late_thread.c:${teams[0].line}`],
    );
    assertNear(
      (await tab.values("CPU_TIME"))[0],
      teams.reduce((sum, row) => sum + row.CPU_TIME, 0),
      "a region's time",
    );
    await tab.shows("main [data-column=routine]", /main/);

    await tab.go(`threads?routine=work&thread=${encodeURIComponent(name)}`);
    await tab.shows("aside", new RegExp(`thread ID ${teams[late].tid}`));

    // The routine that makes the calls has no samples of its own, but for a stray one.
    await tab.go("routines?routine=step");
    const [own] = await tab.values("CPU_TIME", SELECTED);
    await tab.click("aside .links a", "Source");
    await tab.shows(`${SELECTED} .text`, own ? /./ : /work\(|REGION/);
    await tab.go("mpi");
    const { line } = rows("calls.json").find(({ call }) => call === "MPI_Allreduce") ?? {};
    await tab.click("[data-column=line] a", `late_thread.c:${line}`);
    await tab.shows(`${SELECTED} .text`, /MPI_Allreduce.*CALL/);
    await tab.back();
    await tab.shows(SELECTED, /^MPI_Allreducemain/);
  },

  async waits(tab) {
    for (const compiler of ["gcc", "clang"]) {
      await tab.open(`${compiler}.html`);
      const all = await spans(tab);
      for (const { wait, routine, time } of rows(`${compiler}.json`).filter(
        (row) => ["lock", "critical"].includes(row.wait) && row.time > 0.01,
      )) {
        const name = routine.startsWith("[")
          ? { lock: "locked", critical: "critical" }[String(wait)]
          : routine;
        const own = all.filter((span) => span.name.startsWith(`${name}@`));
        const found = own.find(
          ({ kind, length }) => kind === "OpenMP wait" && Math.abs(length - time) < 0.01 * time + 0.001,
        );
        assert.ok(found, `${compiler}: no wait of ${time} s among ${JSON.stringify(own)}`);
        const middle = found.start + found.length / 2;
        assert.equal(
          own.filter(
            ({ lane, start, length }) => lane === found.lane && start < middle && middle < start + length,
          ).length,
          1,
        );
      }
      assert.ok(rows(`${compiler}.json`).some(({ wait }) => wait === "lock"));
    }
    await tab.open("team.html", "openmp");
    await tab.shows("main h2", /^Overview \(/m);
    await tab.type(".detail input[type=search]", "41");
    await tab.press("Enter");
    await tab.shows(`.detail ${SELECTED} [data-column=thread]`, /^thread 41$/);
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
    await tab.shows("aside", new RegExp(`rank ${rank}.*to${to}.*bytes${bytes.toLocaleString("en-US")}$`));

    await tab.open("skewed.html", "timeline");
    await tab.shows(
      "main .notice",
      /ranks 2-3 .* aligned by MPI's collectives, and may be off by up to 2 ms/,
    );
    const calls = (await spans(tab)).filter(({ name }) => name === "MPI_Allreduce");
    assert.deepEqual(
      calls.map(({ start, length }) => Math.round(1000 * (start + length))),
      [300, 400, 500].flatMap((end) => Array(4).fill(end)),
    );
  },

  async kernels(tab) {
    await tab.open("gpu.html", "gpu");
    await tab.click("main [data-column=where] a", "acc_truth.c:12");
    await tab.shows(`${SELECTED} .text`, /#pragma acc/);
    await tab.open("log.html");
    await tab.click(".findings a", "GPU");
    const [kernel] = rows("log.json").filter(({ category }) => category === "kernel");
    assertNear((await tab.values("overhead"))[0], 1e6 * kernel.launch_overhead, "a kernel's overhead");
    await tab.shows("main [data-column=overhead]", /^[\d,.]+ µs/);
    await tab.click("details summary", "Every figure");
    await tab.shows("details [data-column=total]", /^[\d.]+ [mµ]?s$/m);
    await tab.click("aside .links a", "Source");
    await tab.shows(`${SELECTED} .line`, new RegExp(`^${kernel.line}$`));
  },

  async streams(tab) {
    await tab.open("jprof.html");
    const all = await spans(tab);
    const lanes = (/** @type {RegExp} */ name) => [
      ...new Set(all.filter((span) => name.test(span.name)).map(({ lane }) => lane.replace(/.*GPU/, "GPU"))),
    ];
    assert.deepEqual(lanes(/^main_12_gpu$/), ["GPU 1 stream 7"]);
    assert.deepEqual(lanes(/scale<float>/), ["GPU 0 stream 7"]);
    await tab.go(`timeline?span=${all.findIndex(({ name }) => name === "main_12_gpu")}`);
    await tab.click("aside .links a", "GPU details");
    await tab.shows(SELECTED, /^main:12/);
    await tab.shows(`${SELECTED} [data-column=overhead]`, /^30 µs$/);
    await walk(tab, "jprof.html");
  },
};
