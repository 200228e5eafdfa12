package jcollect.collector.simulate;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import jcollect.collector.launch.Command;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.profile.SystemPaths;

/** Knows the programs whose job is to start others, and guesses which ones a command will start. */
final class Wrappers {
  private static final int SCRIPT_BYTES = 1 << 20;
  private static final int MOST_WORDS = 1000;
  private static final Pattern SHELL = Pattern.compile("(ba|da|k|mk|z|c|tc|a|fi|bsd-c)?sh(93)?");
  private static final Pattern LAUNCHER =
      Pattern.compile(
          "env|time|timeout|nice|ionice|chrt|nohup|setsid|stdbuf|taskset|numactl|prlimit|setarch"
              + "|setpriv|flock|xargs|g?make|srun|mpi(run|exec).*|p?r?o?rte(run|d)|prte|hydra_.*");

  private Wrappers() {}

  /** Shells and launchers run natively: Valgrind would break {@code ulimit}, and slow them. */
  static boolean isWrapper(String path) {
    String name = OsText.baseName(path);
    return (path.endsWith("bin/" + name) || SystemPaths.isSystem(path))
        && (SHELL.matcher(name).matches() || LAUNCHER.matcher(name).matches());
  }

  static boolean isScript(String path) {
    return Files.isReadable(OsText.path(path)) && !head(path, 4).equals("\177ELF");
  }

  /** The compiled programs that a command is plainly there to run. It may start others too. */
  static List<String> subjectsOf(Command command) {
    Environment environment = command.environment();
    List<String> words = new ArrayList<>(command.arguments());
    words.set(0, command.path());
    Set<String> scripts = new LinkedHashSet<>();
    for (int at = 0; at < words.size(); at++) {
      Optional<String> program = environment.findProgram(words.get(at));
      if (program.isEmpty()) {
        continue; // A launcher's option.
      }
      String path = program.get();
      if (isScript(path)) {
        if (scripts.add(path)) {
          words.addAll(at--, interpreterOf(path));
        }
      } else if (!isWrapper(path)) {
        return List.of(path);
      } else if (SHELL.matcher(OsText.baseName(path)).matches()) {
        return namedIn(words.subList(at + 1, words.size()), environment);
      }
    }
    return List.of();
  }

  private static List<String> interpreterOf(String script) {
    String line = head(script, 256).lines().findFirst().orElse("");
    return List.of(
        line.startsWith("#!") ? line.substring(2).strip().split("\\s+") : new String[] {"/bin/sh"});
  }

  /** The user's own programs whose paths stand in a shell's arguments, or in their scripts. */
  private static List<String> namedIn(List<String> arguments, Environment environment) {
    List<String> texts = new ArrayList<>(arguments);
    for (String argument : arguments) {
      if (Files.isRegularFile(OsText.path(argument)) && isScript(argument)) {
        texts.add(head(argument, SCRIPT_BYTES).replaceAll("(?m)(^|\\s)#.*", ""));
      }
    }
    return texts.stream()
        .flatMap(Pattern.compile("[\\s;|&()<>=`\"']+")::splitAsStream)
        .filter(word -> word.contains("/"))
        .distinct()
        .limit(MOST_WORDS)
        .flatMap(word -> environment.findProgram(word).stream())
        .filter(path -> !SystemPaths.isSystem(path) && !isWrapper(path) && !isScript(path))
        .toList();
  }

  private static String head(String path, int bytes) {
    String latin = new Command(path, List.of(), new Environment(List.of())).head(bytes);
    return OsText.decode(latin.getBytes(StandardCharsets.ISO_8859_1));
  }
}
