// Call trees: from the top, from the bottom, or up from one routine or region. A branch's children are made
// when first asked for.

import { reject } from "./address.js";
import { Sums } from "./figures.js";
import { hash } from "./keys.js";

/** @import {Profile} from "./profile.js" */
/** @import {Thing} from "./types.js" */
/**
 * @typedef {object} Branch
 * @property {number} routine
 * @property {number} depth
 * @property {number} parent
 * @property {number[]} members upwards, pairs: a row of the counts, and the node on its stack that this branch stands for
 * @property {number[]} [children]
 * @property {number[]} [ranked] a tree is of one event, so their order stays
 * @property {string} [key]
 */

export class Tree {
  /** Branch 0 is the root. @param {Profile} profile @param {"down" | "up" | "callers"} kind @param {Sums} self by node, unless members say otherwise */
  constructor(profile, kind, self) {
    this.profile = profile;
    this.kind = kind;
    this.upwards = kind !== "down";
    this.parents = profile.calls.parent;
    this.routines = profile.calls.routine;
    this.self = self;
    this.inclusive = new Sums(Math.max(2, self.count), self.scales);
    /** @type {Branch[]} */
    this.branches = [];
    /** In place of the name of the first branch's routine. */
    this.title = "";
  }

  /** @param {Profile} profile */
  static down(profile) {
    const tree = new Tree(profile, "down", profile.tables.calls);
    const { branches, parents, inclusive } = tree;
    for (let node = 0; node < parents.length; node++) {
      const depth = node ? branches[parents[node]].depth + 1 : -1;
      branches.push({
        routine: tree.routines[node],
        depth,
        parent: parents[node],
        members: [],
        children: [],
      });
    }
    for (let node = parents.length - 1; node >= 0; node--) {
      inclusive.add(node, tree.self, node);
      if (node === 0 || !inclusive.hasAny(node)) continue;
      inclusive.add(parents[node], inclusive, node);
      branches[parents[node]].children?.push(node);
    }
    return tree;
  }

  /** @param {Profile} profile */
  static up(profile) {
    const tree = new Tree(profile, "up", profile.tables.calls);
    const members = [];
    for (let node = 1; node < tree.parents.length; node++)
      if (tree.self.hasAny(node)) members.push(node, node);
    tree.branches.push({ routine: -1, depth: -1, parent: -1, members });
    tree.inclusive.add(0, profile.tables.total, 0);
    return tree;
  }

  /** Of a routine, with all that it calls. @param {Profile} profile @param {number} routine */
  static callersOf(profile, routine) {
    const tree = new Tree(profile, "callers", profile.tables.calls);
    const innermost = new Int32Array(tree.parents.length);
    const members = [];
    for (let node = 1; node < innermost.length; node++) {
      innermost[node] = tree.routines[node] === routine ? node : innermost[tree.parents[node]];
      if (innermost[node] && tree.self.hasAny(node)) members.push(node, innermost[node]);
    }
    return tree.plant(routine, members);
  }

  /** Of an OpenMP region's work. @param {Profile} profile @param {number} site */
  static callersOfRegion(profile, site) {
    const regions = profile.data.calls?.regions ?? {};
    const { nodes, sums } = /** @type {import("./types.js").RegionCalls} */ (regions[site]);
    const tree = new Tree(profile, "callers", Sums.unpack(sums, profile.figures.scales));
    tree.title = profile.data.sites[site].name;
    return tree.plant(
      profile.data.sites[site].routine ?? -1,
      nodes.flatMap((node, row) => [row, node]),
    );
  }

  /** Gives the root its only child. @param {number} routine @param {number[]} members */
  plant(routine, members) {
    this.branches.push(
      { routine: -1, depth: -1, parent: -1, members: [], children: [1] },
      { routine, depth: 0, parent: 0, members },
    );
    for (let i = 0; i < members.length; i += 2) this.inclusive.add(1, this.self, members[i]);
    return this;
  }

