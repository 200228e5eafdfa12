package jcollect.collector.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** The small text files of {@code /proc} and {@code /sys}, under a root that tests replace. */
record SystemFiles(Path root) {
  /** The file's text without surrounding blanks; empty if it is missing. */
  String read(String name) {
    try (InputStream in = open(name)) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException missing) {
      return "";
    }
  }

  InputStream open(String name) throws IOException {
    // Not Files.readAllBytes: it would read one byte first, and a sysctl can be read only once.
    return Files.newInputStream(file(name).toPath());
  }

  long number(String name, long otherwise) {
    try {
      return Long.parseLong(read(name));
    } catch (NumberFormatException missing) {
      return otherwise;
    }
  }

  List<String> list(String folder) {
    String[] names = file(folder).list();
    List<String> sorted = new ArrayList<>(names == null ? List.of() : List.of(names));
    Collections.sort(sorted);
    return sorted;
  }

  /** Reads the kernel's lists of numbers, such as {@code 0-3,8}. */
  static BitSet ranges(String text) {
    BitSet set = new BitSet();
    for (String range : text.split(",")) {
      if (!range.isBlank()) {
        String[] ends = range.strip().split("-");
        set.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
      }
    }
    return set;
  }

  private File file(String name) {
    return new File(root.toFile(), name);
  }
}
