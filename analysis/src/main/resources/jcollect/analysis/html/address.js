// The page's state is its address: #view?name=value. So links and the back button work.

/** @typedef {Record<string, string | number | null>} Changes null removes one */

/** Those that go with the user from view to view. */
const LASTING = ["side", "event", "routine", "from", "to", "metrics"];

export function viewName() {
  return location.hash.slice(1).split("?")[0];
}

function parameters() {
  return new URLSearchParams(location.hash.split("?")[1] ?? "");
}

/** @param {string} name */
export function parameter(name) {
  return parameters().get(name) ?? "";
}

/** A number from 0 up to a limit, or else -1. @param {string} name @param {number} limit */
export function indexParameter(name, limit) {
  return /^\d+$/.test(parameter(name)) && Number(parameter(name)) < limit ? Number(parameter(name)) : -1;
}

/** @param {string} view or empty for this one, with all its parameters @param {Changes} changes */
export function link(view, changes = {}) {
  const kept = new URLSearchParams([...parameters()].filter(([name]) => !view || LASTING.includes(name)));
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) kept.delete(name);
    else kept.set(name, String(value));
  }
  return `#${view || viewName()}?${kept}`.replace(/\?$/, "");
}

/** @param {string} view @param {Changes} changes */
export function go(view, changes = {}) {
  location.hash = link(view, changes);
}

/**
 * Notes a choice in the address, and redraws no view.
 *
 * @param {Changes} changes
 * @param {boolean} step whether the back button should undo it
 */
export function remember(changes, step = false) {
  try {
    history[step ? "pushState" : "replaceState"](null, "", link("", changes));
  } catch {
    return; // Safari allows only so many in a while.
  }
  dispatchEvent(new Event("remembered"));
}
