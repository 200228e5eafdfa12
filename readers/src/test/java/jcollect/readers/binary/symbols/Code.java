package jcollect.readers.binary.symbols;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jcollect.events.profile.Frame;
import jcollect.testing.Shell;

/** The bytes of code in a file, as {@code readelf} finds them. */
final class Code {
  static final Path FIXTURES = Shell.ROOT.resolve("test-data/symbols");

  private static final Pattern SECTION = Pattern.compile("PROGBITS +(\\w+) (\\w+) (\\w+) \\w+ +AX");

  record Place(long address, long fileOffset) {}

  private Code() {}

  /** Runs commands in a folder, with the fixtures' folder as $S. */
  static String run(Path folder, String script) {
    return Shell.output(folder, "S=$ROOT/test-data/symbols\n" + script);
  }

  static List<Place> places(Path file, int stride) {
    List<Place> places = new ArrayList<>();
    Matcher section = SECTION.matcher(run(file.getParent(), "readelf -SW '" + file + "'"));
    while (section.find()) {
      long address = Long.parseLong(section.group(1), 16);
      long offset = Long.parseLong(section.group(2), 16);
      for (long i = 0, size = Long.parseLong(section.group(3), 16); i < size; i += stride) {
        places.add(new Place(address + i, offset + i));
      }
    }
    return places;
  }

  static List<Resolution> resolveAll(Binary binary, List<Place> places) {
    return places.stream().map(place -> binary.resolve(place.fileOffset())).toList();
  }

  static List<Resolution> resolveAll(Path file) throws IOException {
    return resolveAll(Binary.open(file), places(file, 1));
  }

  static List<Frame> frames(List<Resolution> all) {
    return all.stream().flatMap(resolution -> resolution.frames().stream()).distinct().toList();
  }

  static Set<String> fullNames(List<Resolution> all) {
    return frames(all).stream().map(Frame::fullName).collect(Collectors.toCollection(TreeSet::new));
  }

  /** The routines with code on the marked line, as "routine | full name | defining file". */
  static Set<String> routinesAt(List<Resolution> all, Path source, String mark) throws IOException {
    List<String> lines = Files.readAllLines(source);
    Set<String> found = new TreeSet<>();
    for (Frame frame : frames(all)) {
      if (frame.file().equals(source.toString())
          && frame.line() > 0
          && !frame.routine().isEmpty()
          && lines.get(frame.line() - 1).contains(" " + mark)) {
        String file = frame.routineFile().replace(source.getParent() + "/", "");
        found.add(frame.routine() + " | " + frame.fullName() + " | " + file);
      }
    }
    return found;
  }
}
