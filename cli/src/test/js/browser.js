// Opens a page in headless Chromium, or in Firefox if $PAGE_BROWSER says so, from a file: URL with the network off.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** Milliseconds. Only a hang should ever reach it. */
const PATIENCE = 240_000;

export class Tab {
  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} file @param {string} view */
  async open(file, view = "") {
    const address = String(pathToFileURL(resolve(file)));
    if (this.page.url().startsWith(address)) await this.page.goto("about:blank");
    await this.page.goto(`${address}#${view}`);
    await this.page.waitForSelector("body.live main > *");
    await this.settle();
  }

  /** Waits until what the last action began has been drawn. */
  async settle() {
    await this.page.evaluate(async () => {
      // Frames are counted, not time. Those after the address is drawn let scrolling be noticed.
      const isDrawn = () => document.body.dataset.address === location.hash;
      for (let calm = 0; calm < 2; calm = isDrawn() ? calm + 1 : 0) {
        while (!isDrawn()) await new Promise((done) => setTimeout(done, 15));
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      }
    });
  }

  /** @param {string} selector @param {string} text that it holds */
  async click(selector, text = "") {
    const index = (await this.texts(selector)).findIndex((each) => each.includes(text));
    assert.ok(index >= 0, `no ${selector} holds ${text}`);
    await (await this.page.$$(selector))[index].click();
    await this.settle();
  }

  /** @param {import("puppeteer-core").KeyInput[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((element) => element.textContent ?? ""));
  }

  /** @param {string} selector @param {RegExp} pattern */
  async shows(selector, pattern) {
    assert.match((await this.texts(selector)).join("\n"), pattern);
  }

  /** The numbers in a column, of the rows in sight. @param {string} column @param {string} within */
  values(column, within = "main") {
    return this.page.$$eval(`${within} [data-column="${column}"]`, (all) =>
      all.map((cell) => Number(cell.getAttribute("data-value"))),
    );
  }

  /** The address of every view, with the modes of the call trees. */
  async views() {
    const ids = await this.page.$$eval("nav a", (all) => all.map((link) => link.hash.slice(1).split("?")[0]));
    const modes = ["bottom-up", "callers", "flame"].map((mode) => `calls?calls.mode=${mode}`);
    return ids.flatMap((id) => (id === "calls" ? [id, ...modes] : [id]));
  }

  async back() {
    await this.page.evaluate(() =>
      new Promise((done) => {
        addEventListener("popstate", done, { once: true });
        history.back();
      }).then(() => null),
    );
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector("body.live main > *");
    await this.settle();
  }

  /** Types in place of what a box holds. @param {string} selector @param {string} text */
  async type(selector, text) {
    await this.page.$eval(selector, (box) => /** @type {HTMLInputElement} */ (box).select());
    await this.page.type(selector, text);
    await this.settle();
  }

  /** Adds a metric. @param {string} definition */
  async define(definition) {
    await this.type("[name=metric]", definition);
    await this.press("Enter");
  }

  /** @param {string} view */
  async go(view) {
    await this.page.evaluate((hash) => void (location.hash = hash), view);
    await this.settle();
  }
}

export const IS_FIREFOX = process.env.PAGE_BROWSER === "firefox";

/** In neither does a name resolve, so nothing can be reached. @type {import("puppeteer-core").LaunchOptions} */
const BROWSER = IS_FIREFOX
  ? {
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? ["/usr/bin/firefox-esr", "/usr/bin/firefox"].find(existsSync),
      extraPrefsFirefox: { "network.dns.disabled": true, "dom.ipc.processPrelaunch.enabled": false },
    }
  : {
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      pipe: true,
      // Root has no sandbox.
      args: [
        "--no-sandbox",
        "--disable-gpu",
        "--disable-software-rasterizer",
        "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,RenderDocument,BackForwardCache",
        "--host-resolver-rules=MAP * ~NOTFOUND",
      ],
    };

/** Fails on any error in the console, and on any request. @param {(tab: Tab) => Promise<void>} work */
export async function inBrowser(work) {
  const browser = await puppeteer.launch({ ...BROWSER, timeout: PATIENCE, protocolTimeout: PATIENCE });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
    /** @type {string[]} */
    const problems = [];
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
    page.on(
      "request",
      (request) => /^(file|data|about):/.test(request.url()) || problems.push(request.url()),
    );
    if (!IS_FIREFOX) await page.setOfflineMode(true);
    await page.setViewport({ width: 1280, height: 800 });
    // A view that throws is never drawn, so there is no waiting for it.
    const thrown = new Promise((done) => page.once("pageerror", done));
    await Promise.race([work(new Tab(page)), thrown]).finally(() => assert.deepEqual(problems, []));
  } finally {
    await browser.close();
  }
}
