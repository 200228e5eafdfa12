package jcollect.readers.imports.perfdata;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.text.TextFile;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.readers.imports.foreign.Input;

/**
 * Where the things that a recording refers to may be, and whether this is the machine that made it.
 */
final class Surroundings {
  private final Input input;
  private final Header header;
  final ImportOptions options;

  Surroundings(Input input, Header header, ImportOptions options) {
    this.input = input;
    this.header = header;
    this.options = options;
    if (!options.symfs().isEmpty() && !Files.isDirectory(OsText.path(options.symfs()))) {
      throw new UserError(
          "cannot use -symfs " + options.symfs(),
          "there is no such folder",
          "name the folder that stands for the recorded machine's root");
    }
    if (!options.kallsyms().isEmpty() && !Files.isRegularFile(OsText.path(options.kallsyms()))) {
      throw new UserError(
          "cannot use -kallsyms " + options.kallsyms(),
          "there is no such file",
          "name a copy of the recorded machine's /proc/kallsyms");
    }
  }

  /** A recorded path under {@code -symfs}, and its last part there; none without that option. */
  List<String> underSymfs(String path) {
    return options.symfs().isEmpty()
        ? List.of()
        : List.of(options.symfs() + "/" + path, options.symfs() + "/" + OsText.baseName(path));
  }

  /** A file of that name in the recording's own folder. */
  String besideRecording(String name) {
    return input.name().substring(0, input.name().lastIndexOf('/') + 1) + name;
  }

  /**
   * The places for one of a build's files in perf's caches, whose old layout had the file itself.
   */
  List<String> cached(String buildId, String kind) {
    List<String> caches =
        new ArrayList<>(
            options.symfs().isEmpty()
                ? List.of()
                : List.of(options.symfs() + "/.debug", options.symfs()));
    options.environment().get("PERF_BUILDID_DIR").ifPresent(caches::add);
    options.environment().get("HOME").ifPresent(home -> caches.add(home + "/.debug"));
    List<String> found = new ArrayList<>();
    for (String cache : buildId.length() > 2 ? caches : List.<String>of()) {
      for (String id :
          new LinkedHashSet<>(
              List.of(buildId, buildId + "0".repeat(Math.max(0, 40 - buildId.length()))))) {
        String entry = cache + "/.build-id/" + id.substring(0, 2) + "/" + id.substring(2);
        Collections.addAll(found, entry + "/" + kind, entry);
      }
    }
    return found;
  }

  long recordedByMillis() {
    return input.modifiedMillis();
  }

  /** By the host's name and the kernel's release. */
  boolean isSameMachine() {
    String host = header.text(Header.HEADER_HOSTNAME);
    return !host.isEmpty()
        && host.equals(line("/proc/sys/kernel/hostname"))
        && header.text(Header.HEADER_OSRELEASE).equals(line("/proc/sys/kernel/osrelease"));
  }

  private static String line(String file) {
    try {
      return TextFile.read(OsText.path(file), 4096).strip();
    } catch (IOException notLinux) {
      return "";
    }
  }
}
