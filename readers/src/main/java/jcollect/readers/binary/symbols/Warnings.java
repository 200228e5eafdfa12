package jcollect.readers.binary.symbols;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;

/** What went wrong with one binary. Of many faults of one kind, only the first is told. */
final class Warnings {
  private final Map<String, String> byKind = new LinkedHashMap<>();

  void add(String kind, String sentence) {
    byKind.putIfAbsent(kind, sentence);
  }

  void damaged(ElfFile file, Malformed cause) {
    add(
        "damage in " + file.name(),
        "Some symbols or debug information in "
            + file.name()
            + " cannot be read ("
            + cause.getMessage()
            + "), so routines or lines may be missing or wrong; "
            + cause.remedy()
            + ".");
  }

  /** Notes a routine's full name, if it is not whole. */
  void check(String fullName, ElfFile file) {
    if (fullName.startsWith("_Z") || fullName.startsWith("_RN") || fullName.startsWith("_RI")) {
      add(
          "mangled",
          "Some names in "
              + file.name()
              + " are not demangled in full: they are over 1,024 characters or too complex, or"
              + " libstdc++.so.6 is missing. Build C++ with -g to see them whole.");
    } else if (fullName.endsWith(Cursor.CUT)) {
      add("cut", "Some names in " + file.name() + " are cut at 64 KiB, and end in dots.");
    }
  }

  List<String> all() {
    return List.copyOf(byKind.values());
  }
}
