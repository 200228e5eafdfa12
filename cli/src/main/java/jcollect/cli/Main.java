package jcollect.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import jcollect.cli.jprof.Jprof;
import jcollect.cli.output.Console;
import jcollect.cli.output.ThisProcess;
import jcollect.cli.record.Jcollect;
import jcollect.collector.launch.Inheritance;
import jcollect.collector.linux.Jna;
import jcollect.collector.perf.LinuxKernel;

/** The jar's entry. The first argument says which command is meant. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    ThisProcess.startMillis();
    if (arguments.length > 0 && !arguments[0].equals("jprof")) {
      Jna.preload();
    }
    List<String> words = Inheritance.exactArguments(arguments);
    Inheritance inheritance = Inheritance.ofThisProcess();
    String name = words.isEmpty() ? "" : words.get(0);
    Console console =
        new Console(name.equals("jprof") ? name : "jcollect", inheritance.environment());
    List<String> rest =
        words.subList(name.equals("jprof") || name.equals("jcollect") ? 1 : 0, words.size());
    Optional<List<String>> recording =
        name.equals("jprof") ? Jprof.asRecording(rest) : Optional.of(rest);
    int status =
        recording.isEmpty()
            ? new Jprof(console, inheritance.environment()).run(rest)
            : new Jcollect(console, inheritance, new LinuxKernel(), Path.of("/"))
                .run(recording.get());
    Runtime.getRuntime().exit(status);
  }
}
