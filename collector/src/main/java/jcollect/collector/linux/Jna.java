package jcollect.collector.linux;

import com.sun.jna.NativeLibrary;
import java.io.File;
import jcollect.events.base.Host;
import jcollect.events.base.UserError;

/** Loads JNA, quickly where the launcher has unpacked its native part. */
public final class Jna {
  private Jna() {}

  /** Starts loading on another thread, while the caller reads its options. */
  public static void preload() {
    Thread loader =
        new Thread(
            () -> {
              try {
                load();
              } catch (UserError e) {
                // The caller meets it again, if it comes to need JNA.
              }
            },
            "jna");
    loader.setDaemon(true);
    try {
      loader.start();
    } catch (OutOfMemoryError noThread) {
      // The caller loads it itself, and names the limit when it needs a thread.
    }
  }

  /** Must run before JNA is touched. */
  public static void load() {
    String system = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    if (!system.equals("Linux on amd64") && !system.equals("Linux on aarch64")) {
      throw new UserError(
          "cannot record here",
          "this is " + system,
          "record on Linux for x86-64 or arm64; jprof reads the profile anywhere");
    }
    // Left unset, this makes JNA run ldconfig, which takes longer than all the rest.
    System.setProperty("jna.platform.library.path", "");
    String home = System.getProperty("jcollect.home");
    if (home != null) {
      String platform = Host.isArm() ? "linux-aarch64" : "linux-x86-64";
      String folder = home + "/com/sun/jna/" + platform;
      System.setProperty("jna.boot.library.path", folder);
      if (new File(folder).isDirectory()) {
        // Or it makes a folder to unpack into: in /tmp, or here if the user has no known home.
        System.setProperty("jna.nounpack", "true");
      }
    }
    try {
      Libc.getpid();
    } catch (LinkageError e) {
      throw new UserError(
          "cannot load JNA's native library",
          String.valueOf(e.getMessage()),
          "start jcollect through bin/jcollect, from a file system that is not mounted noexec");
    }
  }

  static NativeLibrary process() {
    return NativeLibrary.getProcess();
  }
}
