// The header: what the page is of, and the choices that all views share.

import { anchor, go, link, parameterNames, segments, viewName } from "./address.js";
import { button, choice, h } from "./dom.js";
import { open } from "./links.js";
import { baseName, brief, counted, seconds } from "./numbers.js";
import { routineKeys } from "./profile.js";
import { selectedSpot, spotThing } from "./spots.js";
import { selected, selecting } from "./things.js";

/** @import {Child} from "./dom.js" */
/** @import {Profile} from "./profile.js" */
/** @import {PageData} from "./types.js" */
/** @import {View} from "./views.js" */

/** @param {Profile} profile @param {number} step from the selected one; 0 for the hottest */
export function openHotSpot(profile, step) {
  const rank = step && selectedSpot(profile) >= 0 ? selectedSpot(profile) + step : 0;
  if (profile.hasLines) open(profile, spotThing(profile, rank), { view: "source" });
}

/**
 * The same view of the other profile, with the same routine and event. Lines, threads and times are each side's own.
 *
 * @param {PageData} page
 * @param {Profile} profile
 */
function otherSide({ comparison, profiles }, profile) {
  const side = 1 - profile.side;
  const { routine } = selected(profile);
  const changes = selecting(profile, { routine });
  // The comparison knows a routine that was renamed.
  const pair = (comparison?.quantities ?? [])
    .flatMap(({ changes: all }) => all[0]?.rows ?? [])
    .find(({ places }) => routine !== undefined && places?.[profile.side]?.routine === routine);
  const other = pair?.places?.[side]?.routine;
  const own = parameterNames(/\.(open|of|region|zoom|sight)$/).map((name) => [name, null]);
  return link(viewName(), {
    ...Object.fromEntries(own),
    ...changes,
    ...(other !== undefined && { routine: routineKeys(profiles[side]).of(other) }),
    side: side || null,
    event: profile.event.name,
    from: null,
    to: null,
    ...(parameterNames(/^loops\.only$/).length > 0 &&
      other !== undefined && { "loops.only": routineKeys(profiles[side]).of(other) }),
  });
}

/** @param {PageData} page @param {Profile} profile @param {View} view */
function controls(page, profile, view) {
  const { range, data } = profile;
  const sides = ["Before", "After"].map((text, side) => {
    const address = () => (side === profile.side ? link("") : otherSide(page, profile));
    return /** @type {[string, () => string, boolean]} */ ([text, address, side === profile.side]);
  });
  return [
    range &&
      button(`${seconds(range[0])} to ${seconds(range[1])} ✕`, () => go("", { from: null, to: null }), {
        class: "range",
        title: `Back to ${profile.extent()} (Esc)`,
      }),
    page.profiles.length > 1 && segments(sides),
    !view.fixed &&
      profile.events().length > 1 &&
      choice(
        "Event",
        profile.events().map(({ name, label }) => [name, label]),
        profile.event.name,
        (event) => go("", { event }),
      ),
    profile.hasCode &&
      Object.keys(data.sources).length > 0 &&
      h(
        "span",
        "joined",
        button("Hottest spot", () => openHotSpot(profile, 0), { class: "hot", title: "H" }),
        button("Next", () => openHotSpot(profile, 1), { title: "The next hottest (N)" }),
      ),
  ];
}

/** @param {PageData} page @param {Profile | undefined} profile undefined where the view is of none, or of both @param {View} view @param {Child[]} buttons */
export function headerOf(page, profile, view, buttons) {
  const shown = profile ? [profile.data] : page.profiles;
  const title = shown.map((data) => data.name).join(" → ") || page.title;
  const names = page.profiles.map((data) => baseName(data.name));
  const apart = new Set(names).size === names.length && names.every(Boolean);
  const warnings = profile?.data.warnings ?? 0;
  return h(
    "div",
    {},
    h("span", "brand", "jprof"),
    h("h1", { title }, (apart && shown.map((data) => baseName(data.name)).join(" → ")) || title),
    [...new Set(shown.flatMap((data) => data.badges))].map((badge) => h("span", `badge ${badge}`, badge)),
    [...new Set(shown.flatMap((data) => data.limits))].map((limit) => h("span", "badge only", limit)),
    warnings > 0 && anchor(() => link("summary"), { class: "badge warning" }, counted(warnings, "warning")),
    h("code", { title: brief(profile?.data.command ?? "", 2000) }, brief(profile?.data.command ?? "")),
    profile && controls(page, profile, view),
    buttons,
  );
}
