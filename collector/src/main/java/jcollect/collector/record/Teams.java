package jcollect.collector.record;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jcollect.readers.recording.CallPaths;
import jcollect.readers.recording.CallPaths.Place;
import org.jspecify.annotations.Nullable;

/**
 * Hangs the stacks of one process's OpenMP workers under the routine that opened their region.
 *
 * <p>A worker's own stack begins in the runtime. The thread that opened the region runs the same
 * body, so its samples show who called. A worker's sample takes the callers of that thread's latest
 * sample if it is still in the region, and otherwise waits a little for the next.
 */
public final class Teams {
  private static final long PATIENCE_NANOS = 20_000_000;
  private static final long PATIENCE_FOR_THE_FIRST_NANOS = 500_000_000;

  private final CallPaths paths;

  /** By the identity of a body, and by the name of a routine that has called the runtime. */
  private final Map<String, Opener> openers = new HashMap<>();

  private final IntObjectHashMap<List<Opener>> currentByThread = new IntObjectHashMap<>();
  private final Map<String, Deque<Waiting>> waiting = new HashMap<>();

  private @Nullable Opener latest;

  private static final class Opener {
    final List<Place> callers;
    boolean isInRegion = true;

    Opener(List<Place> callers) {
      this.callers = callers;
    }
  }

  private record Waiting(
      long timeNanos,
      List<Place> frames,
      int body,
      @Nullable Opener likeliest,
      Consumer<List<Place>> then) {}

  public Teams(CallPaths paths) {
    this.paths = paths;
  }

  /** Takes a whole stack, outermost first, and passes it on now or later, perhaps with callers. */
  public void join(int tid, long timeNanos, List<Place> frames, Consumer<List<Place>> then) {
    int body = 0;
    boolean inRuntime = false;
    while (body < frames.size() && (frames.get(body).startsUp() || frames.get(body).inRuntime())) {
      inRuntime |= frames.get(body++).inRuntime();
    }
    if (!inRuntime || body == frames.size() || frames.get(body).body().isEmpty()) {
      learn(tid, frames, 0);
      then.accept(frames);
      return;
    }
    Waiting sample =
        new Waiting(
            timeNanos, frames, body, latest != null && latest.isInRegion ? latest : null, then);
    Opener opener = openers.get(frames.get(body).body());
    if (opener != null && opener.isInRegion) {
      learn(tid, pass(sample, opener), opener.callers.size() + 2);
    } else {
      waiting.computeIfAbsent(frames.get(body).body(), key -> new ArrayDeque<>()).add(sample);
    }
  }

  /** Passes on the samples that have waited long enough by this time. */
  public void release(long timeNanos) {
    for (Deque<Waiting> samples : waiting.values()) {
      while (!samples.isEmpty()) {
        Waiting sample = samples.getFirst();
        Place body = sample.frames().get(sample.body());
        Opener opener = openers.get(body.body());
        if (opener == null && !body.routines().isEmpty()) {
          opener = openers.get(body.routines().get(body.routines().size() - 1));
        }
        opener = opener == null ? sample.likeliest() : opener;
        long patience = opener == null ? PATIENCE_FOR_THE_FIRST_NANOS : PATIENCE_NANOS;
        if (sample.timeNanos() > timeNanos - patience) {
          break;
        }
        pass(samples.removeFirst(), opener);
      }
    }
  }

  public void forget(int tid) {
    currentByThread.remove(tid);
  }

  private List<Place> pass(Waiting sample, @Nullable Opener opener) {
    List<Place> frames = sample.frames();
    if (opener != null) {
      frames = new ArrayList<>(opener.callers);
      frames.add(paths.worker());
      frames.addAll(sample.frames().subList(sample.body(), sample.frames().size()));
    }
    sample.then().accept(frames);
    return frames;
  }

  /** Notes the regions that this thread has opened, from one of its frames inwards. */
  private void learn(int tid, List<Place> frames, int from) {
    List<Opener> current = new ArrayList<>();
    for (Opener old : currentByThread.getOrDefault(tid, List.of())) {
      old.isInRegion = startsWith(frames, old.callers);
      if (old.isInRegion) {
        current.add(old);
      }
    }
    Opener opener = null;
    for (int i = Math.max(1, from); i < frames.size(); i++) {
      Place frame = frames.get(i);
      Place caller = frames.get(i - 1);
      if (frame.inRuntime() && !caller.body().isEmpty()) {
        opener = openerOf(current, frames.subList(0, i));
        latest = opener;
        for (String routine : caller.routines()) {
          openers.put(routine, opener);
        }
      } else if (opener != null && caller.inRuntime() && !frame.body().isEmpty()) {
        openers.put(frame.body(), opener);
        Deque<Waiting> samples = waiting.remove(frame.body());
        while (samples != null && !samples.isEmpty()) {
          pass(samples.removeFirst(), opener);
        }
      }
    }
    currentByThread.put(tid, current);
  }

  private static Opener openerOf(List<Opener> current, List<Place> callers) {
    for (Opener opener : current) {
      if (opener.callers.size() == callers.size()) {
        return opener;
      }
    }
    Opener opener = new Opener(callers);
    current.add(opener);
    return opener;
  }

  private static boolean startsWith(List<Place> frames, List<Place> callers) {
    boolean same = frames.size() > callers.size();
    for (int i = callers.size() - 1; i >= 0 && same; i--) {
      same = frames.get(i).location() == callers.get(i).location();
    }
    return same;
  }
}
