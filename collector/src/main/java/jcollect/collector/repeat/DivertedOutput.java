package jcollect.collector.repeat;

import jcollect.collector.linux.Libc;

/** While it is open, what runs print on stdout goes to stderr, to leave stdout to a report. */
public final class DivertedOutput implements AutoCloseable {
  private final int saved = Libc.duplicate(1);

  public DivertedOutput() {
    Libc.dup2(2, 1);
  }

  @Override
  public void close() {
    Libc.dup2(saved, 1);
    Libc.close(saved);
  }
}
