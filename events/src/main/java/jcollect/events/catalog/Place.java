package jcollect.events.catalog;

import jcollect.events.base.UserError;

/**
 * Where a user wrote something, for messages.
 *
 * @param where a file's name and a line's number, or an option
 * @param line the text that stands there
 */
record Place(String where, String line) {
  UserError error(String observed, String remedy, int index) {
    return new UserError("a definition is wrong at " + where, observed, remedy).at(line, index);
  }

  /** An error that points into {@code text}, which the line holds, at least after unquoting. */
  UserError errorWithin(String text, int index, String observed, String remedy) {
    int start = line.lastIndexOf(text);
    int quoted = line.indexOf(text, line.indexOf('=') + 1);
    return start >= 0
        ? error(observed, remedy, (quoted >= 0 ? quoted : start) + index)
        : new Place(where, text.replace('\n', ' ')).error(observed, remedy, index);
  }
}
