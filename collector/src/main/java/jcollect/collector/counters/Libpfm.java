package jcollect.collector.counters;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import java.util.Optional;
import jcollect.collector.linux.Libc;
import jcollect.events.catalog.EventCode;
import org.jspecify.annotations.Nullable;

/** The processors' own event names, through libpfm4 where it is installed. */
final class Libpfm {
  private static final int PFM_PLM3 = 8;
  private static final int ATTR_BYTES = 256;
  private static final int PERF_ATTR_SIZE_VER1 = 72;
  private static final @Nullable NativeLibrary LIBRARY = load();

  private Libpfm() {}

  static boolean isInstalled() {
    return LIBRARY != null;
  }

  static Optional<EventCode> encode(String name) {
    if (LIBRARY == null) {
      return Optional.empty();
    }
    try (Memory attr = new Memory(ATTR_BYTES)) {
      attr.clear();
      attr.setInt(4, PERF_ATTR_SIZE_VER1);
      Object[] arguments = {Libc.string(name), PFM_PLM3, attr, null, null};
      if (LIBRARY.getFunction("pfm_get_perf_event_encoding").invokeInt(arguments) != 0) {
        return Optional.empty();
      }
      return Optional.of(
          new EventCode(attr.getInt(0), attr.getLong(8), attr.getLong(56), attr.getLong(64)));
    }
  }

  private static @Nullable NativeLibrary load() {
    try {
      NativeLibrary library = NativeLibrary.getInstance("libpfm.so.4");
      return library.getFunction("pfm_initialize").invokeInt(new Object[0]) == 0 ? library : null;
    } catch (UnsatisfiedLinkError notInstalled) {
      return null;
    }
  }
}
