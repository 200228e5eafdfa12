package jcollect.record;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import jcollect.base.OsText;
import jcollect.base.UserError;
import jcollect.launch.Environment;
import jcollect.linux.Janitor;
import jcollect.linux.Libc;
import jcollect.profile.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * The profile's file. It is written under a temporary name until the command has started, so a run
 * that never starts displaces nothing, and two collectors never share one file.
 */
public final class OutputFile implements AutoCloseable {
  private static final String REMEDY = "name a place that you can write to with -o FILE";
  private static final int MAX_LINKS = 40;

  private final String name;
  private final Path target;
  private final @Nullable Launcher sharer;
  private @Nullable OutputStream stream;
  private @Nullable FileChannel channel;
  private @Nullable Janitor janitor;
  private @Nullable Path temporary;
  private @Nullable Object identity;

  /** Takes the files that must not be displaced, and our rank if the name is that of a folder. */
  private OutputFile(String name, List<String> inUse, @Nullable Launcher sharer) {
    this.sharer = sharer;
    this.name =
        sharer == null ? name : name.replaceFirst("/*$", "/") + RankFolder.fileName(sharer.rank());
    try {
      Path given = OsText.path(name);
      for (String other : Files.isRegularFile(given) ? inUse : List.<String>of()) {
        if (Files.exists(OsText.path(other)) && Files.isSameFile(given, OsText.path(other))) {
          throw new UserError(
              "cannot write " + name,
              "that is the program, or a file that it has open",
              "name another file with -o FILE");
        }
      }
      boolean isFolder = Files.isDirectory(given);
      if (sharer == null && (name.endsWith("/") || (isFolder && !RankFolder.isOurs(given)))) {
        throw new UserError("cannot write " + name, "it is a folder", "name a file with -o FILE");
      }
      if (sharer == null
          && !isFolder
          && Files.exists(given)
          && !Files.isRegularFile(given)) { // A device or a pipe.
        target = given;
        stream = Files.newOutputStream(given, StandardOpenOption.WRITE);
      } else {
        target = followLinks(given);
        if (sharer == null
            && Files.exists(target)
            && Files.isDirectory(backup())
            && !RankFolder.isOurs(backup())) {
          throw new UserError("cannot keep the earlier " + name, name + ".old is a folder", REMEDY);
        }
        // A folder of the user's own may be on another file system than its parent.
        boolean within = sharer != null && isFolder;
        String hidden = ".jcollect-" + Libc.getpid() + "-" + System.nanoTime();
        temporary = within ? target.resolve(hidden) : target.resolveSibling(hidden);
        // Only tried, since we may yet be killed while helpers are built.
        Files.delete(Files.createFile(temporary));
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Replaces {@code %p}, {@code %h}, {@code %r}, {@code %q{VAR}} and {@code %%}. */
  private static String expand(String pattern, Environment environment, String host) {
    StringBuilder name = new StringBuilder();
    int at = 0;
    while (at < pattern.length()) {
      char c = pattern.charAt(at++);
      if (c != '%') {
        name.append(c);
      } else if (pattern.startsWith("q{", at) && pattern.indexOf('}', at) > 0) {
        String variable = pattern.substring(at + 2, pattern.indexOf('}', at));
        name.append(
            environment
                .get(variable)
                .orElseThrow(
                    () ->
                        badPattern(pattern, variable + " is not set", "set it, or leave it out")));
        at += variable.length() + 3;
      } else {
        name.append(
            switch (at < pattern.length() ? pattern.charAt(at++) : ' ') {
              case '%' -> "%";
              case 'p' -> Integer.toString(Libc.getpid());
              case 'h' -> host;
              case 'r' -> Integer.toString(Launcher.of(environment).rank());
              default ->
                  throw badPattern(
                      pattern,
                      "it has a % that means nothing",
                      "use %p, %h, %r, %q{VAR}, or %% for a percent sign");
            });
      }
    }
    if (name.length() == 0) {
      throw badPattern(pattern, "it is empty", "give a file's name");
    }
    return name.toString();
  }

  /**
   * The file that {@code -o} means. Ranks that would share a name get a folder of that name, with a
   * file for each.
   */
  public static OutputFile of(
      String pattern, Environment environment, String host, List<String> inUse) {
    String name = expand(pattern, environment, host);
    Launcher launcher = Launcher.of(environment);
    String own = pattern.replace("%%", "");
    boolean unique = own.contains("%r") || own.contains("%p") || own.contains("%q");
    boolean device = name.startsWith("/dev/") && !name.startsWith("/dev/shm/");
    return new OutputFile(
        name, inUse, launcher.isParallel() && !unique && !device ? launcher : null);
  }

  private static UserError badPattern(String pattern, String observed, String remedy) {
    return new UserError("cannot use -o '" + pattern + "'", observed, remedy);
  }

  private static Path followLinks(Path given) throws IOException {
    Path path = given;
    for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(path); links++) {
      path = path.resolveSibling(Files.readSymbolicLink(path));
    }
    return path;
  }

  public String name() {
    return name;
  }

  /** Opens it. In a series, other runs may come before this file's first, and take long. */
  OutputStream open(boolean inSeries) {
    try {
      if (stream == null) {
        Path file = requireNonNull(temporary);
        janitor = inSeries ? new Janitor(file, -1) : null;
        channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        stream = Channels.newOutputStream(channel);
      }
      return stream;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** What lies behind the open stream, unless that is a device or a pipe. */
  Optional<FileChannel> channel() {
    return Optional.ofNullable(channel);
  }

  UserError unwritable(IOException cause) {
    return new UserError("cannot write " + name, cause, REMEDY);
  }

  /**
   * Gives the file its name, and an earlier one the name FILE.old. Returns where the profile is.
   */
  String commit(Listener listener) {
    Path written = temporary;
    temporary = null;
    dismissJanitor();
    if (written == null) {
      return name;
    }
    try {
      if (sharer == null) {
        keepEarlier();
      } else {
        RankFolder.makeWay(target, backup(), sharer);
      }
      identity = identityOf(written);
      Files.move(written, ownFile(), StandardCopyOption.ATOMIC_MOVE);
      return name;
    } catch (IOException e) {
      listener.say(
          Diagnostic.warning(
              "Cannot replace "
                  + name
                  + " ("
                  + UserError.reason(e)
                  + "), so the profile is "
                  + OsText.name(written)
                  + "."));
      return OsText.name(written);
    }
  }

  private void keepEarlier() throws IOException {
    try {
      if (Files.isDirectory(target) && Files.isRegularFile(backup())) {
        Files.delete(backup());
      } else if (Files.exists(target) && Files.isDirectory(backup())) {
        RankFolder.remove(backup());
      }
      Files.move(target, backup(), StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException noEarlierProfile) {
      // There is nothing to keep.
    }
  }

  private Path ownFile() {
    return sharer == null ? target : target.resolve(RankFolder.fileName(sharer.rank()));
  }

  /** Our rank, if the file is one of a folder's; otherwise -1. */
  public int rankInFolder() {
    return sharer == null ? -1 : sharer.rank();
  }

  /** Whether the name has since been taken from our file: by a second collector, say. */
  boolean wasDisplaced() {
    try {
      return identity != null && !identity.equals(identityOf(ownFile()));
    } catch (IOException removed) {
      return true;
    }
  }

  private static @Nullable Object identityOf(Path file) throws IOException {
    return Files.getAttribute(file, "fileKey");
  }

  private Path backup() {
    return OsText.path(OsText.name(target) + ".old");
  }

  /** Closes the file, and removes it unless it was committed. */
  @Override
  public void close() throws IOException {
    try {
      if (stream != null) {
        stream.close();
      }
    } finally {
      if (temporary != null) {
        Files.deleteIfExists(temporary);
      }
      dismissJanitor();
    }
  }

  private void dismissJanitor() {
    if (janitor != null) {
      janitor.dismiss();
    }
  }
}
