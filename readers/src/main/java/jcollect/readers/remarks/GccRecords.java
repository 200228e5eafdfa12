package jcollect.readers.remarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.EOFException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Arrays;
import jcollect.events.profile.Remark.Kind;
import org.jspecify.annotations.Nullable;

/**
 * gcc's {@code -fsave-optimization-record}: a JSON array of the generator, the passes and the
 * records. A scope is a record that holds the steps of an analysis.
 */
final class GccRecords {
  /** The most characters between one record's end and the next. */
  static final int MAX_RECORD_LENGTH = 16 << 20;

  private final Findings findings;
  private final GccRemarks remarks;
  private final JsonReader json;
  private long sinceRecord;

  /**
   * A failure that may be the reason for the next record: the text has them the other way round.
   */
  private @Nullable Draft failure;

  private static final class Fields {
    String kind = "";
    String text = "";
    String file = "";
    String function = "";
    String innermost = "";
    int line;
    int column;
  }

  GccRecords(InputStream in, Findings findings) {
    this.findings = findings;
    remarks = new GccRemarks(findings);
    json =
        new JsonReader(
            new FilterReader(new InputStreamReader(in, UTF_8)) {
              @Override
              public int read(char[] chars, int offset, int length) throws IOException {
                int count = super.read(chars, offset, length);
                sinceRecord += count;
                if (sinceRecord > MAX_RECORD_LENGTH) {
                  throw new IOException("a record is longer than 16 million characters");
                }
                return count;
              }
            });
  }

  static boolean opens(String head) {
    String start = head.stripLeading();
    return start.startsWith("[")
        && start.substring(1).stripLeading().startsWith("{")
        && head.contains("\"generator\"")
        && head.contains("\"format\"");
  }

  /** What was read before a failure is kept. */
  void read() throws IOException {
    IOException damage = null;
    try {
      json.setStrictness(Strictness.LENIENT); // Lets several files be joined into one.
      while (json.peek() != JsonToken.END_DOCUMENT) {
        document();
      }
    } catch (EOFException e) {
      damage = new IOException("it ends too soon", e);
    } catch (MalformedJsonException e) {
      damage = new IOException("it is not laid out as gcc writes its records", e);
    } catch (IOException e) {
      damage = e;
    }
    release();
    remarks.flush();
    if (damage != null) {
      throw damage;
    }
  }

  private void document() throws IOException {
    expect(JsonToken.BEGIN_ARRAY).beginArray();
    expect(JsonToken.BEGIN_OBJECT).skipValue();
    expect(JsonToken.BEGIN_ARRAY).skipValue();
    records(false);
    expect(JsonToken.END_ARRAY).endArray();
  }

  private void records(boolean inScope) throws IOException {
    expect(JsonToken.BEGIN_ARRAY).beginArray();
    while (json.hasNext()) {
      Fields fields = new Fields();
      expect(JsonToken.BEGIN_OBJECT).beginObject();
      while (json.hasNext()) {
        switch (json.nextName()) {
          case "kind" -> fields.kind = string();
          case "function" -> fields.function = string();
          case "message" -> fields.text = message();
          case "location" -> location(fields);
          case "inlining_chain" -> fields.innermost = innermost();
          case "children" -> records(true); // The parser limits the depth.
          default -> json.skipValue();
        }
      }
      json.endObject();
      sinceRecord = 0;
      if (!fields.kind.equals("scope") && !fields.text.isEmpty()) {
        add(fields, inScope);
      }
    }
    json.endArray();
  }

  private void add(Fields fields, boolean inScope) {
    Kind kind =
        switch (fields.kind) {
          case "success" -> Kind.DONE;
          case "failure" -> Kind.MISSED;
          default -> Kind.NOTE;
        };
    String file = findings.names().get(fields.file);
    String routine = fields.innermost.isEmpty() ? fields.function : fields.innermost;
    Draft draft =
        new Draft("gcc", remarks.wording().of(fields.text))
            .at(file, fields.line, fields.column)
            .in(RoutineNames.inFile(findings.routines().get(routine), file));
    draft.symbol = findings.names().get(fields.function);
    if (kind == Kind.MISSED && !inScope && draft.text.startsWith(GccRemarks.VERDICT)) {
      remarks.add(draft, kind);
      release();
      return;
    }
    release();
    if (inScope && kind != Kind.DONE) {
      remarks.addWorking(draft, kind);
    } else if (kind == Kind.MISSED) {
      failure = draft;
    } else {
      remarks.add(draft, kind);
    }
  }

  private void release() {
    if (failure != null) {
      remarks.add(failure, Kind.MISSED);
      failure = null;
    }
  }

  /** The first line of the items joined: gcc appends whatever it prints next without a label. */
  private String message() throws IOException {
    StringBuilder text = new StringBuilder();
    expect(JsonToken.BEGIN_ARRAY).beginArray();
    while (json.hasNext()) {
      text.append(
          json.peek() == JsonToken.STRING ? string() : member("expr", "stmt", "symtab_node"));
    }
    json.endArray();
    int newline = text.indexOf("\n");
    return text.substring(0, newline < 0 ? text.length() : newline).strip();
  }

  private String innermost() throws IOException {
    expect(JsonToken.BEGIN_ARRAY).beginArray();
    String routine = json.hasNext() ? member("fndecl") : "";
    while (json.hasNext()) {
      json.skipValue();
    }
    json.endArray();
    return routine;
  }

  /** Reads an object for the text under any of these names. */
  private String member(String... names) throws IOException {
    String value = "";
    expect(JsonToken.BEGIN_OBJECT).beginObject();
    while (json.hasNext()) {
      if (Arrays.asList(names).contains(json.nextName())) {
        value = string();
      } else {
        json.skipValue();
      }
    }
    json.endObject();
    return value;
  }

  private void location(Fields fields) throws IOException {
    expect(JsonToken.BEGIN_OBJECT).beginObject();
    while (json.hasNext()) {
      switch (json.nextName()) {
        case "file" -> fields.file = string();
        case "line" -> fields.line = number();
        case "column" -> fields.column = number();
        default -> json.skipValue();
      }
    }
    json.endObject();
  }

  private int number() throws IOException {
    try {
      return Math.max(0, expect(JsonToken.NUMBER).nextInt());
    } catch (NumberFormatException e) {
      throw new MalformedJsonException(e);
    }
  }

  private String string() throws IOException {
    return expect(JsonToken.STRING).nextString();
  }

  private JsonReader expect(JsonToken token) throws IOException {
    if (json.peek() != token) {
      throw new MalformedJsonException("no " + token);
    }
    return json;
  }
}
