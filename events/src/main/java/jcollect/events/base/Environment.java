package jcollect.events.base;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A process's environment: NAME=VALUE entries, in order. */
public record Environment(List<String> entries) {
  public Optional<String> get(String name) {
    String prefix = name + "=";
    for (String entry : entries) {
      if (entry.startsWith(prefix)) {
        return Optional.of(entry.substring(prefix.length()));
      }
    }
    return Optional.empty();
  }

  public Environment with(String name, String value) {
    List<String> changed = new ArrayList<>(without(name).entries);
    changed.add(name + "=" + value);
    return new Environment(changed);
  }

  /** With one more item at the end of a list that colons part. */
  public Environment withAdded(String name, String item) {
    return with(
        name, get(name).filter(list -> !list.isEmpty()).map(list -> list + ":").orElse("") + item);
  }

  public Environment without(String name) {
    return new Environment(entries.stream().filter(e -> !e.startsWith(name + "=")).toList());
  }

  /** Where temporary files may go, best first. */
  public List<String> temporaryFolders() {
    return List.of(get("TMPDIR").orElse("/tmp"), "/tmp", "/var/tmp", "/dev/shm");
  }

  /** The folders of PATH, or those that {@code execvp} takes without it. */
  public List<String> searchPath() {
    return List.of(get("PATH").orElse("/bin:/usr/bin").split(":", -1));
  }

  /** The first executable file of that name on PATH. */
  public Optional<String> findProgram(String name) {
    return search(name, file -> Files.isRegularFile(file) && Files.isExecutable(file));
  }

  public Optional<String> search(String name, Predicate<Path> wanted) {
    for (String folder : name.contains("/") ? List.of("") : searchPath()) {
      String candidate = name.contains("/") ? name : (folder.isEmpty() ? "." : folder) + "/" + name;
      if (!name.isEmpty() && wanted.test(OsText.path(candidate))) {
        return Optional.of(candidate);
      }
    }
    return Optional.empty();
  }
}
