package jcollect.readers.remarks;

import java.util.ArrayDeque;
import java.util.Deque;
import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;
import org.jspecify.annotations.Nullable;

/**
 * The inlining part of Intel's reports: under each routine, a tree of its calls. The classic
 * compilers write {@code -> INLINE: (line,column) callee}, with the file in the heading, and icx
 * writes {@code -> INLINE: callee file (line,column)}.
 */
final class IntelInlining {
  /** A routine in the tree, and the file of the call to it. */
  private record Caller(int indent, String routine, String file) {}

  private final Findings findings;
  private final Position position;
  private final Deque<Caller> callers = new ArrayDeque<>();
  private @Nullable Draft unexplained;

  IntelInlining(Findings findings) {
    this.findings = findings;
    position = new Position(findings.names());
  }

  /** Takes the line if it is a heading or a call. */
  boolean take(Line line) {
    if (line.startsWith("COMPILE FUNC: ")) {
      begin(line.text(line.start + "COMPILE FUNC: ".length(), line.end), "");
    } else if (line.startsWith("INLINE REPORT: (")) {
      int from = line.start + "INLINE REPORT: (".length();
      int close = line.find(") [", from);
      int file = close < 0 ? -1 : line.find("] ", close);
      boolean placed = file > 0 && position.read(line, file + 2);
      begin(line.text(from, close < 0 ? line.end : close), placed ? position.file : "");
    } else if (line.startsWith("-> ") && !callers.isEmpty()) {
      takeCall(line);
    } else {
      return false;
    }
    return true;
  }

  private void begin(String routine, String file) {
    callers.clear();
    callers.push(new Caller(-1, RoutineNames.of(routine), file));
  }

  /** Takes the line if it is the reason for the call before; any other lets that call go. */
  boolean takeReason(Line line) {
    Draft call = unexplained;
    boolean taken = call != null && line.startsWith("[[");
    if (call != null && taken) {
      explain(call, line.text(line.start + 2, line.end));
    }
    flush();
    return taken;
  }

  void flush() {
    if (unexplained != null) {
      findings.add(unexplained);
      unexplained = null;
    }
  }

  private void takeCall(Line line) {
    while (callers.element().indent >= line.indent) {
      callers.pop();
    }
    int label = line.start + "-> ".length();
    boolean done = line.has(label, "INLINE");
    boolean external = line.has(label, "EXTERN:");
    int colon = done || external ? line.find(": ", label) : -1;
    int from = colon < 0 ? label : line.skipBlanks(colon + 1);
    if (line.has(from, "llvm.") || isOtherLabel(line, from) || !position.read(line, from)) {
      return;
    }
    Caller caller = callers.element();
    Caller callee = callee(line, caller);
    Wording wording = findings.wording("intel");
    String text = findings.names().get(line.bytes, label, line.end);
    Gist gist =
        wording.shared(new Gist(done ? Outcome.INLINED : Outcome.NOT_INLINED, callee.routine, ""));
    Kind kind = done ? Kind.DONE : Kind.MISSED;
    Draft call =
        new Draft("intel", new Phrase(text, true, kind, Topic.INLINING, Subject.STATEMENT, gist))
            .at(callee.file, position.line, position.column)
            .in(RoutineNames.inFile(caller.routine, callee.file));
    int reason = done ? -1 : line.find("[[", position.end);
    if (external || reason > 0) {
      explain(call, external ? "no definition" : line.text(reason + 2, line.end));
    }
    unexplained = call;
    if (done || external || reason > 0) {
      flush();
    }
    if (callers.size() < IntelReport.MAX_DEPTH) {
      callers.push(callee);
    } else {
      findings.warnOnce(IntelReport.TOO_DEEP);
    }
  }

  /** Before the position stands "callee file" (icx), "file:", or nothing for the caller's file. */
  private Caller callee(Line line, Caller caller) {
    String before = position.file;
    String name;
    String file;
    if (before.isEmpty() || before.endsWith(":")) {
      int sizes = line.find(" (isz", position.end);
      name = line.text(position.end, sizes < 0 ? line.end : sizes);
      file = before.isEmpty() ? caller.file : before.substring(0, before.length() - 1);
    } else {
      int space = before.indexOf(' ');
      name = space < 0 ? before : before.substring(0, space);
      file = space < 0 ? "" : before.substring(space + 1);
    }
    String routine = RoutineNames.inFile(findings.routines().get(name), file);
    return new Caller(line.indent, routine, findings.names().get(file));
  }

  private void explain(Draft call, String reason) {
    Wording wording = findings.wording("intel");
    call.gist =
        wording.shared(call.gist.withDetail(wording.reason(reason.replace("]]", "").strip())));
  }

  /** DELETE, INDIRECT and the like. */
  private static boolean isOtherLabel(Line line, int from) {
    int at = from;
    while (line.at(at) >= 'A' && line.at(at) <= 'Z') {
      at++;
    }
    return at > from + 1 && line.at(at) == ':' && line.at(at + 1) != ':';
  }
}
