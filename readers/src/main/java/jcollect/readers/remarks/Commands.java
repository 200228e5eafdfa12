package jcollect.readers.remarks;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jcollect.events.base.OsText;
import org.jspecify.annotations.Nullable;

/**
 * Follows the commands that a build echoes, to tell which file {@code -Minfo} text is about.
 *
 * <p>A serial build prints a file's remarks straight after its command. That is not so if standard
 * error was kept apart, which shows as remarks after a link or after make has left, nor if the
 * build is parallel. Then the file is known only if just one was compiled.
 */
final class Commands {
  private static final Set<String> PGI =
      Set.of("pgcc", "pgc++", "pgCC", "pgcpp", "pgf77", "pgf90", "pgf95", "pgfortran");
  private static final Set<String> NVIDIA = Set.of("nvc", "nvc++", "nvfortran");
  private static final Set<String> OTHERS =
      Set.of(
          "gcc",
          "g++",
          "gfortran",
          "clang",
          "clang++",
          "flang",
          "nvcc",
          "icc",
          "icpc",
          "ifort",
          "icx",
          "icpx",
          "ifx");
  private static final Set<String> TAKING_A_FILE =
      Set.of("-o", "-include", "-MF", "-MT", "-MQ", ">", "2>");
  private static final String[] QUIET_RULES = {"CC ", "CXX ", "FC ", "F77 ", "PPFC ", "CCLD "};
  private static final int MAX_WORDS = 100_000;

  private final List<String> words = new ArrayList<>();
  private String compiler = "";

  /** The file of the latest command, while it may still be running. */
  private String current = "";

  /** The one file that has been compiled; empty once there are two; null before any. */
  private @Nullable String sole;

  private boolean parallel;

  /** The file that remarks are now about, or empty. */
  String file() {
    if (!current.isEmpty() && !parallel) {
      return current;
    }
    return sole == null ? "" : sole;
  }

  /** {@code pgi} or {@code nvidia}, if a command has shown which; else empty. */
  String compiler() {
    return compiler;
  }

  void noteParallel() {
    parallel = true;
  }

  /** Takes the line if it is a command, or a build tool's account of one. */
  boolean take(Line line) {
    if (line.endsWith(":")) {
      words.clear(); // A header, after a line that only seemed to be continued.
      return false;
    }
    if (words.isEmpty() && (takeProgress(line) || takeMake(line))) {
      return true;
    }
    if (words.isEmpty() && !mayBeCommand(line)) {
      return false;
    }
    split(line);
    if (line.endsWith("\\") && words.size() < MAX_WORDS) {
      return true;
    }
    boolean taken = takeWords();
    words.clear();
    return taken;
  }

  /** CMake's and Ninja's lines, and the terse ones of Automake. */
  private boolean takeProgress(Line line) {
    int close = line.startsWith("[") ? line.find("] ", line.start) : -1;
    if (close < 0) {
      for (String rule : QUIET_RULES) {
        if (line.startsWith(rule) && line.find(" -", line.start) < 0) {
          compile("");
          return true;
        }
      }
      return false;
    }
    if (line.at(line.skipDigits(line.start + 1)) == '/') {
      parallel = false; // Ninja's "[3/9]": it holds each command's output back until its end.
    }
    if (line.has(close + 2, "Linking ") || line.has(close + 2, "Built target ")) {
      current = "";
      return true;
    }
    if (!line.has(close + 2, "Building ") && !line.has(close + 2, "Compiling ")) {
      return false;
    }
    int folder = line.find(".dir/", close);
    int suffix = line.findLast('.');
    String source = folder > 0 && suffix > folder + 5 ? line.text(folder + 5, suffix) : "";
    source = source.replace("__/", "../");
    compile(SourceNames.isUnit(source) ? source : "");
    return true;
  }

  private boolean takeMake(Line line) {
    int name = line.startsWith("gmake") ? line.start + 1 : line.start;
    if (!line.has(name, "make[") && !line.has(name, "make:")) {
      return false;
    }
    parallel |= line.find("jobserver", name) > 0 || line.find("unfinished jobs", name) > 0;
    if (line.find("Leaving directory", name) > 0) {
      current = "";
    }
    return true;
  }

  private static boolean mayBeCommand(Line line) {
    for (int at = line.find('-', line.start); at >= 0; at = line.find('-', at + 1)) {
      int next = line.at(at + 1) == '-' ? line.at(at + 2) : line.at(at + 1);
      if (line.at(at - 1) == ' ' && next >= 'A') {
        return true;
      }
    }
    return false;
  }

  /** Keeps the words that can matter; quotation marks group and are dropped. */
  private void split(Line line) {
    int at = line.start;
    while (at < line.end) {
      int first = line.bytes[at];
      boolean quoted = first == '"' || first == '\'';
      int end = line.find(quoted ? (char) first : ' ', at + 1);
      end = end < 0 ? line.end : end;
      if (first != '-' || "cijoMO-".indexOf(line.at(at + 1)) >= 0) {
        words.add(line.text(quoted ? at + 1 : at, end));
      }
      at = line.skipBlanks(end + 1);
    }
  }

  private boolean takeWords() {
    boolean compiles = false;
    boolean foreign = false;
    boolean make = false;
    boolean jobs = false;
    boolean synced = false;
    String folder = "";
    String previous = "";
    Set<String> sources = new HashSet<>();
    for (String word : words) {
      boolean option = word.startsWith("-");
      String program = option ? "" : OsText.baseName(word);
      if (option) {
        jobs |= make && isJobs(word);
        synced |= word.startsWith("-O") || word.startsWith("--output-sync");
        compiles |= word.equals("-c") || word.startsWith("-Minfo") || word.startsWith("-Mneginfo");
      } else if (previous.equals("cd")) {
        folder = word;
      } else if (PGI.contains(program) || NVIDIA.contains(program)) {
        compiler = PGI.contains(program) ? "pgi" : "nvidia";
        compiles = true;
      } else if (SourceNames.isUnit(word) && !TAKING_A_FILE.contains(previous)) {
        sources.add(folder.isEmpty() || word.startsWith("/") ? word : folder + "/" + word);
      } else {
        foreign |= !compiles && OTHERS.contains(program);
        make |= program.equals("make") || program.equals("gmake") || program.equals("cmake");
      }
      previous = word;
    }
    parallel |= jobs && !synced;
    if (foreign || sources.isEmpty()) {
      current = compiles || make || foreign ? "" : current;
      return compiles || make || foreign;
    }
    if (compiles || words.contains("-o")) {
      compile(sources.size() == 1 ? sources.iterator().next() : "");
      return true;
    }
    return false;
  }

  private static boolean isJobs(String option) {
    return (option.startsWith("-j") && !option.equals("-j1"))
        || option.startsWith("--jobs")
        || option.startsWith("--parallel");
  }

  /** A file is being compiled; if its name is empty, one or more that we cannot name. */
  private void compile(String source) {
    current = source;
    boolean same = sole == null || OsText.baseName(sole).equals(OsText.baseName(source));
    sole = !same ? "" : sole == null || sole.equals(source) ? source : OsText.baseName(source);
  }
}
