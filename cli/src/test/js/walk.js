// Follows every link of every view, and checks where it lands against what the user could read beside it.

import assert from "node:assert/strict";

/** @import {Tab} from "./browser.js" */
/**
 * @typedef {object} Link
 * @property {string} href
 * @property {string} words its own
 * @property {string} around those of its row, or of the head of the pane that it is in
 * @property {string} place a file and a line that it speaks of, or empty
 * @property {string} kind
 */
/** @typedef {{view: string, tab: string, stale: string, lacking: string, inSight: boolean, kind: string, name: string, routine: string, head: string, side: string}} Landing */

/** The views that the pane's links name. @type {Record<string, string | undefined>} */
const VIEWS = {
  Routine: "routines",
  Loops: "loops",
  Source: "source",
  Instructions: "instructions",
  Threads: "threads",
  Ranks: "threads",
  Callers: "calls",
  OpenMP: "openmp",
  MPI: "mpi",
  Elapsed: "elapsed",
  "GPU details": "gpu",
};
/** Each would hide whatever a link leads to. */
const SEARCHES = [
  "routines",
  "loops",
  "threads",
  "threads-balance",
  "calls-tree-callers",
  "openmp-regions",
  "gpu-gpu-kernels",
];

/**
 * In the page: the links of a view, with those that the pane has for the first rows of each table.
 *
 * @param {string} address
 * @param {number} rows
 * @returns {Link[]}
 */
