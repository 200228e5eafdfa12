package jcollect.collector.count;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jcollect.collector.perf.Counter;
import jcollect.events.catalog.EventCode;
import jcollect.events.profile.Scope;
import jcollect.events.profile.Total;
import jcollect.readers.perf.PerfAttr;
import org.junit.jupiter.api.Test;

class ScalerTest {
  private static final long S = 1_000_000_000;
  private static final List<String> HYBRID = List.of("cpu_core", "cpu_atom");

  private final List<String> written = new ArrayList<>();

  private static Counter counter(int measure, String pmu) {
    return new Counter(
        measure, pmu, new BitSet(), PerfAttr.counting(new EventCode(4, measure), Scope.USER));
  }

  private static Scaler scaler(List<String> kinds, Counter... each) {
    return new Scaler(new Groups(List.of(each).stream().map(List::of).toList()), kinds);
  }

  private Scaler.Row row(Scaler scaler) {
    return scaler
    .new Row(
        (measure, events, nanos, estimated) ->
            written.add(measure + (estimated ? " estimated " : " counted ") + events));
  }

  @Test
  void eachPhaseIsScaledByItsOwnRate() {
    Scaler scaler = scaler(List.of("cpu"), counter(0, "cpu"));
    Scaler.Row row = row(scaler);
    row.advance(new long[] {1, 4 * S, S, 1000}, true);
    row.advance(new long[] {1, 5 * S, 2 * S, 1010}, true);
    row.finish();
    assertEquals(List.of("0 counted 1000", "0 estimated 3000", "0 counted 10"), written);
    assertEquals(List.of(new Total(0, "cpu", 1010, 5 * S, 2 * S)), scaler.totals(true));
  }

  @Test
  void aRateIsNotTakenFromAnInstant() {
    Scaler.Row row = row(scaler(List.of("cpu"), counter(0, "cpu")));
    row.advance(new long[] {1, S, 1000, 50}, true);
    row.advance(new long[] {1, 2 * S, S, 100}, true);
    assertEquals(List.of("0 counted 50", "0 counted 50", "0 estimated 100"), written);
  }

  @Test
  void aRowWithoutACounterHasOnlyAnEstimateFromTheOthers() {
    Scaler scaler = scaler(List.of("cpu"), counter(0, "cpu"));
    row(scaler).advance(new long[] {1, S, S, 1000}, true);
    Scaler.Row unlucky = row(scaler);
    unlucky.advance(new long[] {1, S / 100, 0, 0}, true);
    unlucky.finish();
    assertEquals(List.of("0 counted 1000", "0 estimated 10"), written);
  }

  @Test
  void aPauseIsInNoRowAndNoTotal() {
    Scaler scaler = scaler(List.of("cpu"), counter(0, "cpu"));
    Scaler.Row row = row(scaler);
    row.advance(new long[] {1, S, S, 700}, false);
    row.advance(new long[] {1, 2 * S, 2 * S, 1000}, true);
    assertEquals(List.of("0 counted 300"), written);
    assertEquals(List.of(new Total(0, "cpu", 300, S, S)), scaler.totals(true));
  }

  @Test
  void kindsOfCoreAreAddedAndNotScaled() {
    Scaler scaler = scaler(HYBRID, counter(0, "cpu_core"), counter(0, "cpu_atom"));
    Scaler.Row row = row(scaler);
    row.advance(new long[] {1, 4 * S, 3 * S, 900, 1, 4 * S, S, 100}, true);
    row.finish();
    assertEquals(List.of("0 counted 900", "0 counted 100"), written);
  }

  @Test
  void turnsOnOneKindAreScaledToTheTimeSpentThere() {
    Scaler scaler =
        scaler(HYBRID, counter(0, "cpu_core"), counter(0, "cpu_atom"), counter(1, "cpu_core"));
    Scaler.Row row = row(scaler);
    row.advance(new long[] {1, 4 * S, 3 * S, 900, 1, 4 * S, S, 100, 1, 4 * S, S, 50}, true);
    row.finish();
    assertEquals(
        List.of(
            "0 counted 900", "0 counted 100", "1 counted 50", "1 estimated 100", "1 estimated 0"),
        written);
    assertEquals(new Total(1, "cpu_atom", 0, S, 0), scaler.totals(true).get(3));
  }

  @Test
  void aLeaderThatOnlyServesItsGroupIsNotReported() {
    Groups groups =
        new Groups(List.of(List.of(counter(Counter.AUXILIARY, "cpu"), counter(0, "cpu"))));
    row(new Scaler(groups, List.of("cpu"))).advance(new long[] {2, S, S, 6000, 1500}, true);
    assertEquals(List.of("0 counted 1500"), written);
  }
}
