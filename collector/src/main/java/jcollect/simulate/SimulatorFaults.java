package jcollect.simulate;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.base.OsText;
import jcollect.base.UserError;
import jcollect.binary.elf.Cursor;
import jcollect.binary.elf.ElfFile;
import jcollect.binary.elf.Malformed;
import jcollect.binary.symbols.Binary;
import jcollect.launch.Environment;
import jcollect.linux.Jna;
import jcollect.profile.Diagnostic;
import jcollect.profile.Frame;
import jcollect.profile.Location;

/** Explains the ways in which a program can go wrong because it is simulated. */
final class SimulatorFaults {
  private static final int EVEX_PREFIX = 0x62;
  private static final long HIGHEST_LOAD_BIAS = 4 << 20;
  private static final Set<String> SANITIZERS = Set.of("__asan_init", "__tsan_init", "__msan_init");
  private static final int UD2 = 0x0b0f;
  private static final String NO_AVX_512 =
      "Valgrind runs no AVX-512: build a copy with -mno-avx512f, or -march=x86-64-v3, to simulate.";

  private SimulatorFaults() {}

  /** Refuses a program that Valgrind cannot start, and warns of one that it may not finish. */
  static Optional<Diagnostic> checkProgram(String path, long toolAddress) {
    Path file = OsText.path(path);
    String problem = "cannot simulate " + path;
    try (InputStream in = Files.newInputStream(file)) {
      if (Arrays.equals(in.readNBytes(5), new byte[] {0x7f, 'E', 'L', 'F', 1})) {
        throw new UserError(problem, "it is a 32-bit program", "build it for 64 bits");
      }
      if (((int) Files.getAttribute(file, "unix:mode") & 06000) != 0) {
        throw new UserError(
            problem,
            "it is setuid or setgid",
            "simulate a plain copy, or name the program that it starts with -exe");
      }
    } catch (IOException e) {
      throw new UserError(problem, e, "make it readable");
    }
    checkContents(file, problem, toolAddress);
    return Optional.of(
            Diagnostic.warning(
                OsText.baseName(path)
                    + " was compiled for AVX-512, and gets SIGILL if it uses it. "
                    + NO_AVX_512))
        .filter(warning -> mayUseAvx512(file));
  }

  private static void checkContents(Path file, String problem, long toolAddress) {
    try {
      ElfFile elf = ElfFile.open(file);
      if (elf.spans(toolAddress) || elf.spans(toolAddress - HIGHEST_LOAD_BIAS)) {
        throw new UserError(
            problem,
            "its static data reaches the address where Valgrind lives, "
                + (toolAddress >> 20)
                + " MiB up",
            "link a copy above it, with -mcmodel=medium -no-pie -Wl,-Ttext-segment=0x68000000; or"
                + " allocate the large arrays");
      }
      for (Cursor names = elf.read(".dynstr"); names.hasMore(); ) {
        if (SANITIZERS.contains(names.string())) {
          throw new UserError(
              problem,
              "it is built with a sanitizer, which cannot run under Valgrind",
              "build a copy without -fsanitize");
        }
      }
    } catch (IOException | Malformed notElf) {
      // A script, which can have neither fault.
    }
  }

  /** Valgrind keeps files of its own there, and does not start without them. */
  static void checkTemporaryFolder(Environment environment) {
    String folder = environment.get("TMPDIR").filter(name -> !name.isEmpty()).orElse("/tmp");
    if (!Files.isDirectory(OsText.path(folder)) || !Files.isWritable(OsText.path(folder))) {
      throw new UserError(
          "cannot simulate",
          "Valgrind cannot write in " + folder,
          "set TMPDIR to a folder that you can write");
    }
  }

  private static boolean mayUseAvx512(Path file) {
    Pattern flags =
        Pattern.compile(
            " -mavx512f|"
                + " -march=(x86-64-v4|skylake-avx512|cascadelake|cooperlake|icelake|tigerlake|\\w+rapids|znver[4-9])");
    try {
      return Binary.open(file).producers().stream()
          .anyMatch(
              producer -> flags.matcher(producer).find() && !producer.contains(" -mno-avx512f"));
    } catch (IOException script) {
      return false;
    }
  }

  /** Takes the instruction's first eight bytes, the first in the lowest bits. */
  static Diagnostic illegal(String program, Location where, long bytes) {
    String place = "";
    if (!where.frames().isEmpty()) {
      Frame frame = where.frames().get(where.frames().size() - 1);
      place =
          " in "
              + frame.routine()
              + (frame.line() == 0
                  ? ""
                  : " (" + OsText.baseName(frame.file()) + ":" + frame.line() + ")");
    }
    String name = OsText.baseName(program);
    if (!Jna.isArm() && (bytes & 0xffff) == UD2) {
      return Diagnostic.warning(
          name + " reached a trap instruction" + place + ", and got SIGILL as it would natively.");
    }
    String remedy =
        !Jna.isArm() && (bytes & 0xff) == EVEX_PREFIX
            ? NO_AVX_512
            : "Build a copy for an older processor (without -march=native, or SVE), or put a newer"
                + " Valgrind first on PATH.";
    return Diagnostic.partial(
        name
            + " got SIGILL"
            + place
            + " at an instruction that Valgrind lacks (bytes "
            + HexFormat.of().toHexDigits(Long.reverseBytes(bytes))
            + "). "
            + remedy);
  }

  /** What matters in one of Valgrind's own logs. */
  static List<Diagnostic> inLog(String log) {
    List<Diagnostic> found = new ArrayList<>();
    Matcher call = Pattern.compile("unhandled \\S+ syscall: (\\d+)").matcher(log);
    while (call.find()) {
      found.add(
          Diagnostic.note(
              "Valgrind lacks system call "
                  + call.group(1)
                  + ", so it failed with ENOSYS. If the program"
                  + " had no way round it, put a newer Valgrind first on PATH."));
    }
    Matcher fatal =
        Pattern.compile(
                "(?m)^.*(Assertion .* failed|'impossible' happened|run out of memory|out of"
                    + " memory|Max number of threads|is too low|EXEC FAILED).*$")
            .matcher(log);
    if (fatal.find()) {
      found.add(
          Diagnostic.partial(
              "Valgrind gave up: "
                  + fatal.group().replaceFirst("^[=-]+\\d+[=-]+", "").strip()
                  + " Try a smaller input, fewer threads, or a newer Valgrind."));
    }
    return found;
  }
}
