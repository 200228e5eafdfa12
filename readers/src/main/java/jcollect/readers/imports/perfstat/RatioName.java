package jcollect.readers.imports.perfstat;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A name in the header of {@code --metric-only}.
 *
 * @param printed as it stands there, without its unit
 * @param word the name that recent versions of perf give the same ratio
 */
record RatioName(String printed, String word, String unit) {
  /** The names that hold blanks. Those of a percentage have no unit in a header. */
  private static final String SHARES =
      "bad speculation|(?:frontend|backend|memory|[Cc]ore) bound|(?:heavy|light) operations|branch"
          + " mispredict|machine clears|fetch (?:latency|bandwidth)|(?:front|back)end cycles"
          + " idle|(?:[\\w./:-]+ )?of all (?:branches|cache refs|(?:[\\w-]+|[di]TLB cache)"
          + " (?:accesses|hits))|(?:transactional|aborted) cycles|SMI cycles%";

  private static final String OTHERS =
      "(?:stalled cycles per insn|insns? per cycle|CPUs utilized|cycles / (?:transaction|elision))";

  private static final String UNITS =
      "%(?: of [a-z]+)?|percent of [a-z]+|per [a-zA-Z]+(?:"
          + " [a-z]+)?|per_\\w+|[\\w.]*/\\w+|[KMG]Hz|[mun]?s|[KMG]i?B|MPKI|CPUs"
          + "|instructions|cycles";

  static final Pattern FORM =
      Pattern.compile(
          "(?:(?<unit>"
              + UNITS
              + ")(?:  |(?<=%) )(?=[A-Za-z]))?(?:(?<share>"
              + SHARES
              + ")|"
              + OTHERS
              + "|[A-Za-z][\\w./#-]{0,100}+)");

  private static final Pattern KNOWN =
      Pattern.compile(
          "\\b(?:tma_\\w|retiring|(?:front|back)end.bound|bad.spec|(?:memory|[Cc]ore) bound)");

  /** Old versions' words for a miss rate, after "of all". */
  private static final Map<String, String> MISS_RATES =
      Map.of(
          "branches", "branch_miss_rate",
          "cache", "cache_miss_rate",
          "L1-dcache", "l1d_miss_rate",
          "L1-icache", "l1i_miss_rate",
          "LL-cache", "llc_miss_rate",
          "dTLB", "dtlb_miss_rate",
          "iTLB", "itlb_miss_rate");

  static Optional<RatioName> of(String cell) {
    Matcher form = FORM.matcher(cell);
    return form.matches() ? Optional.of(of(form)) : Optional.empty();
  }

  /** Takes a match of {@link #FORM}. */
  static RatioName of(Matcher form) {
    String unit = Objects.toString(form.group("unit"), "");
    String printed = form.group().substring(unit.length()).strip();
    String word = printed.replace("insns", "insn").replaceAll("\\W+", "_");
    int all = printed.indexOf("of all ");
    if (all >= 0) {
      word =
          MISS_RATES.getOrDefault(printed.substring(all + "of all ".length()).split(" ")[0], word);
    } else if (form.group("share") != null && !printed.contains("cycles")) {
      word = "tma_" + word.toLowerCase(Locale.ROOT).replace("mispredict", "mispredicts");
    }
    boolean percent =
        form.group("share") != null || unit.startsWith("%") || unit.startsWith("percent");
    return new RatioName(printed, word, percent ? "%" : unit);
  }

  /** Whether a line has one of the names of top-down. */
  static boolean isKnownIn(String line) {
    return KNOWN.matcher(line).find();
  }

  /** Whether nothing but perf would print it. */
  boolean isPerfs() {
    return word.startsWith("tma_")
        || word.equals("insn_per_cycle")
        || (!unit.isEmpty() && word.contains("_"));
  }

  /** Takes whether its numbers had the sign, and whether it is in an old header of top-down. */
  RatioName inPercent(boolean signed, boolean oldTopDown) {
    return oldTopDown && word.equals("retiring")
        ? new RatioName(printed, "tma_retiring", "%")
        : signed ? new RatioName(printed, word, "%") : this;
  }
}
