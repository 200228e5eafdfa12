package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.calls.CallReport;
import jcollect.analysis.calls.CallTree;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.parallel.RegionSheet;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.SpanQuery;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Run;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.StackNode;

/** The tree of calls, parents first, with the counts that end in each node. */
final class CallData {
  private static final int MOST_NODES = 60_000;
  private static final Paths.Routine LIGHTER =
      new Paths.Routine("[lighter calls]", "[lighter calls]", "", "");

  private final Paths paths;
  private final int[] keptAs;
  private final IntArrayList parents = new IntArrayList();
  private final IntArrayList routines = new IntArrayList();
  private final List<Counts> own = new ArrayList<>();
  private final List<String> cuts = new ArrayList<>();
  private final Dataset data;

  private CallData(ProfileReport report, Paths paths, CodeData code, List<String> thinned) {
    this.paths = paths;
    data = report.data();
    Counts[] counts = new Counts[paths.nodes()];
    for (int cell = 0; cell < data.cells(); cell++) {
      if (data.includes(data.context(cell))) {
        int node = paths.nodeOf(data.stack(cell));
        counts[node] = counts[node] == null ? data.newCounts() : counts[node];
        data.add(cell, counts[node]);
      }
    }
    double[] heat = heat(counts);
    double[] sorted = heat.clone();
    Arrays.sort(sorted);
    double least = sorted.length > MOST_NODES ? sorted[sorted.length - MOST_NODES] : 0;
    keptAs = new int[counts.length];
    int[] lighter = new int[counts.length];
    keptAs[Paths.ROOT] = add(-1, -1);
    for (int node = 1; node < counts.length; node++) {
      int parent = paths.parent(node);
      if (heat[node] > least) {
        keptAs[node] =
            add(keptAs[parent], code.routine(paths.routines().get(paths.routineOf(node))));
      } else if (heat[node] > 0 && (heat[parent] > least || parent == Paths.ROOT)) {
        lighter[parent] =
            lighter[parent] > 0 ? lighter[parent] : add(keptAs[parent], code.routine(LIGHTER));
        keptAs[node] = lighter[parent];
      } else {
        keptAs[node] = keptAs[parent];
      }
      if (counts[node] != null) {
        own.get(keptAs[node]).add(counts[node]);
      }
    }
    if (least > 0) {
      cuts.add(
          "The call trees keep the "
              + Numbers.of(MOST_NODES, "heaviest path")
              + "; the others are summed as "
              + LIGHTER.name()
              + ". jprof calls has all.");
      thinned.addAll(cuts);
    }
  }

  /** Absent if the profile was recorded without stacks. */
  static Optional<CallData> of(ProfileReport report, CodeData code, List<String> thinned) {
    Dataset data = report.data();
    if (data.profile().stacks().stream().allMatch(node -> node.caller() == StackNode.ROOT)) {
      return Optional.empty();
    }
    Paths paths = new Paths(data, report.view().inlining(), false);
    return paths.hasCallers() && data.cells() > 0
        ? Optional.of(new CallData(report, paths, code, thinned))
        : Optional.empty();
  }

  /** Each node's shares of all measures, summed, with those of what it calls. */
  private double[] heat(Counts[] counts) {
    double[] heat = new double[counts.length];
    for (int node = counts.length - 1; node > Paths.ROOT; node--) {
      for (int i = 0; i < data.measures().size() && counts[node] != null; i++) {
        heat[node] += counts[node].weight(i) / (double) Math.max(1, data.total().weight(i));
      }
      heat[paths.parent(node)] += heat[node];
    }
    return heat;
  }

  private int add(int parent, int routine) {
    parents.add(parent);
    routines.add(routine);
    own.add(data.newCounts());
    return own.size() - 1;
  }

  int nodeOf(int stack) {
    return keptAs[paths.nodeOf(stack)];
  }

  /**
   * For each region, its work's counts by the node of its routine: 0 where the stack lacks that.
   */
  private Map<Integer, Object> regions(FigureData figures, Referents referents) {
    Map<Integer, Map<Integer, Counts>> bySite = new TreeMap<>();
    IdentityHashMap<SpanSite, Integer> numbers = new IdentityHashMap<>();
    RegionSheet.forEachCellOfWork(
        data,
        (region, cell) -> {
          int site = numbers.computeIfAbsent(region, referents::known);
          if (site >= 0) {
            int node = nodeOf(data.stack(cell));
            while (node > 0 && routines.get(node) != referents.routineOfSite(site)) {
              node = parents.get(node);
            }
            data.add(
                cell,
                bySite
                    .computeIfAbsent(site, unseen -> new TreeMap<>())
                    .computeIfAbsent(node, unseen -> data.newCounts()));
          }
        });
    Map<Integer, Object> regions = new TreeMap<>();
    bySite.forEach(
        (site, byNode) ->
            regions.put(
                site,
                object(
                    "nodes", byNode.keySet(), "sums", figures.sums(List.copyOf(byNode.values())))));
    return regions;
  }

  private static Ints packed(IntArrayList numbers) {
    Ints column = new Ints();
    Arrays.stream(numbers.toArray()).forEach(column::add);
    return column;
  }

  Map<String, Object> describe(FigureData figures, Referents referents) {
    List<Diagnostic> caveats = new ArrayList<>();
    if (data.profile().run().hasEstimatedPaths()) {
      caveats.add(Run.ESTIMATED_PATHS);
    }
    if (IntStream.range(0, data.profile().stacks().size()).anyMatch(paths::isTruncated)) {
      caveats.addAll(CallReport.caveats(data, new CallTree(data, paths)));
    }
    return object(
        "parent",
        packed(parents),
        "routine",
        packed(routines),
        "regions",
        SpanQuery.has(data, SpanSite.Kind.TEAM) ? regions(figures, referents) : Map.of(),
        "sums",
        figures.sums(own),
        "caveats",
        Stream.concat(caveats.stream().map(Diagnostic::text), cuts.stream()).toList());
  }
}