  /** @param {number} index */
  growUp(index) {
    const { members, depth } = this.branches[index];
    /** @type {Map<number, number>} */
    const byRoutine = new Map();
    for (let i = 0; i < members.length; i += 2) {
      const node = index === 0 ? members[i + 1] : this.parents[members[i + 1]];
      if (node <= 0) continue;
      const routine = this.routines[node];
      const child =
        byRoutine.get(routine) ?? this.addBranch({ routine, depth: depth + 1, parent: index, members: [] });
      byRoutine.set(routine, child);
      this.branches[child].members.push(members[i], node);
      this.inclusive.add(child, this.self, members[i]);
    }
    return [...byRoutine.values()];
  }

  /** @param {Branch} branch */
  addBranch(branch) {
    const sums = this.inclusive;
    if (this.branches.length >= sums.count) {
      const larger = new Sums(2 * sums.count, sums.scales);
      larger.weights.set(sums.weights);
      larger.samples.set(sums.samples);
      Object.assign(sums, larger);
    }
    return this.branches.push(branch) - 1;
  }

  /** @param {number} index */
  heat(index) {
    return this.profile.event.value(this.inclusive, index);
  }

  /** Those that have the chosen event, heaviest first. @param {number} index */
  children(index) {
    const branch = this.branches[index];
    return (branch.ranked ??= (branch.children ?? this.growUp(index))
      .filter((child) => this.heat(child) > 0)
      .sort((a, b) => this.heat(b) - this.heat(a)));
  }

  /** @param {number} index */
  name(index) {
    return (index === 1 && this.title) || (this.profile.names[this.branches[index].routine] ?? "all");
  }

  /** From the outermost branch down to this one. @param {number} index */
  path(index) {
    const path = [];
    for (let at = index; at > 0; at = this.branches[at].parent) path.push(at);
    return path.reverse();
  }

  /** What the address calls a branch. It comes of the names on its path. @param {number} index */
  key(index) {
    let key = /** @type {string} */ (this.kind);
    if (this.branches[index].key) return this.branches[index].key;
    for (const at of this.path(index))
      key = this.branches[at].key ??= hash(
        `${key} ${this.profile.keys.routine.of(this.branches[at].routine)}`,
      );
    return key;
  }

  /** The keys on the way to a branch, by which it is found again. @param {number} index */
  route(index) {
    return [this.kind, ...this.path(index).map((at) => this.key(at))].join(".");
  }

  /** The branch of a route, or the last on its way that there is. @param {string} route @param {string} name its parameter */
  follow(route, name) {
    const [kind, ...keys] = route.split(".");
    let at = 0;
    for (const key of kind === this.kind ? keys : [""]) {
      const next = this.children(at).find((child) => this.key(child) === key);
      if (next === undefined) {
        reject(name, "is no call path here");
        break;
      }
      at = next;
    }
    return at;
  }

  /** The branch that a thing is, or else its routine's heaviest; or 0. @param {Thing} thing */
  branchOf({ path, routine }) {
    const kind = path?.split(".")[0];
    // A path of another tree is none of this one's, and no mistake.
    const isOthers = kind !== this.kind && ["down", "up", "callers"].includes(kind ?? "");
    const own = path && !isOthers ? this.follow(path, "path") : 0;
    if (own || routine === undefined) return own;
    if (this.upwards) return this.children(0).find((index) => this.branches[index].routine === routine) ?? 0;
    let best = 0;
    for (let node = this.routines.indexOf(routine); node > 0; node = this.routines.indexOf(routine, node + 1))
      if (this.heat(node) > (best && this.heat(best))) best = node;
    return best;
  }

  /** @param {number} index @returns {Thing} */
  thing(index) {
    const { routine } = this.branches[index];
    return { routine: routine < 0 ? undefined : routine, path: this.route(index) };
  }
}
