package jcollect.collector.repeat;

import java.util.List;
import java.util.Set;

/** A command that was given as one word. */
public final class CommandText {
  private CommandText() {}

  /**
   * Plain words run as they are, so that no shell is measured with them. Anything else needs one.
   */
  public static List<String> words(String text) {
    List<String> words = List.of(text.strip().split("[ \t]+"));
    boolean plain = text.strip().matches("[\\w@%+=:,./ \t-]+") && !words.get(0).contains("=");
    boolean builtIn = Set.of(".", ":", "exec", "exit", "eval").contains(words.get(0));
    return plain && !builtIn ? words : List.of("/bin/sh", "-c", text);
  }
}
