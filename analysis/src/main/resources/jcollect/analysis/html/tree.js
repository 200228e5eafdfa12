// Call trees, from the top or from the bottom. A branch's children are made when first asked for.

import { Sums } from "./figures.js";
import { smallNumbers } from "./payload.js";

/** @import {Profile} from "./profile.js" */
/** @typedef {{routine: number, depth: number, parent: number, members: number[], children?: number[]}} Branch */

export class Tree {
  /** Branch 0 is the root. @param {Profile} profile @param {boolean} upwards */
  constructor(profile, upwards) {
    const { calls } = profile.data;
    this.profile = profile;
    this.upwards = upwards;
    this.parents = smallNumbers(calls?.parent ?? [0, 0]);
    this.routines = smallNumbers(calls?.routine ?? [0, 0]);
    this.self = profile.tables.calls;
    const count = this.parents.length;
    this.inclusive = new Sums(count, this.self.scales);
    /** @type {Branch[]} */
    this.branches = [];
    if (upwards) {
      // Its members are pairs: a node with counts, and the caller of it that this branch stands for.
      const members = [];
      for (let node = 1; node < count; node++) if (this.self.hasAny(node)) members.push(node, node);
      this.branches.push({ routine: -1, depth: -1, parent: -1, members });
      this.inclusive.add(0, profile.tables.total, 0);
    } else {
      this.growDown(count);
    }
  }

  /** @param {number} count */
  growDown(count) {
    for (let node = 0; node < count; node++) {
      const parent = this.parents[node];
      this.branches.push({
        routine: this.routines[node],
        depth: node ? this.branches[parent].depth + 1 : -1,
        parent,
        members: [],
        children: [],
      });
    }
    for (let node = count - 1; node >= 0; node--) {
      this.inclusive.add(node, this.self, node);
      if (node === 0 || !this.inclusive.hasAny(node)) continue;
      this.inclusive.add(this.parents[node], this.inclusive, node);
      this.branches[this.parents[node]].children?.push(node);
    }
  }

  /** @param {number} index */
  growUp(index) {
    const { members, depth } = this.branches[index];
    /** @type {Map<number, number>} */
    const byRoutine = new Map();
    for (let i = 0; i < members.length; i += 2) {
      const node = index === 0 ? members[i + 1] : this.parents[members[i + 1]];
      if (node === 0) continue;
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
    const children = (this.branches[index].children ??= this.growUp(index));
    return children.filter((child) => this.heat(child) > 0).sort((a, b) => this.heat(b) - this.heat(a));
  }

  /** @param {number} index */
  name(index) {
    return this.profile.names[this.branches[index].routine] ?? "all";
  }

  /** From the outermost branch down to this one. @param {number} index */
  path(index) {
    const path = [];
    for (let at = index; at > 0; at = this.branches[at].parent) path.push(at);
    return path.reverse();
  }
}
