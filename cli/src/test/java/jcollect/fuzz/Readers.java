package jcollect.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import jcollect.analysis.source.Outline;
import jcollect.cli.InProcess;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.catalog.EventSpec;

/** Each reader that is fuzzed. Its seeds are in a folder of its name. */
final class Readers {
  private static final int VIEWS_OF_AN_INPUT = 4;

  /** Writes a damaged copy of a seed as the input, and returns whether that was still read. */
  interface Reader {
    boolean round(Path seed, Path input, Mutator random) throws IOException;
  }

  private Readers() {}

  static Map<String, Reader> all() {
    Map<String, Reader> all = new LinkedHashMap<>();
    all.put("profile", Readers::profile);
    all.put("ranks", Readers::ranks);
    all.put("elf", BinaryReaders::elf);
    all.put("dwarf", BinaryReaders::dwarf);
    all.put("unwinding", BinaryReaders::unwinding);
    for (String compiler : List.of("gcc", "gcc-json", "clang", "llvm-yaml", "minfo", "intel")) {
      all.put(compiler, Readers::remarks);
    }
    all.put("ccff", Readers::ccff);
    all.put("perf-data", Readers::recording);
    for (String log :
        List.of(
            "perf-stat",
            "perf-ratios",
            "likwid",
            "callgrind",
            "acc-time",
            "nvprof",
            "nsys",
            "ncu")) {
      all.put(log, Readers::log);
    }
    all.put("perf-threads", (seed, input, random) -> folder(seed, input, random, random::bytes));
    all.put(
        "callgrind-threads", (seed, input, random) -> folder(seed, input, random, random::text));
    all.put("formulas", Readers::formula);
    all.put("events", Readers::event);
    all.put("definitions", Readers::definitions);
    all.put("loops", Readers::loops);
    return all;
  }

  private static boolean profile(Path seed, Path input, Mutator random) throws IOException {
    Files.write(input, damagedProfile(seed, random));
    return views(seed, input, random);
  }

  private static byte[] damagedProfile(Path seed, Mutator random) throws IOException {
    ProfileBytes profile = new ProfileBytes(Files.readAllBytes(seed));
    profile.mutate(random);
    return random.oneIn(30) ? random.bytes(profile.toFile()) : profile.toFile();
  }

  private static boolean ranks(Path seed, Path input, Mutator random) throws IOException {
    Files.createDirectories(input);
    List<Path> ranks = Fuzz.list(seed);
    Path victim = random.pick(ranks);
    for (Path rank : ranks) {
      Path from = random.oneIn(20) ? random.pick(Fuzz.list(beside(seed, "profile"))) : rank;
      Files.write(
          input.resolve(rank.getFileName()),
          rank.equals(victim) || random.oneIn(5)
              ? damagedProfile(from, random)
              : Files.readAllBytes(from));
    }
    return views(seed, input, random);
  }

  /** One of its files is damaged, and now and then another too, or is missing. */
  private static boolean folder(Path seed, Path input, Mutator random, UnaryOperator<byte[]> damage)
      throws IOException {
    for (Path earlier : Fuzz.list(Files.createDirectories(input))) {
      Files.delete(earlier);
    }
    List<Path> files = Fuzz.list(seed);
    Path victim = random.pick(files);
    for (Path file : files) {
      byte[] bytes = Files.readAllBytes(file);
      if (!random.oneIn(20)) {
        Files.write(
            input.resolve(file.getFileName()),
            file.equals(victim) || random.oneIn(5) ? damage.apply(bytes) : bytes);
      }
    }
    return views(seed, input, random);
  }

  private static boolean recording(Path seed, Path input, Mutator random) throws IOException {
    Files.write(input, perhapsGzipped(random.bytes(Files.readAllBytes(seed)), random));
    return views(seed, input, random);
  }

  private static boolean log(Path seed, Path input, Mutator random) throws IOException {
    Files.write(input, perhapsGzipped(random.text(Files.readAllBytes(seed)), random));
    return views(seed, input, random);
  }