function collect(address, rows) {
  history.replaceState(null, "", address);
  dispatchEvent(new Event("hashchange"));
  const all = (/** @type {string} */ selector, /** @type {ParentNode} */ within = document) =>
    /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
  const words = (/** @type {Element[]} */ elements) => elements.map((each) => each.textContent).join(" ");
  /** @type {Link[]} */
  const links = [];
  const gather = (/** @type {string} */ selector) => {
    // Links take in the latest state when the user turns to one.
    dispatchEvent(new Event("contextmenu"));
    for (const link of all(`${selector} a[href]:not([download])`)) {
      const row = link.closest("tr, [role=row], li, .advice");
      const inPane = link.closest("aside .links");
      const context = inPane
        ? all("aside > div > :is(.kind, h2, .note, .facts)")
        : row
          ? all("td, th, [role=gridcell], h2", row)
          : [];
      const own = link.getAttribute("aria-label") ?? link.textContent ?? "";
      const around = `${own} ${context.map((each) => (each.matches(".facts") ? words(all("dd", each)) : each.textContent)).join(" ")}`;
      // An array's place is where it was allocated, and no link is to that.
      const spoken = around.replace(
        all("aside dt").find((each) => each.textContent === "from")?.nextSibling?.textContent ?? "",
        "",
      );
      const place = /[^\s(@,]+\.\w+:\d+/.exec(inPane || link.closest(".leading") ? spoken : own)?.[0] ?? "";
      const kind = link.closest("nav")
        ? "tab"
        : link.closest(".segments, header")
          ? "switch"
          : inPane
            ? "pane"
            : "thing";
      links.push({ href: link.getAttribute("href") ?? "", words: own, around, place, kind });
    }
  };
  all("main details.card:not([open]) > summary").forEach((each) => each.click());
  gather("body");
  for (let table = 0; table < all("main :is(.list, table.plain)").length; table++) {
    for (let row = 0; row < rows; row++) {
      const candidates = all("[aria-selected]", all("main :is(.list, table.plain)")[table]);
      const selected = candidates.findIndex((each) => each.ariaSelected === "true");
      candidates[Math.max(0, selected) + row]?.click();
      gather("aside");
    }
  }
  for (const canvas of all("main canvas[tabindex]")) {
    for (const key of [".", "ArrowDown", "."]) {
      canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
      gather("aside");
    }
  }
  return links;
}

/** In the page: what each address leads to. @param {string[]} addresses @returns {Landing[]} */
function land(addresses) {
  const text = (/** @type {string} */ selector) => document.querySelector(selector)?.textContent ?? "";
  const isInSight = (/** @type {Element} */ row) => {
    const { top } = row.getBoundingClientRect();
    const frames = [row.closest(".list"), row.closest(".scrolling"), row.closest("main")];
    return frames.every(
      (frame) =>
        !frame ||
        (top >= frame.getBoundingClientRect().top && top + 15 < frame.getBoundingClientRect().bottom),
    );
  };
  const landings = [];
  for (const address of addresses) {
    // All in one task, so that the browser paints none of them.
    history.replaceState(null, "", address);
    dispatchEvent(new Event("hashchange"));
    const [kind, name] = [text("aside .kind"), text("aside h2")];
    const head = [...document.querySelectorAll("aside > div > :is(h2, .note), aside > div > .facts dd")]
      .map((each) => each.textContent)
      .join(" ");
    const within = /^in (.*?)(, at \S+)?$/s.exec(text("aside > div > .note"))?.[1];
    landings.push({
      view: document.querySelector("main")?.dataset.view ?? "",
      tab: text("nav [aria-current]"),
      stale: text(".stale"),
      lacking: text(".lacking"),
      inSight: [...document.querySelectorAll("main [aria-selected=true]")].some(isInSight),
      kind,
      name,
      routine: ["Routine", "Call path"].includes(kind) ? name : (within ?? ""),
      head: `${kind} ${head}`,
      side: text("header .segments [aria-current]"),
    });
  }
  return landings;
}

/** @param {Link} link @param {Landing} landing */
function check({ words, around, place, kind }, landing) {
  assert.equal(landing.stale, "");
  if (kind === "tab") return assert.equal(landing.tab, words);
  if (kind === "switch") return /^(Before|After)$/.test(words) && assert.equal(landing.side, words);
  assert.equal(landing.lacking, "");
  if (kind === "pane") assert.equal(landing.view, VIEWS[words] ?? "threads");
  if (/^(before|after)$/.test(words)) assert.equal(landing.side.toLowerCase(), words);
  if (/^(Une|E)ven |^OpenMP.|^MPI[A-Z]|^Launches|^All of each/.test(words)) return; // These are to a view as a whole.
  // A lone routine's threads are in charts, with no row of its own.
  assert.ok(
    landing.inSight || (landing.view === "threads" && landing.kind === "Routine"),
    "nothing selected is in sight",
  );
  // Names are cut short, and those of namesakes have their files or their arguments added. A region's has its line.
  for (const name of landing.routine
    .replace(/ ?\(.*|…$/s, "")
    .replace(/^.*::(?=\w+$)/, "")
    .slice(0, 40)
    .split("@"))
    assert.ok(around.includes(name), `it leads to ${landing.routine}`);
  if (landing.kind === "Thread") assert.ok(around.includes(landing.name), `it leads to ${landing.name}`);
  if (!place) return;
  const [file, line] = [place.replace(/:\d+$/, "").replace(/.*\//, ""), Number(place.replace(/.*:/, ""))];
  if (landing.view === "source") assert.equal(landing.name, `${file}:${line}`);
  if (["bounds", "openmp", "gpu", "memory"].includes(landing.view))
    assert.ok(landing.head.includes(`${file}:${line}`), landing.head);
  if (landing.view === "instructions" && !around.includes("–"))
    assert.ok(landing.head.includes(`${file}:${line}`), landing.head);
}

/** Returns how many links it followed. @param {Tab} tab @param {string} file @param {number} rows of each table, whose links in the pane it follows too */
export async function walk(tab, file, rows = 1) {
  // In a low window, less is in sight by chance.
  await tab.page.setViewport({ width: 1280, height: 520 });
  await tab.open(file);
  /** By where it leads, all that a link is said to be. @type {Map<string, Link[]>} */
  const links = new Map();
  const views = await tab.views();
  const sides = views.includes("comparison") ? ["side=0", "side=1"] : [];
  for (const view of [
    ...views,
    ...views.filter((each) => each === "comparison").map((each) => `${each}?comparison.by=loop`),
  ]) {
    const hiding = SEARCHES.filter((name) => !name.startsWith(view.split("?")[0])).map(
      (name) => `${name}.search=nothing`,
    );
    const address = `#${view}${view.includes("?") ? "&" : "?"}${[...hiding, ...sides.slice(1)].join("&")}`;
    for (const link of await tab.page.evaluate(collect, address, rows)) {
      // What other views remember does not matter to this one.
      const target = link.href.slice(1).split("?")[0];
      const own = link.href
        .split(/[?&]/)
        .filter((each) => !each.includes(".search=") || each.startsWith(target));
      const key =
        link.kind === "tab" ? target : own.filter((each) => !/^scroll=|\.open=yes/.test(each)).join("&");
      const known = links.get(key) ?? [];
      if (link.kind !== "tab" || !known.length) links.set(key, [...known, link]);
    }
  }
  const landings = await tab.page.evaluate(
    land,
    [...links.values()].map(([{ href }]) => href),
  );
  const failures = [...links.values()].flatMap((alike, i) =>
    alike.flatMap((link) => {
      try {
        check(link, landings[i]);
        return [];
      } catch (error) {
        return [`${file}: “${link.words}” of “${link.around.slice(0, 150)}”, to ${link.href}: ${error}`];
      }
    }),
  );
  assert.deepEqual([...new Set(failures)].slice(0, 10), []);
  await tab.page.setViewport({ width: 1280, height: 800 });
  return links.size;
}
