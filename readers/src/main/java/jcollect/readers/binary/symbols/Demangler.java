package jcollect.readers.binary.symbols;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;
import org.jspecify.annotations.Nullable;

/** The C++ runtime's demangler, shielded from names that would exhaust its stack or memory. */
final class Demangler {
  /** It keeps tables on the stack. Recent versions refuse longer names themselves. */
  private static final int MAX_MANGLED_LENGTH = 1024;

  private static final double MAX_EXPANSION_BOUND = 1e9;
  private static final Pattern SUBSTITUTION = Pattern.compile("S([0-9A-Z]{0,2})_");

  /**
   * GCC 12's never returns from some malformed names: those with a letter that begins nothing in an
   * unresolved name's qualifiers. This finds them, with a few that are sound.
   */
  private static final Pattern MAY_LOOP =
      Pattern.compile("sr(?=[0-9a-zCUL]).*(?:C(?![1-5])|D(?![0-245Tt])|U(?![lt]))", Pattern.DOTALL);

  private static final long PATIENCE_SECONDS = 5;
  private static final int LOWEST_PRIORITY = 19;
  private static volatile boolean hasLooped;

  private Demangler() {}

  /** The declaration that a symbol stands for; null if there is none or no demangler. */
  static @Nullable String demangle(String symbol) {
    if (!symbol.startsWith("_Z")
        || symbol.length() > MAX_MANGLED_LENGTH
        || expansionBound(symbol) > MAX_EXPANSION_BOUND) {
      return null;
    }
    Function function = Library.DEMANGLE;
    if (function == null) {
      return null;
    }
    boolean risky = symbol.contains("sr") && MAY_LOOP.matcher(symbol).find();
    return !risky ? call(function, symbol) : hasLooped ? null : callApart(function, symbol);
  }

  /** Native code cannot be stopped, so a thread that loops is left with the lowest priority. */
  private static @Nullable String callApart(Function function, String symbol) {
    AtomicInteger tid = new AtomicInteger();
    FutureTask<Optional<String>> task =
        new FutureTask<>(
            () -> {
              Path self = Files.readSymbolicLink(Path.of("/proc/thread-self"));
              tid.set(Integer.parseInt(String.valueOf(self.getFileName())));
              return Optional.ofNullable(call(function, symbol));
            });
    Thread thread = new Thread(task, "demangler");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(PATIENCE_SECONDS, TimeUnit.SECONDS).orElse(null);
    } catch (TimeoutException e) {
      hasLooped = tid.get() != 0;
      if (hasLooped) {
        NativeLibrary.getProcess()
            .getFunction("setpriority")
            .invokeInt(new Object[] {0, tid.get(), LOWEST_PRIORITY});
      }
      return null;
    } catch (ExecutionException | InterruptedException e) {
      return null;
    }
  }

  private static @Nullable String call(Function function, String symbol) {
    Pointer text =
        function.invokePointer(new Object[] {OsText.encode(symbol + "\0"), null, null, null});
    if (text == null) {
      return null;
    }
    try {
      return OsText.decode(text.getByteArray(0, (int) text.indexOf(0, (byte) 0)));
    } finally {
      Native.free(Pointer.nativeValue(text));
    }
  }

  /**
   * Back-references can double a name every few characters. What one stands for is at most the text
   * before its first use, with the lower-numbered references there expanded.
   */
  private static double expansionBound(String symbol) {
    TreeMap<Integer, Double> sizes = new TreeMap<>();
    TreeMap<Integer, Double> usedSoFar = new TreeMap<>();
    double total = symbol.length();
    for (Matcher found = SUBSTITUTION.matcher(symbol); found.find(); ) {
      int number = found.group(1).isEmpty() ? -1 : Integer.parseInt(found.group(1), 36);
      Double size = sizes.get(number);
      if (size == null) {
        size = (double) found.start();
        for (Map.Entry<Integer, Double> lower : usedSoFar.headMap(number).entrySet()) {
          size += lower.getValue();
        }
        sizes.put(number, size);
      }
      usedSoFar.merge(number, size, Double::sum);
      total += size;
    }
    return total;
  }

  /** Loaded at the first C++ name. */
  private static final class Library {
    static final @Nullable Function DEMANGLE = load();

    private static @Nullable Function load() {
      try {
        return NativeLibrary.getInstance("libstdc++.so.6").getFunction("__cxa_demangle");
      } catch (LinkageError unavailable) {
        return null;
      }
    }
  }
}
