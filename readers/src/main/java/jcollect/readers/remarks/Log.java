package jcollect.readers.remarks;

import java.io.IOException;
import java.io.InputStream;
import jcollect.events.text.TextLines;

/** Reads a text in which any of the formats may stand among other things, a line at a time. */
final class Log {
  private final LogLines lines;
  private final Position position;
  private final GccText gcc;
  private final ClangText clang;
  private final LlvmYaml yaml;
  private final IntelReport intel;
  private final Commands commands = new Commands();
  private final MinfoText minfo;
  private boolean afterMessage;

  Log(String name, InputStream in, Findings findings) {
    lines = new LogLines(new TextLines(in));
    position = new Position(findings.names());
    gcc = new GccText(findings);
    clang = new ClangText(findings);
    yaml = new LlvmYaml(name, findings);
    intel = new IntelReport(findings);
    minfo = new MinfoText(findings, commands, lines);
  }

  /** What was read before a failure is kept. */
  void read() throws IOException {
    try {
      for (Line line = lines.nextInPlace(); line != null; line = lines.nextInPlace()) {
        if (!yaml.take(line) && !line.isBlank()) {
          take(line);
        }
      }
    } catch (IOException e) {
      finish();
      throw e;
    }
    finish();
  }

  private void finish() {
    gcc.flush();
    clang.flush();
    yaml.finish();
    intel.flush();
    minfo.flush();
  }

  /** Each reader holds a few remarks back, and lets them go before another's come. */
  private void take(Line line) {
    if (minfo.takeNumbered(line)) {
      flushMessages();
    } else if (minfo.takeUnnumbered(line)) {
      return;
    } else if (intel.take(line)) {
      minfo.interrupt();
      flushMessages();
    } else if (position.read(line, line.start) && line.at(position.end) == ':') {
      minfo.interrupt();
      afterMessage = true;
      takeMessage(line, line.skipBlanks(position.end + 1));
    } else if (!clang.takeContinuation(line) && !takeUnplaced(line)) {
      if (commands.take(line)) {
        gcc.interrupt();
        minfo.noteCommand();
      } else {
        gcc.noteOther(line);
        minfo.takeOther(line);
      }
    }
  }

  private void flushMessages() {
    if (afterMessage) {
      afterMessage = false;
      gcc.flush();
      clang.flush();
    }
  }

  private void takeMessage(Line line, int from) {
    if (gcc.take(line, from, position)) {
      clang.flush();
      return;
    }
    if (line.has(from, "note:")) {
      return;
    }
    gcc.interrupt();
    gcc.flush();
    if (!intel.takePlaced(line, from, position)) {
      clang.take(line, from, position);
    }
  }

  /** Without debug information, or from the linker, the position comes later or not at all. */
  private boolean takeUnplaced(Line line) {
    if (line.startsWith("remark: ")) {
      int from = line.start + "remark: ".length();
      if (position.read(line, from) && line.at(position.end) == ':') {
        from = line.skipBlanks(position.end + 1);
      } else {
        position.clear(from);
      }
      afterMessage = true;
      clang.takeText(line, from, position);
      return true;
    }
    if (line.startsWith("missed: ") || line.startsWith("optimized: ")) {
      position.clear(line.start);
      return gcc.take(line, line.start, position);
    }
    return false;
  }
}
