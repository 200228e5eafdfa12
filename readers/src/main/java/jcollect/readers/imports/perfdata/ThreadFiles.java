package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.Privacy;
import jcollect.events.profile.Diagnostic;
import jcollect.readers.imports.foreign.Destination;
import jcollect.readers.imports.foreign.Input;

/**
 * The files {@code data.0}, {@code data.1} and so on of {@code perf record --threads}. Each holds
 * one ring's records in order of time, and marks no rounds. They are read side by side, so that a
 * sample meets the mappings of its time while few records wait.
 */
final class ThreadFiles implements AutoCloseable {
  private static final int MAX_FILES = 8192;

  /** How much of all files together is read before the records that are safe are passed on. */
  private static final int ROUND_BYTES = 4 << 20;

  private static final int LEAST_STEP_BYTES = 4 << 10;

  private final List<Input> inputs = new ArrayList<>();
  private final List<Ring> rings = new ArrayList<>();
  private final Dispatcher dispatcher;
  private final Destination to;

  private static final class Ring {
    final String name;
    final Records records;

    /** The time of its latest record. What it still holds is younger. */
    long reached = Long.MIN_VALUE;

    Ring(String name, Records records) {
      this.name = name;
      this.records = records;
    }
  }

  ThreadFiles(Dispatcher dispatcher, Destination to) {
    this.dispatcher = dispatcher;
    this.to = to;
  }

  /** Opens the files beside the header. */
  void open(Input header, ByteOrder order, Environment environment) throws IOException {
    String folder = header.name().substring(0, header.name().lastIndexOf('/') + 1);
    SortedSet<Integer> numbers = new TreeSet<>();
    if (!header.isPipe()) {
      try (Stream<Path> files = Files.list(OsText.path(folder.isEmpty() ? "." : folder))) {
        files
            .filter(Files::isRegularFile)
            .map(file -> OsText.baseName(OsText.name(file)))
            .filter(name -> name.matches("data\\.(?:0|[1-9]\\d{0,5})"))
            .forEach(name -> numbers.add(Integer.parseInt(name.substring("data.".length()))));
      }
    }
    if (numbers.isEmpty() || numbers.size() > MAX_FILES) {
      throw new UserError(
          "cannot read " + header.name(),
          "perf record --threads put its samples into data.0, data.1 and so on, and there are "
              + (numbers.isEmpty() ? "none" : "over " + MAX_FILES)
              + " of those beside it",
          "copy the whole folder, and name that");
    }
    List<String> missing =
        IntStream.range(0, numbers.last())
            .filter(n -> !numbers.contains(n))
            .mapToObj(n -> "data." + n)
            .toList();
    if (!missing.isEmpty()) {
      to.add(
          Diagnostic.partial(
              "The folder lacks " + Names.some(missing, 4) + ", and so some processors' samples."));
    }
    for (int number : numbers) {
      Input input = new Input(folder + "data." + number, environment);
      inputs.add(input);
      Privacy.noteInput(OsText.path(input.name()));
      rings.add(new Ring(input.name(), new Records(input, order, 0, input.size(), dispatcher)));
    }
  }

  /** Damage ends the reading of one file, and the others go on. */
  void readAll() throws IOException {
    PriorityQueue<Ring> waiting = new PriorityQueue<>((a, b) -> Long.compare(a.reached, b.reached));
    waiting.addAll(rings);
    int step =
        Math.max(
            LEAST_STEP_BYTES,
            Math.min(Records.BUFFER_BYTES, ROUND_BYTES / Math.max(1, rings.size())));
    ByteBuffer buffer = ByteBuffer.allocate(Records.BUFFER_BYTES);
    long passed = 0;
    while (!waiting.isEmpty()) {
      Ring ring = waiting.remove();
      long before = ring.records.bytesPassed();
      try {
        if (ring.records.readSome(buffer, step)) {
          ring.reached =
              ring.records.bytesPassed() > before ? dispatcher.latestNanos() : ring.reached;
          waiting.add(ring);
        }
      } catch (Damaged
          | IndexOutOfBoundsException
          | BufferUnderflowException
          | IllegalArgumentException e) {
        to.add(ring.records.stoppedBy(e, OsText.baseName(ring.name), "that file"));
      }
      passed += ring.records.bytesPassed() - before;
      if (passed >= ROUND_BYTES && !waiting.isEmpty()) {
        dispatcher.releaseUpTo(waiting.element().reached);
        passed = 0;
      }
    }
  }

  boolean hasTrace() {
    return rings.stream().anyMatch(ring -> ring.records.hasTrace());
  }

  @Override
  public void close() throws IOException {
    rings.forEach(ring -> ring.records.close());
    for (Input input : inputs) {
      input.close();
    }
  }
}
