package jcollect.collector.count;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import jcollect.collector.agent.Agent;
import jcollect.events.profile.SpanSite;

/** One thread's counters, and a row of the profile for each set of spans that it has been in. */
final class CountedThread implements AutoCloseable {
  private static final Object GONE = new Object();
  private static final Object HIDDEN = new Object();
  private static final int ATTEMPTS_TO_READ = 4;

  final int pid;
  final int tid;
  private final Object executable;
  private final CounterSet counters;
  private final CountFile file;
  private final int context;
  private final Word firstWord;
  private final Agent agent;
  private final CountRows rows;
  private final Map<Integer, Node> nodes = new LinkedHashMap<>();
  private int nextNode = CountFile.ROOT;

  /**
   * What a program last said of pausing. That holds until jcollect next pauses or resumes.
   *
   * @param overrules the time of jcollect's latest word before it
   */
  record Word(boolean paused, long overrules) {}

  private static final class Node {
    final List<SpanSite> within;
    final Word word;
    final Scaler.Row row;
    long version;

    Node(List<SpanSite> within, Word word, Scaler.Row row) {
      this.within = within;
      this.word = word;
      this.row = row;
    }
  }

  /** Takes over the counters and the file. */
  CountedThread(
      CounterServer.Arrival arrival,
      CountFile file,
      int context,
      Word firstWord,
      Agent agent,
      CountRows rows) {
    pid = arrival.request().pid();
    tid = arrival.request().tid();
    executable = arrival.executable();
    counters = arrival.counters();
    this.file = file;
    this.context = context;
    this.firstWord = firstWord;
    this.agent = agent;
    this.rows = rows;
  }

  /** What tells the file that a thread runs from any other, whatever becomes of its name. */
  static Object executableOf(int pid, int tid) {
    try {
      Path link = Path.of("/proc/" + pid + "/task/" + tid + "/exe");
      return Files.readAttributes(link, BasicFileAttributes.class).fileKey();
    } catch (AccessDeniedException e) {
      return HIDDEN;
    } catch (IOException e) {
      return GONE;
    }
  }

  /** Whether it has ended, or has gone on to a program that may never announce itself. */
  boolean hasGone() {
    Object now = executableOf(pid, tid);
    return now.equals(GONE) || !(now.equals(HIDDEN) || now.equals(executable));
  }

  /** Writes what has been counted and is wanted. Returns the reading that it goes up to. */
  long[] write(Predicate<Word> isPaused) {
    long[] reading = counters.read();
    CountFile.Current current = file.current(reading).orElse(null);
    findNodes();
    nodes.forEach(
        (offset, node) -> {
          for (int i = 0; i < ATTEMPTS_TO_READ && file.version(offset) != node.version; i++) {
            long version = file.version(offset);
            long[] counts = file.counts(offset);
            if (version % 2 == 0 && file.version(offset) == version) {
              node.row.advance(counts, !isPaused.test(node.word));
              node.version = version;
              break;
            }
          }
        });
    Node node = current == null ? null : nodes.get(current.node());
    if (current != null && node != null) {
      node.row.advance(current.counts(), !isPaused.test(node.word));
    }
    return reading;
  }

  private void findNodes() {
    for (int end = file.end(); nextNode < end; nextNode = file.next(nextNode)) {
      List<SpanSite> within = new ArrayList<>();
      Word word = firstWord;
      if (nextNode != CountFile.ROOT) {
        Node parent = requireNonNull(nodes.get(file.parent(nextNode)));
        within.addAll(parent.within);
        word = parent.word;
        int kind = file.kind(nextNode);
        if (kind == CountFile.SAID_PAUSE || kind == CountFile.SAID_RESUME) {
          word = new Word(kind == CountFile.SAID_PAUSE, file.key(nextNode));
        } else {
          SpanSite site = agent.probes().site(kind, file.key(nextNode), file.name(nextNode));
          // A routine's clones are one site, and what they count together belongs to it once.
          if (!within.contains(site)) {
            within.add(site);
          }
        }
      }
      nodes.put(nextNode, new Node(within, word, rows.row(context, within)));
    }
  }

  /** After the last {@link #write}. */
  void finish() {
    nodes.values().forEach(node -> node.row.finish());
  }

  long nanosReadingOthers() {
    return file.nanosReadingOthers();
  }

  @Override
  public void close() {
    counters.close();
    file.close();
  }
}
