package jcollect.collector.counters;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.collector.machine.CoreKind;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Refusal;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.TopDown;
import jcollect.events.profile.Metric;

/**
 * The top-down formulas that fit this machine, and their events.
 *
 * <p>On a hybrid chip each kind of core counts the four classes of slot with its own events, and
 * the shares are of their sums. So they describe the whole run, wherever it ran.
 */
public final class TopDownEvents {
  private final Machine machine;
  private final Optional<TopDown> model;
  private final List<Metric> metrics;
  private final Set<String> inputs;

  public TopDownEvents(Machine machine) {
    this.machine = machine;
    boolean alike =
        machine.kinds().stream().map(kind -> kind.family().id()).distinct().count() == 1;
    model = alike ? machine.kinds().get(0).family().topDown() : Optional.of(TopDown.ofSlots());
    metrics =
        model
            .filter(any -> machine.hasCorePmu())
            .map(found -> found.metrics(this::canCount))
            .orElse(List.of());
    inputs = TopDown.inputs(metrics, false);
  }

  public Set<String> inputs() {
    return inputs;
  }

  public String source() {
    return model.map(TopDown::source).orElse("");
  }

  /** The shares, and the metrics beneath them; none if the machine has no formulas. */
  public List<Metric> metrics() {
    return metrics;
  }

  /** Why there are no metrics. */
  public Refusal refusal() {
    if (!machine.hasCorePmu()) {
      return Refusal.noPmu(machine);
    }
    return new Refusal(
        "no top-down events are known for "
            + machine.kinds().get(0).family().name()
            + "; they are for Intel from Sandy Bridge, AMD from Zen 4 and Neoverse",
        "-hwtime gives instructions per cycle, and -dcache and -branch the usual causes of a low"
            + " figure");
  }

  /** The events that should share the counters at one time, group by group; cycles among them. */
  public Collection<List<String>> groups() {
    return Stream.concat(Stream.of("CPU_CLK_UNHALTED"), inputs.stream())
        .collect(Collectors.groupingBy(name -> model.orElseThrow().groupOf(name)))
        .values();
  }

  /** One of the inputs that is no standard event, in any letter case. */
  Optional<TopDown.Event> event(String name) {
    return model.flatMap(found -> found.event(name)).filter(event -> inputs.contains(event.name()));
  }

  Optional<EventCode> codeOn(CoreKind kind, String name) {
    return kind.family()
        .topDown()
        .flatMap(own -> own.event(name))
        .filter(event -> !event.needsSmt() || machine.sharesCores())
        .flatMap(event -> event.code().or(() -> kind.pmu().code(name)));
  }

  /**
   * One that only some kinds of core have gives its share only in a run that keeps to those, as the
   * report says.
   */
  private boolean canCount(String name) {
    return machine.kinds().stream().anyMatch(kind -> codeOn(kind, name).isPresent());
  }
}
