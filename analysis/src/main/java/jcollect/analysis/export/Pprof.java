package jcollect.analysis.export;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import jcollect.analysis.render.Printable;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Measure;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Run;
import jcollect.events.profile.Unit;

/** pprof's gzipped protocol buffer. The field numbers are those of its {@code profile.proto}. */
public final class Pprof {
  private static final int SAMPLE_TYPE = 1;
  private static final int SAMPLE = 2;
  private static final int MAPPING = 3;
  private static final int LOCATION = 4;
  private static final int FUNCTION = 5;
  private static final int STRING_TABLE = 6;
  private static final int TIME_NANOS = 9;
  private static final int DURATION_NANOS = 10;
  private static final int COMMENT = 13;
  private static final int DEFAULT_SAMPLE_TYPE = 14;

  private final Export export;
  private final CodedOutputStream out;
  private final Map<String, Integer> strings = new LinkedHashMap<>(Map.of("", 0));
  private final Map<String, Integer> mappings = new LinkedHashMap<>();
  private final Map<List<String>, Integer> functions = new HashMap<>();
  private final Map<List<Export.Site>, Integer> locations = new HashMap<>();

  /** A nested message, whose fields are numbered in the order in which they are added. */
  private static final class Message {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final CodedOutputStream fields = CodedOutputStream.newInstance(bytes, 64);

    Message number(int field, long value) throws IOException {
      fields.writeInt64(field, value);
      return this;
    }

    Message message(int field, Message value) throws IOException {
      value.writeTo(fields, field);
      return this;
    }

    void writeTo(CodedOutputStream to, int field) throws IOException {
      fields.flush();
      to.writeByteArray(field, bytes.toByteArray());
    }
  }

  private Pprof(Export export, OutputStream to) {
    this.export = export;
    out = CodedOutputStream.newInstance(to);
  }

  public static void write(Export export, OutputStream out) throws IOException {
    GZIPOutputStream packed = new GZIPOutputStream(out);
    new Pprof(export, packed).write();
    packed.finish();
  }

  private void write() throws IOException {
    // At the file's start, so that a later export knows that it may replace this one.
    string("Written by jprof");
    int early = strings.size();
    for (String text : strings.keySet()) {
      out.writeString(STRING_TABLE, text);
    }
    for (Measure measure : export.measures) {
      new Message()
          .number(1, string(measure.name()))
          .number(2, string(measure.unit() == Unit.NANOSECONDS ? "nanoseconds" : "count"))
          .writeTo(out, SAMPLE_TYPE);
    }
    List<Export.Entry> entries = new ArrayList<>();
    export.forEach(entries::add);
    // pprof takes the first mapping for the program.
    Set<String> programs =
        export.profile.processes().stream()
            .filter(ProcessImage::selected)
            .map(ProcessImage::program)
            .collect(Collectors.toSet());
    for (CodeModule module : export.profile.modules()) {
      if (programs.contains(module.path())) {
        mapping(module.path());
      }
    }
    for (Export.Entry entry : entries) {
      sample(entry).writeTo(out, SAMPLE);
    }
    Run run = export.profile.run();
    out.writeInt64(TIME_NANOS, run.startEpochMillis() * 1_000_000);
    out.writeInt64(DURATION_NANOS, export.profile.nativeEnding().map(Ending::wallNanos).orElse(0L));
    out.writeInt64(COMMENT, string("Basis: " + export.basis()));
    if (!export.command().isEmpty()) {
      out.writeInt64(COMMENT, string("Command: " + export.command()));
    }
    for (Diagnostic caveat : export.caveats) {
      if (caveat.level() != Diagnostic.Level.NOTE) {
        out.writeInt64(COMMENT, string(caveat.text()));
      }
    }
    out.writeInt64(DEFAULT_SAMPLE_TYPE, string(export.measures.get(export.lead).name()));
    for (String text : strings.keySet().stream().skip(early).toList()) {
      out.writeString(STRING_TABLE, text);
    }
    out.flush();
  }

  private Message sample(Export.Entry entry) throws IOException {
    Message sample = new Message();
    for (List<Export.Site> chain : export.instructions(entry.stack())) {
      sample.number(1, location(chain));
    }
    for (long value : entry.values()) {
      sample.number(2, value);
    }
    ProcessImage process =
        export.profile.processes().get(export.profile.contexts().get(entry.context()).process());
    sample.message(
        3,
        label(
            "process",
            OsText.baseName(process.program()) + (process.pid() < 0 ? "" : " " + process.pid())));
    return sample.message(3, label("thread", export.threadName(entry.context())));
  }

  private Message label(String key, String value) throws IOException {
    return new Message().number(1, string(key)).number(2, string(value));
  }

  private int location(List<Export.Site> chain) throws IOException {
    if (!locations.containsKey(chain)) {
      locations.put(chain, locations.size() + 1);
      Message location =
          new Message().number(1, locations.size()).number(2, mapping(chain.get(0).module()));
      for (Export.Site site : chain) {
        location.message(
            4,
            new Message()
                .number(1, function(site.frame()))
                .number(2, site.frame().line())
                .number(3, site.frame().column()));
      }
      location.writeTo(out, LOCATION);
    }
    return requireNonNull(locations.get(chain));
  }

  /** A line's file is its function's, so a routine has one for each file that it spans. */
  private int function(Frame frame) throws IOException {
    List<String> key = List.of(frame.routine(), frame.fullName(), frame.file());
    if (!functions.containsKey(key)) {
      functions.put(key, functions.size() + 1);
      new Message()
          .number(1, functions.size())
          .number(2, string(frame.routine()))
          .number(3, string(frame.fullName()))
          .number(4, string(frame.file()))
          .writeTo(out, FUNCTION);
    }
    return requireNonNull(functions.get(key));
  }

  /**
   * It claims to have functions, files, lines and inlined frames, so that pprof looks for no
   * binary.
   */
  private int mapping(String path) throws IOException {
    if (!mappings.containsKey(path)) {
      mappings.put(path, mappings.size() + 1);
      String buildId =
          export.profile.modules().stream()
              .filter(module -> module.path().equals(path))
              .map(CodeModule::buildId)
              .findFirst()
              .orElse("");
      new Message()
          .number(1, mappings.size())
          .number(5, string(path))
          .number(6, string(buildId))
          .number(7, 1)
          .number(8, 1)
          .number(9, 1)
          .number(10, 1)
          .writeTo(out, MAPPING);
    }
    return requireNonNull(mappings.get(path));
  }

  private int string(String text) {
    return strings.computeIfAbsent(Printable.of(text), key -> strings.size());
  }
}
