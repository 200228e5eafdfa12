package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import jcollect.events.text.TextLines;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.imports.foreign.Input;
import org.jspecify.annotations.Nullable;

/** Reads the kernel's names by address from a copy of {@code /proc/kallsyms}. */
final class Kallsyms {
  /**
   * A symbol without a size reaches the next, but not across a gap such as that before a module.
   */
  private static final long LONGEST_ROUTINE = 1 << 20;

  private Kallsyms() {}

  /**
   * Lines of {@code ADDRESS TYPE name [module]}. Only the routines at some sorted addresses are
   * kept.
   */
  static AddressSpace<String> read(
      Input input, long[] wanted, String referenceName, long referenceAddress) throws IOException {
    long shift = 0;
    TextLines lines = input.lines();
    for (String line = next(lines); line != null && referenceAddress != 0; line = next(lines)) {
      if (line.endsWith(" " + referenceName) && isHex(line.substring(0, line.indexOf(' ')))) {
        shift = referenceAddress - hex(line.substring(0, line.indexOf(' ')));
        break;
      }
    }
    // For each wanted address, the nearest symbol that lies above the address before it.
    long[] starts = new long[wanted.length];
    String[] nearest = new String[wanted.length];
    lines = input.lines();
    for (String line = next(lines); line != null; line = next(lines)) {
      int space = line.indexOf(' ');
      boolean inModule = line.endsWith("]");
      // A module of another boot lay elsewhere, by no common shift.
      if (space > 0
          && line.length() > space + 3
          && "tTwW".indexOf(line.charAt(space + 1)) >= 0
          && isHex(line.substring(0, space))
          && (shift == 0 || !inModule)) {
        long address = hex(line.substring(0, space));
        int found = Arrays.binarySearch(wanted, address + shift);
        int above = found >= 0 ? found : -found - 1;
        if (address != 0
            && above < wanted.length
            && (nearest[above] == null || address + shift >= starts[above])) {
          starts[above] = address + shift;
          nearest[above] = line.substring(space + 3);
        }
      }
    }
    AddressSpace<String> names = new AddressSpace<>();
    for (int i = 0; i < wanted.length; i++) {
      if (nearest[i] != null) {
        names.map(
            starts[i],
            Math.min(LONGEST_ROUTINE, starts[i] < 0 ? -1 - starts[i] : LONGEST_ROUTINE),
            0,
            nearest[i]);
      }
    }
    return names;
  }

  private static @Nullable String next(TextLines lines) throws IOException {
    String line = lines.next();
    return line == null ? null : line.strip();
  }

  private static boolean isHex(String text) {
    int start = text.startsWith("0x") ? 2 : 0;
    boolean digits = text.length() > start && text.length() <= start + 16;
    for (int i = start; i < text.length() && digits; i++) {
      digits = HexFormat.isHexDigit(text.charAt(i));
    }
    return digits;
  }

  private static long hex(String text) {
    return HexFormat.fromHexDigitsToLong(text, text.startsWith("0x") ? 2 : 0, text.length());
  }
}
