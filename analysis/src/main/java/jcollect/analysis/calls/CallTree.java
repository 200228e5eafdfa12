package jcollect.analysis.calls;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;

/** Sums a dataset over paths of routines. A tree's lower levels are made only when asked for. */
public final class CallTree {
  private final Dataset data;
  private final Paths paths;

  /** The counts of the samples that end in each node. */
  private final List<Part> parts = new ArrayList<>();

  /** Some samples, with their path of nodes in the order in which the tree is being walked. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Part(int[] path, Counts counts) {}

  /** One routine at one place in a tree. */
  public final class Branch {
    private final int routine;
    private final int depth;
    private final boolean upwards;
    private final List<Part> members = new ArrayList<>();
    private final Counts inclusive = data.newCounts();
    private final Counts self = data.newCounts();

    private Branch(int routine, int depth, boolean upwards) {
      this.routine = routine;
      this.depth = depth;
      this.upwards = upwards;
    }

    public Paths.Routine routine() {
      return paths.routines().get(routine);
    }

    public int depth() {
      return depth;
    }

    /** All samples that pass through here. */
    public Counts inclusive() {
      return inclusive;
    }

    /** Those of them that were taken in this routine's own code. */
    public Counts self() {
      return self;
    }

    /** Its callees, or in a tree from the bottom its callers. */
    public List<Branch> branches() {
      return group(members, depth + 1, upwards);
    }
  }

  public CallTree(Dataset data, Paths paths) {
    this.data = data;
    this.paths = paths;
    Map<Integer, Counts> byNode = new TreeMap<>();
    for (int cell = 0; cell < data.cells(); cell++) {
      int node = paths.nodeOf(data.stack(cell));
      if (node != Paths.ROOT && data.includes(data.context(cell))) {
        data.add(cell, byNode.computeIfAbsent(node, key -> data.newCounts()));
      }
    }
    byNode.forEach(
        (node, counts) -> {
          IntArrayList path = new IntArrayList();
          for (int at = node; at != Paths.ROOT; at = paths.parent(at)) {
            path.add(at);
          }
          parts.add(new Part(path.toArray(), counts));
        });
  }

  /** From the outermost routines; or with a focus, from wherever that was first entered. */
  public List<Branch> topDown(BitSet focus) {
    List<Part> chosen = new ArrayList<>();
    for (Part part : parts) {
      int top = focus.isEmpty() ? part.path().length - 1 : outermost(part, focus);
      int[] downwards = new int[top + 1];
      Arrays.setAll(downwards, i -> part.path()[top - i]);
      chosen.add(new Part(downwards, part.counts()));
    }
    return group(chosen, 0, false);
  }

  /** From the routines that samples fell in; or with a focus, from all that it holds. */
  public List<Branch> bottomUp(BitSet focus) {
    List<Part> chosen = new ArrayList<>();
    for (Part part : parts) {
      int from = focus.isEmpty() ? 0 : outermost(part, focus);
      if (from >= 0) {
        chosen.add(
            new Part(Arrays.copyOfRange(part.path(), from, part.path().length), part.counts()));
      }
    }
    List<Branch> roots = group(chosen, 0, true);
    for (Branch root : roots) {
      for (Part part : focus.isEmpty() ? root.members : parts) {
        if (paths.routineOf(part.path()[0]) == root.routine) {
          root.self.add(part.counts());
        }
      }
    }
    return roots;
  }

  /** Each routine by itself, wherever it was called from. */
  public List<Branch> flat(BitSet focus) {
    Map<Integer, Branch> byRoutine = new TreeMap<>();
    for (Part part : parts) {
      paths.forEachRoutine(
          part.path()[0],
          routine -> {
            if (focus.isEmpty() || focus.get(routine)) {
              Branch branch = byRoutine.computeIfAbsent(routine, key -> new Branch(key, 0, false));
              branch.inclusive.add(part.counts());
              if (routine == paths.routineOf(part.path()[0])) {
                branch.self.add(part.counts());
              }
            }
          });
    }
    return List.copyOf(byRoutine.values());
  }

  /** The samples whose stacks do not reach their thread's root. */
  public Counts truncated() {
    Counts counts = data.newCounts();
    for (Part part : parts) {
      int top = paths.routineOf(part.path()[part.path().length - 1]);
      if (paths.routines().get(top).name().equals(Paths.TRUNCATED)) {
        counts.add(part.counts());
      }
    }
    return counts;
  }

  private int outermost(Part part, BitSet focus) {
    int at = part.path().length - 1;
    while (at >= 0 && !focus.get(paths.routineOf(part.path()[at]))) {
      at--;
    }
    return at;
  }

  private List<Branch> group(List<Part> members, int depth, boolean upwards) {
    Map<Integer, Branch> byRoutine = new LinkedHashMap<>();
    for (Part part : members) {
      if (depth < part.path().length) {
        Branch branch =
            byRoutine.computeIfAbsent(
                paths.routineOf(part.path()[depth]),
                routine -> new Branch(routine, depth, upwards));
        branch.members.add(part);
        branch.inclusive.add(part.counts());
        if (!upwards && depth == part.path().length - 1) {
          branch.self.add(part.counts());
        }
      }
    }
    return new ArrayList<>(byRoutine.values());
  }
}
