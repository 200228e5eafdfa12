package jcollect.events.profile;

import jcollect.events.base.OsText;

/**
 * An executable or library, or code that has no file. The constants are the names under which such
 * code is stored and shown; to tell what a module is, ask for its {@link #kind}.
 *
 * @param buildId lower-case hexadecimal, or empty
 */
public record CodeModule(String path, String buildId) {
  public static final String KERNEL = "[kernel]";
  public static final String VDSO = "[vdso]";
  public static final String GENERATED = "[generated code]";
  public static final String UNKNOWN = "[unknown]";
  public static final String SPAN = "[span]";
  public static final String WORKER = "[OpenMP worker]";
  public static final String WHOLE_RUN = "[whole run]";
  public static final String NOT_SAMPLED = "[not sampled]";

  /** The offset in {@link #WHOLE_RUN} of estimates for the time in which there was no counter. */
  public static final int ESTIMATED = 1;

  public ModuleKind kind() {
    return ModuleKind.of(path);
  }

  public boolean isFile() {
    return kind() == ModuleKind.FILE;
  }

  /** The name that its code goes by where no routine is known. */
  public String nameOfUnknownRoutine() {
    return isFile() ? FrameKind.inModule(OsText.baseName(path)) : path;
  }
}
