package jcollect.collector.launch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jcollect.collector.linux.Spawn;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;

/** The three arguments of {@code execve}. */
public record Command(String path, List<String> arguments, Environment environment) {
  /** Finds the program as a shell would, or throws {@link CannotRun}. */
  public static Command find(List<String> words, Environment environment) {
    String name = words.get(0);
    Optional<String> path = environment.findProgram(name);
    if (path.isPresent()) {
      return new Command(path.get(), words, environment);
    }
    Optional<String> other =
        environment.search(
            name, file -> name.contains("/") ? Files.exists(file) : Files.isRegularFile(file));
    if (other.isPresent()) {
      throw Files.isDirectory(OsText.path(other.get()))
          ? new CannotRun(
              CannotRun.NOT_EXECUTABLE, name, "it is a folder", "name the program in it")
          : new CannotRun(
              CannotRun.NOT_EXECUTABLE,
              name,
              "permission denied",
              "make it executable: chmod +x " + other.get());
    }
    if (name.contains("/")) {
      throw new CannotRun(CannotRun.NOT_FOUND, name, "no such file", "check its path, or build it");
    }
    String remedy = "check its name, or give its path";
    if (!name.isEmpty() && Files.isRegularFile(OsText.path(name))) {
      remedy = "write ./" + name + " for the file in this folder";
    } else if (name.contains(" ") || name.contains("=")) {
      remedy = "give the command as separate words, or through a shell: sh -c '...'";
    }
    throw new CannotRun(CannotRun.NOT_FOUND, name, "it is not on PATH", remedy);
  }

  /** The first bytes of the program's file, as Latin-1; empty if it cannot be read. */
  public String head() {
    return head(256);
  }

  public String head(int bytes) {
    try (InputStream in = Files.newInputStream(OsText.path(path))) {
      return new String(in.readNBytes(bytes), StandardCharsets.ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }

  /** Throws {@link CannotRun} for a script whose interpreter is missing. */
  public void checkInterpreter() {
    String head = head();
    if (head.startsWith("#!")) {
      byte[] name =
          head.substring(2)
              .stripLeading()
              .split("[ \t\n]", 2)[0]
              .getBytes(StandardCharsets.ISO_8859_1);
      String interpreter = OsText.decode(name);
      if (interpreter.startsWith("/") && !Files.exists(OsText.path(interpreter))) {
        throw new CannotRun(
            CannotRun.NOT_FOUND,
            path,
            "its interpreter " + interpreter + " does not exist",
            interpreter.endsWith("\r")
                ? "it has Windows line ends: convert it with dos2unix"
                : "correct its #! line");
      }
    }
  }

  /** Returns its process ID, or the error number negated. */
  int startWith(Spawn spawn) {
    return spawn.start(path, arguments, environment.entries());
  }

  /** How a shell runs a text file that has no {@code #!} line. */
  Command throughShell() {
    List<String> words = new ArrayList<>(List.of("/bin/sh", path));
    words.addAll(arguments.subList(1, arguments.size()));
    return new Command("/bin/sh", words, environment);
  }
}
