package jcollect.analysis.export;

import static jcollect.analysis.render.JsonForm.object;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcollect.analysis.render.JsonTree;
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
    JsonTree.write(
        new JsonWriter(out),
        new Speedscope(export).file(),
        (json, number) -> json.value((Number) number));
  }

  private int number(Export.Site site) {
    return numbers.computeIfAbsent(
        List.of(site.routine(), export.name(site)),
        key -> {
          frames.add(site);
          return frames.size() - 1;
        });
  }

  private Map<String, Object> file() {
    String cut = MissingWork.wasCutShort(export.profile) ? "; cut short" : "";
    return object(
        "$schema",
        "https://www.speedscope.app/file-format-schema.json",
        "exporter",
        "jprof",
        "name",
        (export.command() + " [" + export.basis() + cut + "]").strip(),
        "activeProfileIndex",
        export.lead,
        "shared",
        object("frames", frames.stream().map(this::frame).toList()),
        "profiles",
        IntStream.range(0, export.measures.size()).mapToObj(this::profile).toList());
  }

  private Map<String, Object> frame(Export.Site site) {
    Frame frame = site.frame();
    String file = export.isByLine() ? frame.file() : frame.routineFile();
    Map<String, Object> fields =
        object("name", export.name(site), "file", file.isEmpty() ? site.module() : file);
    if (export.isByLine() && frame.line() > 0) {
      fields.put("line", frame.line());
    }
    return fields;
  }

  private Map<String, Object> profile(int measure) {
    List<Map.Entry<List<Integer>, long[]>> own =
        stacks.entrySet().stream().filter(stack -> stack.getValue()[measure] > 0).toList();
    return object(
        "type",
        "sampled",
        "name",
        export.label(measure),
        "unit",
        export.measures.get(measure).unit() == Unit.NANOSECONDS ? "nanoseconds" : "none",
        "startValue",
        0,
        "endValue",
        own.stream().mapToLong(stack -> stack.getValue()[measure]).sum(),
        "samples",
        own.stream().map(Map.Entry::getKey).toList(),
        "weights",
        own.stream().map(stack -> stack.getValue()[measure]).toList());
  }
}
