package jcollect.analysis.export;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.query.ThreadNames;
import jcollect.analysis.render.Printable;
import jcollect.analysis.report.RunFacts;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SpanSite;

/**
 * Writes the events of Chrome's trace format. Times are taken in nanoseconds, and written in its
 * microseconds.
 */
final class TraceEvents {
  private final JsonWriter json;
  private final Export export;
  private final ThreadNames names;
  private final Map<List<Object>, Integer> tracks = new HashMap<>();
  private final BitSet processes = new BitSet();

  /**
   * One row of the timeline. IDs are ours: a process that execs keeps its own, and a thread has
   * several rows.
   */
  record Track(int process, int id) {}

  TraceEvents(Export export, Writer out) throws IOException {
    this.export = export;
    names = new ThreadNames(export.data);
    json = new JsonWriter(out);
    json.beginObject()
        .name("otherData")
        .beginObject()
        .name("command")
        .value(export.command())
        .name("basis")
        .value(Printable.of(export.basis()));
    String caveats =
        Stream.concat(
                export.caveats.stream().map(Diagnostic::text),
                Stream.of(export.profile.spans().clockDoubt()))
            .collect(Collectors.joining(" "))
            .strip();
    json.name("caveats").value(Printable.of(caveats)).endObject();
    json.name("traceEvents").beginArray();
  }

  /** A thread's row for one kind of thing. */
  Track track(int context, String what) throws IOException {
    int process = process(context);
    Integer known = tracks.putIfAbsent(List.of(context, what), tracks.size() + 1);
    Track track = new Track(process, known == null ? tracks.size() : known);
    if (known == null) {
      describe(
          "thread_name",
          track,
          names.inProcess(export.profile.contexts().get(context)) + ": " + what);
    }
    return track;
  }

  /** Begins or ends a frame. A depth that is not negative tells it from its namesakes. */
  void frame(boolean begins, Track track, Export.Site site, int depth, long nanos)
      throws IOException {
    Frame frame = site.frame();
    event(begins ? "B" : "E", track, export.name(site), nanos).name("cat").value("samples");
    if (!frame.routineFile().isEmpty() || depth >= 0) {
      json.name("args").beginObject();
      if (!frame.routineFile().isEmpty()) {
        json.name("file").value(Printable.of(frame.routineFile()));
      }
      if (depth >= 0) {
        json.name("depth").value(depth);
      }
      json.endObject();
    }
    json.endObject();
  }

  void span(Track track, SpanSite site, long startNanos, long endNanos) throws IOException {
    event("X", track, site.name(), startNanos)
        .name("cat")
        .value(site.kind().word())
        .name("dur")
        .value(micros(endNanos - startNanos))
        .endObject();
  }

  void counter(int context, String name, long nanos, double value) throws IOException {
    event("C", new Track(process(context), 0), name, nanos)
        .name("args")
        .beginObject()
        .name("value")
        .value(value)
        .endObject()
        .endObject();
  }

  void finish() throws IOException {
    json.endArray().endObject().flush();
  }

  private int process(int context) throws IOException {
    int index = export.profile.contexts().get(context).process();
    if (!processes.get(index)) {
      processes.set(index);
      ProcessImage process = export.profile.processes().get(index);
      describe(
          "process_name",
          new Track(index + 1, 0),
          (process.rank() < 0 ? "" : "rank " + process.rank() + ": ")
              + OsText.baseName(process.program())
              + (process.pid() < 0 ? "" : " " + process.pid())
              + " ("
              + RunFacts.basis(export.data)
              + ")");
    }
    return index + 1;
  }

  private void describe(String what, Track track, String name) throws IOException {
    event("M", track, what, 0)
        .name("args")
        .beginObject()
        .name("name")
        .value(Printable.of(name))
        .endObject()
        .endObject();
  }

  private JsonWriter event(String phase, Track track, String name, long nanos) throws IOException {
    return json.beginObject()
        .name("ph")
        .value(phase)
        .name("pid")
        .value(track.process())
        .name("tid")
        .value(track.id())
        .name("ts")
        .value(micros(nanos))
        .name("name")
        .value(Printable.of(name));
  }

  private static BigDecimal micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3);
  }
}
