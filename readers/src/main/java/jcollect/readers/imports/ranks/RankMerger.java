package jcollect.readers.imports.ranks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Access;
import jcollect.events.profile.Build;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Context;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Limit;
import jcollect.events.profile.Location;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Memory;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RankSet;
import jcollect.events.profile.Remark;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanCover;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import org.jspecify.annotations.Nullable;

/** Adds ranks' profiles into one. Code, stacks and sources that they share are kept once. */
final class RankMerger {
  private static final int MAX_TIMELINE = 400_000;
  private static final int MAX_DIAGNOSTICS = 20;

  private final RankClocks clocks;
  private final int spansPerRank;
  private final Distinct<CodeModule> modules = new Distinct<>();
  private final Distinct<Location> locations = new Distinct<>();
  private final Distinct<StackNode> stacks = new Distinct<>();
  private final Distinct<SpanSite> sites = new Distinct<>();
  private final List<ProcessImage> processes = new ArrayList<>();
  private final List<Context> contexts = new ArrayList<>();
  private final List<SpanTotal> spanTotals = new ArrayList<>();
  private final List<SpanCover> covers = new ArrayList<>();
  private final List<Span> timeline = new ArrayList<>();

  private final List<DataObject> objects = new ArrayList<>();
  private final List<Access> accesses = new ArrayList<>();

  private final Map<List<Object>, Total> totals = new LinkedHashMap<>();
  private final Map<String, SourceText> sources = new LinkedHashMap<>();
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private final Set<Compilation> compilations = new LinkedHashSet<>();
  private final Set<MachineCode> code = new LinkedHashSet<>();
  private final Set<RoutineAlias> aliases = new LinkedHashSet<>();
  private final Map<String, String> checksums = new HashMap<>();
  private final Map<String, Said> said = new LinkedHashMap<>();
  private final BitSet ranks = new BitSet();
  private final BitSet otherProcessors = new BitSet();
  private final List<Measure> measures = new ArrayList<>();
  private final SampleBatch moved = new SampleBatch();
  private @Nullable Profile first;
  private @Nullable Ending ending;

  private record Said(Diagnostic first, BitSet ranks) {}

  /** Rows without repeats. */
  private static final class Distinct<T> {
    final List<T> rows = new ArrayList<>();
    private final Map<T, Integer> indexes = new HashMap<>();

    int add(T row) {
      Integer known = indexes.putIfAbsent(row, rows.size());
      if (known == null) {
        rows.add(row);
      }
      return known == null ? rows.size() - 1 : known;
    }
  }

  RankMerger(RankClocks clocks, int ranks) {
    this.clocks = clocks;
    spansPerRank = MAX_TIMELINE / ranks;
  }

  /** Takes a rank's tables. Returns what passes its samples on, renumbered. */
  Consumer<SampleBatch> add(String file, int rank, Profile own, Consumer<SampleBatch> samples) {
    check(file, rank, own);
    for (int i = 0; i < own.measures().size(); i++) {
      if (i == measures.size()) {
        measures.add(own.measures().get(i));
      } else if (own.measures().get(i).isEstimated()) {
        measures.set(i, measures.get(i).estimated());
      }
    }
    int firstProcess = processes.size();
    int firstContext = contexts.size();
    own.processes().forEach(process -> processes.add(process.ofRank(rank)));
    own.contexts()
        .forEach(
            each ->
                contexts.add(
                    new Context(firstProcess + each.process(), each.thread(), each.tid())));
    int[] site = own.spans().sites().stream().mapToInt(sites::add).toArray();
    int[] module = own.modules().stream().mapToInt(modules::add).toArray();
    int[] location =
        own.locations().stream()
            .mapToInt(at -> locations.add(moved(own, at, module, site)))
            .toArray();
    int[] stack = new int[own.stacks().size()];
    for (int i = 0; i < stack.length; i++) {
      StackNode node = own.stacks().get(i);
      stack[i] =
          stacks.add(
              new StackNode(
                  node.caller() < 0 ? node.caller() : stack[node.caller()],
                  location[node.location()],
                  node.object() < 0 ? node.object() : objects.size() + node.object()));
    }
    long lateNanos = clocks.lateNanos(rank);
    addSpans(own.spans(), site, location, firstContext, lateNanos);
    addBuild(own, module);
    addMemory(own.memory(), location, stack, firstContext);
    addEnd(rank, own, lateNanos);
    return batch -> {
      moved.clear();
      for (int row = 0; row < batch.size(); row++) {
        // A file that is still being written may have grown.
        if (batch.stack(row) < stack.length && batch.context(row) < own.contexts().size()) {
          moved.add(
              batch.measure(row),
              firstContext + batch.context(row),
              stack[batch.stack(row)],
              batch.timeMicros(row) + lateNanos / 1000,
              batch.weight(row),
              batch.observations(row));
          moved.setDeviations(batch.deviations(row));
        }
      }
      samples.accept(moved);
    };
  }

