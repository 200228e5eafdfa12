package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Scope;

/**
 * What {@code -event} says, before any name is looked up.
 *
 * @param text the whole specification
 * @param name the event's name; for {@code pmu/terms/}, that much of the text
 * @param pmu the part before the first slash, or empty
 * @param terms what stands between the slashes, in order; a bare term has an empty value
 * @param period 0 where none was given
 * @param unitMask 0 where none was given
 */
public record EventSpec(
    String text,
    String name,
    String pmu,
    Map<String, String> terms,
    long period,
    int unitMask,
    Optional<Scope> scope) {

  private static final String FORMS =
      "write NAME[:PERIOD[:UNITMASK[:KERNEL[:USER]]]], or as perf does: cache-misses:u, r412e,"
          + " cpu/event=0x2e,umask=0x41/";
  private static final int MAX_LENGTH = 1000;

  public static EventSpec parse(String given) {
    String text = given.strip();
    if (text.length() > MAX_LENGTH) {
      throw bad(text.substring(0, 40) + "...", "it is over " + MAX_LENGTH + " characters", FORMS);
    }
    int slash = text.indexOf('/');
    if (slash >= 0) {
      return withTerms(text, slash);
    }
    // The processors' own names hold colons too (skx::L2_RQSTS:MISS): the name runs up to the
    // first field that is a number or perf's modifiers.
    String[] fields = text.split(":", -1);
    int first = 1;
    while (first < fields.length && !startsSettings(fields, first)) {
      first++;
    }
    String name = String.join(":", Arrays.asList(fields).subList(0, first));
    if (name.isEmpty()) {
      throw bad(text, "it names no event", FORMS);
    }
    return withSettings(text, name, "", Map.of(), Arrays.copyOfRange(fields, first, fields.length));
  }

  /** Splits perf's comma-separated list of events, whose terms hold commas too. */
  public static List<String> splitList(String list) {
    List<String> specs = new ArrayList<>();
    boolean inTerms = false;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      inTerms ^= list.charAt(i) == '/';
      if (list.charAt(i) == ',' && !inTerms) {
        specs.add(list.substring(start, i));
        start = i + 1;
      }
    }
    specs.add(list.substring(start));
    return specs;
  }

  /** Reads {@code event=0x2e,edge}, as in a specification or in an alias under {@code /sys}. */
  public static Map<String, String> parseTerms(String text) {
    Map<String, String> terms = new LinkedHashMap<>();
    for (String term : text.split(",")) {
      String[] sides = term.split("=", 2);
      if (!term.isBlank()) {
        terms.put(
            sides[0].strip().toLowerCase(Locale.ROOT), sides.length > 1 ? sides[1].strip() : "");
      }
    }
    return terms;
  }

  /** The code of {@code r412e} or {@code r0x412e}. */
  public static OptionalLong rawCode(String name) {
    Matcher raw = Pattern.compile("[rR](?:0[xX])?([0-9a-fA-F]{1,16})").matcher(name);
    return raw.matches()
        ? OptionalLong.of(Long.parseUnsignedLong(raw.group(1), 16))
        : OptionalLong.empty();
  }

  /** Reads a decimal or hexadecimal number that stands in this specification. */
  public long number(String what, String digits) {
    return number(text, what, digits);
  }

  /** This specification, with whatever {@code outer} sets in place of its own. */
  public EventSpec overriddenBy(EventSpec outer) {
    return new EventSpec(
        text,
        name,
        pmu,
        terms,
        outer.period != 0 ? outer.period : period,
        outer.unitMask != 0 ? outer.unitMask : unitMask,
        outer.scope.or(() -> scope));
  }

  private static EventSpec withTerms(String text, int slash) {
    int end = text.indexOf('/', slash + 1);
    Map<String, String> terms = end < 0 ? Map.of() : parseTerms(text.substring(slash + 1, end));
    if (slash == 0 || terms.isEmpty()) {
      throw bad(text, "it needs a PMU's name, and terms between two slashes", FORMS);
    }
    String rest = text.substring(end + 1).replaceFirst("^:", "");
    List<String> settings = new ArrayList<>(Arrays.asList(rest.split(":", -1)));
    String period = terms.remove("period");
    if (period != null && (rest.isEmpty() || isModifiers(rest))) {
      settings.add(0, period);
    }
    return withSettings(
        text,
        text.substring(0, end + 1),
        text.substring(0, slash),
        terms,
        settings.toArray(new String[0]));
  }

  private static boolean startsSettings(String[] fields, int index) {
    String field = fields[index];
    if (field.isEmpty()) {
      return index + 1 == fields.length || startsSettings(fields, index + 1);
    }
    // Unit masks such as 128B_PACKED_DOUBLE start with a digit too.
    return isModifiers(field) || field.matches("-?(0[xX]\\p{XDigit}+|[0-9][0-9.,_eE]*[kKmMgG]?)");
  }

  private static boolean isModifiers(String field) {
    return field.matches("[ukpUKP]+");
  }

  private static EventSpec withSettings(
      String text, String name, String pmu, Map<String, String> terms, String[] fields) {
    List<String> numbers = new ArrayList<>();
    boolean user = false;
    boolean kernel = false;
    for (String field : fields) {
      if (isModifiers(field)) { // "p" asks for nothing more: precision is chosen for each event.
        user |= Names.key(field).contains("U");
        kernel |= Names.key(field).contains("K");
      } else {
        numbers.add(field);
      }
    }
    if (numbers.size() > 4) {
      throw bad(text, "it has too many fields", FORMS);
    }
    while (numbers.size() < 4) {
      numbers.add("");
    }
    long period = numbers.get(0).isEmpty() ? 0 : period(text, numbers.get(0));
    long mask = numbers.get(1).isEmpty() ? 0 : number(text, "unit mask", numbers.get(1));
    if (mask < 0 || mask > 0xff) {
      throw bad(text, "the unit mask is over 0xff", FORMS);
    }
    if (!numbers.get(2).isEmpty() || !numbers.get(3).isEmpty()) {
      kernel = flag(text, "KERNEL", numbers.get(2), false);
      user = flag(text, "USER", numbers.get(3), true);
      if (!kernel && !user) {
        throw bad(text, "it counts in neither kernel nor user code", "set KERNEL or USER to 1");
      }
    }
    Scope scope = kernel ? (user ? Scope.BOTH : Scope.KERNEL) : (user ? Scope.USER : null);
    return new EventSpec(text, name, pmu, terms, period, (int) mask, Optional.ofNullable(scope));
  }

  private static long period(String text, String field) {
    int power = "KMG".indexOf(Character.toUpperCase(field.charAt(field.length() - 1))) + 1;
    long period =
        number(text, "period", power > 0 ? field.substring(0, field.length() - 1) : field);
    if (period == 0) {
      throw bad(
          text,
          "its period is 0",
          "give the number of events between samples (1 or more), or leave it out");
    }
    if (period < 0 || period * Math.pow(1000, power) > 1e18) {
      throw bad(text, "its period is too large", "give one of at most 10^18");
    }
    return period * (long) Math.pow(1000, power);
  }

  private static boolean flag(String text, String what, String field, boolean otherwise) {
    if (!field.matches("[01]?")) {
      throw bad(text, what + " is '" + field + "', not 0 or 1", FORMS);
    }
    return field.isEmpty() ? otherwise : field.equals("1");
  }

  private static long number(String text, String what, String digits) {
    boolean hex = digits.regionMatches(true, 0, "0x", 0, 2);
    try {
      return Long.parseUnsignedLong(hex ? digits.substring(2) : digits, hex ? 16 : 10);
    } catch (NumberFormatException e) {
      throw bad(
          text,
          "its " + what + " '" + digits + "' is not a whole number",
          "write it in decimal or as 0x..., with no sign or separators");
    }
  }

  private static UserError bad(String text, String observed, String remedy) {
    return new UserError("cannot read the event '" + text + "'", observed, remedy);
  }
}
