package jcollect.readers.imports.callgrind;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function as the file names it, with its own costs by line, and the calls that it made. */
final class Procedure {
  /** A line, in the function's own file or in one that it inlines. */
  record Line(String file, int number) {
    // Those that Java generates are slow, and each row of a file needs them.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Line line && number == line.number && file.equals(line.file);
    }

    @Override
    public int hashCode() {
      return 31 * file.hashCode() + number;
    }
  }

  /** All the calls of one function from one line. */
  record Call(Line from, Procedure callee) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Call call && callee.equals(call.callee) && from.equals(call.from);
    }

    @Override
    public int hashCode() {
      return 31 * from.hashCode() + callee.name.hashCode();
    }
  }

  final String object;
  final String file;
  final String name;
  final Map<Line, long[]> own = new LinkedHashMap<>();
  final Map<Call, long[]> calls = new LinkedHashMap<>();

  /** Its name in the source, where our own export gives one. */
  String routine = "";

  Procedure(String object, String file, String name) {
    this.object = object;
    this.file = file;
    this.name = name;
  }
}
