package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Row;
import jcollect.analysis.report.Figure;
import jcollect.events.profile.Context;
import jcollect.events.profile.ProcessImage;

/**
 * Those among whom work could be even: the ranks, or else the threads of the processes that run the
 * busiest program in earnest. A launcher, or a wrapper's shell, is then no idle thread.
 *
 * @param noun "rank" or "thread"
 * @param numbers each one's rank, or its number in its process
 * @param ofThread by a thread's row: which of them it is or belongs to, or -1
 */
record Peers(String noun, List<String> names, List<Integer> numbers, List<Integer> ofThread) {
  private static final double LEAST_OF_THE_BUSIEST = 0.05;

  static Peers among(ThreadData threads, Dataset data, Figure.OfEvent event) {
    boolean ranks = data.selection().ranks().cardinality() > 1;
    Set<Integer> working = working(threads.rows, data, event);
    Map<String, Integer> indexes = new LinkedHashMap<>();
    List<Integer> numbers = new ArrayList<>();
    List<Integer> ofThread = new ArrayList<>();
    for (Row row : threads.rows) {
      Context thread = row.context();
      String name = ranks ? threads.names.ofProcess(thread) : threads.names.of(thread);
      boolean counts =
          ranks ? data.selection().rankOf(thread) >= 0 : working.contains(thread.process());
      if (counts && indexes.putIfAbsent(name, numbers.size()) == null) {
        numbers.add(ranks ? data.selection().rankOf(thread) : thread.thread());
      }
      ofThread.add(counts ? indexes.getOrDefault(name, -1) : -1);
    }
    return new Peers(ranks ? "rank" : "thread", List.copyOf(indexes.keySet()), numbers, ofThread);
  }

  private static Set<Integer> working(List<Row> threads, Dataset data, Figure.OfEvent event) {
    Map<Integer, Long> weights = new HashMap<>();
    for (Row row : threads) {
      if (!data.selection().isUnsampled(row.context())) {
        weights.merge(row.context().process(), row.counts().weight(event.index()), Long::sum);
      }
    }
    List<ProcessImage> processes = data.profile().processes();
    Set<Integer> working = new HashSet<>();
    weights.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .ifPresent(
            busiest ->
                weights.forEach(
                    (process, weight) -> {
                      if (weight >= LEAST_OF_THE_BUSIEST * busiest.getValue()
                          && processes
                              .get(process)
                              .program()
                              .equals(processes.get(busiest.getKey()).program())) {
                        working.add(process);
                      }
                    }));
    return working;
  }

  /** Sums a figure of the threads' rows. */
  double[] sums(List<Row> threads, ToDoubleFunction<Row> figure) {
    double[] sums = new double[names.size()];
    for (int i = 0; i < threads.size(); i++) {
      if (ofThread.get(i) >= 0) {
        sums[ofThread.get(i)] += figure.applyAsDouble(threads.get(i));
      }
    }
    return sums;
  }

  Map<String, Object> describe() {
    return object("noun", noun, "names", names, "numbers", numbers, "ofThread", ofThread);
  }
}
