package jcollect.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import jcollect.analysis.html.Page;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.CsvForm;
import jcollect.analysis.render.JsonForm;
import jcollect.analysis.render.MarkdownForm;
import jcollect.analysis.render.Printable;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.RowWriter;
import jcollect.analysis.render.Table;
import jcollect.analysis.render.Terminal;
import jcollect.analysis.render.TextForm;
import jcollect.analysis.report.Fact;
import jcollect.collector.record.Listener;
import jcollect.events.base.Environment;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;
import jcollect.events.profile.Diagnostic;

/** Standard output and standard error. Users' text passes through {@link Printable} on its way. */
public final class Console implements Listener {
  private static final int NARROWEST = 40;
  private static final int USUAL_WIDTH = 80;
  private static final int EXCERPT_REACH = 60;

  private static final int BLOCK_CHARS = 1 << 16;

  private final String prefix;
  private final Environment environment;
  private final OutputStream out;
  private final OutputStream err;
  private final Set<String> said = new HashSet<>();
  private int progressShown;

  public Console(String command, Environment environment) {
    this(
        command,
        environment,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err));
  }

  public Console(String command, Environment environment, OutputStream out, OutputStream err) {
    this.out = out;
    this.err = err;
    this.prefix = command + ": ";
    this.environment = environment;
  }

  /** A reader that has gone away, as {@code head} does, wants no more and no complaint. */
  public void print(String text) {
    try {
      out.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      if (!UserError.reason(e).matches(".*pipe.*")) {
        throw new UserError("cannot write to standard output", e, "send it somewhere with room");
      }
    }
  }

  public void print(Report report, Format format) {
    switch (format) {
      case TEXT -> print(TextForm.of(report, terminal(1)));
      case MARKDOWN -> print(MarkdownForm.of(report));
      case HTML ->
          print(
              Page.of(report.facts().getOrDefault(Fact.COMMAND.label(), "report"), report).text());
      case JSON, CSV -> {
        Table table = report.data().get();
        RowWriter rows = rows(report.about(), table.columns(), format);
        table.rows().forEach(rows::row);
        rows.end(report.caveats());
      }
    }
  }

  /** Begins CSV or JSON. Nothing is printed until some has gathered, or it ends. */
  public RowWriter rows(Map<String, Object> about, List<Column> columns, Format format) {
    StringWriter text = new StringWriter();
    RowWriter form =
        format == Format.CSV ? new CsvForm(columns, text) : new JsonForm(about, columns, text);
    return new RowWriter() {
      @Override
      public void row(List<Cell> cells) {
        form.row(cells);
        if (text.getBuffer().length() >= BLOCK_CHARS) {
          print(text.toString());
          text.getBuffer().setLength(0);
        }
      }

      @Override
      public void end(List<Diagnostic> caveats) {
        form.end(caveats);
        print(text.toString());
        if (format == Format.CSV) {
          caveats.forEach(Console.this::say);
        }
      }
    };
  }

  public void tell(String message) {
    toStderr(TextForm.message(prefix, message, terminal(2), false));
  }

  public void tellOnce(String message) {
    if (said.add(message)) {
      tell(message);
    }
  }

  public void tell(Table table) {
    toStderr(TextForm.of(table, terminal(2)));
  }

  /** Says a thing once. */
  @Override
  public void say(Diagnostic diagnostic) {
    if (said.add(diagnostic.text())) {
      toStderr(TextForm.of(prefix, diagnostic, terminal(2)));
    }
  }

  /** The line is left with the cursor at its start, so the program's own output overwrites it. */
  @Override
  public void progress(String state) {
    if (isTerminal(2) && (progressShown > 0 || !state.isEmpty())) {
      String line = state.isEmpty() ? "" : prefix + state;
      line = line.substring(0, Math.min(line.length(), terminal(2).width() - 1));
      toStderr("\r" + line + " ".repeat(Math.max(0, progressShown - line.length())) + "\r");
      progressShown = line.length();
    }
  }

  public void fail(UserError error) {
    Terminal terminal = terminal(2);
    toStderr(TextForm.message(prefix, error.problem(), terminal, true));
    if (!error.excerpt().isEmpty()) {
      String line = error.excerpt();
      int from = Math.max(0, error.caret() - EXCERPT_REACH);
      String before = (from > 0 ? "..." : "") + Printable.of(line.substring(from, error.caret()));
      String after =
          Printable.of(
              line.substring(
                  error.caret(), Math.min(line.length(), error.caret() + EXCERPT_REACH)));
      toStderr("    " + before + after + "\n    " + " ".repeat(Printable.width(before)) + "^\n");
    }
    toStderr(TextForm.message("  cause:  ", error.observed(), terminal, false));
    toStderr(TextForm.message("  remedy: ", error.remedy(), terminal, false));
  }

  /** Our own bug, and so the one thing that gets a stack trace. */
  public void crash(Throwable bug) {
    if (bug instanceof OutOfMemoryError || bug.getCause() instanceof OutOfMemoryError) {
      fail(
          new UserError(
              "out of memory",
              "the JVM's heap is full",
              "give it more: JCOLLECT_JAVA_OPTIONS=-Xmx8g"));
      return;
    }
    StringWriter trace = new StringWriter();
    bug.printStackTrace(new PrintWriter(trace));
    tell("this is a bug in jcollect; please report it with the lines below");
    trace.toString().lines().forEach(line -> toStderr(Printable.of(line) + "\n"));
  }

  private void toStderr(String text) {
    try {
      err.write(text.getBytes(UTF_8));
    } catch (IOException nowhereLeftToSaySo) {
      // The exit status still tells.
    }
  }

  /** The launcher learns which descriptors are terminals, and how wide: Java cannot without JNA. */
  public static boolean isTerminal(int fd) {
    return System.getProperty("jcollect.terminals", "").contains(Integer.toString(fd));
  }

  private Terminal terminal(int fd) {
    boolean terminal = isTerminal(fd);
    int width = terminal ? USUAL_WIDTH : Terminal.UNLIMITED;
    String measured = terminal ? System.getProperty("jcollect.columns", "") : "";
    for (String columns : List.of(measured, environment.get("COLUMNS").orElse(""))) {
      if (columns.matches("[1-9][0-9]{0,4}")) {
        width = Math.max(NARROWEST, Integer.parseInt(columns));
      }
    }
    boolean colour = terminal && variable("NO_COLOR").isEmpty() && !variable("TERM").equals("dumb");
    String locale =
        Stream.of("LC_ALL", "LC_CTYPE", "LANG")
            .map(this::variable)
            .filter(v -> !v.isEmpty())
            .findFirst()
            .orElse("");
    return new Terminal(width, colour, Names.key(locale).replace("-", "").contains("UTF8"));
  }

  private String variable(String name) {
    return environment.get(name).orElse("");
  }
}
