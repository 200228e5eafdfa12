package jcollect.events.profile;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the system's and the compiler's files from the user's own. */
public final class SystemPaths {
  private static final List<String> PREFIXES =
      List.of(
          "/usr/include/",
          "/usr/local/include/",
          "/usr/lib",
          "/lib/",
          "/lib64/",
          "/usr/bin/",
          "/bin/",
          "/usr/sbin/",
          "/sbin/",
          "/opt/intel/",
          "/opt/nvidia/",
          "/opt/cuda/",
          "/usr/local/cuda",
          "/usr/local/nvidia/",
          "/opt/pgi/",
          "/opt/cray/",
          "/opt/rh/",
          "/rustc/",
          "/rust/deps/",
          "/usr/src/rustc-");
  private static final List<String> PARTS =
      List.of(
          "/include/c++/",
          "/lib/gcc/",
          "/lib64/gcc/",
          "/lib/clang/",
          "/lib/rustlib/",
          "/sysroot/usr/include/",
          "/jcollect.h",
          "/libjcollect-",
          "/jcollect-hook.so",
          "/jcollect-annotations.so");

  /** Reports ask once for each instruction, of which a few files hold millions. */
  private static final Map<String, Boolean> ANSWERS = new ConcurrentHashMap<>();

  private static final int MOST_ANSWERS = 100_000;

  private SystemPaths() {}

  /**
   * Of an inline chain that is not empty, the index of the innermost frame that is not in a system
   * header.
   */
  public static int usersFrame(List<Frame> frames) {
    for (int i = 0; i < frames.size() - 1; i++) {
      if (!isSystem(frames.get(i).file())) {
        return i;
      }
    }
    return frames.size() - 1;
  }

  public static boolean isSystem(String path) {
    Boolean known = ANSWERS.get(path);
    if (known == null) {
      known = test(path);
      if (ANSWERS.size() < MOST_ANSWERS) {
        ANSWERS.put(path, known);
      }
    }
    return known;
  }

  private static boolean test(String path) {
    for (String prefix : PREFIXES) {
      if (path.startsWith(prefix)) {
        return true;
      }
    }
    for (String part : PARTS) {
      if (path.contains(part)) {
        return true;
      }
    }
    return false;
  }
}
