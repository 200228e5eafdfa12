package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Numbers;
import jcollect.events.profile.Context;
import jcollect.events.profile.Limit;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;

/** The timeline's spans of every kind, each in the lane of its thread or in one of its own. */
final class SpanData {
  private static final String WAIT = "OpenMP wait";
  private static final Comparator<Span> IN_ORDER =
      Comparator.comparingLong(Span::startNanos).thenComparingLong(span -> -span.endNanos());

  private final Dataset data;
  private final ThreadData threads;
  private final List<Span> spans;
  private final boolean severalProcesses;
  private final List<String> notes = new ArrayList<>();

  SpanData(Dataset data, ThreadData threads, IntPredicate wantedContext, int most) {
    this.data = data;
    this.threads = threads;
    Spans all = data.profile().spans();
    List<Span> kept = new ArrayList<>(all.timeline());
    kept.removeIf(span -> span.context() >= 0 && !wantedContext.test(span.context()));
    long calls =
        all.totals().stream()
            .filter(total -> isListed(total.site().kind()) && wantedContext.test(total.context()))
            .mapToLong(SpanTotal::count)
            .sum();
    int recorded = kept.size();
    kept.sort(IN_ORDER);
    List<Span> atEnds = Waits.among(kept, data.profile(), all.sites().size());
    kept = Waits.cutOut(kept, all.sites());
    kept.addAll(atEnds);
    Limit part = all.limit();
    kept.removeIf(
        span -> span.endNanos() < part.fromNanos() || span.startNanos() >= part.toNanos());
    if (!all.clockDoubt().isEmpty()) {
      notes.add(all.clockDoubt());
    }
    if (kept.size() > most) {
      notes.add(
          "The timeline shows the longest "
              + Numbers.whole(most)
              + " of "
              + Numbers.of(kept.size(), "span")
              + ". The tables count all.");
      kept.sort(Comparator.comparingLong(span -> span.startNanos() - span.endNanos()));
      kept.subList(most, kept.size()).clear();
    } else if (calls > recorded && !kept.isEmpty()) {
      notes.add(
          "The profile has the times of "
              + Numbers.whole(recorded)
              + " of "
              + Numbers.of(calls, "span")
              + ": the first ones, and the outermost of recursive calls. The tables count all.");
    }
    kept.sort(IN_ORDER);
    spans = kept;
    severalProcesses = data.selection().processCount() > 1;
  }

  /** Whether the spans of a kind's totals go on the timeline of their thread. */
  private static boolean isListed(SpanSite.Kind kind) {
    return kind.family() == SpanSite.Family.PROGRAM
        || kind.family() == SpanSite.Family.RUNTIME_MARK;
  }

  boolean isEmpty() {
    return spans.isEmpty();
  }

  List<String> notes() {
    return notes;
  }

  double endSeconds() {
    return spans.stream().mapToLong(Span::endNanos).max().orElse(0) / 1e9;
  }

  /** The name of a span's lane, if that is not among the threads that have samples. */
  private Optional<String> ownLane(Span span) {
    if (span.context() < 0) {
      return Optional.of("whole run");
    }
    Context context = data.profile().contexts().get(span.context());
    List<SpanSite> sites = data.profile().spans().sites();
    SpanSite site = sites.get(span.site() % sites.size());
    if (site.kind().isOnDevice()) {
      return Optional.of(
          (severalProcesses ? threads.names.ofProcess(context) + " " : "") + site.module());
    }
    return threads.rowOf(span.context()) >= 0
        ? Optional.empty()
        : Optional.of(threads.names.of(context));
  }

  /** Each site, and then each once more for the waits in it. */
  private List<Map<String, Object>> sites(Referents referents) {
    List<SpanSite> all = data.profile().spans().sites();
    return Stream.concat(
            all.stream()
                .map(
                    site ->
                        site(
                            site,
                            site.kind() == SpanSite.Kind.WAITING ? SpanSite.Kind.WAIT : site.kind(),
                            label(site),
                            referents)),
            all.stream().map(site -> site(site, SpanSite.Kind.WAIT, WAIT, referents)))
        .toList();
  }

  private static Map<String, Object> site(
      SpanSite site, SpanSite.Kind kind, String label, Referents referents) {
    return object(
        "kind",
        kind.word(),
        "label",
        label,
        "name",
        site.name(),
        "file",
        site.file(),
        "site",
        referents.known(site));
  }

  private static String label(SpanSite site) {
    return switch (site.kind()) {
      case PARALLEL -> "OpenMP work";
      case WAITING -> WAIT;
      case MPI -> "MPI call";
      default -> site.kind().word();
    };
  }

  Map<String, Object> describe(Referents referents) {
    Map<String, Integer> moreLanes = new LinkedHashMap<>();
    Ints sites = new Ints();
    Ints lanes = new Ints();
    Ints steps = new Ints();
    Ints lengths = new Ints();
    long last = 0;
    for (Span span : spans) {
      sites.add(span.site());
      lanes.add(
          ownLane(span)
              .map(
                  name ->
                      moreLanes.computeIfAbsent(
                          name, unseen -> threads.rows.size() + moreLanes.size()))
              .orElseGet(() -> threads.rowOf(span.context())));
      steps.add(span.startNanos() - last);
      lengths.add(span.endNanos() - span.startNanos());
      last = span.startNanos();
    }
    return object(
        "sites", sites(referents),
        "moreLanes", moreLanes.keySet(),
        "site", sites,
        "lane", lanes,
        "step", steps,
        "length", lengths);
  }
}
