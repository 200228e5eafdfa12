package jcollect.analysis.elapsed;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ObjIntConsumer;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.SpanQuery;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SpanCover;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;

/** The rows of traced routines, regions and pauses. */
final class SpanRows {
  private final Dataset data;
  private final Profile profile;
  private final double nanosOfAllRuns;
  private final Map<Integer, List<SpanTotal>> totalsBySite = new TreeMap<>();
  private final Map<Integer, Long> covered = new HashMap<>();
  private final BitSet partlyHidden = new BitSet();
  private final Map<Integer, Counts> countsBySite = new TreeMap<>();
  private final Map<List<Integer>, Counts> countsByThread = new HashMap<>();

  private final Map<SpanSite, Integer> numbers = new HashMap<>();
  private final BitSet unlisted = new BitSet();

  SpanRows(Dataset data, Part part) {
    this.data = data;
    profile = data.profile();
    nanosOfAllRuns = 1e9 * Math.max(1, data.runs().nativeCount());
    Spans spans = profile.spans();
    for (int site = 0; site < spans.sites().size(); site++) {
      numbers.putIfAbsent(spans.sites().get(site), site);
    }
    if (part.isWhole()) {
      spans.totals().forEach(this::add);
      for (SpanCover cover : spans.covers()) {
        if (data.runs().ofProcess(context(cover.context()).process()) >= 0) {
          covered.merge(cover.site(), cover.nanos(), Long::sum);
        }
      }
    } else {
      spans.covers().stream().filter(c -> c.unlisted() > 0).forEach(c -> unlisted.set(c.site()));
      spans.totals().stream()
          .filter(t -> t.get(Amount.UNMATCHED) > 0)
          .map(SpanTotal::site)
          .filter(numbers::containsKey)
          .map(numbers::get)
          .forEach(unlisted::set);
      Clipped clipped = new Clipped(data, part, unlisted);
      clipped.totals().forEach(this::add);
      covered.putAll(clipped.covered());
    }
    Marks.forEach(
        data,
        (cell, site) -> {
          if (profile.spans().sites().get(site).kind().family() != SpanSite.Family.PROGRAM) {
            return;
          }
          data.add(cell, countsBySite.computeIfAbsent(site, key -> data.newCounts()));
          data.add(
              cell,
              countsByThread.computeIfAbsent(
                  List.of(site, data.runs().representative(data.context(cell))),
                  key -> data.newCounts()));
        });
  }

  private Context context(int index) {
    return profile.contexts().get(index);
  }

  /** jcollect's own pauses are filed under the command, which may be a wrapper. */
  private void add(SpanTotal total) {
    Integer site = numbers.get(total.site());
    if (site == null || total.site().kind().family() != SpanSite.Family.PROGRAM) {
      return; // jprof openmp and jprof mpi have those.
    }
    Context context = context(total.context());
    if (data.includes(context)
        || (isPause(site) && data.runs().ofProcess(context.process()) >= 0)) {
      totalsBySite.computeIfAbsent(site, unseen -> new ArrayList<>()).add(total);
    } else {
      partlyHidden.set(site);
    }
  }

  private boolean isPause(int site) {
    return profile.spans().sites().get(site).kind() == SpanSite.Kind.PAUSE;
  }

  /** The names of the sites whose times within the part cannot be told. */
  List<String> unlisted() {
    return unlisted.stream().mapToObj(site -> profile.spans().sites().get(site).name()).toList();
  }

  List<Timed> bySite() {
    Set<Integer> sites = new TreeSet<>(totalsBySite.keySet());
    sites.addAll(countsBySite.keySet());
    List<Timed> rows = new ArrayList<>();
    for (int site : sites) {
      List<SpanTotal> totals = totalsBySite.getOrDefault(site, List.of());
      long cover = covered.getOrDefault(site, 0L);
      rows.add(timed(site, totals, cover, nanosOfAllRuns));
    }
    return rows;
  }

