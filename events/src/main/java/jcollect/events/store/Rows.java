package jcollect.events.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import jcollect.events.profile.Basis;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Ending;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Host;
import jcollect.events.profile.Location;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Metric;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Repetition;
import jcollect.events.profile.Run;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Simulation;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.Total;
import jcollect.events.profile.Unit;

/** The fields of each kind of row: every writer stands beside its reader. */
final class Rows {
  private Rows() {}

  static Encoder of(Run run) {
    Encoder out = new Encoder();
    out.text(run.recorder());
    out.texts(run.command());
    out.text(run.folder());
    out.text(run.program());
    out.number(run.startEpochMillis());
    out.row(of(run.host()));
    out.texts(run.sets());
    out.text(run.lead());
    out.texts(run.environment());
    out.texts(run.changedVariables());
    out.row(of(run.simulatedCaches()));
    out.number(run.repeats());
    out.text(run.importedFrom());
    out.flag(run.isSimulated());
    Simulation simulation = run.simulation();
    out.text(simulation.model());
    out.text(simulation.processor());
    out.texts(simulation.options());
    out.texts(simulation.details());
    out.number(simulation.plainLevels());
    out.number(simulation.speedsMeasuredMillis());
    if (run.roofs().isPresent()) {
      out.row(RoofRows.of(run.roofs().get()));
    }
    return out;
  }

  static Run run(Decoder in) {
    String recorder = in.text();
    List<String> command = in.texts();
    String folder = in.text();
    String program = in.text();
    long start = in.number();
    Host host = host(in.row());
    List<String> sets = in.texts();
    String lead = in.text();
    List<String> environment = in.texts();
    List<String> changed = in.texts();
    List<CacheLevel> caches = caches(in.row());
    int repeats = in.hasMore() ? in.smallAmount() : 0;
    String importedFrom = in.hasMore() ? in.text() : "";
    boolean simulated = in.hasMore() && in.flag();
    Simulation simulation =
        in.hasMore()
            ? new Simulation(
                caches, in.text(), in.text(), in.texts(), in.texts(), in.smallAmount(), in.number())
            : Simulation.plain(caches);
    return new Run(
        recorder,
        command,
        folder,
        program,
        start,
        host,
        sets,
        lead,
        environment,
        changed,
        simulation,
        repeats,
        importedFrom,
        simulated,
        in.hasMore() ? Optional.of(RoofRows.roofs(in.row())) : Optional.empty());
  }

  private static Encoder of(Host host) {
    Encoder out = new Encoder();
    out.text(host.name());
    out.text(host.kernel());
    out.text(host.architecture());
    out.text(host.processor());
    out.text(host.family());
    out.number(host.cpus());
    out.number(host.vectorBits());
    out.row(of(host.caches()));
    return out;
  }

  private static Host host(Decoder in) {
    return new Host(
        in.text(),
        in.text(),
        in.text(),
        in.text(),
        in.text(),
        in.smallAmount(),
        in.smallAmount(),
        caches(in.row()));
  }

  private static Encoder of(List<CacheLevel> caches) {
    Encoder rows = new Encoder();
    for (CacheLevel cache : caches) {
      Encoder out = new Encoder();
      out.text(cache.name());
      out.number(cache.bytes());
      out.number(cache.ways());
      out.number(cache.lineBytes());
      out.text(cache.origin().name());
      rows.row(out);
    }
    return rows;
  }

  private static List<CacheLevel> caches(Decoder rows) {
    List<CacheLevel> caches = new ArrayList<>();
    while (rows.hasMore()) {
      Decoder in = rows.row();
      caches.add(
          new CacheLevel(
              in.text(),
              in.amount(),
              in.smallAmount(),
              in.smallAmount(),
              CacheLevel.Origin.valueOf(in.text())));
    }
    return List.copyOf(caches);
  }

  static Encoder of(Measure measure) {
    Encoder out = new Encoder();
    out.text(measure.name());
    out.text(measure.meaning());
    out.text(measure.opened());
    out.text(measure.unit().name());
    out.text(measure.basis().name());
    out.text(measure.scope().name());
    out.number(measure.period());
    out.number(measure.frequencyHz());
    out.number(measure.precision());
    out.text(measure.about());
    out.text(measure.caveat());
    return out;
  }

  static Measure measure(Decoder in) {
    return new Measure(
        in.text(),
        in.text(),
        in.text(),
        Unit.valueOf(in.text()),
        Basis.valueOf(in.text()),
        Scope.valueOf(in.text()),
        in.amount(),
        in.amount(),
        in.smallAmount(),
        in.text(),
        in.text());
  }

  static Encoder of(Metric metric) {
    Encoder out = new Encoder();
    out.text(metric.name());
    out.text(metric.formula());
    out.text(metric.about());
    out.text(metric.unit());
    out.flag(metric.featured());
    return out;
  }

  static Metric metric(Decoder in) {
    return new Metric(in.text(), in.text(), in.text(), in.text(), in.flag());
  }

  static Encoder of(ProcessImage process) {
    Encoder out = new Encoder();
    out.number(process.pid());
    out.text(process.program());
    out.flag(process.selected());
    return out;
  }

  static ProcessImage process(Decoder in) {
    return new ProcessImage((int) in.number(), in.text(), in.flag());
  }

