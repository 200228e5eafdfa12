package jcollect.readers.remarks;

import jcollect.events.profile.Remark.Kind;

/** gcc's {@code -fopt-info} lines, told from the notes that belong to its warnings. */
final class GccText {
  /** Notes that come with no warning before them. */
  private static final String[] LONE_NOTES = {
    "#pragma message",
    "'#pragma message",
    "parameter passing for",
    "the ABI ",
    "the layout of",
    "variable tracking size",
    "-Wmisleading-indentation",
    "offset of packed"
  };

  private final Findings findings;
  private final GccRemarks remarks;

  /** Whether the last message was a remark, so that a note is likely to be another. */
  private boolean amongRemarks;

  /** Whether the log labels what is done and missed, as it does from gcc 9 on. */
  private boolean labelled;

  GccText(Findings findings) {
    this.findings = findings;
    remarks = new GccRemarks(findings);
  }

  /** Takes the line if what stands at the index is a label and a remark. */
  boolean take(Line line, int label, Position at) {
    Kind kind;
    if (line.has(label, "note:")) {
      kind = Kind.NOTE;
    } else if (line.has(label, "missed:")) {
      kind = Kind.MISSED;
    } else if (line.has(label, "optimized:")) {
      kind = Kind.DONE;
    } else {
      return false;
    }
    int from = line.skipBlanks(line.find(':', label) + 1);
    boolean doubtful = kind == Kind.NOTE || at.file.isEmpty();
    if (doubtful && (!amongRemarks || isLoneNote(line, from)) && !phrase(line, from).known()) {
      amongRemarks = false;
      return false;
    }
    amongRemarks = true;
    labelled |= kind != Kind.NOTE;
    if (from == line.end) {
      return true;
    }
    if (!findings.wants(at.file) && (kind == Kind.NOTE ? labelled : isInlining(line, from))) {
      remarks.skip();
      return true;
    }
    Draft draft = new Draft("gcc", phrase(line, from)).at(at.file, at.line, at.column);
    if (labelled) {
      remarks.add(draft, kind);
    } else {
      remarks.addUnlabelled(draft);
    }
    return true;
  }

  /** A line that is no message. Those that introduce a diagnostic end with a colon or a comma. */
  void noteOther(Line line) {
    if (line.endsWith(":") && (line.find(": In ", line.start) > 0 || line.startsWith("In "))) {
      interrupt();
    } else if (line.startsWith("Analyzing loop at")) {
      remarks.beginLoop();
    }
  }

  void interrupt() {
    amongRemarks = false;
  }

  void flush() {
    remarks.flush();
  }

  private Phrase phrase(Line line, int from) {
    return remarks.wording().of(line.bytes, from, line.end);
  }

  private static boolean isInlining(Line line, int from) {
    return line.has(from, "Inlin") || line.has(from, "not inlin") || line.has(from, "will not ");
  }

  private static boolean isLoneNote(Line line, int from) {
    int first = line.at(from);
    if (first < 0) {
      return true; // A typographic quotation mark, which only diagnostics use.
    }
    for (String opening : LONE_NOTES) {
      if (first == opening.charAt(0) && line.has(from, opening)) {
        return true;
      }
    }
    return false;
  }
}
