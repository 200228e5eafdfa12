package jcollect.analysis.html;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;

/**
 * OpenMP's waits. A profile lists those within a thread's work, as for a lock. It does not list the
 * stretches in which a thread had no work in a region while another of its team still had.
 */
final class Waits {
  private Waits() {}

  /** Takes spans in the order of their starts. A wait's site is its region's, plus the offset. */
  static List<Span> among(List<Span> spans, Profile profile, int offset) {
    Map<List<Integer>, List<Span>> byRegion = new LinkedHashMap<>();
    for (Span span : spans) {
      if (profile.spans().sites().get(span.site()).kind() == SpanSite.Kind.PARALLEL) {
        int process = profile.contexts().get(span.context()).process();
        byRegion.computeIfAbsent(List.of(process, span.site()), key -> new ArrayList<>()).add(span);
      }
    }
    List<Span> waits = new ArrayList<>();
    byRegion
        .values()
        .forEach(region -> waits.addAll(inRegion(region, region.get(0).site() + offset)));
    return waits;
  }

  /** Takes spans in the order of their starts, and splits work around the waits within it. */
  static List<Span> cutOut(List<Span> spans, List<SpanSite> sites) {
    List<Span> cut = new ArrayList<>();
    Map<Integer, Integer> latestWork = new HashMap<>();
    for (Span span : spans) {
      SpanSite.Kind kind = sites.get(span.site()).kind();
      Integer at = latestWork.get(span.context());
      cut.add(span);
      if (kind == SpanSite.Kind.PARALLEL) {
        latestWork.put(span.context(), cut.size() - 1);
      } else if (kind == SpanSite.Kind.WAITING
          && at != null
          && cut.get(at).endNanos() >= span.endNanos()) {
        Span work = cut.get(at);
        cut.set(at, new Span(work.site(), work.context(), work.startNanos(), span.startNanos()));
        cut.add(new Span(work.site(), work.context(), span.endNanos(), work.endNanos()));
        latestWork.put(span.context(), cut.size() - 1);
      }
    }
    return cut;
  }

  /** Takes one region's stretches of work, in the order of their starts. */
  static List<Span> inRegion(List<Span> region, int site) {
    Map<Integer, Integer> counts = new HashMap<>();
    region.forEach(work -> counts.merge(work.context(), 1, Integer::sum));
    int team = Set.copyOf(counts.values()).size() == 1 ? counts.size() : 1;
    List<Span> waits = new ArrayList<>();
    int next = 0;
    while (next < region.size()) {
      Map<Integer, Long> idleSince = new TreeMap<>();
      long end = region.get(next).startNanos();
      int together = next + (isRound(region, next, team) ? team : 1);
      for (;
          next < region.size() && (next < together || region.get(next).startNanos() <= end);
          next++) {
        Span work = region.get(next);
        Long since = idleSince.put(work.context(), work.endNanos());
        if (since != null) {
          waits.add(new Span(site, work.context(), since, work.startNanos()));
        }
        end = Math.max(end, work.endNanos());
      }
      for (Map.Entry<Integer, Long> thread : idleSince.entrySet()) {
        waits.add(new Span(site, thread.getKey(), thread.getValue(), end));
      }
    }
    waits.removeIf(wait -> wait.endNanos() <= wait.startNanos());
    return waits;
  }

  /**
   * Whether each thread of the team works once before any works again. Their work belongs together
   * even if it does not overlap, as when they share a processor.
   */
  private static boolean isRound(List<Span> region, int first, int team) {
    return first % team == 0
        && region.subList(first, first + team).stream().mapToInt(Span::context).distinct().count()
            == team;
  }
}
