package jcollect.binary.symbols;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.base.OsText;
import org.jspecify.annotations.Nullable;

/** The C++ runtime's demangler, shielded from names that would exhaust its stack or memory. */
final class Demangler {
  /** It keeps tables on the stack. Recent versions refuse longer names themselves. */
  private static final int MAX_MANGLED_LENGTH = 1024;

  private static final double MAX_EXPANSION_BOUND = 1e9;
  private static final Pattern SUBSTITUTION = Pattern.compile("S([0-9A-Z]{0,2})_");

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
