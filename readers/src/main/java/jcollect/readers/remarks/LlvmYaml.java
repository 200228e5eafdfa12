package jcollect.readers.remarks;

import jcollect.events.profile.Remark.Kind;
import org.jspecify.annotations.Nullable;

/**
 * LLVM's {@code .opt.yaml}: a document for each remark, whose text is its arguments joined. Only
 * the YAML that LLVM writes is understood, so no tag, anchor or alias does anything. No library
 * reads it, because documents stand among a log's other lines, and because SnakeYAML's parser alone
 * takes over ten times as long as the whole of {@code jprof remarks}.
 */
final class LlvmYaml {
  private enum Field {
    PASS,
    FUNCTION,
    LOCATION,
    ARGUMENT,
    IGNORED
  }

  private final String name;
  private final Findings findings;
  private final LlvmRemarks remarks;
  private final YamlValue value = new YamlValue();
  private final YamlValue.Text text = new YamlValue.Text();
  private final YamlValue.Text scalar = new YamlValue.Text();

  /** Null outside a document. */
  private @Nullable Kind kind;

  private Field field = Field.IGNORED;
  private boolean inArguments;
  private boolean skipping;
  private boolean afterDocument;
  private String pass = "";
  private String routine = "";
  private String symbol = "";
  private String file = "";
  private int lineNumber;
  private int column;

  LlvmYaml(String name, Findings findings) {
    this.name = name;
    this.findings = findings;
    remarks = new LlvmRemarks(findings);
  }

  /** Takes the line if it belongs to a document. */
  boolean take(Line line) {
    if (line.at(line.start) == '-' && line.startsWith("--- !")) {
      end();
      kind = kindOf(line, line.start + "--- !".length());
      return kind != null;
    }
    if (kind == null) {
      if (afterDocument && !line.isBlank()) {
        afterDocument = false;
        remarks.flush();
      }
      return false;
    }
    if (line.is("...")) {
      end();
    } else if (!skipping && !value.takeContinuation(line) && !line.isBlank()) {
      store();
      return takeField(line);
    }
    return true;
  }

  void finish() {
    if (kind != null) {
      findings.warn(name + " ends within a remark, which may be incomplete");
    }
    end();
    remarks.flush();
  }

  private boolean takeField(Line line) {
    int colon = line.find(':', line.start);
    if (line.startsWith("#")) {
      return true;
    }
    if (colon < 0) {
      end();
      return false;
    }
    if (inArguments) {
      field = line.startsWith("- ") ? Field.ARGUMENT : Field.IGNORED;
    } else if (line.startsWith("Pass:")) {
      field = Field.PASS;
    } else if (line.startsWith("Function:")) {
      field = Field.FUNCTION;
    } else if (line.startsWith("DebugLoc:")) {
      field = Field.LOCATION;
    } else if (line.startsWith("Args:")) {
      inArguments = true;
      skipping = !file.isEmpty() && !findings.wants(file) && !LlvmRemarks.isVectoriser(pass);
    }
    value.begin(line, colon + 1);
    return true;
  }

  private void store() {
    scalar.clear();
    switch (field) {
      case PASS -> pass = value.appendTo(scalar).through(findings.names());
      case FUNCTION -> {
        routine = value.appendTo(scalar).through(findings.routines());
        symbol = scalar.through(findings.names());
      }
      case ARGUMENT -> value.appendTo(text);
      case LOCATION -> {
        file = value.appendMember("File:", scalar).through(findings.names());
        lineNumber = value.number("Line:");
        column = value.number("Column:");
      }
      case IGNORED -> {}
    }
    field = Field.IGNORED;
    value.clear();
  }

  private void end() {
    Kind said = kind;
    if (said == null) {
      return;
    }
    store();
    if (skipping) {
      remarks.skip();
    } else if (!pass.isEmpty()) {
      Draft draft =
          new Draft("clang", text.asPhrase(remarks.wording()))
              .at(file.equals("<unknown>") ? "" : file, lineNumber, column)
              .in(RoutineNames.inFile(routine, file));
      draft.symbol = symbol;
      remarks.add(draft, said, pass);
    }
    kind = null;
    afterDocument = true;
    inArguments = false;
    skipping = false;
    pass = "";
    routine = "";
    symbol = "";
    file = "";
    lineNumber = 0;
    column = 0;
    text.clear();
  }

  private static @Nullable Kind kindOf(Line line, int tag) {
    if (line.has(tag, "Passed")) {
      return Kind.DONE;
    }
    if (line.has(tag, "Missed") || line.has(tag, "Failure")) {
      return Kind.MISSED;
    }
    return line.has(tag, "Analysis") ? Kind.NOTE : null;
  }
}
