package jcollect.analysis.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.bounds.Meter;
import jcollect.analysis.naming.DataArray;
import jcollect.analysis.query.BoundMetric;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.report.SystemTime;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.Cause;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Measure;
import org.jspecify.annotations.Nullable;

/** {@code jprof advise}: why the hot loops miss, and what to try. */
public final class AdviceReport {
  private static final int FINDINGS = 5;
  private static final double LEAST_GAIN = 0.02;
  private static final String TIME =
      "Gains are estimates, and upper ones. Time the two builds, and compare their results, with"
          + " jcollect -before './old ARGS' -after './new ARGS'.";

  /**
   * One piece of advice, in short.
   *
   * @param place its line is where the misses are, or 0
   */
  public record Piece(String heading, Frame place) {}

  private final ProfileReport report;
  private final Dataset data;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Table> closing = new ArrayList<>();
  private final List<Diagnostic> caveats = new ArrayList<>();
  private final String basis;
  private final Meter meter;
  private @Nullable HotLoops hotLoops;
  private Optional<Table> checking = Optional.empty();

  /** Takes the profile's name, for the command that checks a change. */
  public AdviceReport(ProfileReport report, String name) {
    this.report = report;
    data = report.data();
    meter = new Meter(report);
    List<Level> levels = Level.all(data);
    basis =
        levels.isEmpty()
            ? new CounterAdvice(report, meter).event().measure().basis().word()
            : data.simulatedBasis();
    if (levels.isEmpty()) {
      withoutCauses();
    } else {
      withCauses(levels, name);
    }
    int top = report.view().top().orElse(FINDINGS);
    if (top > 0 && entries.size() > top) {
      caveats.add(
          Diagnostic.note(
              Numbers.of(entries.size() - top, "smaller finding")
                  + " left out; -top 0 shows all."));
      entries.subList(top, entries.size()).clear();
    }
  }

  private void withCauses(List<Level> levels, String name) {
    HotLoops loops = loops();
    if (loops.references() < Diagnosis.FEWEST_REFERENCES) {
      tooShort("its loops made under " + Numbers.whole(Diagnosis.FEWEST_REFERENCES) + " accesses");
      return;
    }
    List<Finding> findings = new Diagnosis(data, loops).findings(levels);
    Set<HotLoop> reordered = new HashSet<>();
    for (Finding finding : findings) {
      entries.add(entry(finding));
      if (finding.remedy() == Finding.Remedy.INTERCHANGE) {
        reordered.add(finding.loop());
      }
    }
    boolean byTime = !goesByMisses(levels);
    if (byTime) {
      addOtherRemedies(loops.all().stream().filter(loop -> !reordered.contains(loop)).toList());
      rank();
    } else {
      entries.sort(Comparator.comparing(entry -> !isSortedBy(entry.level())));
    }
    closing.add(causes(levels));
    if (entries.isEmpty()) {
      closing.add(
          0,
          Table.saying(
              "Nothing to advise",
              byTime
                  ? "No change of order, layout or flags that jprof knows of would save 2% of the"
                      + " run. jprof bounds shows what holds each loop back."
                  : "No change of order or layout that jprof knows of would avoid many misses."));
    } else {
      List<String> commands = new Commands(data).checking(name);
      checking =
          Optional.of(
              new Table("To check a change, rebuild and run", List.of(), List.of(), commands));
      checking.ifPresent(closing::add);
      caveats.add(Diagnostic.note(TIME));
      caveats.add(
          Diagnostic.note(
              "The avoidable misses are estimates. Dependences are read from the source's text,"
                  + " with different names taken to be different data: see that the results stay"
                  + " the same."));
    }
    Level outer = levels.get(levels.size() > 1 ? 1 : 0);
    long ofUsers =
        loops.all().stream()
            .filter(HotLoop::isUsers)
            .mapToLong(
                loop -> outer.misses(loop.counts()) - outer.misses(loop.counts(), Cause.COLD))
            .sum();
    long inLibraries =
        outer.misses(data.total()) - outer.misses(data.total(), Cause.COLD) - ofUsers;
    if (report.view().routine().isEmpty() && 2 * inLibraries > outer.misses(data.total())) {
      caveats.add(
          Diagnostic.note(
              "Most misses of "
                  + outer.name()
                  + " are in system libraries, on which there is no advice. jprof -by routine,array"
                  + " shows them."));
    }
  }

  private boolean goesByMisses(List<Level> levels) {
    return levels.stream().map(Level::name).anyMatch(this::isSortedBy);
  }

  private boolean isSortedBy(String level) {
    return report.view().sort().equalsIgnoreCase(level + "_MISSES");
  }

  private void addOtherRemedies(List<HotLoop> loops) {
    double cold = meter.costs().event(data.total(), "LLC_COLD");
    Map<String, Entry> hugePagesByArray = new LinkedHashMap<>();
    for (HotLoop loop :
        Sorting.largestFirst(loops.stream().filter(HotLoop::isUsers).toList(), HotLoop::time)) {
      MemoryRemedies memory = new MemoryRemedies(loop, meter.costs());
      if (loop.time() >= leastGain()) {
        memory.prefetch().ifPresent(entries::add);
        new CompilerRemedies(data, loop).entry().ifPresent(entries::add);
        memory
            .hugePages()
            .ifPresent(
                entry ->
                    hugePagesByArray.merge(
                        entry.array(), entry, (a, b) -> a.gain() >= b.gain() ? a : b));
      }
      SystemTime.ofProgram(data)
          .ifPresent(kernel -> memory.reuse(kernel / cold).ifPresent(entries::add));
    }
    entries.addAll(hugePagesByArray.values());
  }

