package jcollect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Function;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import jcollect.cli.jprof.Jprof;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;
import jcollect.events.base.OsText;

/** One call of jprof within this JVM, with no variables set, for tests that make thousands. */
public record InProcess(int status, String out, String err) {
  public static InProcess jprof(List<String> words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Environment none = new Environment(List.of());
    int status = new Jprof(new Console("jprof", none, out, err), none).run(words);
    return new InProcess(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** The same in a folder. A JVM runs one test at a time, so it may change its own. */
  static InProcess jprofIn(Path folder, List<String> words) {
    String earlier = OsText.workingFolder();
    changeFolder(folder.toString());
    try {
      return jprof(words);
    } finally {
      changeFolder(earlier);
    }
  }

  private static void changeFolder(String name) {
    if (Function.getFunction("c", "chdir").invokeInt(new Object[] {name}) != 0) {
      throw new AssertionError("cannot enter " + name);
    }
  }
}
