package jcollect.events.profile;

/**
 * What a {@link Frame} stands for. A profile stores only a frame's name, which is in brackets where
 * it is no routine's. This is the one place that interprets those names.
 */
public enum FrameKind {
  /** A routine of the program, a library or the kernel. */
  ROUTINE,
  /** Nothing is known of the routine. */
  UNNAMED,
  /** All the code of one executable or library that has no name: {@code [in libm.so.6]}. */
  IN_MODULE,
  /** A label that stands where a routine would: {@code [kernel]}, {@code [truncated]}. */
  PLACEHOLDER;

  private static final String IN = "[in ";
  private static final String STUB = "@plt";

  /** The kind of the frame whose routine has this name. */
  public static FrameKind of(String routine) {
    if (routine.isEmpty()) {
      return UNNAMED;
    } else if (routine.charAt(0) != '[') {
      return ROUTINE;
    }
    return routine.startsWith(IN) ? IN_MODULE : PLACEHOLDER;
  }

  /** What is shown for a routine or a source file of which only the module is known. */
  public static String inModule(String moduleName) {
    return IN + moduleName + "]";
  }

  /** What is shown for the linker's stub through which a routine is called. */
  public static String stubOf(String routine) {
    return routine + STUB;
  }

  /** A stub has no source, however its module was built. */
  public static boolean isStub(String routine) {
    return routine.endsWith(STUB);
  }

  /** Whether the name is a label of ours, which no source or symbol table has. */
  public boolean isLabel() {
    return this == IN_MODULE || this == PLACEHOLDER;
  }
}