  /**
   * The model's time is the same in every run and the kernel's is not, so the kernel's would make
   * the advice on a simulated run come and go.
   */
  private double leastGain() {
    return LEAST_GAIN * (meter.isModelled() ? meter.seconds(data.total()) : meter.runSeconds());
  }

  /** By the time that could be saved, where that is known. */
  private void rank() {
    entries.removeIf(entry -> entry.gain() < leastGain());
    entries.sort(Sorting.largestFirst(Entry::gain));
  }

  private void withoutCauses() {
    CounterAdvice counters = new CounterAdvice(report, meter);
    if (counters.isTooShort()) {
      tooShort(
          "it has under "
              + BoundMetric.FEWEST_SAMPLES
              + " samples of "
              + counters.event().column().name());
    } else {
      if (data.findMeasure(Measure.MODEL_CORE_TIME).isPresent()) {
        addOtherRemedies(loops().all());
        rank();
      }
      entries.addAll(0, counters.entries());
    }
    caveats.addAll(report.remarkAdvice());
    caveats.add(
        Diagnostic.warning(
            "This profile has no causes of misses. For arrays, causes and remedies, run on a short"
                + " input: "
                + new Commands(data).explaining("causes.out")
                + "; then: jprof advise causes.out"));
  }

  private void tooShort(String why) {
    caveats.add(
        Diagnostic.warning(
            "The run is too short to judge: " + why + ". Give it a larger input, or more steps."));
  }

  private Entry entry(Finding finding) {
    Frame frame = finding.loop().frame;
    Frame position = finding.walks().get(0).position;
    DataArray array = finding.arrays().get(0);
    String level = finding.level().name();
    double gain = new Gains(finding.loop()).of(finding);
    String misses =
        finding.cause() == Cause.SHARING
            ? "threads share lines of " + array.quoted()
            : "about "
                + Numbers.amount((double) finding.weight(), "", true)
                + " "
                + finding.cause().word()
                + " misses of "
                + level
                + " in "
                + array.quoted()
                + " could be avoided ("
                + Numbers.percent(finding.weight() / (double) finding.level().misses(data.total()))
                + " of "
                + level
                + "'s)";
    boolean tellsOfMisses =
        !Double.isNaN(gain)
            && finding.cause() != Cause.SHARING
            && finding.weight() >= Diagnosis.FEWEST_MISSES;
    List<String> paragraphs =
        new ArrayList<>(
            List.of(
                finding.evidence()
                    + origin(array)
                    + (tellsOfMisses ? " A" + misses.substring(1) + "." : ""),
                "Try: " + finding.advice()));
    CompilersView compiler = new CompilersView(data, frame);
    if (finding.cause() == Cause.SHARING) {
      paragraphs.add(
          "On real cores each such write can miss. Simulated threads meet far less often, so the"
              + " misses cannot be counted here.");
    } else {
      Stream.of(compiler.ofOrder(), compiler.ofStrides())
          .flatMap(Optional::stream)
          .forEach(paragraphs::add);
    }
    boolean sameFile =
        position.file().equals(frame.file())
            && (frame.line() == 0 || position.line() >= frame.line());
    return new Entry(
        frame,
        sameFile ? position.line() : frame.line(),
        array.name(),
        level,
        finding.cause().word(),
        finding.remedy().word(),
        Double.isNaN(gain) ? misses : Entry.saving(finding.loop(), gain),
        finding.evidence(),
        finding.advice(),
        finding.cause() == Cause.SHARING ? OptionalLong.empty() : OptionalLong.of(finding.misses()),
        finding.avoidable(),
        finding.loop().time(),
        gain,
        paragraphs);
  }

  /** The loop may know the array by another name. */
  private static String origin(DataArray array) {
    return array.isVariable() && !array.isStatic()
        ? " (" + array.quoted() + " is allocated at " + array.origin() + ".)"
        : "";
  }

  private Cell count(long misses) {
    return data.hasEstimates()
        ? Cell.of(Numbers.amount((double) misses, "", true), (double) misses)
        : new Cell.Whole(misses);
  }

  private Table causes(List<Level> levels) {
    TableBuilder<Level> table = new TableBuilder<Level>(true).key("level", Level::name);
    table.figure("misses", level -> count(level.misses(data.total())));
    for (Cause cause : Cause.among(data.measures())) {
      table.figure(cause.word(), level -> count(level.misses(data.total(), cause)));
    }
    return table.build("All misses by cause (" + basis + ")", levels, 0);
  }

  /** Gathered when first needed, since that visits every cell of the profile. */
  HotLoops loops() {
    if (hotLoops == null) {
      hotLoops = new HotLoops(report, meter, true);
    }
    return hotLoops;
  }

  List<Entry> entries() {
    return entries;
  }

  /** The pieces of advice. Their tables open the report, in this order. */
  public List<Piece> pieces() {
    return entries.stream()
        .map(
            entry ->
                new Piece(entry.heading(), entry.frame().at(entry.frame().file(), entry.line())))
        .toList();
  }

  /** The table of the report whose sentences are the commands that check a change. */
  public Optional<Table> checkingCommands() {
    return checking;
  }

  private int firstOfLoop(int entry) {
    return IntStream.rangeClosed(0, entry)
        .filter(i -> entries.get(i).frame().equals(entries.get(entry).frame()))
        .findFirst()
        .orElseThrow();
  }

  public Report full() {
    return report.briefly(
        () ->
            Stream.concat(
                    IntStream.range(0, entries.size())
                        .mapToObj(i -> entries.get(i).forPeople(i + 1, firstOfLoop(i) + 1, data)),
                    closing.stream())
                .toList(),
        () -> Entry.forPrograms(entries, basis, meter.timeBasis()),
        caveats);
  }
}
