package jcollect.readers.recording;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import jcollect.events.base.Threads;
import jcollect.events.profile.Compilation;
import jcollect.events.profile.Remark;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.annotate.Annotations;
import jcollect.readers.annotate.SampledCode;
import jcollect.readers.binary.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a profile's remarks in step with its sampled code, so that a killed run has them. During
 * the run logs are read on a thread of their own: samples must not wait for a large one.
 */
final class StoredRemarks {
  private static final long FIRST_READINGS_NANOS = 2_000_000_000L;
  private static final double SHARE_OF_THE_RUN = 0.01;
  private static final long WAIT_MILLIS = 200;

  private final ProfileWriter writer;
  private final SampledCode sampled;
  private final long startNanos = System.nanoTime();
  private final Set<Compilation> compilations = new HashSet<>();
  private Set<Remark> stored = Set.of();
  private @Nullable FutureTask<Annotations> reading;
  private int codeAtLastReading;
  private volatile long readingNanos;

  StoredRemarks(ProfileWriter writer, SampledCode sampled) {
    this.writer = writer;
    this.sampled = sampled;
  }

  /** Reads again if other code has been sampled. The last argument is given each remark's file. */
  void update(List<ElfFile> binaries, List<String> logs, Consumer<String> files) {
    double allowed = FIRST_READINGS_NANOS + SHARE_OF_THE_RUN * (System.nanoTime() - startNanos);
    if (reading == null && sampled.size() != codeAtLastReading && readingNanos < allowed) {
      codeAtLastReading = sampled.size();
      SampledCode code = sampled.copy();
      long readBefore = readingNanos;
      reading =
          new FutureTask<>(
              () -> {
                long start = System.nanoTime();
                Annotations found = Annotations.duringRecording(code, binaries, logs);
                readingNanos = readBefore + System.nanoTime() - start;
                return found;
              });
      Threads.start("remarks", reading);
    }
    try {
      if (reading != null) {
        store(reading.get(WAIT_MILLIS, TimeUnit.MILLISECONDS), files);
        reading = null;
      }
    } catch (TimeoutException | ExecutionException | InterruptedException notNow) {
      // A fault will recur in the last reading, which reports it.
    }
  }

  /** The run is over. */
  void finish(List<ElfFile> binaries, List<String> logs, Consumer<String> files) {
    Annotations found = Annotations.atRecording(sampled, binaries, logs);
    store(found, files);
    found.diagnostics().forEach(writer::add);
  }

  /** A remark goes again if a file that was sampled later turns out to match it as well. */
  private void store(Annotations found, Consumer<String> files) {
    Set<Remark> wanted = new LinkedHashSet<>(found.remarks());
    stored.stream().filter(remark -> !wanted.contains(remark)).forEach(writer::withdraw);
    for (Remark remark : wanted) {
      if (!stored.contains(remark)) {
        writer.add(remark);
        files.accept(remark.file());
      }
    }
    stored = wanted;
    found.compilations().stream().filter(compilations::add).forEach(writer::add);
  }
}
