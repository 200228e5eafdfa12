// node screenshots.js PAGE...: every view of each, at 420, 1280 and 1920 pixels, in the dark, in print and
// without scripts. PAGE#VIEW,VIEW is just those.

import { inBrowser } from "./browser.js";

const LOOKS = /** @type {const} */ ([
  ["1280", 1280, 800, "light"],
  ["1920", 1920, 1080, "light"],
  ["dark", 1280, 800, "dark"],
  ["narrow", 420, 860, "light"],
]);

await inBrowser(async (tab) => {
  const { page } = tab;
  for (const [file, only] of process.argv.slice(2).map((word) => word.split("#"))) {
    const name = file.replace(".html", "");
    for (const [look, width, height, value] of LOOKS) {
      await page.setViewport({ width, height });
      await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      await tab.open(file);
      for (const view of only ? only.split(",") : await tab.views()) {
        const stem = `${name}-${view.replace(/\W+/g, "-")}`;
        await tab.go(view);
        await page.screenshot({ path: `${stem}-${look}.png` });
        if (look === "dark") await page.pdf({ path: `${stem}.pdf`, format: "a4" });
      }
    }
    await page.emulateMediaFeatures([]);
    await page.setJavaScriptEnabled(false);
    await page.reload();
    await page.screenshot({ path: `${name}-no-script.png` });
    await page.setJavaScriptEnabled(true);
  }
});
