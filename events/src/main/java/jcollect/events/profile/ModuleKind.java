package jcollect.events.profile;

/**
 * What a {@link CodeModule} stands for. A profile stores only a module's path, which is a name in
 * brackets where there is no file. This is the one place that interprets those names.
 */
public enum ModuleKind {
  /** An executable or a library. */
  FILE,
  KERNEL,
  VDSO,
  /** Code that the program made while it ran. */
  GENERATED,
  /** Addresses that lay in no known mapping. */
  UNKNOWN,
  /** No code: a mark at the root of a stack, which tells the span that a sample fell within. */
  SPAN,
  /** No code: the frames above this mark are those of the thread that opened a worker's region. */
  WORKER,
  /** No code: where totals stand that were only counted. */
  WHOLE_RUN,
  /** No code: what was counted but not sampled. It has a process too, and no time. */
  NOT_SAMPLED,
  /** Any other code without a file, such as a kernel module, a guest or a device. */
  OTHER;

  /** The kind of the module, or of the process's program, that has this path. */
  public static ModuleKind of(String path) {
    if (!path.startsWith("[")) {
      return FILE;
    }
    return switch (path) {
      case CodeModule.KERNEL -> KERNEL;
      case CodeModule.VDSO -> VDSO;
      case CodeModule.GENERATED -> GENERATED;
      case CodeModule.UNKNOWN -> UNKNOWN;
      case CodeModule.SPAN -> SPAN;
      case CodeModule.WORKER -> WORKER;
      case CodeModule.WHOLE_RUN -> WHOLE_RUN;
      case CodeModule.NOT_SAMPLED -> NOT_SAMPLED;
      default -> OTHER;
    };
  }
}
