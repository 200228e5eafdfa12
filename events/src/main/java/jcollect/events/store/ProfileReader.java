package jcollect.events.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Build;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Location;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Memory;
import jcollect.events.profile.Metric;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Remark;
import jcollect.events.profile.Repetition;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.Run;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import org.jspecify.annotations.Nullable;

/** Reads a profile in one pass, handing its samples on instead of keeping them. */
public final class ProfileReader {
  private static final int MAX_MEASURES = 1024;

  private final Consumer<SampleBatch> samples;
  private final SampleBatch batch = new SampleBatch();
  private final SampleColumns columns = new SampleColumns();
  private final long[] sums = new long[MAX_MEASURES];
  private final List<String> strings = new ArrayList<>();
  private final List<Measure> measures = new ArrayList<>();
  private final List<Metric> metrics = new ArrayList<>();
  private final List<ProcessImage> processes = new ArrayList<>();
  private final List<Context> contexts = new ArrayList<>();
  private final List<CodeModule> modules = new ArrayList<>();
  private final List<Location> locations = new ArrayList<>();
  private final List<RoutineAlias> aliases = new ArrayList<>();
  private final List<StackNode> stacks = new ArrayList<>();
  private final Map<String, Total> totals = new LinkedHashMap<>();
  private final Map<String, SourceText> sources = new LinkedHashMap<>();
  private final Map<String, String> checksums = new HashMap<>();
  private final List<Compilation> compilations = new ArrayList<>();
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private final List<MachineCode> code = new ArrayList<>();
  private final List<Repetition> repetitions = new ArrayList<>();
  private final List<Diagnostic> diagnostics = new ArrayList<>();

  /** The checkpoint's. They count only if no samples follow it, since those include them. */
  private final List<Decoder> unappendedSamples = new ArrayList<>();

  private final SpanRows spans = new SpanRows();
  private @Nullable MemoryRows memory;
  private @Nullable SpanTotalRows spanTotals;
  private @Nullable OlderChunks older;
  private Checkpoint.@Nullable Saved checkpoint;
  private @Nullable Run run;
  private @Nullable Ending ending;

  private ProfileReader(Consumer<SampleBatch> samples) {
    this.samples = samples;
  }

