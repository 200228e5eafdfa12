package jcollect.readers.binary.space;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that a compiler at run time gives its code in {@code /tmp/perf-PID.map}. */
public final class JitMap {
  private static final int MAX_SYMBOLS = 2_000_000;
  private static final int MAX_NAME = 1024;
  private static final Pattern LINE =
      Pattern.compile(
          "(?:0x)?(\\p{XDigit}{1,16})\\s++(?:0x)?(\\p{XDigit}{1,16})\\s++(.+)", Pattern.DOTALL);

  private final AddressSpace<String> names = new AddressSpace<>();

  /** Takes a line of {@code START SIZE name}, which replaces those that it overlaps. */
  public void add(String line) {
    Matcher fields = LINE.matcher(line.strip());
    if (fields.matches() && !isFull()) {
      String name = fields.group(3);
      names.map(
          Long.parseUnsignedLong(fields.group(1), 16),
          Long.parseUnsignedLong(fields.group(2), 16),
          0,
          name.length() > MAX_NAME ? name.substring(0, MAX_NAME) + "..." : name);
    }
  }

  /** Whether further lines are ignored. */
  public boolean isFull() {
    return names.size() >= MAX_SYMBOLS;
  }

  /** The range around an address, whose code is its name. */
  public AddressSpace.@Nullable Mapping<String> find(long address) {
    return names.find(address);
  }

  /** Where the symbol around an address starts, or 0. */
  public long startOf(long address) {
    AddressSpace.Mapping<String> symbol = find(address);
    return symbol == null ? 0 : symbol.start();
  }

  /** Empty if no symbol holds the address. */
  public String nameAt(long address) {
    AddressSpace.Mapping<String> symbol = find(address);
    return symbol == null ? "" : symbol.code();
  }
}
