package jcollect.collector.record;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import jcollect.collector.linux.Janitor;
import jcollect.collector.linux.Libc;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.output.Author;
import jcollect.events.output.FileKind;
import jcollect.events.output.NewFile;
import jcollect.events.output.OutputName;
import jcollect.events.output.RankFolder;
import jcollect.events.profile.Diagnostic;
import jcollect.events.store.ProfileWriter;
import org.jspecify.annotations.Nullable;

/**
 * The file that {@code -o} means. It gets its name once the command has started, so a run that
 * never starts displaces nothing.
 */
public final class OutputFile implements AutoCloseable {
  private final String expanded;
  private final NewFile file;
  private final int rankInFolder;
  private @Nullable Janitor janitor;

  /**
   * Ranks that would share a name get a folder of that name, with a file for each.
   *
   * @param inUse the files that must not be displaced
   */
  public OutputFile(
      OutputName pattern, Environment environment, Author author, List<String> inUse) {
    String name = expand(pattern.text(), environment, author.host());
    expanded = name;
    Launcher launcher = Launcher.of(environment);
    String own = pattern.text().replace("%%", "");
    boolean unique = own.contains("%r") || own.contains("%p") || own.contains("%q");
    boolean device = name.startsWith("/dev/") && !name.startsWith("/dev/shm/");
    RankFolder ranks =
        launcher.isParallel() && !unique && !device
            ? new RankFolder(launcher.rank(), launcher.size(), Launcher.job(environment))
            : null;
    rankInFolder = ranks == null ? -1 : launcher.rank();
    file =
        new NewFile(new OutputName(name, pattern.origin()), FileKind.PROFILE, author, ranks, inUse);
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

  private static UserError badPattern(String pattern, String observed, String remedy) {
    return new UserError("cannot use -o '" + pattern + "'", observed, remedy);
  }

  public String name() {
    return file.wantedName();
  }

  /** Opens it. In a series, other runs may come before this file's first, and take long. */
  OutputStream open(boolean inSeries) {
    try {
      janitor = inSeries ? file.path().map(path -> new Janitor(path, -1)).orElse(null) : null;
      return file.open();
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** What lies behind the open stream, unless that is a device or a pipe. */
  Optional<ProfileWriter.Seekable> channel() {
    return file.channel();
  }

  UserError unwritable(IOException cause) {
    return file.unwritable(cause);
  }

  /** Gives the file its name, or a free one if that is taken. Returns where the profile is. */
  String commit(Listener listener) {
    dismissJanitor();
    String got;
    String why;
    try {
      got = file.commit();
      why = expanded + " is in use, or is not a profile";
    } catch (IOException e) {
      got = OsText.name(file.path().orElseThrow());
      why = "Cannot replace " + name() + " (" + UserError.reason(e) + ")";
    }
    file.share();
    if (!got.equals(name()) && (rankInFolder <= 0 || !got.endsWith(OsText.baseName(name())))) {
      listener.say(Diagnostic.warning(why + ", so the profile is " + got + "."));
    }
    return got;
  }

  /** Our rank, if the file is one of a folder's; otherwise -1. */
  public int rankInFolder() {
    return rankInFolder;
  }

  /** Whether it has been moved or removed since it got its name. */
  boolean wasDisplaced() {
    return file.wasDisplaced();
  }

  /** Closes the file, and removes it unless it was committed. */
  @Override
  public void close() throws IOException {
    try {
      file.close();
    } finally {
      dismissJanitor();
    }
  }

  private void dismissJanitor() {
    if (janitor != null) {
      janitor.dismiss();
    }
  }
}
