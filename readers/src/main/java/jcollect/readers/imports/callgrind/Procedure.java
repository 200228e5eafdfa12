package jcollect.readers.imports.callgrind;

import java.util.LinkedHashMap;
import java.util.Map;

/** A function as the file names it, with its own costs by line, and the calls that it made. */
final class Procedure {
  /** A line, in the function's own file or in one that it inlines. */
  record Line(String file, int number) {}

  /** All the calls of one function from one line. */
  record Call(Line from, Procedure callee) {}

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
