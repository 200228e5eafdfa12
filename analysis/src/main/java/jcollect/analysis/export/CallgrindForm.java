package jcollect.analysis.export;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.render.Printable;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.Unit;

/**
 * Callgrind's format, for KCachegrind. Each sampled event has a second column with its number of
 * samples, and comments keep what the format has no place for, so that jprof reads it back as it
 * was.
 */
public final class CallgrindForm {
  private static final String OWN = "# jcollect ";
  private static final String NAMELESS = "???";

  private record Line(String file, int number) {}

  private record Call(Line from, List<String> callee) {}

  private static final class Routine {
    final Export.Site site;
    final Map<Line, long[]> own = new LinkedHashMap<>();
    final Map<Call, long[]> calls = new LinkedHashMap<>();

    Routine(Export.Site site) {
      this.site = site;
    }
  }

  private final Export export;
  private final Writer out;
  private final int[] sampled;
  private final long[] totals;
  private final List<String> events = new ArrayList<>();
  private final Map<List<String>, Routine> routines = new LinkedHashMap<>();
  private final Map<String, Integer> numbers = new HashMap<>();
  private String currentFile = "";

  private CallgrindForm(Export export, Writer out) {
    this.export = export;
    this.out = out;
    sampled =
        IntStream.range(0, export.measures.size())
            .filter(i -> export.measures.get(i).basis() == Basis.SAMPLED)
            .toArray();
    totals = new long[export.measures.size() + sampled.length];
    export.measures.forEach(measure -> addEvent(measure.name()));
    Arrays.stream(sampled).forEach(i -> addEvent(export.measures.get(i).name() + "_samples"));
    export.forEach(this::add);
  }

  public static void write(Export export, Writer out) throws IOException {
    CallgrindForm form = new CallgrindForm(export, out);
    form.writeHeader();
    for (Routine routine : form.routines.values()) {
      form.write(routine);
    }
    out.write("\ntotals:" + costs(form.totals));
  }

  private void addEvent(String name) {
    String word = name.replaceAll("\\W+", "_").replaceFirst("^(?![A-Za-z])", "E");
    events.add(events.contains(word) ? word + "_" + events.size() : word);
  }

  private void add(Export.Entry entry) {
    long[] costs = Arrays.copyOf(entry.values(), totals.length);
    for (int i = 0; i < sampled.length; i++) {
      costs[entry.values().length + i] = entry.samples()[sampled[i]];
    }
    addTo(totals, costs);
    List<Export.Site> frames = export.frames(entry.stack());
    // A routine that recurs is charged for its outermost call only.
    Set<List<String>> entered = new HashSet<>(Set.of(frames.get(0).routine()));
    for (int i = 0; i < frames.size(); i++) {
      Export.Site site = frames.get(i);
      Routine routine = routines.computeIfAbsent(site.routine(), key -> new Routine(site));
      Line line = new Line(site.frame().file(), site.frame().line());
      if (i == frames.size() - 1) {
        addTo(routine.own.computeIfAbsent(line, key -> new long[costs.length]), costs);
      } else if (entered.add(frames.get(i + 1).routine())) {
        addTo(
            routine.calls.computeIfAbsent(
                new Call(line, frames.get(i + 1).routine()), key -> new long[costs.length]),
            costs);
      }
    }
  }

  private void writeHeader() throws IOException {
    out.write("# callgrind format\nversion: 1\ncreator: jprof\ncmd: " + export.command() + "\n");
    out.write("desc: Basis: " + Printable.of(export.basis()) + "\n");
    for (Diagnostic caveat : export.caveats) {
      if (caveat.level() == Diagnostic.Level.WARNING) {
        out.write("desc: Warning: " + Printable.of(caveat.text()) + "\n");
      }
    }
    out.write("desc: Calls: not counted; 1 stands for any number\n");
    for (int i = 0; i < export.measures.size(); i++) {
      Measure measure = export.measures.get(i);
      int column = Arrays.binarySearch(sampled, i);
      String samples = column < 0 ? "" : events.get(export.measures.size() + column);
      out.write(
          "event: "
              + events.get(i)
              + " : "
              + Printable.of(export.label(i))
              + (measure.unit() == Unit.NANOSECONDS ? " in ns" : "")
              + "\n");
      comment(
          "measure",
          events.get(i),
          samples,
          measure.name(),
          measure.meaning(),
          measure.opened(),
          measure.unit(),
          measure.basis(),
          measure.scope(),
          Math.min(measure.period(), Integer.MAX_VALUE),
          measure.precision(),
          measure.about(),
          measure.caveat());
    }
    comment("lead", export.measures.get(export.lead).name());
    for (Metric metric : export.profile.metrics()) {
      comment(
          "metric",
          metric.name(),
          metric.formula(),
          metric.about(),
          metric.unit(),
          metric.featured());
    }
    for (CacheLevel cache : export.profile.run().simulatedCaches()) {
      comment("cache", cache.name(), cache.bytes(), cache.ways(), cache.lineBytes());
    }
    for (Diagnostic caveat : export.caveats) {
      comment("caveat", caveat.level(), caveat.text());
    }
    out.write(
        "positions: line\nevents: " + String.join(" ", events) + "\nsummary:" + costs(totals));
  }

  private void comment(Object... fields) throws IOException {
    out.write(
        Stream.of(fields)
            .map(field -> Printable.of(field.toString()))
            .collect(Collectors.joining("\t", OWN, "\n")));
  }

  private void write(Routine routine) throws IOException {
    Frame frame = routine.site.frame();
    out.write("\n");
    name("", routine.site.routine(), "fl");
    out.write(OWN + "routine: " + Printable.of(frame.routine()) + "\n");
    currentFile = frame.routineFile();
    for (Map.Entry<Line, long[]> line : routine.own.entrySet()) {
      enter(line.getKey().file());
      out.write(line.getKey().number() + costs(line.getValue()));
    }
    for (Map.Entry<Call, long[]> call : routine.calls.entrySet()) {
      enter(call.getKey().from().file());
      name("c", call.getKey().callee(), "fi");
      out.write("calls=1 0\n" + call.getKey().from().number() + costs(call.getValue()));
    }
  }

  private void enter(String file) throws IOException {
    if (!file.equals(currentFile)) {
      out.write("fi=" + compressed("fl", file));
      currentFile = file;
    }
  }

  private void name(String prefix, List<String> routine, String fileKey) throws IOException {
    out.write(prefix + "ob=" + compressed("ob", routine.get(0)));
    out.write(prefix + fileKey + "=" + compressed("fl", routine.get(1)));
    out.write(prefix + "fn=" + compressed("fn", routine.get(2)));
  }

  private String compressed(String kind, String name) {
    Integer known = numbers.putIfAbsent(kind + name, numbers.size() + 1);
    return known != null
        ? "(" + known + ")\n"
        : "(" + numbers.size() + ") " + (name.isBlank() ? NAMELESS : Printable.of(name)) + "\n";
  }

  private static String costs(long[] costs) {
    return Arrays.stream(costs)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(" ", " ", "\n"));
  }

  private static void addTo(long[] sums, long[] costs) {
    Arrays.setAll(sums, i -> sums[i] + costs[i]);
  }
}
