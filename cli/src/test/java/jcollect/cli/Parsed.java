package jcollect.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import jcollect.analysis.parse.Project;
import jcollect.analysis.parse.Unit;
import jcollect.cli.options.FolderProject;
import jcollect.collector.trial.SourceTree;
import jcollect.events.base.Environment;

/** Reads a test's sources as {@code -tune} does. */
final class Parsed {
  static final Environment ENVIRONMENT =
      new Environment(
          System.getenv().entrySet().stream()
              .map(each -> each.getKey() + "=" + each.getValue())
              .toList());

  private Parsed() {}

  static Project project(Path folder) {
    try {
      return new FolderProject(new SourceTree(folder, ENVIRONMENT));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Unit unit(Path file) {
    return Unit.read(file.toString(), project(file.getParent()));
  }

  static String compiler(String file) {
    return (file.endsWith(".c") ? "gcc" : file.endsWith(".cpp") ? "g++" : "gfortran") + " -w ";
  }
}
