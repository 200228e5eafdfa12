package jcollect.events.profile;

import java.util.regex.Pattern;
import jcollect.events.base.OsText;

/** Tells the frames of the C library and the OpenMP runtime that a source has no calls for. */
public final class RuntimeFrames {
  private static final Pattern BODY =
      Pattern.compile(
          "\\._omp_fn\\.|\\._loopfn|\\.omp_outlined|^\\.omp_task_entry|\\.omp_par|\\.DIR\\.OMP\\."
              + "|^L_.*__par_|^__nv_.*_F\\d+L\\d+");
  private static final Pattern OPENMP_LIBRARY =
      Pattern.compile("lib(?:(?:g|i|nv)?omp5?|jcollect-openmp)[.-].*");
  private static final Pattern OPENMP_SYMBOL = Pattern.compile("(?:GOMP_|gomp_|__kmpc?_).*");
  private static final Pattern MPI_LIBRARY =
      Pattern.compile("(?:libmpi(?:ch)?|libopen-pal|mca_\\w+|libuc[pst])\\.so.*");
  private static final Pattern C_LIBRARY = Pattern.compile("lib(?:c|pthread)[.-].*");
  private static final Pattern START_UP =
      Pattern.compile(
          "_start|__libc_start_(?:call_)?main.*|(?:__GI_)?_*clone3?|start_thread|thread_start");

  private RuntimeFrames() {}

  /** Whether a symbol is the body of a parallel region or task, which the compiler cut out. */
  public static boolean isOpenMpBody(String symbol) {
    return BODY.matcher(symbol).find();
  }

  public static boolean isOfMpi(String module) {
    return MPI_LIBRARY.matcher(OsText.baseName(module)).matches();
  }

  public static boolean isOpenMpAgent(String module) {
    return module.endsWith("/libjcollect-openmp.so");
  }

  /** Our own agent, which stands between the runtime and the program, counts as the runtime. */
  public static boolean isOpenMpRuntime(String module, String symbol) {
    return OPENMP_LIBRARY.matcher(OsText.baseName(module)).matches()
        || OPENMP_SYMBOL.matcher(symbol).matches();
  }

  /**
   * Whether code that the runtime has called can be the program's. A body that ends in a tail call
   * leaves no frame, so it may be any routine but the C library's.
   */
  public static boolean canBeWork(String module, String symbol) {
    String name = OsText.baseName(module);
    return module.startsWith("/")
        && !isOpenMpRuntime(module, symbol)
        && !C_LIBRARY.matcher(name).matches()
        && !name.startsWith("ld-")
        && !name.startsWith("libjcollect");
  }

  /** Whether a frame at the root of a stack only starts the process or the thread. */
  public static boolean isStartUp(String module, String symbol) {
    return START_UP.matcher(symbol).matches()
        || (symbol.isEmpty() && C_LIBRARY.matcher(OsText.baseName(module)).matches());
  }
}
