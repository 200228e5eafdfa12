package jcollect.readers.imports.callgrind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.StackNode;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.symbols.ForeignNames;
import jcollect.readers.imports.foreign.Destination;
import org.jspecify.annotations.Nullable;

/** Writes a parsed file's functions and costs. */
final class CostProfile {
  private static final String NAMELESS = "???";
  private static final int MAX_SHARED_ROWS = 2_000_000;
  private static final long MAX_SHARED_PARTS = 100_000_000;

  /**
   * Callgrind appends the depth of recursion, and callers if asked, after an apostrophe. One of
   * Rust's lifetimes follows a sign or a space.
   */
  private static final Pattern SUFFIX = Pattern.compile("(?s)(?<=[^\\s&<(,:])'.+");

  private final CostEvents events;
  private final Destination to;
  private final ProfileWriter writer;
  private int[] contexts = {};
  private final boolean hasSuffixes;
  private final ForeignNames names = new ForeignNames();
  private final Map<Procedure, Frame> routines = new HashMap<>();
  private final Map<Procedure, String> symbols = new HashMap<>();
  private final Map<List<Object>, Integer> locations = new HashMap<>();
  private final Map<CallShares.Route, Integer> callers = new HashMap<>();
  private final Map<String, Set<String>> files = new TreeMap<>();
  private long parts;

  /** Takes whether the names are callgrind's own. */
  CostProfile(CostEvents events, Destination to, ProfileWriter writer, boolean hasSuffixes) {
    this.hasSuffixes = hasSuffixes;
    this.events = events;
    this.to = to;
    this.writer = writer;
  }

  /** The source files that the rows have named, each with its routines. */
  Map<String, Set<String>> files() {
    return files;
  }

  /** Whether some lines came too late to be shared among paths. */
  boolean isFull() {
    return to.stackCount() >= MAX_SHARED_ROWS || parts >= MAX_SHARED_PARTS;
  }

  /** Writes a file, given the context of each measure. Returns whether it has call paths. */
  boolean write(CostFile file, ToIntFunction<Measure> contextOf, boolean withPaths) {
    contexts = events.measures().stream().mapToInt(contextOf).toArray();
    boolean hasCalls =
        file.functions.values().stream().anyMatch(function -> !function.calls.isEmpty());
    CallShares shares = hasCalls && withPaths ? new CallShares(file) : null;
    file.functions.values().forEach(function -> write(function, shares));
    routines.clear();
    symbols.clear();
    callers.clear();
    return shares != null;
  }

  private void write(Procedure function, @Nullable CallShares shares) {
    function.own.forEach(
        (line, costs) -> {
          int location = location(function, line);
          long[] left = costs.clone();
          double[] reached = new double[costs.length];
          for (CallShares.Route route :
              shares == null || isFull() ? List.<CallShares.Route>of() : shares.to(function)) {
            parts++;
            long[] part = new long[costs.length];
            for (int i = 0; i < part.length; i++) {
              reached[i] += route.shares[i];
              // Rounding the running sum keeps the parts' sum exact.
              long due = reached[i] > 1 - 1e-9 ? costs[i] : Math.round(reached[i] * costs[i]);
              part[i] = Math.max(0, Math.min(left[i], due - (costs[i] - left[i])));
            }
            if (Arrays.stream(part).anyMatch(cost -> cost > 0)) {
              add(caller(route), location, part, left);
            }
          }
          add(shares == null ? StackNode.ROOT : StackNode.TRUNCATED, location, left.clone(), left);
        });
  }

  private void add(int caller, int location, long[] part, long[] left) {
    for (int measure = 0; measure < events.columns.size(); measure++) {
      CostEvents.Column column = events.columns.get(measure);
      long samples = column.samples() < 0 ? 0 : part[column.samples()];
      if (part[column.weights()] > 0 || samples > 0) {
        to.addSample(
            measure,
            contexts[measure],
            to.stack(caller, location),
            0,
            part[column.weights()],
            (int) Math.min(samples, Integer.MAX_VALUE - 1));
      }
    }
    Arrays.setAll(left, i -> left[i] - part[i]);
  }

  /** The stack of the call by which a route enters its function. */
  private int caller(CallShares.Route route) {
    Deque<CallShares.Route> unwritten = new ArrayDeque<>();
    for (CallShares.Route at = route; at != null && !callers.containsKey(at); at = at.caller) {
      unwritten.push(at);
    }
    for (CallShares.Route each : unwritten) {
      CallShares.Route above = each.caller;
      callers.put(
          each,
          above == null
              ? StackNode.ROOT
              : to.stack(requireNonNull(callers.get(above)), location(above.function, each.site)));
    }
    return requireNonNull(callers.get(route));
  }

  private int location(Procedure function, Procedure.Line line) {
    return locations.computeIfAbsent(
        List.of(function.object, function.file, function.name, line),
        key -> {
          String object = known(function.object).isEmpty() ? CodeModule.UNKNOWN : function.object;
          int module = to.module(object);
          Frame routine = routines.computeIfAbsent(function, this::routine);
          String file = known(line.file());
          files.computeIfAbsent(file, unseen -> new HashSet<>()).add(routine.routine());
          Frame frame = routine.at(file, file.isEmpty() ? 0 : line.number());
          return writer.add(
              new Location(
                  module, 0, symbols.computeIfAbsent(function, this::symbol), List.of(frame)));
        });
  }

  private Frame routine(Procedure function) {
    String file = known(function.file);
    if (!function.routine.isEmpty()) {
      return new Frame(function.routine, function.name, file, file, 0, 0);
    }
    return names.of(symbol(function), file);
  }

  private String symbol(Procedure function) {
    return known(hasSuffixes ? SUFFIX.matcher(function.name).replaceFirst("") : function.name);
  }

  private static String known(String name) {
    return name.equals(NAMELESS) ? "" : name;
  }
}
