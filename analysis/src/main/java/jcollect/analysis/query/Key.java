package jcollect.analysis.query;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;

/** What rows can be grouped by: the words of {@code -by}. Each view takes some of them. */
public enum Key {
  TOTAL,
  ROUTINE,
  LOOP,
  LINE,
  FILE,
  MODULE,
  THREAD,
  PROCESS,
  RANK,
  ARRAY,
  /** This and the rest are of spans alone. */
  REGION,
  WAIT,
  CALL,
  SIZE,
  PEER,
  /** Also a transfer, a call to CUDA or an OpenACC construct. */
  KERNEL,
  DEVICE,
  STREAM,
  /** A traced routine, or a region that the program names. */
  SPAN;

  public static final List<Key> OF_SAMPLES =
      List.of(TOTAL, ROUTINE, LOOP, LINE, FILE, MODULE, THREAD, PROCESS, RANK, ARRAY);

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it brings a routine, a file and a line. */
  public boolean hasLine() {
    return this == LOOP || this == LINE;
  }

  public static List<String> words(List<Key> keys) {
    return keys.stream().map(Key::word).toList();
  }

  /** Reads the keys of a table of samples. */
  public static List<Key> parseList(String list) {
    return parse(list, OF_SAMPLES, given -> unknown(given, OF_SAMPLES, "version"));
  }

  /** Reads the keys of a view that takes only these. */
  public static List<Key> parse(String list, List<Key> allowed) {
    return parse(list, allowed, given -> unknown(given, allowed, "view"));
  }

  /**
   * Reads the comma list of {@code -by}, given the error for a word that is not allowed. A total
   * beside other keys adds nothing.
   */
  public static List<Key> parse(
      String list, List<Key> allowed, Function<String, UserError> refusal) {
    List<String> words = words(allowed);
    Set<Key> keys = new LinkedHashSet<>();
    for (String given : list.split(",", -1)) {
      int index = words.indexOf(given.strip().toLowerCase(Locale.ROOT));
      if (index < 0) {
        throw refusal.apply(given);
      }
      keys.add(allowed.get(index));
    }
    if (keys.contains(LINE) && keys.contains(LOOP)) {
      throw new UserError(
          "cannot group by both loop and line",
          "each fills the column 'line'",
          "choose one; jprof source shows the lines within their loops");
    }
    if (keys.size() > 1) {
      keys.remove(TOTAL);
    }
    return List.copyOf(keys);
  }

  private static UserError unknown(String given, List<Key> allowed, String lacking) {
    List<String> words = words(allowed);
    return new UserError(
        "cannot group by '" + given + "'",
        "this " + lacking + " has no such key",
        Names.suggest(given.strip(), words, "choose from " + String.join(", ", words)));
  }
}
