package jcollect.collector.simulate;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import jcollect.collector.launch.Child;
import jcollect.collector.perf.Sampler;
import jcollect.collector.record.Relocation;
import jcollect.collector.translate.CopyMap;
import jcollect.collector.translate.Mailbox;
import jcollect.events.profile.Diagnostic;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.recording.Recording;

/**
 * CPU time beside simulated misses. It is sampled while the program runs in its counting copies,
 * and each instruction's is then raised by the share of its executions that fell in windows.
 *
 * <p>Unless it was asked for, it is kept only once the model says that it would miss little: the
 * start of the run is simulated whole, and so has none.
 */
public final class TimeBetweenWindows implements Relocation {
  /** An instruction's samples stand for at most so many further executions each. */
  private static final double MOST_ADDED = 4;

  private static final double NOTABLE_SHARE = 0.02;
  private static final double MOST_MISSING = 0.1;
  private static final double LEAST_NANOS = 2e8;
  private static final long UNKNOWN_TIME = -1;

  private final Sampler sampler;
  private final boolean isAskedFor;

  /** By process, and by when each of its images began. */
  private final Map<Integer, NavigableMap<Long, CopyMap>> maps = new ConcurrentHashMap<>();

  /** By a context above a stack. */
  private final LongLongHashMap nanos = new LongLongHashMap();

  private final IntIntHashMap locationByStack = new IntIntHashMap();
  private final IntObjectHashMap<Turns> turnsByLocation = new IntObjectHashMap<>();
  private final Map<Integer, Mailbox> mailboxes = new ConcurrentHashMap<>();
  private int measure;
  private boolean isWanted;
  private boolean hasNews;

  /**
   * Of one instruction. The model's time is that of the played ones, which are among the traced.
   */
  private static final class Turns {
    double traced;
    double played;
    double counted;
    double modelNanos;

    double modelNanosOf(double turns) {
      return played == 0 ? 0 : modelNanos * turns / played;
    }
  }

  /** Takes over a sampler of CPU time alone. */
  public TimeBetweenWindows(Sampler sampler, boolean isAskedFor) {
    this.sampler = sampler;
    this.isAskedFor = isAskedFor;
    isWanted = isAskedFor;
  }

  Sampler sampler() {
    return sampler;
  }

  boolean isAskedFor() {
    return isAskedFor;
  }

  /**
   * Follows the command to its end. Takes the index of its measure, and what reads the model's
   * logs.
   */
  void collect(Child child, Recording recording, int index, Runnable read) {
    measure = index;
    recording.shareThreads();
    sampler.collect(child, recording, this, read);
    if (hasSamples()) {
      finish(recording.writer());
    }
  }

  boolean hasSamples() {
    return !nanos.isEmpty();
  }

  void watch(int pid, Mailbox mailbox) {
    if (sampler.probes().isPresent()) {
      mailboxes.put(pid, mailbox);
    }
  }

  /** What the clock of a process's probes has left out so far. */
  long hiddenNanos(int pid) {
    Mailbox mailbox = mailboxes.get(pid);
    return mailbox == null ? 0 : mailbox.ownNanos();
  }

  /** For a process image that is about to run. Takes the process that it is a fork of, or 0. */
  CopyMap begin(int pid, int parent) {
    NavigableMap<Long, CopyMap> inherited = maps.get(parent);
    CopyMap map = new CopyMap(inherited == null ? null : inherited.lastEntry().getValue());
    maps.computeIfAbsent(pid, key -> new ConcurrentSkipListMap<>()).put(System.nanoTime(), map);
    return map;
  }

  @Override
  public long original(int pid, long timeNanos, long address) {
    NavigableMap<Long, CopyMap> images = maps.get(pid);
    Map.Entry<Long, CopyMap> image = images == null ? null : images.floorEntry(timeNanos);
    return image == null ? address : image.getValue().original(address);
  }

  @Override
  public boolean isWanted() {
    if (!isWanted && hasNews) {
      hasNews = false;
      double counted = 0;
      for (var each : turnsByLocation.values()) {
        counted += each.value.modelNanosOf(each.value.counted);
      }
      isWanted = counted >= LEAST_NANOS && missingShare() <= MOST_MISSING;
    }
    return isWanted;
  }

  @Override
  public void write(
      ProfileWriter writer, int context, int stack, int location, long micros, long weight) {
    writer.addSample(measure, context, stack, micros, weight, 1);
    nanos.addTo(((long) context << 32) | stack, weight);
    locationByStack.put(stack, location);
  }

  void ran(int location, long turns, LogRecord.Kind kind, long modelNanos) {
    boolean isTraced = kind != LogRecord.Kind.UNTRACED;
    if (!turnsByLocation.containsKey(location)) {
      turnsByLocation.put(location, new Turns());
    }
    Turns own = turnsByLocation.get(location);
    own.traced += isTraced ? (double) turns : 0;
    own.played += kind == LogRecord.Kind.COUNTS ? (double) turns : 0;
    own.counted += isTraced ? 0 : (double) turns;
    own.modelNanos += (double) modelNanos;
    hasNews |= !isTraced;
  }

  /** Of the time, by the model: that of code which ran almost only in windows. */
  private double missingShare() {
    double all = 0;
    double missing = 0;
    for (var each : turnsByLocation.values()) {
      Turns turns = each.value;
      all += turns.modelNanosOf(turns.traced + turns.counted);
      missing += turns.modelNanosOf(Math.max(0, turns.traced - MOST_ADDED * turns.counted));
    }
    return missing / all;
  }

  private void finish(ProfileWriter writer) {
    for (var each : nanos) {
      Turns turns = turnsByLocation.get(locationByStack.get((int) each.key));
      double share = turns == null || turns.counted == 0 ? 0 : turns.traced / turns.counted;
      long more = Math.round((double) each.value * Math.min(MOST_ADDED, share));
      if (more > 0) {
        writer.addSample(measure, (int) (each.key >> 32), (int) each.key, UNKNOWN_TIME, more, 0);
      }
    }
    double missing = missingShare();
    if (missing > NOTABLE_SHARE) {
      writer.add(
          new Diagnostic(
              missing > MOST_MISSING ? Diagnostic.Level.WARNING : Diagnostic.Level.NOTE,
              "CPU_TIME lacks about "
                  + Math.round(100 * missing)
                  + "% of the run, in code that ran almost only while it was simulated. MODEL_TIME"
                  + " has that code, and so does -time alone."));
    }
  }
}
