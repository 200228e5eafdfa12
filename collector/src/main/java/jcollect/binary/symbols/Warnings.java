package jcollect.binary.symbols;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.binary.elf.ElfFile;
import jcollect.binary.elf.Malformed;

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

  List<String> all() {
    return List.copyOf(byKind.values());
  }
}
