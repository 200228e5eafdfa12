package jcollect.collector.counters;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import jcollect.collector.machine.Machine;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.CpuId;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.Family;
import jcollect.events.catalog.Processors;
import jcollect.events.catalog.TopDown;
import jcollect.events.formula.Derivation;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Metric;
import jcollect.testing.FakeSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The codes of recent processors, of NUMA and of top-down, as the vendors' tables have them. */
class FamiliesTest {
  @TempDir Path root;

  private HardwareEvent resolve(String spec) {
    return new EventResolver(new Machine(root, new BitSet()), new Catalog(List.of()))
        .resolve(EventSpec.parse(spec));
  }

  @ParameterizedTest
  @CsvSource({
    "GenuineIntel, 6, 0xb6, cpu, crestmont",
    "GenuineIntel, 6, 0xdd, cpu, clearwaterforest",
    "GenuineIntel, 6, 0xcc, cpu_core, cougarcove",
    "GenuineIntel, 6, 0xd5, cpu_atom, darkmont",
    "GenuineIntel, 18, 1, cpu_core, coyotecove",
    "GenuineIntel, 18, 3, cpu_atom, arcticwolf",
    "GenuineIntel, 19, 1, cpu, intel",
    "AuthenticAMD, 26, 0xd0, cpu, zen5",
    "AuthenticAMD, 26, 0x50, cpu, zen6",
    "AuthenticAMD, 26, 0x88, cpu, zen6",
    "0x6d, 2, 0xd49, armv8_pmuv3_0, neoverse-n2",
    "0x41, 3, 0xd49, armv8_pmuv3_0, neoverse-n2-r0p3",
    "0x41, 0x12, 0xd40, armv8_pmuv3_0, neoverse-v1",
    "0x46, 0, 3, armv8_pmuv3_0, monaka",
    "0x4e, 0, 0x10, armv8_pmuv3_0, olympus",
    "0xc0, 0, 0xac4, armv8_pmuv3_0, ampereonex"
  })
  void processorsFindTheirFamily(String vendor, int family, int model, String pmu, String id) {
    assertEquals(id, Processors.identify(new CpuId(vendor, family, model), pmu).id());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "intel 0x3e|REMOTE_FILLS|rcd3",
        "intel 0x4f|REMOTE_FILLS|r4d3",
        "intel 0x55|REMOTE_FILLS|r2d3",
        "intel 0x8f|LOCAL_FILLS|r1d3",
        "intel 0xdd|REMOTE_FILLS|r2d3",
        "hybrid 0x97|REMOTE_FILLS|''",
        "amd 23 0x31|REMOTE_FILLS|r4043",
        "amd 26 0x50|LOCAL_FILLS|r844",
        "amd 26 0x50|L1I_MISSES|r20000df9c",
        "amd 26 0x50|L1I_REFS|''",
        "arm 0x41 0xd4f|REMOTE_FILLS|type 8:0x31",
        "arm 0x41 0xd4f|LOCAL_FILLS|''",
        "intel 0x8f|int_misc.uop_dropping|r10ad",
        "intel 0xaf|topdown-retiring|r72",
        "intel 0xdd|topdown-be-bound|r2a4",
        "arm 0xc0 0xac4|STALL_BACKEND_TLB|type 8:0x8167"
      })
  void eventsHaveTheirCodes(String processor, String event, String codes) {
    FakeSystem.of(root, processor);
    assertEquals(codes, resolve(event).opened());
  }

  @Test
  void nothingIsRemoteOnOneNode() {
    FakeSystem system =
        FakeSystem.of(root, "intel 0x55").put("sys/devices/system/node/online", "0");
    assertContains(resolve("REMOTE_FILLS").missing().orElseThrow().cause(), "one NUMA node");
    system.put("sys/devices/system/node/online", "0-1");
    assertEquals("r2d3", resolve("REMOTE_FILLS").opened());
  }

  /** A parent's file may hold the name with a code that is wrong for this core. */
  @Test
  void onlyEventsThatTheFormulasUseAreTakenFromThem() {
    FakeSystem.of(root, "intel 0x8f");
    assertTrue(
        new TopDownEvents(new Machine(root, new BitSet()))
            .event("INT_MISC.CLEARS_COUNT")
            .isEmpty());
  }

  @Test
  void everyFamilysSharesCanBeWorkedOutAndAreExplained() {
    int withShares = 0;
    for (Family family : Processors.families()) {
      List<Metric> metrics = family.topDown().map(TopDown::metrics).orElse(List.of());
      MetricBook book = new MetricBook();
      book.addAll(metrics);
      for (Metric metric : metrics) {
        Derivation derived = book.derive(metric, name -> false);
        double[] counts = new Random(1).doubles(derived.inputs().size(), 1, 2).toArray();
        assertTrue(Double.isFinite(derived.evaluate(counts, Map.of())), family.id() + metric);
        assertTrue(metric.about().endsWith("."), family.id() + metric);
      }
      Set<String> level1 = Set.of("RETIRING", "BAD_SPECULATION", "FRONTEND_BOUND", "BACKEND_BOUND");
      boolean whole = level1.stream().allMatch(name -> book.find(name).isPresent());
      assertEquals(
          family.topDown().isPresent(),
          whole || book.find("BACKEND_IDLE").isPresent(),
          family.id());
      withShares += whole ? 1 : 0;
    }
    assertTrue(withShares > 25, "only " + withShares);
  }
}
