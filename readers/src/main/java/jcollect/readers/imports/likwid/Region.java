package jcollect.readers.imports.likwid;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables of one marked region, or of a whole run. Each row has a number for each thread. */
final class Region {
  /** Stands for the threads, where only LIKWID's sums over them were pasted. */
  static final String ALL_THREADS = "all";

  /** The tables that have been read. A second of one kind is another run's. */
  final Set<Table.Kind> tables = EnumSet.noneOf(Table.Kind.class);

  final Map<Event, double[]> events = new LinkedHashMap<>();
  final Map<String, double[]> metrics = new LinkedHashMap<>();

  /** As the header names them: "HWThread 4", or under likwid-mpirun "host:rank:4". */
  List<String> threads = List.of();

  double[] seconds = {};
  double[] calls = {};

  /** An event on one counter, such as {@code CAS_COUNT_RD} on {@code MBOX0C0}. */
  record Event(String name, String counter) {}

  /** NaN if the row is absent, or has no number there. */
  static double at(double @Nullable [] row, int thread) {
    return row == null || thread >= row.length ? Double.NaN : row[thread];
  }

  boolean isEmpty() {
    return events.isEmpty() && metrics.isEmpty() && seconds.length == 0;
  }
}
