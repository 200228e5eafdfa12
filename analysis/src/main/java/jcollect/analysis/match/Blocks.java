package jcollect.analysis.match;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Sets of lines, from several sides, that are compared as one. */
final class Blocks {
  private final LongIntHashMap nodes = new LongIntHashMap();
  private final IntArrayList parents = new IntArrayList();
  private final LongArrayList members = new LongArrayList();
  private final IntArrayList ends = new IntArrayList();
  private final BitSet edited = new BitSet();
  private final Map<Integer, Block> blocks = new HashMap<>();
  private final int sides;
  private int gathered;

  /** A block, with a number that is its own in the routine, and its lines on each side, or 0. */
  static final class Block {
    final int number;
    final int[] first;
    final int[] last;
    boolean edited;

    Block(int number, int sides) {
      this.number = number;
      first = new int[sides];
      last = new int[sides];
    }

    void include(int side, int line, int end) {
      first[side] = first[side] == 0 || (line > 0 && line < first[side]) ? line : first[side];
      last[side] = Math.max(last[side], end);
    }
  }

  Blocks(int sides) {
    this.sides = sides;
  }

  /** The node of a line, or of a loop that starts there and goes on to {@code end}. */
  int node(int side, int line, int end) {
    long key = ((long) side << 32) | line;
    if (!nodes.containsKey(key)) {
      nodes.put(key, parents.size());
      parents.add(parents.size());
      members.add(key);
      ends.add(end);
    }
    return nodes.get(key);
  }

  void join(int one, int other, boolean byEdit) {
    parents.set(root(one), root(other));
    if (byEdit) {
      edited.set(one);
    }
  }

  /** Ask only when all are joined. */
  Block of(int node) {
    for (; gathered < parents.size(); gathered++) {
      Block block = blocks.computeIfAbsent(root(gathered), number -> new Block(number, sides));
      block.include(
          (int) (members.get(gathered) >> 32), (int) members.get(gathered), ends.get(gathered));
      block.edited |= edited.get(gathered);
    }
    return requireNonNull(blocks.get(root(node)));
  }

  private int root(int node) {
    int at = node;
    while (parents.get(at) != at) {
      parents.set(at, parents.get(parents.get(at)));
      at = parents.get(at);
    }
    return at;
  }
}
