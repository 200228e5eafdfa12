// The balance among threads and ranks: of the whole run, of each heavy routine, and of the selected one.

import { SELECTION, watch } from "./address.js";
import { Balance, shadeLegend } from "./balance.js";
import { figureColumn } from "./columns.js";
import { card, facts, h, indexes, largest, meter, note, notice } from "./dom.js";
import { Sums } from "./figures.js";
import { Grid } from "./grid.js";
import { linkTo, obstacle, UNSAMPLED } from "./links.js";
import { brief, measured, percent } from "./numbers.js";
import { describe, describeNoMatch, describeRoutine, figuresOf, part } from "./properties.js";
import { threadsOfRegion } from "./sheet.js";
import { rowsOfSite } from "./stacks.js";
import { select, selected } from "./things.js";

/** @import {GridColumn} from "./grid.js" */
/** @import {Profile} from "./profile.js" */

/** @typedef {{title: string, sums: Sums | null}[]} Parts all of the code, then the selected routine if there is one */

const FEWEST_FOR_A_MAP = 33;
const MOST_ROUTINES = 30;
const LEAST_SHARE = 0.001;

/** @param {Profile} profile @param {Parts} parts @param {(byThread: Sums) => Sums} regroup @returns {GridColumn[]} */
function barColumns(profile, parts, regroup = (sums) => sums) {
  const { event, tables } = profile;
  return parts.map(({ title, sums: given }, i) => {
    const sums = regroup(
      given ??
        new Sums(
          tables.threads.count,
          tables.threads.scales.map(() => NaN),
        ),
    );
    const { text } = figureColumn(event, sums);
    const value = (/** @type {number} */ row) => event.value(sums, row);
    const most = largest(indexes(sums.count), value);
    return {
      name: i ? "in routine" : "in all",
      label: title,
      hidden: !given,
      text,
      value,
      digits: Math.max(
        7,
        largest(indexes(Math.min(sums.count, 50)), (row) => text(row).length),
      ),
      width: 200,
      grow: 2,
      draw: (row) => meter(text(row), value(row) / most),
    };
  });
}

/** @param {Profile} profile @param {Parts} parts @param {(thread: number) => void} pick */
function groupsCard(profile, parts, pick) {
  const { threads, peers } = profile.data;
  const names = [...new Set(threads.groups)];
  const numbers = new Map(names.map((name, i) => [name, i]));
  const kind = peers.noun === "rank" ? "rank" : "process";
  const columns = barColumns(profile, parts, (sums) => {
    const groups = new Sums(names.length, sums.scales);
    threads.groups.forEach((name, thread) => groups.add(numbers.get(name) ?? 0, sums, thread));
    return groups;
  });
  const grid = new Grid({
    name: "threads-groups",
    label: kind,
    rows: indexes(names.length),
    sort: kind === "rank" ? undefined : "in all",
    columns: [{ name: kind, width: 200, text: (row) => names[row] }, ...columns],
    wanted: () => numbers.get(threads.groups[selected(profile).thread ?? -1]),
    onPick: (row) => pick(threads.groups.indexOf(names[row])),
  });
  return card(`${profile.event.label} by ${kind}`, grid.element);
}

/** @param {Profile} profile @param {Parts} parts @param {number} row or -1 */
function describeThread(profile, parts, row) {
  const { names, groups, tids, unsampled } = profile.data.threads;
  if (row < 0) return describeNoMatch();
  describe(
    "Thread",
    names[row],
    note(unsampled.includes(row) ? UNSAMPLED : `${groups[row]}, thread ID ${tids[row]}`),
    parts.map(({ title, sums }) => sums && part(`I${title.slice(1)}`, figuresOf(profile, sums, row))),
  );
}

