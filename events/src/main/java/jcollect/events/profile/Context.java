package jcollect.events.profile;

/**
 * One thread of a process image.
 *
 * @param thread its number, from 0 in order of creation within the process
 */
public record Context(int process, int thread, int tid) {
  /** In place of a process's or thread's ID. Such a context may stand for many threads. */
  public static final int UNKNOWN_ID = -1;
}
