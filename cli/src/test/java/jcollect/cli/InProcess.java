package jcollect.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import jcollect.cli.jprof.Jprof;
import jcollect.cli.output.Console;
import jcollect.events.base.Environment;

/** One call of jprof within this JVM, with no variables set, for tests that make thousands. */
public record InProcess(int status, String out, String err) {
  public static InProcess jprof(List<String> words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Environment none = new Environment(List.of());
    int status = new Jprof(new Console("jprof", none, out, err), none).run(words);
    return new InProcess(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
