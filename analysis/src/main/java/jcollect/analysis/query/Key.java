package jcollect.analysis.query;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;

/** What rows can be grouped by. */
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
  ARRAY;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether it brings a routine, a file and a line. */
  public boolean hasLine() {
    return this == LOOP || this == LINE;
  }

  /** Reads the comma list of {@code -by}. A total beside other keys adds nothing. */
  public static List<Key> parseList(String list) {
    List<String> words = Arrays.stream(values()).map(Key::word).toList();
    Set<Key> keys = new LinkedHashSet<>();
    for (String given : list.split(",", -1)) {
      String word = given.strip().toLowerCase(Locale.ROOT);
      if (!words.contains(word)) {
        throw new UserError(
            "cannot group by '" + given + "'",
            "this version has no such key",
            Names.suggest(word, words, "choose from " + String.join(", ", words)));
      }
      keys.add(values()[words.indexOf(word)]);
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
}
