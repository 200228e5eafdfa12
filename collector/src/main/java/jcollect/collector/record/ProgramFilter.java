package jcollect.collector.record;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.collector.launch.Command;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;

/** Decides which processes {@code -exe} means. */
public final class ProgramFilter {
  private static final int IMPORTS_WITHIN_BYTES = 256 << 10;

  private final String program;
  private final Optional<String> onPath;

  /** A path means that file, by whatever link. A bare name also means any file of that name. */
  public ProgramFilter(String program, Environment environment) {
    this.program = program;
    this.onPath = program.contains("/") ? Optional.empty() : environment.findProgram(program);
  }

  /** What the user wrote; empty if every process is wanted. */
  public String program() {
    return program;
  }

  public boolean takesAll() {
    return program.isEmpty();
  }

  /** The absolute names of the files that match, whether or not they exist yet. */
  public List<String> files() {
    List<String> files = new ArrayList<>();
    if (!takesAll()) {
      files.add(OsText.name(OsText.path(program)));
      onPath.ifPresent(path -> files.add(OsText.name(OsText.path(path))));
    }
    return files;
  }

  /** The file name that matches in any folder, or empty. */
  public String bareName() {
    return program.contains("/") ? "" : program;
  }

  public boolean matches(String executable) {
    if (takesAll() || OsText.baseName(executable).equals(program)) {
      return true;
    }
    Path file = OsText.path(executable);
    for (String name : files()) {
      try {
        if (Files.isSameFile(OsText.path(name), file)) {
          return true;
        }
      } catch (IOException deletedSinceItRan) {
        if (OsText.path(name).normalize().equals(file)) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Whether the measured program asks for {@code a64l}, by which jcollect.h finds the agent. The
   * names that a program imports stand near the start of its file.
   */
  public boolean usesRegions(Command command) {
    for (String name : takesAll() ? List.of(command.path()) : files()) {
      String head =
          Files.isRegularFile(OsText.path(name))
              ? new Command(name, List.of(), command.environment()).head(IMPORTS_WITHIN_BYTES)
              : "";
      if (head.startsWith("\177ELF") && head.contains("\0a64l\0")) {
        return true;
      }
    }
    return false;
  }

  /** Refuses a PROGRAM that can never run as a process, and warns of one that may not. */
  public Optional<Diagnostic> check(Environment environment) {
    if (takesAll()) {
      return Optional.empty();
    }
    String name = onPath.orElse(program);
    Path file = OsText.path(name);
    String problem = "-exe " + program + " cannot match any process";
    if (!Files.exists(file) && program.contains("/")) {
      return Optional.of(
          Diagnostic.warning(
              "-exe "
                  + program
                  + " does not exist. Unless the command builds it, no process"
                  + " will match: check its path."));
    } else if (Files.isDirectory(file) && program.contains("/")) {
      throw new UserError(problem, "it is a folder", "name the compiled program");
    } else if (new Command(name, List.of(name), environment).head().startsWith("#!")) {
      throw new UserError(
          problem, "it is a script", "name the compiled program that it runs, or its interpreter");
    }
    return Optional.empty();
  }
}
