package jcollect.collector.hazard;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;

/** Guesses the libraries that a program will load with {@code dlopen}. */
final class Plugins {
  private static final int MOST_BYTES = 4 << 20;
  private static final Pattern LIBRARY = Pattern.compile("\\S{1,4000}\\.so[.0-9]*");

  private Plugins() {}

  /** The files that its arguments or its own text name, as a loader might find them. */
  static List<String> of(
      ElfFile program, List<String> arguments, Environment environment, String workingFolder)
      throws IOException {
    if (!Layout.dynamicNames(program).containsKey("dlopen")) {
      return List.of();
    }
    List<String> names = new ArrayList<>(arguments);
    Cursor constants = program.read(".rodata");
    byte[] bytes = constants.bytes(Math.min(constants.remaining(), MOST_BYTES));
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    for (int at = text.indexOf(".so"); at >= 0; at = text.indexOf(".so", at + 1)) {
      int start = text.lastIndexOf(0, at) + 1;
      at = Math.max(at, text.indexOf(0, at));
      names.add(OsText.decode(bytes, start, at - start));
    }
    List<String> folders = new ArrayList<>(List.of(".", program.name().replaceFirst("[^/]*$", "")));
    environment.get("LD_LIBRARY_PATH").ifPresent(list -> folders.addAll(List.of(list.split(":"))));
    List<String> found = new ArrayList<>();
    for (String name : names.stream().filter(LIBRARY.asMatchPredicate()).toList()) {
      for (String folder : folders) {
        Path file = OsText.path(within(within(workingFolder, folder), name));
        if (Files.isRegularFile(file) && Files.isExecutable(file)) {
          found.add(OsText.name(file.toRealPath()));
        }
      }
    }
    return found;
  }

  private static String within(String folder, String name) {
    return name.startsWith("/") ? name : folder + "/" + name;
  }
}