  static Encoder of(Context context) {
    Encoder out = new Encoder();
    out.number(context.process());
    out.number(context.thread());
    out.number(context.tid());
    return out;
  }

  static Context context(Decoder in, int processes) {
    return new Context(in.index(processes), in.smallAmount(), (int) in.number());
  }

  static Encoder of(CodeModule module) {
    Encoder out = new Encoder();
    out.text(module.path());
    out.text(module.buildId());
    return out;
  }

  static CodeModule module(Decoder in) {
    return new CodeModule(in.text(), in.text());
  }

  static Encoder of(Location location, ToIntFunction<String> strings) {
    Encoder out = new Encoder();
    out.number(location.module());
    out.number(location.fileOffset());
    out.number(strings.applyAsInt(location.symbol()));
    out.number(location.frames().size());
    for (Frame frame : location.frames()) {
      out.number(strings.applyAsInt(frame.routine()));
      out.number(strings.applyAsInt(frame.fullName()));
      out.number(strings.applyAsInt(frame.routineFile()));
      out.number(strings.applyAsInt(frame.file()));
      out.number(frame.line());
      out.number(frame.column());
    }
    out.number(strings.applyAsInt(location.producer()));
    out.flag(location.unoptimised());
    for (Frame frame : location.frames()) {
      if (frame.line() == 0) {
        out.number(frame.nearLine());
      }
    }
    return out;
  }

  static Location location(Decoder in, int modules, List<String> strings) {
    int module = in.index(modules);
    long fileOffset = in.number();
    String symbol = string(in, strings);
    Frame[] frames = new Frame[in.length()];
    for (int i = 0; i < frames.length; i++) {
      frames[i] =
          new Frame(
              string(in, strings),
              string(in, strings),
              string(in, strings),
              string(in, strings),
              in.smallAmount(),
              in.smallAmount());
    }
    String producer = in.hasMore() ? string(in, strings) : "";
    boolean unoptimised = in.hasMore() && in.flag();
    for (int i = 0; i < frames.length && in.hasMore(); i++) {
      Frame f = frames[i];
      if (f.line() == 0) {
        frames[i] =
            new Frame(
                f.routine(),
                f.fullName(),
                f.routineFile(),
                f.file(),
                0,
                f.column(),
                in.smallAmount());
      }
    }
    return new Location(module, fileOffset, symbol, List.of(frames), producer, unoptimised);
  }

  static String string(Decoder in, List<String> strings) {
    return strings.get(in.index(strings.size()));
  }

  static Encoder of(StackNode node) {
    Encoder out = new Encoder();
    out.number(node.caller());
    out.number(node.location());
    if (node.object() != StackNode.NO_OBJECT) {
      out.number(node.object());
    }
    return out;
  }

  static StackNode stack(Decoder in, int stacks, int locations, int objects) {
    long caller = in.number();
    boolean top = caller == StackNode.ROOT || caller == StackNode.TRUNCATED;
    return new StackNode(
        top ? (int) caller : Decoder.checkIndex(caller, stacks),
        in.index(locations),
        in.hasMore() ? in.index(objects) : StackNode.NO_OBJECT);
  }

  static Encoder of(SourceText source) {
    Encoder out = new Encoder();
    out.text(source.path());
    out.text(source.text());
    out.flag(source.newerThanBinary());
    out.flag(source.failsChecksum());
    return out;
  }

  static SourceText source(Decoder in) {
    return new SourceText(in.text(), in.text(), in.flag(), in.hasMore() && in.flag());
  }

  static Encoder of(Total total, int firstMeasure) {
    Encoder out = new Encoder();
    out.number((long) firstMeasure + total.measure());
    out.text(total.pmu());
    out.number(total.count());
    out.number(total.enabledNanos());
    out.number(total.runningNanos());
    out.number(total.lostSamples());
    out.number(total.throttles());
    out.number(total.droppedSamples());
    return out;
  }

  static Total total(Decoder in, int measures) {
    return new Total(
        in.index(measures),
        in.text(),
        in.amount(),
        in.amount(),
        in.amount(),
        in.amount(),
        in.amount(),
        in.hasMore() ? in.amount() : 0);
  }

  static Encoder of(Diagnostic diagnostic) {
    Encoder out = new Encoder();
    out.text(diagnostic.level().name());
    out.text(diagnostic.text());
    return out;
  }

  static Diagnostic diagnostic(Decoder in) {
    return new Diagnostic(Diagnostic.Level.valueOf(in.text()), in.text());
  }

  static Encoder of(Ending ending) {
    Encoder out = new Encoder();
    out.number(ending.exitStatus());
    out.number(ending.signal());
    out.number(ending.wallNanos());
    out.number(ending.userNanos());
    out.number(ending.systemNanos());
    return out;
  }

  static Encoder ofRepetition(boolean simulated, Ending ending) {
    Encoder out = of(ending);
    out.flag(simulated);
    return out;
  }

  static Repetition repetition(Decoder in, int processes, List<Total> totals) {
    Ending ending = ending(in);
    return new Repetition(processes, in.flag(), ending, totals);
  }

  static Ending ending(Decoder in) {
    return new Ending(in.smallAmount(), in.smallAmount(), time(in), time(in), time(in));
  }

  private static long time(Decoder in) {
    return Math.max(Ending.UNKNOWN_TIME, in.number());
  }
}
