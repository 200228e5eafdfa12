package jcollect.readers.binary.symbols;

import java.math.BigInteger;
import java.net.IDN;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rust's symbols that begin with {@code _R}, by the grammar of "v0 Symbol Format" in its book. */
final class RustV0 {
  private static final int MAX_DEPTH = 200;

  /** Back-references can double a name every few characters, so the work is counted. */
  private static final int MAX_STEPS = 100_000;

  private static final int MAX_LENGTH = 1 << 16;
  private static final String DIGITS =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

  /** By letter, from a. */
  private static final String[] BASIC_TYPES =
      "i8 bool char f64 str f32 ? u8 isize usize ? i32 u32 i128 u128 _ ? ? i16 u16 () ... ? i64 u64 !"
          .split(" ");

  private final String text;
  private int at;
  private int depth;
  private int steps;

  private RustV0(String text) {
    this.text = text;
  }

  /** Null if it is no such symbol, or is beyond us. */
  static @Nullable Routine read(String symbol) {
    try {
      return symbol.startsWith("_R") ? new RustV0(symbol.substring(2)).path() : null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      return null;
    }
  }

  /** The name has a method's type; the full name its trait too. */
  private Routine path() {
    return nested(
        () ->
            switch (next()) {
              case 'C' -> {
                optionalNumber('s');
                yield Routine.plain(word());
              }
              case 'N' -> member();
              case 'M' -> {
                skipImplPath();
                yield Routine.plain(type());
              }
              case 'X' -> {
                skipImplPath();
                yield asTrait();
              }
              case 'Y' -> asTrait();
              case 'I' -> followedBy(path(), "<" + list(this::argument, ", ") + ">");
              case 'B' -> referredTo(this::path);
              default -> throw new IllegalArgumentException();
            });
  }

  private Routine member() {
    char space = next();
    Routine outer = path();
    long number = optionalNumber('s');
    String word = word();
    if (Character.isLowerCase(space)) {
      return word.isEmpty() ? outer : followedBy(outer, "::" + word);
    }
    String kind = space == 'C' ? "closure" : space == 'S' ? "shim" : String.valueOf(space);
    return followedBy(
        outer, "::{" + kind + (word.isEmpty() ? "" : ":" + word) + "#" + number + "}");
  }

  private static Routine followedBy(Routine outer, String more) {
    return new Routine(outer.name() + more, bounded(outer.fullName() + more), "");
  }

  private void skipImplPath() {
    optionalNumber('s');
    path();
  }

  private Routine asTrait() {
    String type = type();
    return new Routine(type, "<" + type + " as " + path().fullName() + ">", "");
  }

  private String argument() {
    return optionalNumber('L') > 0 ? "'_" : take('K') ? constant() : type();
  }

  private String type() {
    return nested(
        () -> {
          char tag = next();
          return switch (tag) {
            case 'A' -> "[" + type() + "; " + constant() + "]";
            case 'S' -> "[" + type() + "]";
            case 'T' -> {
              List<String> members = items(this::type);
              yield "(" + bounded(String.join(", ", members)) + (members.size() == 1 ? ",)" : ")");
            }
            case 'R', 'Q' -> {
              optionalNumber('L');
              yield (tag == 'R' ? "&" : "&mut ") + type();
            }
            case 'P' -> "*const " + type();
            case 'O' -> "*mut " + type();
            case 'F' -> function();
            case 'D' -> {
              optionalNumber('G');
              String traits = list(this::dynamicTrait, " + ");
              optionalNumber('L');
              yield "dyn " + traits;
            }
            case 'B' -> referredTo(this::type);
            default -> {
              if (tag >= 'a') {
                yield BASIC_TYPES[tag - 'a'];
              }
              at--;
              yield path().fullName();
            }
          };
        });
  }

  private String function() {
    optionalNumber('G');
    String prefix = take('U') ? "unsafe " : "";
    if (take('K')) {
      prefix += "extern \"" + (take('C') ? "C" : word().replace('_', '-')) + "\" ";
    }
    String parameters = list(this::type, ", ");
    return prefix + "fn(" + parameters + ")" + (take('u') ? "" : " -> " + type());
  }

  private String dynamicTrait() {
    String name = path().fullName();
    while (take('p')) {
      String open = name.endsWith(">") ? name.substring(0, name.length() - 1) + ", " : name + "<";
      name = bounded(open + word() + " = " + type() + ">");
    }
    return name;
  }

  private String constant() {
    if (take('B')) {
      return nested(() -> referredTo(this::constant));
    }
    char type = next();
    if (type == 'p') {
      return "_";
    }
    String sign = take('n') ? "-" : "";
    String hex = text.substring(at, text.indexOf('_', at));
    at += hex.length() + 1;
    if (type < 'a' || hex.length() > 32) {
      throw new IllegalArgumentException();
    }
    String value = new BigInteger("0" + hex, 16).toString();
    return switch (type) {
      case 'b' -> String.valueOf(!value.equals("0"));
      case 'c' -> "'" + Character.toString(Integer.parseInt(value)) + "'";
      default -> sign + value;
    };
  }

  private String list(Supplier<String> item, String separator) {
    return bounded(String.join(separator, items(item)));
  }

  private List<String> items(Supplier<String> item) {
    List<String> items = new ArrayList<>();
    for (int length = 0; !take('E') && length <= MAX_LENGTH; ) {
      items.add(item.get());
      length += items.get(items.size() - 1).length();
    }
    return items;
  }

  private <T> T referredTo(Supplier<T> reader) {
    int target = (int) number();
    int resume = at;
    at = target;
    T found = reader.get();
    at = resume;
    return found;
  }

  private <T> T nested(Supplier<T> reader) {
    if (++depth > MAX_DEPTH || ++steps > MAX_STEPS) {
      throw new IllegalArgumentException();
    }
    T found = reader.get();
    depth--;
    return found;
  }

  private static String bounded(String name) {
    if (name.length() > MAX_LENGTH) {
      throw new IllegalArgumentException();
    }
    return name;
  }

  private String word() {
    boolean punycode = take('u');
    int start = at;
    if (!take('0')) {
      while (Character.isDigit(text.charAt(at))) {
        at++;
      }
    }
    int length = Integer.parseInt(text, start, at, 10);
    take('_');
    String word = text.substring(at, at + length);
    at += length;
    steps += length / 16;
    return punycode
        ? IDN.toUnicode("xn--" + word.replaceFirst("_(?=[^_]*$)", "-"), IDN.ALLOW_UNASSIGNED)
        : word;
  }

  /** 0 if the tag is absent, else one more than its number. */
  private long optionalNumber(char tag) {
    return take(tag) ? number() + 1 : 0;
  }

  private long number() {
    if (take('_')) {
      return 0;
    }
    long value = 0;
    while (!take('_')) {
      value = value * DIGITS.length() + DIGITS.indexOf(next());
    }
    return value + 1;
  }

  private boolean take(char expected) {
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private char next() {
    return text.charAt(at++);
  }
}