/** @param {Profile} profile @param {Parts} parts @param {() => number | undefined} wanted @param {(thread: number) => void} onPick */
function threadGrid(profile, parts, wanted, onPick) {
  const { event, tables, figures, data } = profile;
  const { names, unsampled, tids } = data.threads;
  const { element } = new Grid({
    name: "threads",
    rows: indexes(tables.threads.count),
    sort: data.peers.noun === "thread" && profile.hasGroups ? "in all" : undefined,
    columns: [
      {
        name: "thread",
        width: Math.min(280, 30 + 7.2 * largest(names, (name) => name.length)),
        text: (row) => names[row],
      },
      ...barColumns(profile, parts),
      ...figures.all
        .filter((figure) => figure !== event)
        .map((figure) => ({
          ...figureColumn(figure, tables.threads),
          about: `In all of the thread's code. ${figure.facts.about}`,
          spare: 1,
          hidden: ![...figures.exposedOf(event), ...figures.ratesOf(event)].includes(figure),
        })),
      {
        name: "tid",
        width: 80,
        hidden: true,
        text: (row) => (unsampled.includes(row) ? "" : String(tids[row])),
        value: (row) => tids[row],
      },
    ],
    wanted,
    onPick,
    onShow: (row) => describeThread(profile, parts, row),
  });
  element.toggleAttribute("data-reveal", (wanted() ?? -1) >= 0);
  return element;
}

/** @param {Balance} balance @param {string} title @param {(peer: number) => void} pick */
function balanceCard(balance, title, pick) {
  const { event, values } = balance;
  return card(
    `${event.label} ${title}`,

    values.length < FEWEST_FOR_A_MAP ? balance.chart(pick) : [balance.map(pick), shadeLegend()],
    facts([
      ["least", event.format(balance.least)],
      ["mean", event.format(balance.mean)],
      ["most", event.format(balance.most)],
    ]),
    h("p", "balance", balance.sentence()),
  );
}

/** The heavy routines, each with its line of a heat map. @param {Profile} profile @param {Map<number, Balance>} balances @param {() => number | undefined} wanted @param {(routine: number) => void} onShow */
function routineGrid(profile, balances, wanted, onShow) {
  const { event, tables, data } = profile;
  const of = (/** @type {number} */ routine) => /** @type {Balance} */ (balances.get(routine));
  const share = (/** @type {number} */ routine) => profile.share(tables.routines, routine);
  const excess = (/** @type {number} */ routine) => of(routine).most - of(routine).mean;
  return new Grid({
    name: "threads-balance",
    label: "routines",
    rows: [...balances.keys()],
    sort: "share",
    wanted,
    onPick: (routine) => select(profile, { routine }),
    onShow,
    columns: [
      { name: "routine", width: 200, grow: 1, text: (row) => profile.names[row] },
      { name: "share", width: 70, text: (row) => percent(share(row)), value: share },
      {
        name: "most / mean",
        about: "1 is even. ~ marks a figure from few samples",
        width: 100,
        text: (row) => (of(row).rough ? "~" : "") + measured(of(row).ratio, ""),
        value: (row) => of(row).ratio,
      },
      {
        name: "most − mean",
        about: "What the busiest has above the mean",
        width: 110,
        spare: 2,
        text: (row) => event.format(excess(row)),
        value: excess,
      },
      {
        name: "each",
        label: `each ${data.peers.noun}, in order`,
        spare: 1,
        width: 220,
        grow: 2,
        text: () => "",
        draw: (row) => of(row).strip(),
      },
    ],
  });
}

/** A region's threads are those of its table in the section on OpenMP. @param {Profile} profile */
function regionView(profile) {
  const { site = -1 } = selected(profile);
  const found = threadsOfRegion(profile, { site });
  if (!found) return null;
  const { sheet, table } = found;
  const wanted = () => {
    const { thread } = selected(profile);
    const row = sheet.wanted(sheet.of(table));
    return row ?? table.things.findIndex((thing) => thing.site === site && thing.thread === thread);
  };
  return h(
    "div",
    "scrolling",
    profile.range && notice(`A region's figures are of ${profile.extent()}, and not of the range.`),
    h("section", "card", rowsOfSite(sheet, table, site, { name: "threads-region", wanted })),
    h("p", "links", linkTo(profile, {}, `All of each thread's code`, { view: "threads" })),
  );
}

