package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.List;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Measure;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.foreign.Importer;
import jcollect.readers.imports.foreign.Input;
import jcollect.readers.imports.meaning.RecordedCpu;
import jcollect.readers.imports.perfstat.CountedProfile;
import jcollect.readers.perf.SampleLayout;
import jcollect.readers.recording.Recording;

/** The importer of {@code perf record}'s and {@code perf stat record}'s files and pipes. */
public final class PerfData implements Importer {
  private static final String REMEDY = "copy it again in binary mode, or record again";

  @Override
  public boolean recognises(Input input) {
    return input.head().startsWith("PERFILE2")
        || input.head().startsWith("2ELIFREP")
        || input.head().startsWith("PERFFILE");
  }

  @Override
  public void convert(Input input, int part, ImportOptions options, Destination to)
      throws IOException {
    Header header = new Header();
    Container container;
    try {
      container = new Container(input, header, to);
    } catch (Damaged e) {
      throw new UserError(
          input.name() + " is damaged or cut short", String.valueOf(e.getMessage()), REMEDY);
    }
    Surroundings around = new Surroundings(input, header, options);
    Binaries binaries = new Binaries(header, around, new Debuginfod(options.environment(), to));
    JitMaps jit = new JitMaps(around);
    KernelSymbols kernel = new KernelSymbols(header, around, binaries);
    Places places = new Places(jit);
    Callers callers = options.stacks() ? new Callers(places, binaries) : null;
    DataAddresses data = new DataAddresses(binaries);
    Replay replay =
        new Replay(header, places, kernel, callers, new Columns(header, options.cpu()), data, to);
    Dispatcher dispatcher = new Dispatcher(header, replay);
    read(input, container, dispatcher, options, to);
    replay.finish();
    if (header.attrs.isEmpty()) {
      throw new UserError(
          input.name() + " holds nothing",
          "it ends, or is damaged, before any event is described",
          REMEDY);
    }

    RecordedCpu cpu = header.cpu(options.cpu());
    if (!options.cpu().isEmpty()
        && !cpu.families().equals(RecordedCpu.named(options.cpu()).families())) {
      to.add(
          Diagnostic.warning(
              "-cpu "
                  + options.cpu()
                  + " is ignored: the file names its own processor, "
                  + cpu.families()
                  + "."));
    }
    ImportedRun run = header.run(cpu, replay.firstNanos());
    if (replay.samples() == 0 && !dispatcher.counts.isEmpty()) {
      new CountedProfile(cpu, to).write(run, List.of(dispatcher.counts.run(header)));
      return;
    }
    List<Measure> measures = replay.columns.measures();
    ProfileWriter writer =
        to.begin(run.ledBy(replay.columns.lead()), measures, replay.columns.metrics(cpu));
    Gaps.of(header.attrs, replay.processes).forEach(to::add);
    replay.processes.write(writer);
    data.write(writer);
    Recording recording = Recording.imported(writer, input.modifiedMillis(), options.keepSource());
    Naming naming = new Naming(places, binaries, kernel, jit, recording);
    naming.write(options.inlining());
    to.settle();
    naming.explain();
    recording.addBuild(List.of());
    recording.flush();

    replay.losses.explain(replay.samples(), to);
    replay.columns.multiplexing(cpu).ifPresent(to::add);
    cpu.caveat(measures).ifPresent(to::add);
    replay.dataSources.summary().ifPresent(to::add);
    if (callers != null) {
      callers.notes().forEach(note -> to.add(Diagnostic.note(note)));
    }
    if (header.attrs.stream()
        .anyMatch(
            attr ->
                attr.records(SampleLayout.PERF_SAMPLE_BRANCH_STACK)
                    && !Callers.hasCalls(attr.layout))) {
      to.add(
          Diagnostic.note(
              "Samples count at their own instruction; the branches recorded with them are not"
                  + " shown."));
    }
    if (replay.samples() == 0) {
      to.add(Diagnostic.warning("The recording has no samples."));
    }
    to.finish(Ending.UNKNOWN);
  }

  /** Damage ends the reading, and what came before it is a partial profile. */
  private static void read(
      Input input,
      Container container,
      Dispatcher dispatcher,
      ImportOptions options,
      Destination to)
      throws IOException {
    try (Records records =
            new Records(
                input, container.order, container.recordsStart, container.recordsEnd, dispatcher);
        ThreadFiles threads = new ThreadFiles(dispatcher, to)) {
      if (container.hasThreadFiles) {
        threads.open(input, container.order, options.environment());
      }
      try {
        try {
          records.readAll();
          threads.readAll();
        } finally {
          dispatcher.finish();
        }
      } catch (Damaged
          | IndexOutOfBoundsException
          | BufferUnderflowException
          | IllegalArgumentException e) {
        to.add(records.stoppedBy(e, "The recording", "the run"));
      }
      if (records.hasTrace() || threads.hasTrace()) {
        to.add(
            Diagnostic.warning(
                "The file holds a hardware trace (Intel PT, Arm SPE or the like), which is left"
                    + " out. perf inject --itrace=i10000 --strip turns one into samples."));
      }
    }
    if (!dispatcher.unknownTypes().isEmpty()) {
      to.add(
          Diagnostic.note(
              "Records of a newer perf were skipped, of type "
                  + Names.some(dispatcher.unknownTypes().stream().map(String::valueOf).toList(), 5)
                  + "."));
    }
  }
}
