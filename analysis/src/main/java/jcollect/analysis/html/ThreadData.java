package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Row;
import jcollect.analysis.query.ThreadNames;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.profile.Context;

/** The rows by thread, in their order, and each routine's weights on each thread. */
final class ThreadData {
  private static final int MOST_NUMBERS = 3_000_000;

  final List<Row> rows;
  final ThreadNames names;
  private final Dataset data;
  private final Map<Context, Integer> numbers = new HashMap<>();

  /** By context: its row, or -1 if it is not reported on. */
  private final int[] rowOfContext;

  ThreadData(ProfileReport report) {
    data = report.data();
    rows = new ArrayList<>(report.rows(List.of(Key.THREAD)));
    List<Context> contexts = data.profile().contexts();
    rows.sort(
        Comparator.comparing(
                (Row row) -> data.profile().processes().get(row.context().process()).rank(),
                Integer::compareUnsigned)
            .thenComparingInt(row -> row.context().process())
            .thenComparingInt(row -> row.context().thread()));
    names = new ThreadNames(data);
    rows.forEach(row -> numbers.putIfAbsent(row.context(), numbers.size()));
    rowOfContext = new int[contexts.size()];
    Arrays.setAll(
        rowOfContext,
        i ->
            data.selection().includes(contexts.get(i))
                ? numbers.getOrDefault(contexts.get(data.runs().representative(i)), -1)
                : -1);
  }

  int rowOf(int context) {
    return context < rowOfContext.length ? rowOfContext[context] : -1;
  }

  /** Of a thread of the first run, or -1. */
  int rowOf(Context context) {
    return numbers.getOrDefault(context, -1);
  }

  Map<String, Object> describe(CodeData code, FigureData figures, List<String> thinned) {
    Map<String, Object> fields =
        object(
            "names",
            rows.stream().map(row -> names.of(row.context())).toList(),
            "groups",
            rows.stream().map(row -> names.ofProcess(row.context())).toList(),
            "numbers",
            rows.stream().map(row -> row.context().thread()).toList(),
            "tids",
            rows.stream().map(row -> row.context().tid()).toList(),
            "unsampled",
            IntStream.range(0, rows.size())
                .filter(row -> data.selection().isUnsampled(rows.get(row).context()))
                .boxed()
                .toList(),
            "sums",
            figures.sums(rows.stream().map(Row::counts).toList()));
    fields.putAll(byRoutine(code, thinned));
    return fields;
  }

  /** For each routine: how many threads ran it, then each of them with its weights and samples. */
  private Map<String, Object> byRoutine(CodeData code, List<String> thinned) {
    int[] first = new int[code.routineCount()];
    int[] next = new int[data.cells()];
    int[] routineOfStack = new int[data.profile().stacks().size()];
    Arrays.fill(first, -1);
    Arrays.fill(routineOfStack, -1);
    for (int cell = 0; cell < next.length; cell++) {
      if (rowOf(data.context(cell)) >= 0) {
        int stack = data.stack(cell);
        if (routineOfStack[stack] < 0) {
          routineOfStack[stack] = code.routineAt(data.profile().stacks().get(stack).location());
        }
        next[cell] = first[routineOfStack[stack]];
        first[routineOfStack[stack]] = cell;
      }
    }
    int width = 2 * data.measures().size();
    long[] sums = new long[rows.size() * width];
    BitSet present = new BitSet();
    Counts running = data.newCounts();
    Ints lengths = new Ints();
    Ints threads = new Ints();
    Ints amounts = new Ints();
    int routine = 0;
    for (; routine < first.length && amounts.count() < MOST_NUMBERS; routine++) {
      for (int cell = first[routine]; cell >= 0; cell = next[cell]) {
        int row = rowOf(data.context(cell));
        present.set(row);
        addTo(sums, row * width, running, -1);
        data.add(cell, running);
        addTo(sums, row * width, running, 1);
      }
      lengths.add(present.cardinality());
      for (int row = present.nextSetBit(0); row >= 0; row = present.nextSetBit(row + 1)) {
        threads.add(row);
        for (int at = row * width; at < (row + 1) * width; at++) {
          amounts.add(sums[at]);
          sums[at] = 0;
        }
      }
      present.clear();
    }
    if (routine < first.length) {
      thinned.add("Only the " + Numbers.of(routine, "heaviest routine") + " are split by thread.");
    }
    return object("lengths", lengths, "threads", threads, "amounts", amounts);
  }

  /** A cell's counts are what it adds to a running sum, which spares an object for each. */
  private void addTo(long[] sums, int at, Counts counts, int sign) {
    for (int measure = data.measures().size() - 1; measure >= 0; measure--) {
      sums[at + 2 * measure] += sign * counts.weight(measure);
      sums[at + 2 * measure + 1] += sign * counts.samples(measure);
    }
  }
}
