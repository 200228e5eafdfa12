package jcollect.cli;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jcollect.cli.jprof.Subcommands;
import jcollect.testing.Shell;

/** What the commands say of themselves. */
final class Offered {
  private Offered() {}

  /** The options of each command and view. */
  static Map<String, List<String>> options(Path folder) {
    Map<String, List<String>> options = new LinkedHashMap<>();
    for (String command : List.of("jcollect", "jprof", "jprof -i PROFILE")) {
      options.put(command, of(folder, command));
    }
    Subcommands.names().forEach(view -> options.put("jprof " + view, of(folder, "jprof " + view)));
    return options;
  }

  private static List<String> of(Path folder, String command) {
    return Pattern.compile("(?m)^  (-[A-Za-z-]+) ")
        .matcher(Shell.output(folder, command + " -help"))
        .results()
        .map(found -> found.group(1))
        .toList();
  }
}