  private static boolean views(Path seed, Path input, Mutator random) throws IOException {
    InProcess first = Harmless.jprof("-i @", "text", input, seed);
    if (!seed.getParent().toString().matches(".*/(profile|ranks)")
        && first.err().contains(" is damaged at byte")
        && first.err().contains("head -c")) {
      throw new Finding("an importer wrote a bad profile", first.err());
    }
    for (int i = 0; i < VIEWS_OF_AN_INPUT && first.status() == 0; i++) {
      Harmless.jprof(random.pick(Harmless.VIEWS), random.pick(Harmless.FORMATS), input, seed);
    }
    return first.status() == 0;
  }

  private static boolean remarks(Path seed, Path input, Mutator random) throws IOException {
    Files.write(input, perhapsGzipped(random.text(Files.readAllBytes(seed)), random));
    return listRemarks(seed, input, random);
  }

  private static boolean ccff(Path seed, Path input, Mutator random) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      out.write(random.text(Files.readAllBytes(seed)));
    }
    ByteBuffer note = ByteBuffer.allocate(16 + ((packed.size() + 3) & -4));
    note.order(ByteOrder.LITTLE_ENDIAN).putInt(4).putInt(packed.size()).putInt(0x11235813);
    note.put("PGI\0".getBytes(UTF_8)).put(packed.toByteArray());
    Files.write(input, random.oneIn(5) ? random.bytes(note.array()) : note.array());
    return listRemarks(seed, input, random);
  }

  private static boolean listRemarks(Path seed, Path input, Mutator random) throws IOException {
    Path profile = beside(seed, "profile/checksums.out");
    String view = random.pick(List.of("remarks @", "remarks @ -all", "source ^ -remarks @"));
    return Harmless.jprof(view, random.pick(Harmless.FORMATS), input, profile).status() == 0;
  }

  private static boolean formula(Path seed, Path input, Mutator random) throws IOException {
    String profile = beside(seed, "profile/repeats.out").toString();
    List<String> words =
        List.of(
            profile,
            "-metric",
            line(seed, input, random),
            "-format",
            random.pick(Harmless.FORMATS));
    return Harmless.jprof(words).status() == 0;
  }

  private static boolean event(Path seed, Path input, Mutator random) throws IOException {
    try {
      EventSpec.splitList(line(seed, input, random)).forEach(EventSpec::parse);
      return true;
    } catch (UserError refused) {
      return false;
    }
  }

  private static String line(Path seed, Path input, Mutator random) throws IOException {
    byte[] line = random.text(random.pick(Files.readAllLines(seed)).getBytes(ISO_8859_1));
    Files.write(input, line);
    return OsText.decode(line);
  }

  private static boolean definitions(Path seed, Path input, Mutator random) throws IOException {
    Files.write(input, random.text(Files.readAllBytes(seed)));
    String view = "^ -definitions @ -metric FAULTS_PER_MS";
    Path profile = beside(seed, "profile/repeats.out");
    return Harmless.jprof(view, random.pick(Harmless.FORMATS), input, profile).status() == 0;
  }

  private static boolean loops(Path seed, Path input, Mutator random) throws IOException {
    byte[] text = random.text(Files.readAllBytes(seed));
    Files.write(input, text);
    List<String> lines = OsText.decode(text).lines().toList();
    BitSet compiled = new BitSet();
    for (int left = random.below(20); left > 0; left--) {
      compiled.set(random.below(lines.size() + 5));
    }
    String name =
        random.oneIn(4) ? random.pick(List.of("a.c", "a.f", "a.f90", "a")) : seed.toString();
    Outline outline = Outline.of(name, lines, compiled);
    for (int line = 0; line <= lines.size() + 1; line++) {
      outline.loopsAround(line);
      outline.routineAt(line);
      outline.cannotStartLoop(line, 1);
    }
    return !outline.loops().isEmpty();
  }

  private static Path beside(Path seed, String other) {
    return seed.getParent().resolveSibling(other);
  }

  private static byte[] perhapsGzipped(byte[] bytes, Mutator random) throws IOException {
    if (!random.oneIn(15)) {
      return bytes;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return random.oneIn(2) ? random.bytes(packed.toByteArray()) : packed.toByteArray();
  }
}