/** @param {Profile} profile */
function codeView(profile) {
  const { event, tables, data } = profile;
  const heavy = profile
    .ranked()
    .slice(0, MOST_ROUTINES)
    .filter((row) => row !== profile.unsampled && profile.share(tables.routines, row) >= LEAST_SHARE);
  const asked = selected(profile).routine;
  const routines = asked === undefined || heavy.includes(asked) ? heavy : [...heavy, asked];
  const splits = profile.threadsOf(routines);
  const several = data.peers.names.length > 1;
  /** @type {Map<number, Balance>} */
  const balances = new Map();
  splits.forEach((sums, i) => {
    const balance = several && sums && new Balance(profile, sums);
    if (balance && balance.mean > 0 && (!balance.sparse || i === 0 || routines[i] === asked))
      balances.set(routines[i], balance);
  });
  const [cards, lists] = [h("div", "columns even"), h("div")];
  let shown = -2;

  /** @param {number} routine or -1 */
  function show(routine) {
    if (selected(profile).thread === undefined && routine >= 0) describeRoutine(profile, routine);
    if (routine === shown) return;
    shown = routine;
    const name = brief(profile.names[routine] ?? "", 40);
    const why = routine < 0 ? "" : obstacle(profile, { routine }, "threads");
    const own = why ? null : (splits[routines.indexOf(routine)] ?? null);
    /** @type {Parts} */
    const parts = [
      { title: `in ${profile.scope()}`, sums: tables.threads },
      { title: `in ${name || "a routine"}`, sums: own },
    ];
    const pick = (/** @type {number} */ thread) =>
      select(profile, { routine: routine < 0 ? undefined : routine, thread });
    const wanted = () => selected(profile).thread ?? (routine < 0 ? -1 : undefined);
    const balance = (/** @type {Parts[0]} */ { title, sums }) =>
      sums
        ? balanceCard(new Balance(profile, sums), title, (peer) => pick(data.peers.ofThread.indexOf(peer)))
        : "";
    if (several) cards.replaceChildren(...parts.map(balance));
    const lack = why
      ? `${name}: ${why}`
      : `The page had no room to split ${name} by thread; jprof -by thread -routine NAME does.`;
    lists.replaceChildren(
      routine >= 0 && !own ? notice(lack) : "",
      profile.hasGroups && profile.hasTeams ? groupsCard(profile, parts, pick) : "",
      card(`${event.label} by thread`, threadGrid(profile, parts, wanted, pick)),
    );
  }

  const routineNow = () => selected(profile).routine ?? routines[0] ?? -1;
  // A selected routine that has no balance is shown all the same, and then none of the table's is.
  const wanted = () => (balances.has(routineNow()) ? routineNow() : undefined);
  const byRoutine = balances.size > 0 && routineGrid(profile, balances, wanted, show).element;
  watch(lists, SELECTION, () => wanted() === undefined && show(routineNow()));
  if (byRoutine) byRoutine.classList.add("short");
  if (byRoutine && asked !== undefined && selected(profile).thread === undefined)
    byRoutine.toggleAttribute("data-reveal");
  const left = data.peers.ofThread.some((peer, row) => peer < 0 && !data.threads.unsampled.includes(row));
  return h(
    "div",
    "scrolling",
    cards,
    byRoutine &&
      card(
        "Balance of the heaviest routines",
        byRoutine,
        h(
          "p",
          "note legends",
          shadeLegend(),
          left &&
            `Balance is among the ${data.peers.noun === "rank" ? "ranks" : "busiest program's threads"}; the tables below have the others too.`,
        ),
      ),
    lists,
  );
}

/** @param {Profile} profile */
export function threadsView(profile) {
  return regionView(profile) ?? codeView(profile);
}
