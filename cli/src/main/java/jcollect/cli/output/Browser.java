package jcollect.cli.output;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jcollect.events.base.Environment;
import jcollect.events.base.UserError;

/** Hands a page to the user's browser, and does not wait for it. */
public final class Browser {
  private static final long PATIENCE_MILLIS = 1500;
  private static final String REMEDY = "; copy it to your own machine and open it there";

  private Browser() {}

  /** Returns words to follow the file's name: none if all went well. */
  public static String open(Path page, Environment environment) {
    List<String> command = command(environment);
    if (command.isEmpty()) {
      return ". There is no browser or display here" + REMEDY + ", or set BROWSER";
    }
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(command.stream(), Stream.of(page.toUri().toString())).toList())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    environment.entries().stream()
        .map(entry -> entry.split("=", 2))
        .filter(pair -> pair.length == 2 && !pair[0].isEmpty())
        .forEach(pair -> builder.environment().put(pair[0], pair[1]));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      return process.waitFor(PATIENCE_MILLIS, TimeUnit.MILLISECONDS) && process.exitValue() != 0
          ? ". " + command.get(0) + " could not open it" + REMEDY
          : "";
    } catch (IOException e) {
      return ". " + command.get(0) + " did not start (" + UserError.reason(e) + ")" + REMEDY;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "";
    }
  }

  private static List<String> command(Environment environment) {
    for (String choice : environment.get("BROWSER").orElse("").split(File.pathSeparator, -1)) {
      List<String> words =
          new ArrayList<>(List.of(choice.replace("%s", "").strip().split(" +", -1)));
      Optional<String> program =
          words.get(0).isEmpty() ? Optional.empty() : environment.findProgram(words.get(0));
      if (program.isPresent()) {
        words.set(0, program.get());
        return words;
      }
    }
    String system = System.getProperty("os.name", "");
    if (system.startsWith("Windows")) {
      return List.of("rundll32", "url.dll,FileProtocolHandler");
    } else if (system.startsWith("Mac")) {
      return List.of("open");
    }
    boolean display =
        Stream.of("DISPLAY", "WAYLAND_DISPLAY")
            .anyMatch(name -> !environment.get(name).orElse("").isEmpty());
    return display ? environment.findProgram("xdg-open").stream().toList() : List.of();
  }
}