  private void check(String file, int rank, Profile own) {
    Profile model = first == null ? own : first;
    first = model;
    Function<Profile, List<String>> events =
        profile ->
            profile.measures().stream()
                .map(measure -> measure.name() + " (" + measure.basis().word() + ")")
                .toList();
    if (own.run().repeats() > 0) {
      throw new UserError(
          "cannot add " + file + " to other ranks",
          "it has repeated runs",
          "name that file alone; to repeat a job, put jcollect -repeat before mpirun");
    } else if (!events.apply(own).equals(events.apply(model))) {
      throw new UserError(
          "cannot add " + file + " to the ranks before it",
          "it has "
              + Names.some(events.apply(own), 4)
              + ", and they have "
              + Names.some(events.apply(model), 4),
          "record all ranks with the same options and -engine, or name one rank's file");
    }
    ranks.set(rank);
    otherProcessors.set(rank, !own.run().host().processor().equals(model.run().host().processor()));
  }

  /** A mark's offset is the index of its site. */
  private static Location moved(Profile own, Location at, int[] module, int[] site) {
    boolean marks =
        own.modules().get(at.module()).kind() == ModuleKind.SPAN
            && at.fileOffset() >= 0
            && at.fileOffset() < site.length;
    return new Location(
        module[at.module()],
        marks ? site[(int) at.fileOffset()] : at.fileOffset(),
        at.symbol(),
        at.frames(),
        at.producer(),
        at.unoptimised());
  }

  private void addSpans(Spans own, int[] site, int[] location, int firstContext, long lateNanos) {
    for (SpanTotal total : own.totals()) {
      SpanSite at = total.site();
      spanTotals.add(
          total.at(
              at.location() < 0 ? at : at.at(location[at.location()], at.index()),
              firstContext + total.context()));
    }
    long[] unlisted = new long[site.length];
    for (int i = 0; i < own.timeline().size(); i++) {
      Span span = own.timeline().get(i);
      if (i < spansPerRank) {
        timeline.add(
            new Span(
                site[span.site()],
                firstContext + span.context(),
                span.startNanos() + lateNanos,
                span.endNanos() + lateNanos));
      } else {
        unlisted[span.site()]++;
      }
    }
    for (SpanCover cover : own.covers()) {
      covers.add(
          new SpanCover(
              site[cover.site()],
              firstContext + cover.context(),
              cover.nanos(),
              cover.unlisted() + unlisted[cover.site()]));
    }
  }

  /** Each rank has arrays of its own. */
  private void addMemory(Memory own, int[] location, int[] stack, int firstContext) {
    for (DataObject each : own.objects()) {
      objects.add(
          new DataObject(
              each.kind(),
              each.name(),
              each.module(),
              each.offset(),
              each.bytes(),
              each.totalBytes(),
              each.blocks(),
              each.calls().stream().map(call -> location[call]).toList()));
    }
    for (Access each : own.accesses()) {
      accesses.add(
          new Access(
              firstContext + each.context(),
              stack[each.stack()],
              each.bytes(),
              each.writes(),
              each.inner(),
              each.outer(),
              each.lowest(),
              each.highest(),
              each.uses(),
              each.far(),
              each.falseWrites(),
              each.trueWrites(),
              each.reuses().stream()
                  .map(
                      reuse ->
                          new Access.Reuse(
                              reuse.lines(),
                              location[reuse.previous()],
                              reuse.sameCall(),
                              reuse.otherBytes(),
                              reuse.samples()))
                  .toList()));
    }
  }

