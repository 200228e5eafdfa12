package jcollect.readers.imports.gpulog;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.readers.imports.table.Figures;
import org.jspecify.annotations.Nullable;

/**
 * A "CPU profiling result": a tree of routines with inclusive times, from the top or the bottom.
 */
final class CpuTree {
  /** What the rows of 2015, which have no times, are weighed in. */
  static final int PARTS = 10_000;

  private static final int MAX_DEPTH = 1000;
  private static final Pattern ROW =
      Pattern.compile(
          "([| ]*+)([0-9]{1,3}[.,][0-9]{1,6})%(?:\\s++([0-9][0-9.,e+]*+[mun]?s)(?=\\s))?([|\\s]++)(.+)");
  private static final Pattern POSITION =
      Pattern.compile("(.*) \\(([^()]+):([0-9]{1,8}) 0x[0-9a-f]+\\)");
  private static final Pattern ADDRESS = Pattern.compile(" \\(0x[0-9a-f]+\\)$");

  /** A routine, with the weight that is not its branches'. */
  static final class Node {
    final @Nullable Node parent;
    final Frame frame;
    final int indent;
    long self;

    Node(@Nullable Node parent, Frame frame, int indent, long weight) {
      this.parent = parent;
      this.frame = frame;
      this.indent = indent;
      self = weight;
    }
  }

  final boolean bottomUp;
  final List<Node> nodes = new ArrayList<>();
  boolean hasTimes;
  int frequencyHz;

  private final LogReader log;
  private final LoggedRun run;
  private final Deque<Node> open = new ArrayDeque<>();
  private double percent;
  private long weight;
  private int roots;

  CpuTree(LogReader log, LoggedRun run, boolean bottomUp) {
    this.log = log;
    this.run = run;
    this.bottomUp = bottomUp;
  }

  /** Returns whether the line is a row. */
  boolean take(String text) {
    Matcher row = ROW.matcher(text);
    if (!row.matches() || (!nodes.isEmpty() && hasTimes == (row.group(3) == null))) {
      return false;
    }
    hasTimes = row.group(3) != null;
    double share = Figures.percent(row.group(2));
    long own =
        Math.round(hasTimes ? Math.min(1e16, Figures.amount(row.group(3))) : share * PARTS / 100);
    // Without times, the bars stand before the share, and a blank in their place has been lost.
    int indent = row.group(hasTimes ? 4 : 1).length();
    if (open.size() >= MAX_DEPTH && open.element().indent < indent) {
      run.say(
          Diagnostic.warning(
              "The call tree is over 1,000 deep. Deeper routines count as called from that"
                  + " depth."));
    }
    while (!open.isEmpty() && (open.element().indent >= indent || open.size() >= MAX_DEPTH)) {
      open.pop();
    }
    Node node = new Node(open.peek(), frame(row.group(5)), indent, Math.max(0, own));
    if (node.parent == null) {
      percent += share;
      weight += node.self;
      roots++;
    } else {
      node.parent.self = Math.max(0, node.parent.self - node.self);
    }
    log.countRow();
    nodes.add(node);
    open.push(node);
    return true;
  }

  private Frame frame(String text) {
    Matcher at = POSITION.matcher(text);
    boolean placed = text.endsWith(")") && at.matches();
    String name = placed ? at.group(1) : ADDRESS.matcher(text).replaceFirst("");
    if (name.equals("???")) {
      return Frame.named(CodeModule.UNKNOWN, CodeModule.UNKNOWN);
    }
    return log.names.routine(
        name, placed ? at.group(2) : "", placed ? Integer.parseInt(at.group(3)) : 0);
  }

  /** Takes the frequency of the closing line, or 0 if that is missing. */
  void end(int frequency) {
    frequencyHz = frequency;
    double slack = 0.02 + 0.005 * roots;
    if (percent > 101 + slack) {
      nodes.clear();
      run.say(
          Diagnostic.partial(
              "The CPU tree before line "
                  + log.number()
                  + " is left out: it has lost its indentation, so callers cannot be told from"
                  + " callees."));
    } else if (percent < 100 - slack && percent > 0) {
      // Its time is known from the shares, and keeps the others' as the profiler gave them.
      nodes.add(
          new Node(
              null,
              Frame.named("[not listed]", "[not listed]"),
              0,
              Math.round(weight * (100 - percent) / percent)));
      String text =
          String.format(
              Locale.ROOT,
              "The log lists %.1f%% of the CPU's time. The rest is under [not listed].",
              percent);
      run.say(frequency > 0 ? Diagnostic.note(text) : Diagnostic.partial(text));
    } else if (nodes.isEmpty()) {
      run.say(
          Diagnostic.partial(
              "The CPU profiling result has no rows, before line " + (log.number() + 1) + "."));
    }
  }
}
