// Text that is to be taken from the page exactly as it is: a patch, or commands.

import { button, h, note, prose } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const KINDS = { "+": "added", "-": "removed", "@": "hunk" };

/** Where the browser refuses the clipboard, the text is selected for the user's own keys. @param {string} text @param {Element} shown */
function copyButton(text, shown) {
  const said = h("span", { class: "faint", role: "status" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      said.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(shown);
      said.textContent = "Selected: copy it with Ctrl+C";
    }
  };
  return [button("Copy", copy), said];
}

/** @param {string} title @param {string[]} lines */
export function commandsCard(title, lines) {
  const text = `${lines.join("\n")}\n`;
  const shown = h("pre", "exact", text);
  return h("section", "card commands", h("h2", {}, title), h("div", "tools", copyButton(text, shown)), shown);
}

/** @param {string} title @param {string} base64 its bytes @param {string} file its name when it is saved @param {string[]} notes */
export function patchCard(title, base64, file, notes) {
  const text = new TextDecoder().decode(Uint8Array.from(atob(base64), (each) => each.charCodeAt(0)));
  const lines = text.split(/(?<=\n)/);
  const first = lines.findIndex((line) => line.startsWith("--- "));
  const kind = (/** @type {string} */ line, /** @type {number} */ i) =>
    i < first ? "preface" : /^(--- "?a|\+\+\+ "?b)\//.test(line) ? "hunk" : (KINDS[line[0]] ?? "");
  const shown = h(
    "pre",
    "exact",
    lines.map((line, i) => h("span", kind(line, i), line)),
  );
  const save = h(
    "a",
    { class: "button", download: file, href: `data:text/x-diff;base64,${base64}` },
    `Save as ${file}`,
  );
  return h(
    "section",
    "card patch",
    h("h2", {}, title),
    text && [h("div", "tools", save, copyButton(text, shown)), shown],
    text.includes("\uFFFD") && note("Its file is not UTF-8, so only the saved patch will apply."),
    notes.map((each) => h("p", text ? "note" : "sentence", prose(each))),
  );
}