  /** Whether the named file starts as a profile does. Only a regular file is looked at. */
  public static boolean isProfile(String name) {
    if (!Files.isRegularFile(OsText.path(name))) {
      return false;
    }
    try (InputStream in = Files.newInputStream(OsText.path(name))) {
      return Chunks.startsWithMagic(in);
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Reads the named file. The batch that {@code samples} gets is reused after it returns. */
  public static Profile read(String name, Consumer<SampleBatch> samples) {
    try (InputStream in = Files.newInputStream(OsText.path(name))) {
      return read(in, name, samples);
    } catch (IOException e) {
      throw new UserError(
          "cannot read " + name,
          e,
          "name a profile's file, or record one with: jcollect -dcache ./program");
    }
  }

  public static Profile read(InputStream in, String name, Consumer<SampleBatch> samples)
      throws IOException {
    Chunks.Input input = new Chunks.Input(in, name);
    ProfileReader reader = new ProfileReader(samples);
    try {
      for (Chunks.Chunk chunk = input.next(); chunk != null; chunk = input.next()) {
        reader.accept(chunk, name);
        reader.reached(input.endOffset());
      }
      for (Decoder payload : reader.unappendedSamples) {
        reader.acceptSamples(payload);
      }
    } catch (Damage | IllegalArgumentException e) {
      String what = e instanceof Damage ? e.getMessage() : "a field has an impossible value";
      throw new UserError(
          name + " is damaged at byte " + input.offset(),
          String.valueOf(what),
          "copy it again or record again; its first "
              + input.offset()
              + " bytes (head -c) may still open as a partial profile");
    }
    return reader.profile(name, input.offset());
  }

  private void accept(Chunks.Chunk chunk, String name) {
    ChunkType type = ChunkType.of(chunk.tag());
    Decoder payload = chunk.payload();
    if (type == null) {
      if (!ChunkType.isOptional(chunk.tag())) {
        throw Chunks.newerFormat(name, "it needs chunks of type '" + chunk.tag() + "'");
      }
    } else if (ending != null) {
      throw new Damage("data follows the end of the profile");
    } else if (type == ChunkType.SAMPLES) {
      unappendedSamples.clear();
      acceptSamples(payload);
    } else if (type == ChunkType.DEVIATIONS) {
      acceptDeviations(payload);
    } else if (type == ChunkType.CHECKPOINT) {
      Checkpoint.Saved saved = payload.hasMore() ? Checkpoint.Saved.read(payload) : null;
      if (saved != null && (checkpoint == null || saved.sequence() > checkpoint.sequence())) {
        checkpoint = saved;
      }
    } else {
      while (payload.hasMore()) {
        accept(type, payload.row());
      }
    }
  }

  private void reached(long offset) {
    if (checkpoint != null && checkpoint.offset() == offset) {
      unappendedSamples.clear();
      checkpoint.forEachRow(this::accept);
    }
  }

  private void accept(ChunkType type, Decoder row) {
    switch (type) {
      case STRINGS -> strings.add(row.text());
      case RUN -> run = Rows.run(row);
      case MEASURES -> {
        if (measures.size() == MAX_MEASURES) {
          throw new Damage("it has more than " + MAX_MEASURES + " events");
        }
        measures.add(Rows.measure(row));
      }
      case METRICS -> metrics.add(Rows.metric(row));
      case PROCESSES -> processes.add(Rows.process(row));
      case CONTEXTS -> contexts.add(Rows.context(row, processes.size()));
      case MODULES -> modules.add(Rows.module(row));
      case LOCATIONS -> locations.add(Rows.location(row, modules.size(), strings));
      case LATE_NAMES ->
          locations.set(
              row.index(locations.size()), Rows.location(row.row(), modules.size(), strings));
      case ALIASES ->
          aliases.add(new RoutineAlias(Rows.string(row, strings), Rows.string(row, strings)));
      case STACKS ->
          stacks.add(
              Rows.stack(
                  row, stacks.size(), locations.size(), memory == null ? 0 : memory.objectCount()));
      case OBJECTS -> memory().acceptObject(row, locations.size());
      case ACCESSES -> memory().acceptAccess(row, contexts.size(), stacks.size(), locations.size());
      case SOURCES -> {
        SourceText source = Rows.source(row);
        sources.put(source.path(), source);
      }
      case TOTALS -> {
        Total total = Rows.total(row, measures.size());
        totals.put(total.measure() + " " + total.pmu(), total);
      }
      case CHECKSUMS -> checksums.put(row.text(), row.text());
      case COMPILATIONS -> compilations.add(new Compilation(row.text(), row.text()));
      case REMARKS -> BuildRows.acceptRemark(row, strings, remarks);
      case CODE -> code.add(BuildRows.code(row, modules.size(), strings));
      case REPETITIONS -> {
        if (repetitions.size() > Run.MAX_REPEATS) {
          throw new Damage("it has more than " + Run.MAX_REPEATS + " repetitions");
        }
        repetitions.add(Rows.repetition(row, processes.size(), List.copyOf(totals.values())));
        totals.clear();
      }
      case DIAGNOSTICS -> diagnostics.add(Rows.diagnostic(row));
      case SPAN_SITES -> spans.acceptSite(row);
      case SPANS -> spans.acceptSpan(row, contexts.size());
      case SPAN_COVERS -> spans.acceptCover(row, contexts.size());
      case SPAN_TOTALS -> spanTotals().accept(row, strings, contexts.size(), locations.size());
      case RANK -> spanTotals().acceptRank(row);
      case OLD_SPAN_TOTALS -> older().acceptSpans(row, contexts.size());
      case OLD_GPU_TOTALS -> older().acceptGpu(row, contexts.size());
      case OLD_ACCOUNTS -> older().acceptAccount(row, contexts.size(), locations.size());
      case END -> ending = Rows.ending(row);
      case SAMPLES -> unappendedSamples.add(row);
      case CHECKPOINT, DEVIATIONS -> throw new Damage("a checkpoint holds what is not a row");
    }
  }

  private void acceptSamples(Decoder payload) {
    columns.decode(payload, batch, measures.size(), contexts.size(), stacks.size());
    for (int row = 0; row < batch.size(); row++) {
      sums[batch.measure(row)] += batch.weight(row);
      if (sums[batch.measure(row)] < 0) {
        throw new Damage("the sum of an event passes 63 bits");
      }
    }
    samples.accept(batch);
  }

  private void acceptDeviations(Decoder payload) {
    while (payload.hasMore()) {
      for (batch.clear(); payload.hasMore() && !batch.isFull(); ) {
        Decoder row = payload.row();
        int measure = row.index(measures.size());
        if (!measures.get(measure).isEstimated()) {
          measures.set(measure, measures.get(measure).estimated());
        }
        batch.add(
            measure, row.index(contexts.size()), row.index(stacks.size()), row.number(), 0, 0);
        long[] deviations = new long[SampleBatch.DEVIATIONS];
        Arrays.setAll(deviations, i -> row.number());
        batch.setDeviations(deviations);
      }
      samples.accept(batch);
    }
  }

  /** This and the next two are made when needed, since loading their classes slows start-up. */
  private SpanTotalRows spanTotals() {
    if (spanTotals == null) {
      spanTotals = new SpanTotalRows();
    }
    return spanTotals;
  }

  private OlderChunks older() {
    if (older == null) {
      older = new OlderChunks(spanTotals(), spans.sites());
    }
    return older;
  }

  private MemoryRows memory() {
    if (memory == null) {
      memory = new MemoryRows();
    }
    return memory;
  }

  private Profile profile(String name, long wholeBytes) {
    if (run == null || measures.isEmpty()) {
      throw new UserError(
          name + " holds nothing",
          "it is cut short at byte " + wholeBytes + ", before the run is described",
          "copy it again, or record again");
    }
    int last = measures.size() - 1;
    if (run.hasTimeBetweenWindows(measures) && sums[last] == 0 && !run.sets().contains("time")) {
      measures.remove(last); // It was not asked for, and the run was too short to have any.
    }
    if (ending == null) {
      diagnostics.add(
          0,
          Diagnostic.partial(
              "The profile stops before the run's end (after byte "
                  + wholeBytes
                  + "): the run is still going, jcollect was killed, the disk filled, or the"
                  + " file was cut short."));
    }
    return new Profile(
        run,
        List.copyOf(measures),
        List.copyOf(metrics),
        spanTotals == null ? List.copyOf(processes) : spanTotals.ranked(processes, contexts),
        List.copyOf(contexts),
        List.copyOf(modules),
        List.copyOf(locations),
        List.copyOf(stacks),
        List.copyOf(totals.values()),
        Collections.unmodifiableMap(sources),
        new Build(
            List.copyOf(remarks),
            List.copyOf(compilations),
            List.copyOf(code),
            Collections.unmodifiableMap(checksums),
            List.copyOf(aliases)),
        List.copyOf(repetitions),
        List.copyOf(diagnostics),
        Optional.ofNullable(ending).filter(end -> end.wallNanos() != Ending.UNKNOWN_TIME),
        spans.spans(spanTotals == null ? List.of() : spanTotals.totals()),
        memory == null ? Memory.NONE : memory.memory(),
        spanTotals == null ? Optional.empty() : spanTotals.rank());
  }
}