  /** Passes on each site's times in each native run that has it, with that run's number. */
  void forEachSiteAndRun(SpanQuery spans, ObjIntConsumer<Timed> action) {
    Map<List<Integer>, Long> covers = new HashMap<>();
    for (SpanCover cover : profile.spans().covers()) {
      covers.merge(List.of(cover.site(), spans.runOf(cover.context())), cover.nanos(), Long::sum);
    }
    totalsBySite.forEach(
        (site, totals) ->
            spans
                .group(totals)
                .counted()
                .split(spans::run)
                .forEach(
                    (run, own) ->
                        action.accept(
                            timed(
                                site,
                                own.totals(),
                                covers.getOrDefault(List.of(site, run), 0L),
                                1e9),
                            run)));
  }

  /** Takes the time in which any thread was inside, and what to divide nanoseconds by. */
  private Timed timed(int site, List<SpanTotal> totals, long coveredNanos, double divisor) {
    Collection<SpanTotal> longest = longestOfEachRun(totals);
    SpanTotal all =
        (isPause(site) ? longest : totals).stream().reduce(SpanTotal::plus).orElse(null);
    long least = longest.stream().mapToLong(total -> total.get(Amount.INSIDE)).sum();
    boolean alone = totals.size() == longest.size() || isPause(site);
    long cover = partlyHidden.get(site) ? 0 : coveredNanos;
    long elapsed =
        alone || all == null ? least : Math.max(least, Math.min(cover, all.get(Amount.INSIDE)));
    return new Timed(
        profile.spans().sites().get(site),
        null,
        all,
        isPause(site) ? 0 : byThread(totals).size(),
        all == null || all.count() == 0 ? Double.NaN : elapsed / divisor,
        // Only one thread's own time is known, so that of several is the same share of
        // theirs.
        all == null || all.get(Amount.SELF) == SpanTotal.UNKNOWN || all.get(Amount.INSIDE) == 0
            ? Double.NaN
            : Math.min(1, (double) all.get(Amount.SELF) / all.get(Amount.INSIDE))
                * elapsed
                / divisor,
        Double.NaN,
        !alone && all != null && (partlyHidden.get(site) || all.get(Amount.UNMATCHED) > 0),
        Double.NaN,
        Double.NaN,
        countsBySite.getOrDefault(site, data.newCounts()));
  }

  private Collection<SpanTotal> longestOfEachRun(List<SpanTotal> totals) {
    Map<Integer, SpanTotal> longest = new HashMap<>();
    for (SpanTotal total : totals) {
      longest.merge(
          data.runs().ofProcess(context(total.context()).process()),
          total,
          (a, b) -> a.get(Amount.INSIDE) >= b.get(Amount.INSIDE) ? a : b);
    }
    return longest.values();
  }

  private Map<Integer, SpanTotal> byThread(List<SpanTotal> totals) {
    Map<Integer, SpanTotal> threads = new TreeMap<>();
    totals.forEach(
        total ->
            threads.merge(data.runs().representative(total.context()), total, SpanTotal::plus));
    return threads;
  }

  List<Timed> byThread() {
    List<Timed> rows = new ArrayList<>();
    totalsBySite.forEach(
        (site, totals) -> {
          Map<Integer, SpanTotal> threads = byThread(totals);
          threads.forEach(
              (thread, total) ->
                  rows.add(
                      new Timed(
                          profile.spans().sites().get(site),
                          context(thread),
                          total,
                          1,
                          total.count() == 0
                              ? Double.NaN
                              : total.get(Amount.INSIDE) / nanosOfAllRuns,
                          total.get(Amount.SELF) == SpanTotal.UNKNOWN
                              ? Double.NaN
                              : total.get(Amount.SELF) / nanosOfAllRuns,
                          Double.NaN,
                          false,
                          lag(total, threads.values(), Amount.SUM_OF_STARTS),
                          lag(total, threads.values(), Amount.SUM_OF_ENDS),
                          countsByThread.getOrDefault(List.of(site, thread), data.newCounts()))));
        });
    return rows;
  }

  /** Calls can be paired off only if every thread made as many. */
  private static double lag(SpanTotal own, Collection<SpanTotal> all, Amount sum) {
    long behind = 0;
    for (SpanTotal other : all) {
      if (other.count() != own.count() || all.size() == 1) {
        return Double.NaN;
      }
      behind = Math.max(behind, own.get(sum) - other.get(sum));
    }
    return behind / 1e9 / own.count();
  }
}
