// Does things at random, from a seed, and checks that Back and a reload give each screen again.

import assert from "node:assert/strict";

/** @import {Tab} from "./browser.js" */

/** In the page: all that the user can see of it, but for an open menu and a formula that is being typed. */
function screen() {
  const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
  const sum = (/** @type {string} */ text) =>
    [...text].reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) | 0, 0);
  return {
    address: location.hash.replace(/[?&]scroll=[^&]*/, ""),
    texts: all(
      "header, nav [aria-current], main .tools, main .head, main .row, main h2, main .note, main .notice, aside:not([hidden])",
    ).map((each) => each.textContent),
    chosen: all(
      "main [aria-selected=true], [aria-sort], [aria-current], [aria-pressed=true], details:not(.menu)[open] > summary",
    ).map((each) => `${each.ariaSort ?? ""} ${each.textContent}`),
    inputs: all("input:not([name=metric]), select").map((each) => {
      const { value, checked } = /** @type {HTMLInputElement} */ (each);
      return `${value} ${checked}`;
    }),
    scrolling: all(".scrolling, .list, .canvas").map(
      (each) => `${Math.round(each.scrollTop)} ${Math.round(each.scrollLeft)}`,
    ),
    drawings: all("main :is(canvas[tabindex], svg.curve)").map((each) =>
      sum(
        each instanceof HTMLCanvasElement
          ? each.toDataURL()
          : new XMLSerializer().serializeToString(each).replace(/href="[^"]*"/g, ""),
      ),
    ),
  };
}

/**
 * In the page: does one thing that the view allows, and says what.
 *
 * @param {number[]} dice from 0 up to 1
 */
function act(dice) {
  const roll = (/** @type {number} */ count) => Math.floor((dice.shift() ?? 0) * count);
  const all = (/** @type {string} */ selector) =>
    /** @type {any[]} */ ([...document.querySelectorAll(selector)]);
  const fire = (/** @type {Element} */ element, /** @type {string} */ name) =>
    element.dispatchEvent(new Event(name, { bubbles: true }));
  const press = (/** @type {Element} */ element, /** @type {string[]} */ keys) =>
    element.dispatchEvent(
      new KeyboardEvent("keydown", { key: keys[roll(keys.length)], bubbles: true, cancelable: true }),
    );
  const click = (/** @type {Element} */ element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const at = { clientX: left + roll(width), clientY: top + roll(Math.min(height, 200)) };
    element.dispatchEvent(new MouseEvent("click", { ...at, bubbles: true, cancelable: true }));
  };
  /** Each with its weight. @type {[string, number, (element: any) => void][]} */
  const actions = [
    ["nav a", 3, click],
    ["main a[href]:not([download]), aside a[href]", 3, click],
    [".segments > *, header .joined button, header button.range, .chip button", 2, click],
    ["main .row, main tbody[aria-selected], .advice, .peers div, .strip i", 3, click],
    [".head button", 2, click],
    ["main .twist", 3, click],
    ["main input[type=checkbox], main details:not(.menu) > summary", 2, (box) => box.click()],
    [
      "main .list",
      2,
      (list) => press(list, ["ArrowDown", "PageDown", "End", "ArrowUp", "ArrowLeft", "ArrowRight", "Enter"]),
    ],
    [
      "main canvas[tabindex]",
      8,
      (canvas) => press(canvas, ["+", "+", "ArrowRight", "ArrowDown", "ArrowDown", "Enter", ".", "r"]),
    ],
    ["main :is(.list, .scrolling)", 2, (list) => list.scrollTo(0, roll(list.scrollHeight))],
    [
      "select",
      1,
      (select) => {
        select.selectedIndex = roll(select.length);
        fire(select, "change");
      },
    ],
    [
      "input[type=search]",
      3,
      (box) => {
        box.value = ["", "r", "in", "e s", "1", "<b>&?#%"][roll(6)];
        fire(box, "input");
        press(box, ["Enter", "Shift"]);
      },
    ],
    [
      "input[name=metric]",
      1,
      (box) => {
        const event = box.placeholder.split(" ")[5];
        box.value = [`A=${event}`, `A=${event}/3`, `B=${event}*2`][roll(3)];
        press(box, ["Enter"]);
      },
    ],
  ];
  const possible = actions
    .filter(([selector]) => all(selector).length)
    .flatMap((action) => Array(action[1]).fill(action));
  const [selector, , perform] = possible[roll(possible.length)];
  const element = all(selector)[roll(all(selector).length)];
  const said = `${selector}: ${(element.textContent || element.name || "").slice(0, 40)}`;
  perform(element);
  return said;
}

/** Park and Miller's. @param {number} seed */
function random(seed) {
  let state = seed * 7919 + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/**
 * @param {Tab} tab
 * @param {string} file
 * @param {string} view where it starts
 * @param {number} seed
 * @param {number} steps at most 45, since a browser keeps 50 for Back
 */
export async function wander(tab, file, view, seed, steps) {
  const next = random(seed);
  const entries = () => tab.page.evaluate(() => Number(document.documentElement.dataset.steps));
  await tab.open(file, view);
  await tab.page.evaluate(() => {
    const { dataset } = document.documentElement;
    dataset.steps = "0";
    addEventListener("hashchange", () => (dataset.steps = String(Number(dataset.steps) + 1)));
  });
  /** @type {{said: string, address: string, entry: number, seen: ReturnType<typeof screen>}[]} */
  const path = [];
  for (let said = "open"; path.length <= steps; ) {
    await tab.settle();
    const [address, entry] = [await tab.page.evaluate(() => location.hash), await entries()];
    path.push({ said, address, entry, seen: await tab.page.evaluate(screen) });
    if (path.length <= steps) said = await tab.page.evaluate(act, Array.from({ length: 6 }, next));
  }
  /** @param {number} step @param {string} how */
  const compare = async (step, how) => {
    const [now, then] = [await tab.page.evaluate(screen), path[step].seen];
    // What was wrong with an address is said once, and is then no longer in it.
    for (const each of [now, then])
      each.texts = each.texts.filter((text) => !text?.endsWith("the nearest view."));
    try {
      assert.deepEqual(now, then);
    } catch (error) {
      const story = path.slice(0, step + 1).map(({ said, address }) => `${said} → ${address}`);
      throw new Error(
        `${file}, seed ${seed}: ${how} does not give the screen after\n${story.slice(-4).join("\n")}`,
        { cause: error },
      );
    }
  };
  for (let entry = path[steps].entry - 1; entry >= 0; entry--) {
    await tab.back();
    const last = path.findLastIndex((each) => each.entry === entry);
    // A link in a row selects that row on the way out.
    if (
      !/a\[href]/.test(path[last + 1].said) ||
      (await tab.page.evaluate(() => location.hash)) === path[last].address
    )
      await compare(last, "Back");
    else
      await tab.shows(
        "main [aria-selected=true]",
        new RegExp(path[last + 1].said.replace(/.*?\]: /, "").replace(/\W/g, "\\$&")),
      );
  }
  const checked = new Set();
  for (const [step, { address }] of path.entries()) {
    if (checked.has(address)) continue;
    checked.add(address);
    await tab.page.evaluate((hash) => history.replaceState(null, "", hash || "#"), address);
    await tab.reload();
    await compare(step, "a reload");
  }
}
