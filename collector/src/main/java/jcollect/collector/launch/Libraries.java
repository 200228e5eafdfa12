package jcollect.collector.launch;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;

/** The libraries that a program starts with, as its own loader finds them. */
public final class Libraries {
  private static final Pattern LISTED = Pattern.compile("\t(?:.*? => )?(.*/.*) \\(0x[0-9a-f]+\\)");

  private Libraries() {}

  /** Runs none of the program's code. Returns none if the loader will not say. */
  public static List<String> of(
      String program, String loader, Environment environment, String workingFolder) {
    ProcessBuilder builder =
        new ProcessBuilder(loader, "--list", program)
            .directory(new File(workingFolder))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    for (String name : List.of("LD_LIBRARY_PATH", "LD_PRELOAD", "GLIBC_TUNABLES")) {
      environment.get(name).ifPresent(value -> builder.environment().put(name, value));
    }
    List<String> libraries = new ArrayList<>();
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      for (String line : OsText.decode(process.getInputStream().readAllBytes()).lines().toList()) {
        Matcher listed = LISTED.matcher(line);
        if (listed.matches()) {
          String path = listed.group(1);
          path = path.startsWith("/") ? path : workingFolder + "/" + path;
          libraries.add(OsText.name(OsText.path(path).toRealPath()));
        }
      }
      return process.onExit().join().exitValue() == 0 ? libraries : List.of();
    } catch (IOException e) {
      return List.of();
    }
  }
}
