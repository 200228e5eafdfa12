package jcollect.readers.remarks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Intel's optimisation reports, from the classic compilers and from icx and ifx: numbered remarks
 * within nested blocks, from {@code LOOP BEGIN at file(line,column)} to {@code LOOP END}.
 */
final class IntelReport {
  static final int MAX_DEPTH = 1000;
  static final String TOO_DEEP =
      "Intel's report is nested over 1,000 deep, so some remarks may be in the wrong place";

  private static final int MAX_HELD = 2000;
  private static final String WIDTH = "vectorization support: vector length ";

  /** Lower numbers are the front end's and the driver's. */
  private static final int FIRST_NUMBER = 15_000;

  private static final int FIRST_NOT_OF_VECTORS = 16_000;

  private final Findings findings;
  private final Position position;
  private final IntelInlining inlining;
  private final Deque<Block> blocks = new ArrayDeque<>();

  /** The innermost block's remarks, until its vector length and inner loops are known. */
  private final List<Draft> held = new ArrayList<>();

  /** A classic OpenMP construct, whose block has no end. */
  private @Nullable Block construct;

  private String routine = "";

  private static final class Block {
    String file = "";
    String routine = "";
    int line;
    int column;
    int width;
    boolean isLoop;
    boolean isRemainder;
    boolean holdsLoops;
  }

  IntelReport(Findings findings) {
    this.findings = findings;
    position = new Position(findings.names());
    inlining = new IntelInlining(findings);
  }

  /** Takes the line if it is part of a report. */
  boolean take(Line line) {
    if (inlining.takeReason(line)) {
      return true;
    }
    int first = line.at(line.start);
    if (first == 'r') {
      return takeRemark(line);
    }
    if (first == '<') {
      return takeLabel(line);
    }
    if (first == '-' || first == 'I' || first == 'C') {
      return inlining.take(line);
    }
    return first >= 'A' && first <= 'Z' && (takeBoundary(line) || takeHeading(line));
  }

  /** Takes a remark that follows a position of its own, as all did before version 15. */
  boolean takePlaced(Line line, int from, Position at) {
    int column = at.column;
    int label = from;
    if (line.has(from, "(col. ")) {
      column = line.number(from + "(col. ".length());
      label = line.skipBlanks(line.skipDigits(from + "(col. ".length()) + 1);
    }
    int text;
    if (line.has(label, "remark #") && line.number(label + "remark #".length()) >= FIRST_NUMBER) {
      text = line.find(':', label) + 1;
    } else if (line.has(label, "remark:") && (label > from || line.endsWith("IZED."))) {
      text = label + "remark:".length();
    } else if (line.has(label, "OMP:")) {
      text = line.find(": ", label) + 1;
    } else {
      return false;
    }
    if (text > 0) {
      flush();
      Draft draft = draft(line, line.skipBlanks(text)).at(at.file, at.line, column);
      findings.add(draft.in(RoutineNames.inFile(routine, at.file)));
    }
    return true;
  }

  void flush() {
    inlining.flush();
    Block block = blocks.peek();
    for (int i = 0; block != null && i < held.size(); i++) {
      Draft draft = held.get(i);
      if (block.width > 0 && draft.saysVectorised() && draft.gist.detail().isEmpty()) {
        draft.gist = wording().shared(draft.gist.withDetail(block.width + " wide"));
      }
      if (block.isRemainder) {
        draft.subject = Subject.REMAINDER;
      } else if (block.isLoop && draft.subject != Subject.REMAINDER) {
        boolean outer = block.holdsLoops || draft.subject == Subject.OUTER_LOOP;
        draft.subject = outer ? Subject.OUTER_LOOP : Subject.LOOP;
      }
    }
    findings.drain(held);
  }

  private boolean takeHeading(Line line) {
    if (line.startsWith("OpenMP Construct at ")) {
      construct = block(line, line.start + "OpenMP Construct at ".length());
      return true;
    }
    if (!line.startsWith("Begin optimization report for")
        && !line.startsWith("Global optimization report for")
        && !line.startsWith("Global loop optimization report for")) {
      return false;
    }
    flush();
    blocks.clear();
    construct = null;
    int colon = line.find(':', line.start);
    routine = colon < 0 ? "" : RoutineNames.of(line.text(colon + 1, line.end));
    return true;
  }

  /** Some words in capitals, of which the last is BEGIN or END. */
  private boolean takeBoundary(Line line) {
    int at = line.start;
    while (line.at(at) == ' ' || (line.at(at) >= 'A' && line.at(at) <= 'Z')) {
      at++;
    }
    at = line.trimBlanks(line.start, at);
    if (!blocks.isEmpty() && at == line.end && line.endsWith(" END")) {
      flush();
      blocks.pop();
      return true;
    }
    boolean isLoop = line.startsWith("LOOP BEGIN");
    boolean placed = line.has(at, " at ");
    if (!line.has(at - " BEGIN".length(), " BEGIN") || !(isLoop || placed || !routine.isEmpty())) {
      return false;
    }
    Block outer = blocks.peek();
    if (outer != null) {
      outer.holdsLoops |= isLoop;
    }
    flush();
    Block block = block(line, placed ? at + " at ".length() : line.end);
    block.isLoop = isLoop;
    block.isRemainder = outer != null && outer.isRemainder;
    if (blocks.size() == MAX_DEPTH) {
      blocks.removeLast();
      findings.warnOnce(TOO_DEEP);
    }
    blocks.push(block);
    construct = null;
    return true;
  }

  private Block block(Line line, int from) {
    Block block = new Block();
    if (position.read(line, from)) {
      block.file = position.file;
      block.line = position.line;
      block.column = position.column;
    }
    block.routine = RoutineNames.inFile(routine, block.file);
    return block;
  }

  /** Which of a loop's copies this is, as in {@code <Remainder, Multiversioned v2>}. */
  private boolean takeLabel(Line line) {
    Block block = blocks.peek();
    if (block == null || !line.endsWith(">")) {
      return false;
    }
    block.isRemainder |=
        line.find("emainder", line.start) > 0 || line.find("Peeled", line.start) > 0;
    if (line.is("<Multiversioned v1>")) {
      hold(draft(line, line.start), block);
    }
    return true;
  }

  private boolean takeRemark(Line line) {
    Block block = blocks.isEmpty() ? construct : blocks.peek();
    boolean numbered = line.startsWith("remark #");
    int colon = line.find(':', line.start);
    if (block == null || colon < 0 || !(numbered || line.startsWith("remark:"))) {
      return false;
    }
    if (!block.file.isEmpty() && !findings.wants(block.file)) {
      findings.skip();
      return true;
    }
    int from = line.skipBlanks(colon + 1);
    if (line.has(from, WIDTH)) {
      block.width = line.number(from + WIDTH.length());
    }
    Draft draft = draft(line, from);
    int number = line.number(line.start + "remark #".length());
    if (draft.topic == Topic.OTHER && draft.kind == Kind.NOTE && number >= FIRST_NUMBER) {
      draft.topic = number < FIRST_NOT_OF_VECTORS ? Topic.VECTORISATION : Topic.OTHER;
    }
    hold(draft, block);
    return true;
  }

  private void hold(Draft draft, Block block) {
    held.add(draft.at(block.file, block.line, block.column).in(block.routine));
    if (blocks.isEmpty() || held.size() == MAX_HELD) {
      flush();
    }
  }

  private Draft draft(Line line, int from) {
    return new Draft("intel", wording().of(line.bytes, from, line.end));
  }

  private Wording wording() {
    return findings.wording("intel");
  }
}
