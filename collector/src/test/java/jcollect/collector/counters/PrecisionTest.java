package jcollect.collector.counters;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import jcollect.collector.machine.Machine;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.EventSpec;
import jcollect.testing.FakeSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What may be asked of an event's samples, and what must lead its group. */
class PrecisionTest {
  @TempDir Path root;

  private List<HardwareEvent.Target> targets(String spec) {
    return new EventResolver(new Machine(root, new BitSet()), new Catalog(List.of()))
        .resolve(EventSpec.parse(spec))
        .targets();
  }

  /** From the fields PEBS, Precise and Data_LA of Intel's event lists, for each kind of core. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "intel 0x1a|LLC_LOAD_MISSES|2",
        "intel 0x1a|INST_RETIRED|0",
        "intel 0x2d|L1D_REFS|2",
        "intel 0x2d|L1D_MISSES|0",
        "intel 0x3e|LLC_LOAD_MISSES|2",
        "intel 0x3e|mem-loads|2+address",
        "intel 0x3f|LLC_LOAD_MISSES|2+address",
        "intel 0x4f|FP_INST_X1|0",
        "intel 0x55|LLC_MISSES|0",
        "intel 0x55|cache-misses|0",
        "intel 0x55|L2_MISSES|0",
        "intel 0x55|DTLB_MISSES|0",
        "intel 0x55|cycles|0",
        "intel 0x55|instructions|0",
        "intel 0x55|BRANCH_MISSES|0",
        "intel 0x55|L1D_MISSES|2+address",
        "intel 0x55|LLC_LOAD_MISSES|2+address",
        "intel 0x55|r82d0|2+address",
        "intel 0x55|r10082d0|0",
        "intel 0x55|r4c5|2",
        "intel 0x55|r1234|0",
        "intel 0x6a|instructions|2",
        "intel 0x8f|BRANCH_MISSES|2",
        "intel 0x8f|FP_INST_X8|0",
        "intel 0x8f|LLC_MISSES|0",
        "intel 0xfe|r20d1|0",
        "hybrid 0x97|LLC_LOAD_MISSES|2+address 2+address",
        "hybrid 0xaa|L1D_MISSES|2+address 2",
        "hybrid 0xaa|instructions|2 2",
        "amd 25 0x11|instructions|0",
        "amd 25 0x11|r20d1|0",
        "arm 0x41 0xd40|L1D_MISSES|0"
      })
  void onlyWhatTheVendorListsIsPreciseOrHasAddresses(
      String processor, String spec, String expected) {
    FakeSystem.of(root, processor);
    assertEquals(
        expected,
        targets(spec).stream()
            .map(target -> target.bestPrecision() + (target.hasAddresses() ? "+address" : ""))
            .collect(Collectors.joining(" ")));
  }

  @Test
  void anEventGetsALeaderWhereThePmuHasOne() {
    FakeSystem system = FakeSystem.of(root, "intel 0x8f");
    assertEquals("", leaderOf("mem-loads"));
    String events = "sys/bus/event_source/devices/cpu/events/";
    system
        .put(events + "mem-loads-aux", "event=0x03,umask=0x82")
        .put(events + "slots", "event=0x00,umask=0x4")
        .put(events + "topdown-be-bound", "event=0x00,umask=0x83");
    assertEquals("r8203", leaderOf("cpu/mem-loads,ldlat=30/"));
    assertEquals("r400", leaderOf("topdown-be-bound"));
    assertEquals("", leaderOf("slots"));
    assertEquals("", leaderOf("L1D_MISSES"));
  }

  private String leaderOf(String spec) {
    return targets(spec).get(0).leader().map(EventCode::describe).orElse("");
  }
}
