package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Frame;
import jcollect.readers.binary.symbols.Code.Place;

/** Compares our inline chains with those of {@code llvm-symbolizer}. */
final class Witness {
  /** Of the addresses compared, how many had a line, and how many an inlined call. */
  record Tally(int addresses, int withLine, int inlined, List<String> mismatches) {
    void assertAgrees() {
      assertEquals(
          List.of(),
          mismatches.subList(0, Math.min(5, mismatches.size())),
          mismatches.size() + " of " + addresses);
      assertTrue(withLine > 0 && inlined > 0, "too little debug information: " + this);
    }
  }

  private record Level(String name, String file, int line, int column) {}

  private final Map<String, String> canonical = new HashMap<>();

  private Witness() {}

  static Tally compare(Path scratch, Path file, int stride) throws IOException {
    List<Place> places = Code.places(file, stride);
    Files.write(
        scratch.resolve("addresses"),
        places.stream().map(p -> "0x" + Long.toHexString(p.address())).toList());
    String[] answers =
        Code.run(
                scratch,
                "llvm-symbolizer --functions=short --no-demangle --obj='" + file + "' < addresses")
            .split("\n\n");
    assertEquals(places.size(), answers.length);
    Binary binary = Binary.open(file);
    Witness witness = new Witness();
    List<String> mismatches = new ArrayList<>();
    int withLine = 0;
    int inlined = 0;
    for (int i = 0; i < answers.length; i++) {
      List<Level> theirs = parse(answers[i]);
      Resolution ours = binary.resolve(places.get(i).fileOffset());
      assertEquals(places.get(i).address(), ours.address());
      withLine += theirs.get(0).line() > 0 ? 1 : 0;
      inlined += theirs.size() > 1 ? 1 : 0;
      if (!witness.agree(theirs, ours)) {
        mismatches.add("\n" + Long.toHexString(ours.address()) + ": " + theirs + "\n  but " + ours);
      }
    }
    assertEquals(List.of(), binary.warnings());
    return new Tally(answers.length, withLine, inlined, mismatches);
  }

  private static List<Level> parse(String answer) {
    String[] lines = answer.split("\n");
    List<Level> levels = new ArrayList<>();
    for (int i = 0; i + 1 < lines.length; i += 2) {
      // We show the two halves of one of clang's OpenMP bodies as one frame.
      if (i > 0 && (lines[i - 2].startsWith(".omp") || lines[i - 2].contains(".omp_outlined"))) {
        continue;
      }
      String place = lines[i + 1];
      int last = place.lastIndexOf(':');
      int first = place.lastIndexOf(':', last - 1);
      levels.add(
          new Level(
              lines[i],
              place.substring(0, first),
              Integer.parseInt(place.substring(first + 1, last)),
              Integer.parseInt(place.substring(last + 1))));
    }
    return levels;
  }

  private boolean agree(List<Level> theirs, Resolution ours) throws IOException {
    List<Frame> frames = ours.frames().isEmpty() ? List.of(Frame.named("", "")) : ours.frames();
    if (theirs.size() != frames.size()) {
      return false;
    }
    for (int i = 0; i < frames.size(); i++) {
      Level level = theirs.get(i);
      Frame frame = frames.get(i);
      if (level.line() != frame.line()
          || level.column() != frame.column()
          || (level.line() > 0 && !sameFile(level.file(), frame.file()))
          || !sameName(level, frame.routine())) {
        return false;
      }
    }
    return true;
  }

  private boolean sameFile(String theirs, String ours) throws IOException {
    // It joins a relative compilation folder to itself: ./malloc/./malloc/malloc.c.
    String once = theirs.replaceFirst("^([^/].*)/\\1/", "$1/");
    return canonical(once).equals(canonical(ours));
  }

  private String canonical(String name) throws IOException {
    String known = canonical.get(name);
    if (known == null) {
      Path path = Path.of(name);
      known =
          (path.isAbsolute() && Files.exists(path) ? path.toRealPath() : path.normalize())
              .toString();
      canonical.put(name, known);
    }
    return known;
  }

  /**
   * It gives the bare name, which ours must hold. The exact names, and those of OpenMP bodies and
   * of assembly's aliases, have tests of their own.
   */
  private static boolean sameName(Level theirs, String ours) {
    String name = theirs.name();
    if (name.equals("??") || name.contains(".") || theirs.file().endsWith(".S")) {
      return true;
    }
    if (name.startsWith("_ZGTt")) { // It leaves the clones for transactions mangled.
      return name.contains(ours.replaceFirst(".*::~?", ""));
    }
    String bare = name.startsWith("operator") ? "operator" : name.split("<", -1)[0];
    return ours.contains(bare)
        || name.endsWith("_" + ours)
        || (name.startsWith("__") && ours.contains(" | "));
  }
}
