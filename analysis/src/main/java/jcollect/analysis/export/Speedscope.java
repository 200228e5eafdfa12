package jcollect.analysis.export;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.analysis.report.MissingWork;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Unit;

/** speedscope's own format: one sampled profile for each event. */
public final class Speedscope {
  private final Export export;
  private final Map<List<Object>, Integer> numbers = new HashMap<>();
  private final List<Export.Site> frames = new ArrayList<>();
  private final Map<List<Integer>, long[]> stacks = new LinkedHashMap<>();

  private Speedscope(Export export) {
    this.export = export;
    export.forEach(
        entry -> {
          long[] sums =
              stacks.computeIfAbsent(
                  export.frames(entry.stack()).stream().map(this::number).toList(),
                  key -> new long[entry.values().length]);
          Arrays.setAll(sums, i -> sums[i] + entry.values()[i]);
        });
  }

  public static void write(Export export, Writer out) throws IOException {
    new Speedscope(export).write(new JsonWriter(new EscapingWriter(out)));
  }

  private int number(Export.Site site) {
    return numbers.computeIfAbsent(
        List.of(site.routine(), export.name(site)),
        key -> {
          frames.add(site);
          return frames.size() - 1;
        });
  }

  private void write(JsonWriter json) throws IOException {
    json.beginObject().name("$schema").value("https://www.speedscope.app/file-format-schema.json");
    json.name("exporter")
        .value("jprof")
        .name("name")
        .value(
            (export.command()
                    + " ["
                    + export.basis()
                    + (MissingWork.wasCutShort(export.profile) ? "; cut short" : "")
                    + "]")
                .strip());
    json.name("activeProfileIndex")
        .value(export.lead)
        .name("shared")
        .beginObject()
        .name("frames")
        .beginArray();
    for (Export.Site site : frames) {
      Frame frame = site.frame();
      String file = export.isByLine() ? frame.file() : frame.routineFile();
      json.beginObject()
          .name("name")
          .value(export.name(site))
          .name("file")
          .value(Export.oneLine(file.isEmpty() ? site.module() : file));
      if (export.isByLine() && frame.line() > 0) {
        json.name("line").value(frame.line());
      }
      json.endObject();
    }
    json.endArray().endObject().name("profiles").beginArray();
    for (int measure = 0; measure < export.measures.size(); measure++) {
      writeProfile(json, measure);
    }
    json.endArray().endObject().flush();
  }

  private void writeProfile(JsonWriter json, int measure) throws IOException {
    List<Map.Entry<List<Integer>, long[]>> own =
        stacks.entrySet().stream().filter(stack -> stack.getValue()[measure] > 0).toList();
    json.beginObject().name("type").value("sampled").name("name").value(export.label(measure));
    json.name("unit")
        .value(export.measures.get(measure).unit() == Unit.NANOSECONDS ? "nanoseconds" : "none");
    json.name("startValue")
        .value(0)
        .name("endValue")
        .value(own.stream().mapToLong(stack -> stack.getValue()[measure]).sum());
    json.name("samples").beginArray();
    for (Map.Entry<List<Integer>, long[]> stack : own) {
      json.beginArray();
      for (int frame : stack.getKey()) {
        json.value(frame);
      }
      json.endArray();
    }
    json.endArray().name("weights").beginArray();
    for (Map.Entry<List<Integer>, long[]> stack : own) {
      json.value(stack.getValue()[measure]);
    }
    json.endArray().endObject();
  }
}
