package jcollect.collector.probe;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.collector.linux.Scratch;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;

/** The private folder that all probes of a run share: their files, messages and control words. */
public final class ProbeFolder implements AutoCloseable {
  static final String VARIABLE = "JCOLLECT_AGENT";

  private final Scratch scratch;
  private final Control control;

  ProbeFolder(Environment environment) {
    // The files are written all the time, which a disk or a network would feel.
    List<String> parents = new ArrayList<>(List.of("/dev/shm"));
    parents.addAll(environment.temporaryFolders());
    scratch = new Scratch(parents);
    try {
      control = new Control(scratch.path());
    } catch (IOException e) {
      scratch.close();
      throw unwritable(e);
    }
  }

  public Path path() {
    return scratch.path();
  }

  public Control control() {
    return control;
  }

  /** The files of one kind that {@code file_create} has made. */
  public List<Path> files(String kind) throws IOException {
    return list(kind + "-*-*");
  }

  public List<Path> filesOldestFirst(String kind) throws IOException {
    List<Path> files = files(kind);
    files.sort(Comparator.comparingLong(ProbeFolder::createdNanos));
    return files;
  }

  /** When such a file was made, by CLOCK_MONOTONIC. */
  public static long createdNanos(Path file) {
    String name = file.getFileName().toString();
    return Long.parseLong(name.substring(name.lastIndexOf('-') + 1), 16);
  }

  /** What probes have told, of the names that start so, with what each is about. */
  public Map<String, String> messages(String prefix) throws IOException {
    Map<String, String> messages = new TreeMap<>();
    for (Path file : list(prefix + "*")) {
      if (Files.isSymbolicLink(file)) {
        messages.put(file.getFileName().toString(), OsText.name(Files.readSymbolicLink(file)));
      }
    }
    return messages;
  }

  private List<Path> list(String pattern) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path(), pattern)) {
      for (Path file : files) {
        found.add(file);
      }
    }
    return found;
  }

  /** The warning for files or messages that could not be read. */
  public Diagnostic unreadable(IOException e) {
    return Diagnostic.partial(
        "Some calls and regions are missing: the agent's files in "
            + path().getParent()
            + " cannot be used ("
            + UserError.reason(e)
            + ").");
  }

  Path preloadable(Path library) throws IOException {
    return scratch.preloadable(library);
  }

  UserError unwritable(IOException e) {
    return new UserError("cannot write in " + scratch.name(""), e, "free some space there");
  }

  @Override
  public void close() {
    control.close();
    scratch.close();
  }
}
