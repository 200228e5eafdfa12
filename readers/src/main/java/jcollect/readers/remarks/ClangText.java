package jcollect.readers.remarks;

import jcollect.events.profile.Remark.Kind;
import org.jspecify.annotations.Nullable;

/** The {@code -Rpass} lines of clang and flang. Each ends with the option that asked for it. */
final class ClangText {
  private static final int MAX_CONTINUATIONS = 200;

  private final Findings findings;
  private final LlvmRemarks remarks;

  /** The first line of a remark whose option is yet to come, if it ever does. */
  private @Nullable Draft opened;

  private final StringBuilder continued = new StringBuilder();
  private int continuations;

  ClangText(Findings findings) {
    this.findings = findings;
    remarks = new LlvmRemarks(findings);
  }

  /** Takes what follows a position, if it is a remark. */
  void take(Line line, int label, Position at) {
    if (line.has(label, "remark:")) {
      takeText(line, line.skipBlanks(label + "remark:".length()), at);
    } else if (line.has(label, "warning:") && line.has(optionAt(line), "[-Wpass-failed")) {
      takeText(line, line.skipBlanks(label + "warning:".length()), at);
    } else {
      close();
    }
  }

  void takeText(Line line, int from, Position at) {
    close();
    int option = optionAt(line);
    if (option < from) {
      opened = draft(remarks.wording().of(line.bytes, from, line.end), at);
      return;
    }
    Kind kind = kindOf(line, option);
    if (kind == null) {
      return;
    }
    String pass = passOf(line, option);
    if (findings.wants(at.file) || LlvmRemarks.isVectoriser(pass)) {
      Phrase phrase = remarks.wording().of(line.bytes, from, line.trimBlanks(from, option));
      remarks.add(draft(phrase, at), kind, pass);
    } else {
      remarks.skip();
    }
  }

  /** Takes the line if it ends a remark of several lines. */
  boolean takeContinuation(Line line) {
    Draft first = opened;
    if (first == null) {
      return false;
    }
    int option = optionAt(line);
    Kind kind = kindOf(line, option);
    if (continued.length() < TextCache.MAX_TEXT_BYTES) {
      continued.append(' ').append(line.text(line.start, kind == null ? line.end : option));
    }
    if (kind == null) {
      if (++continuations > MAX_CONTINUATIONS) {
        close();
      }
      return false;
    }
    Draft whole = new Draft("clang", remarks.wording().of((first.text + continued).strip()));
    whole.moveTo(first);
    opened = null;
    close();
    remarks.add(whole, kind, passOf(line, option));
    return true;
  }

  void flush() {
    close();
    remarks.flush();
  }

  /** With {@code -fno-diagnostics-show-option}, only its wording marks a remark. */
  private void close() {
    Draft draft = opened;
    if (draft != null && remarks.wording().of(draft.text).known()) {
      boolean reason = draft.text.startsWith("loop not vectorized: ");
      remarks.add(draft, reason ? Kind.NOTE : draft.kind, "");
    }
    opened = null;
    continued.setLength(0);
    continuations = 0;
  }

  private static Draft draft(Phrase phrase, Position at) {
    return new Draft("clang", phrase).at(at.file, at.line, at.column);
  }

  private static int optionAt(Line line) {
    int open = line.endsWith("]") ? line.findLast('[') : -1;
    return line.has(open, "[-") ? open : -1;
  }

  private static @Nullable Kind kindOf(Line line, int option) {
    if (line.has(option, "[-Rpass-analysis")) {
      return Kind.NOTE;
    }
    if (line.has(option, "[-Rpass-missed") || line.has(option, "[-Wpass-failed")) {
      return Kind.MISSED;
    }
    return line.has(option, "[-Rpass") ? Kind.DONE : null;
  }

  private String passOf(Line line, int option) {
    int equals = line.find('=', option);
    return equals < 0 ? "" : findings.names().get(line.bytes, equals + 1, line.end - 1);
  }
}
