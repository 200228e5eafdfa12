package jcollect.events.profile;

/**
 * An executable or library; or, with a name in brackets, code that has no file.
 *
 * @param buildId lower-case hexadecimal, or empty
 */
public record CodeModule(String path, String buildId) {
  public static final String KERNEL = "[kernel]";
  public static final String VDSO = "[vdso]";
  public static final String GENERATED = "[generated code]";
  public static final String UNKNOWN = "[unknown]";

  /** No code: a mark at the root of a stack. See {@link Spans}. */
  public static final String SPAN = "[span]";

  /** No code: the frames above this mark are those of the thread that opened a worker's region. */
  public static final String WORKER = "[OpenMP worker]";

  /** The offset in {@link #WHOLE_RUN} of estimates for the time in which there was no counter. */
  public static final int ESTIMATED = 1;

  /** No code: where totals stand that were only counted. */
  public static final String WHOLE_RUN = "[whole run]";

  /** No code: what was counted but not sampled. It has a process of this name too, and no time. */
  public static final String NOT_SAMPLED = "[not sampled]";

  public boolean isFile() {
    return !path.startsWith("[");
  }
}
