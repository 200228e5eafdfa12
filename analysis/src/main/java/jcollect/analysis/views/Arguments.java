package jcollect.analysis.views;

import java.util.List;
import java.util.OptionalInt;
import jcollect.analysis.query.Key;
import jcollect.events.base.UserError;

/** The options that were given to a command, by their names without a dash. */
public interface Arguments {
  /** For a view that is shown without being asked for. */
  Arguments NONE =
      new Arguments() {
        @Override
        public boolean has(String name) {
          return false;
        }

        @Override
        public List<String> all(String name) {
          return List.of();
        }
      };

  boolean has(String name);

  /** An option's values, in the order given. */
  List<String> all(String name);

  /** The values of an option that takes comma lists, as one such list. */
  default String list(String name) {
    return String.join(",", all(name));
  }

  /** The keys of samples that {@code -by} names. */
  default List<Key> keys() {
    return has("by") ? Key.parseList(list("by")) : List.of();
  }

  /** The last value given. */
  default String text(String name, String otherwise) {
    List<String> values = all(name);
    return values.isEmpty() ? otherwise : values.get(values.size() - 1);
  }

  /** A whole number of some things. */
  default OptionalInt count(String name, String things) {
    String text = text(name, "0").strip();
    if (!text.matches("[0-9]{1,9}")) {
      throw new UserError(
          "cannot use -" + name + " " + text,
          "it is not a whole number",
          "give a number of " + things);
    }
    return has(name) ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
  }
}
