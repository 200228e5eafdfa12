// The balance among threads and ranks: of the whole run, of each heavy routine, and of the selected one.

import { indexParameter, remember } from "./address.js";
import { Balance, shadeLegend } from "./balance.js";
import { figureColumn } from "./columns.js";
import { card, facts, h, indexes, largest, meter, note, notice } from "./dom.js";
import { Sums } from "./figures.js";
import { Grid } from "./grid.js";
import { brief, measured, percent } from "./numbers.js";
import { describe, describeRoutine, figuresOf, part, UNSAMPLED } from "./properties.js";

/** @import {GridColumn} from "./grid.js" */
/** @import {Profile} from "./profile.js" */

const FEWEST_FOR_A_MAP = 33;
const MOST_ROUTINES = 30;
const LEAST_SHARE = 0.001;

/** @param {Profile} profile @param {string} name @param {Sums} sums @returns {GridColumn} */
function barColumn(profile, name, sums) {
  const { event } = profile;
  const { text } = figureColumn(event, sums);
  const value = (/** @type {number} */ row) => event.value(sums, row);
  const most = largest(indexes(sums.count), value);
  const digits = Math.max(7, event.format(most).length);
  return {
    name,
    text,
    value,
    digits,
    width: 200,
    grow: 2,
    draw: (row) => meter(text(row), value(row) / most),
  };
}

/** @param {Profile} profile @param {[string, Sums][]} parts */
function groupsCard(profile, parts) {
  const { threads, peers } = profile.data;
  const names = [...new Set(threads.groups)];
  const numbers = new Map(names.map((name, i) => [name, i]));
  const kind = peers.noun === "rank" ? "rank" : "process";
  const columns = parts.map(([title, sums]) => {
    const groups = new Sums(names.length, sums.scales);
    threads.groups.forEach((name, thread) => groups.add(numbers.get(name) ?? 0, sums, thread));
    return barColumn(profile, title, groups);
  });
  const grid = new Grid({
    name: "groups",
    rows: indexes(names.length),
    sort: kind === "rank" ? undefined : parts[0][0],
    columns: [{ name: kind, width: 200, text: (row) => names[row] }, ...columns],
  });
  return card(`${profile.event.label} by ${kind}`, grid.element);
}

/** @param {Profile} profile @param {[string, Sums][]} parts */
function threadGrid(profile, parts) {
  const { event, tables, figures, data } = profile;
  return new Grid({
    name: "threads",
    rows: indexes(tables.threads.count),
    sort: data.peers.noun === "thread" && profile.hasGroups ? parts[0][0] : undefined,
    columns: [
      { name: "thread", width: profile.hasGroups ? 230 : 100, text: (row) => profile.threadName(row) },
      ...parts.map(([title, sums]) => barColumn(profile, title, sums)),
      ...figures.all
        .filter((figure) => figure !== event)
        .map((figure) => ({
          ...figureColumn(figure, tables.threads),
          about: `In all of the thread's code. ${figure.facts.about}`,
          spare: 1,
          hidden: !figures.ratesOf(event).includes(figure),
        })),
      {
        name: "tid",
        width: 80,
        hidden: true,
        text: (row) => (data.threads.unsampled[row] ? "" : String(data.threads.tids[row])),
      },
    ],
    onSelect: (row) =>
      describe(
        "Thread",
        profile.threadName(row),
        note(
          data.threads.unsampled[row]
            ? UNSAMPLED
            : `${data.threads.groups[row]}, thread ID ${data.threads.tids[row]}`,
        ),
        parts.map(([title, sums]) => part(`I${title.slice(1)}`, figuresOf(profile, sums, row))),
      ),
  });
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

/** The heavy routines, each with its line of a heat map. @param {Profile} profile @param {Map<number, Balance>} balances @param {number} selected @param {(routine: number) => void} onSelect */
function routineGrid(profile, balances, selected, onSelect) {
  const { event, tables, data } = profile;
  const of = (/** @type {number} */ routine) => /** @type {Balance} */ (balances.get(routine));
  const share = (/** @type {number} */ routine) => profile.share(tables.routines, routine);
  const excess = (/** @type {number} */ routine) => of(routine).most - of(routine).mean;
  return new Grid({
    name: "balance",
    rows: [...balances.keys()],
    selected,
    sort: "share",
    onSelect,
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
        text: (row) => event.format(excess(row)),
        value: excess,
      },
      {
        name: `each ${data.peers.noun}, in order`,
        width: 220,
        grow: 2,
        text: () => "",
        draw: (row) => of(row).strip(),
      },
    ],
  });
}

/** @param {Profile} profile */
export function threadsView(profile) {
  const { event, tables, data } = profile;
  const heavy = profile
    .ranked()
    .slice(0, MOST_ROUTINES)
    .filter((row) => row !== profile.unsampled && profile.share(tables.routines, row) >= LEAST_SHARE);
  const asked = indexParameter("routine", profile.names.length);
  const routines = asked < 0 || heavy.includes(asked) ? heavy : [...heavy, asked];
  const splits = profile.threadsOf(routines);
  const several = data.peers.names.length > 1;
  const [cards, lists] = [h("div", "columns even"), h("div")];

  /** @param {number | undefined} routine */
  function show(routine = -1) {
    const own = splits[routines.indexOf(routine)];
    const name = brief(profile.names[routine] ?? "", 40);
    /** @type {[string, Sums][]} */
    const parts = [[`in ${profile.scope()}`, tables.threads]];
    if (own) parts.push([`in ${name}`, own]);
    const grid = threadGrid(profile, parts);
    const pick = (/** @type {number} */ peer) =>
      grid.list.select(grid.rows.indexOf(data.peers.ofThread.indexOf(peer)), true);
    if (several)
      cards.replaceChildren(
        ...parts.map(([title, sums]) => balanceCard(new Balance(profile, sums), title, pick)),
      );
    lists.replaceChildren(
      routine >= 0 && !own
        ? notice(`The page had no room to split ${name} by thread; jprof -by thread -routine NAME does.`)
        : "",
      profile.hasGroups && profile.hasTeams ? groupsCard(profile, parts) : "",
      card(`${event.label} by thread`, grid.element),
    );
    if (routine >= 0) describeRoutine(profile, routine);
    else grid.announce();
  }

  const first = asked >= 0 ? asked : routines[0];
  show(first);
  /** @type {Map<number, Balance>} */
  const balances = new Map();
  splits.forEach((sums, i) => {
    const balance = sums && new Balance(profile, sums);
    if (balance && balance.mean > 0 && (!balance.sparse || routines[i] === first))
      balances.set(routines[i], balance);
  });
  const byRoutine = routineGrid(profile, balances, first, (routine) => {
    remember({ routine });
    show(routine);
  });
  byRoutine.element.classList.add("short");
  const left = data.peers.ofThread.filter((peer, row) => peer < 0 && !data.threads.unsampled[row]).length;
  return h(
    "div",
    "scrolling",
    cards,
    several &&
      balances.size > 0 &&
      card(
        "Balance of the heaviest routines",
        byRoutine.element,
        h(
          "p",
          "note legends",
          shadeLegend(),
          left > 0 &&
            `Balance is among the ${data.peers.noun === "rank" ? "ranks" : "busiest program's threads"}; the tables below have the others too.`,
        ),
      ),
    lists,
  );
}
