package jcollect.analysis.elapsed;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import jcollect.analysis.render.Numbers;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Basis;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Limit;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.TypedName;

/**
 * A part of a run, to which a report is kept.
 *
 * @param region the name of a region, frame, task or traced routine; or empty
 * @param toNanos {@link Long#MAX_VALUE} for the end
 */
public record Part(String region, long fromNanos, long toNanos) {
  public static final Part WHOLE = new Part("", 0, Long.MAX_VALUE);

  public boolean isWhole() {
    return region.isEmpty() && !hasTimes();
  }

  private boolean hasTimes() {
    return fromNanos > 0 || toNanos < Long.MAX_VALUE;
  }

  /** Reads a profile, and hands on only the samples of this part. */
  public Profile read(
      String name, Function<Consumer<SampleBatch>, Profile> reader, Consumer<SampleBatch> samples) {
    if (isWhole()) {
      return reader.apply(samples);
    }
    Profile profile = reader.apply(batch -> {});
    check(profile, name);
    BitSet sites = sites(profile, name);
    BitSet stacks = stacksWithin(profile, sites);
    SampleBatch kept = new SampleBatch();
    Profile unused =
        reader.apply(
            batch -> {
              kept.clear();
              for (int row = 0; row < batch.size(); row++) {
                // A profile that is still being written may have grown.
                if (stacks.get(batch.stack(row))
                    && batch.context(row) < profile.contexts().size()) {
                  keep(batch, row, profile.measures().get(batch.measure(row)), kept);
                }
              }
              samples.accept(kept);
            });
    return profile
        .annotated(profile.sources(), profile.build(), unmatched(profile, sites))
        .limitedTo(new Limit(describe(), !region.isEmpty(), fromNanos, toNanos));
  }

  private List<Diagnostic> unmatched(Profile profile, BitSet sites) {
    Set<SpanSite> meant =
        sites.stream().mapToObj(profile.spans().sites()::get).collect(Collectors.toSet());
    long dropped = 0;
    long calls = 0;
    for (SpanTotal total : profile.spans().totals()) {
      if (meant.contains(total.site())) {
        dropped += total.get(Amount.UNMATCHED);
        calls += total.count();
      }
    }
    return dropped == 0 || profile.hasOnlyTotals()
        ? List.of()
        : List.of(
            Diagnostic.partial(
                Numbers.whole(dropped)
                    + " of the "
                    + Numbers.whole(Math.max(calls, dropped))
                    + " instances of "
                    + region
                    + " could not be matched with the samples, so these figures are too low. Mark"
                    + " larger pieces of work, or leave jcollect a free processor."));
  }

  /** A sample of a thread's clock is a stretch of time, of which only some may lie within. */
  private void keep(SampleBatch batch, int row, Measure measure, SampleBatch kept) {
    long end = 1000 * batch.timeMicros(row);
    long weight = batch.weight(row);
    if (measure.isThreadClock() && hasTimes()) {
      weight = Math.min(end, toNanos) - Math.max(end - weight, fromNanos);
      end = Math.min(end, toNanos);
    } else if (hasTimes() && (end < fromNanos || end >= toNanos)) {
      return;
    }
    if (weight > 0 || measure.basis() == Basis.COUNTED || batch.deviations(row) != null) {
      kept.add(
          batch.measure(row),
          batch.context(row),
          batch.stack(row),
          end / 1000,
          weight,
          batch.observations(row));
      kept.setDeviations(batch.deviations(row));
    }
  }

  private void check(Profile profile, String name) {
    if (hasTimes() && profile.run().isSimulated()) {
      throw new UserError(
          "cannot use -from or -to on " + name,
          "it is simulated, and the simulator's clock says nothing of the program",
          "mark that part of the program with jcollect.h, and use -region");
    }
    if (hasTimes() && profile.run().isImported() && !profile.knowsThreads()) {
      throw new UserError(
          "cannot use -from or -to on " + name,
          "it does not say when anything happened",
          "record that part alone");
    }
    if (hasTimes() && profile.hasOnlyTotals()) {
      throw new UserError(
          "cannot use -from or -to on " + name,
          "it is counted, and has no samples to place in time",
          "record that part with -delay and -duration, or mark it as a region");
    }
    long wall = profile.ending().map(Ending::wallNanos).orElse(Long.MAX_VALUE);
    if (fromNanos >= wall) {
      throw new UserError(
          "cannot start from " + Numbers.seconds(fromNanos / 1e9),
          "the run of " + name + " took " + Numbers.seconds(wall / 1e9),
          "give -from an earlier time, in seconds from the start");
    }
  }

  /** The sites that the region's name means; none if there is no such limit. */
  BitSet sites(Profile profile, String name) {
    List<SpanSite> sites =
        profile.spans().sites().stream()
            .filter(site -> site.kind() != SpanSite.Kind.PAUSE && isPlace(site))
            .toList();
    BitSet found = named(profile.spans(), region);
    if (found.isEmpty() && !region.isEmpty()) {
      List<String> names = sites.stream().map(SpanSite::name).distinct().toList();
      throw new UserError(
          "no region '" + region + "' in " + name,
          sites.isEmpty() ? "it has no regions" : "it has " + Names.some(names, 8),
          sites.isEmpty()
              ? "mark one with jcollect.h and record with -regions, or use -itt or -trace ROUTINE"
              : Names.suggest(region, names, "see jprof elapsed"));
    }
    return found;
  }

  /** Whether samples can be said to fall within it. A wait only repeats its region's names. */
  private static boolean isPlace(SpanSite site) {
    return !site.kind().isOnDevice() && site.kind() != SpanSite.Kind.WAITING;
  }

  static BitSet named(Spans spans, String name) {
    List<SpanSite> sites = spans.sites();
    Predicate<Frame> meant =
        new TypedName(name, List.of())
            .among(sites.stream().filter(Part::isPlace).map(SpanSite::frame).toList())
            .orElse(frame -> false);
    BitSet found = new BitSet();
    for (int i = 0; i < sites.size() && !name.isEmpty(); i++) {
      found.set(i, isPlace(sites.get(i)) && meant.test(sites.get(i).frame()));
    }
    return found;
  }

  private static BitSet stacksWithin(Profile profile, BitSet sites) {
    BitSet within = new BitSet();
    for (int stack = 0; stack < profile.stacks().size(); stack++) {
      StackNode node = profile.stacks().get(stack);
      int site = Marks.siteOf(profile, node);
      within.set(
          stack,
          sites.isEmpty()
              || (site >= 0 && sites.get(site))
              || (node.caller() >= 0 && within.get(node.caller())));
    }
    return within;
  }

  private String describe() {
    List<String> words = new ArrayList<>();
    if (!region.isEmpty()) {
      words.add("within " + region);
    }
    if (hasTimes()) {
      words.add(
          "from "
              + (fromNanos == 0 ? "the start" : Numbers.seconds(fromNanos / 1e9))
              + " to "
              + (toNanos == Long.MAX_VALUE ? "the end" : Numbers.seconds(toNanos / 1e9)));
    }
    return String.join(", ", words);
  }
}
