package jcollect.collector.probe;

import java.io.IOException;
import java.nio.file.Path;
import jcollect.collector.linux.Libc;

/** The words that every process of a run shares with us: {@code Control} in probe.h. */
public final class Control implements AutoCloseable {
  private static final int PAUSED = 0;
  private static final int PAUSE_CHANGED = 1;
  private static final int RECORDER = 2;
  private static final int ANSWERS_UNTIL = 3;
  private static final int QUESTIONS = 4;
  private static final int FEATURES = 5;
  private static final int THREADS = 6;
  private static final int THREADS_SEEN = 7;
  private static final int BLOCKS_ALLOWED = 9;
  private static final int TICK = 10;
  private static final int BYTES = 4096;
  private static final long RECORDING = 1;

  private final SharedFile file;

  Control(Path folder) throws IOException {
    file = SharedFile.create(folder.resolve("control"), BYTES);
    file.release(RECORDER, Libc.getpid());
    file.release(FEATURES, RECORDING);
  }

  void addFeatures(long features) {
    file.release(FEATURES, file.word(FEATURES) | features);
  }

  /** From now on no probe makes a file or waits for us, and the agent records nothing. */
  public void stop() {
    file.release(FEATURES, 0);
  }

  public void setPaused(boolean paused, long timeNanos) {
    file.release(PAUSED, paused ? 1 : 0);
    file.release(PAUSE_CHANGED, timeNanos);
  }

  /** Sets the time beyond which no process waits for an answer. */
  public void answerUntil(long timeNanos) {
    file.release(ANSWERS_UNTIL, timeNanos);
  }

  /** Sets the coarse clock of threads that cannot afford the real one. */
  public void tick(long timeNanos) {
    file.release(TICK, timeNanos);
  }

  /** How many questions have been asked. */
  public long questions() {
    return file.acquire(QUESTIONS);
  }

  /** How many threads have made their files in the agent. */
  public long threads() {
    return file.acquire(THREADS);
  }

  /** The agent makes only so many files beyond those that have been found. */
  public void threadsSeen(long count) {
    file.release(THREADS_SEEN, count);
  }

  /** Lets the threads' timelines grow by so many more blocks in all. */
  public void allowBlocks(long count) {
    file.release(BLOCKS_ALLOWED, file.word(BLOCKS_ALLOWED) + count);
  }

  @Override
  public void close() {
    stop();
    file.close();
  }
}