  private void addBuild(Profile own, int[] module) {
    own.sources().forEach(sources::putIfAbsent);
    remarks.addAll(own.build().remarks());
    compilations.addAll(own.build().compilations());
    aliases.addAll(own.build().aliases());
    checksums.putAll(own.build().checksums());
    own.build().code().forEach(each -> code.add(each.inModule(module[each.module()])));
  }

  private void addEnd(int rank, Profile own, long lateNanos) {
    for (Total total : own.totals()) {
      totals.merge(
          List.of(total.measure(), total.pmu()),
          total,
          (a, b) ->
              new Total(
                  a.measure(),
                  a.pmu(),
                  a.count() + b.count(),
                  a.enabledNanos() + b.enabledNanos(),
                  a.runningNanos() + b.runningNanos(),
                  a.lostSamples() + b.lostSamples(),
                  a.throttles() + b.throttles(),
                  a.droppedSamples() + b.droppedSamples()));
    }
    // Ranks say the same things, with figures of their own.
    for (Diagnostic each : own.diagnostics()) {
      said.computeIfAbsent(
              each.text().replaceAll("[0-9]+", ""), key -> new Said(each, new BitSet()))
          .ranks()
          .set(rank);
    }
    own.ending()
        .ifPresent(
            end -> {
              Ending all = ending == null ? new Ending(0, 0, 0, 0, 0) : ending;
              Ending worse = all.exitStatus() != 0 || all.signal() != 0 ? all : end;
              ending =
                  new Ending(
                      worse.exitStatus(),
                      worse.signal(),
                      Math.max(all.wallNanos(), end.wallNanos() + lateNanos),
                      all.userNanos() + end.userNanos(),
                      all.systemNanos() + end.systemNanos());
            });
  }

  private static Diagnostic attributed(Said each) {
    int rank = each.ranks().nextSetBit(0);
    BitSet others = (BitSet) each.ranks().clone();
    others.clear(rank);
    return new Diagnostic(
        each.first().level(),
        "On rank "
            + rank
            + (others.isEmpty() ? "" : ", and likewise " + RankSet.describe(others))
            + ": "
            + each.first().text());
  }

  Profile profile(List<Diagnostic> warnings) {
    Profile model = requireNonNull(first);
    List<Diagnostic> diagnostics = new ArrayList<>(warnings);
    said.values().stream()
        .sorted(Comparator.comparing(each -> each.first().level()))
        .limit(MAX_DIAGNOSTICS)
        .forEach(each -> diagnostics.add(attributed(each)));
    if (said.size() > MAX_DIAGNOSTICS) {
      diagnostics.add(
          Diagnostic.note("The ranks have more messages; jprof on a rank's file shows its own."));
    }
    if (!otherProcessors.isEmpty()) {
      diagnostics.add(
          Diagnostic.warning(
              "Another kind of processor ran "
                  + RankSet.describe(otherProcessors)
                  + ", where events may mean something else."));
    }
    return new Profile(
        model.run(),
        measures,
        model.metrics(),
        processes,
        contexts,
        modules.rows,
        locations.rows,
        stacks.rows,
        List.copyOf(totals.values()),
        sources,
        new Build(
            List.copyOf(remarks),
            List.copyOf(compilations),
            List.copyOf(code),
            checksums,
            List.copyOf(aliases)),
        List.of(),
        diagnostics,
        Optional.ofNullable(ending),
        new Spans(sites.rows, spanTotals, covers, timeline, Limit.NONE, clocks.doubt()),
        new Memory(objects, accesses),
        model.jobRank());
  }
}
