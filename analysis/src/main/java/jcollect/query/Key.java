package jcollect.query;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import jcollect.base.Names;
import jcollect.base.UserError;

/** What rows can be grouped by. */
public enum Key {
  TOTAL,
  ROUTINE,
  LINE,
  FILE,
  MODULE,
  THREAD,
  PROCESS;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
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
    if (keys.size() > 1) {
      keys.remove(TOTAL);
    }
    return List.copyOf(keys);
  }
}
