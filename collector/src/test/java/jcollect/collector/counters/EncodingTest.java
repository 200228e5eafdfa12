package jcollect.collector.counters;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import jcollect.collector.machine.Machine;
import jcollect.events.base.UserError;
import jcollect.events.catalog.Catalog;
import jcollect.events.catalog.EventCode;
import jcollect.events.catalog.EventSpec;
import jcollect.events.catalog.Family;
import jcollect.events.catalog.Processors;
import jcollect.events.catalog.StandardEvent;
import jcollect.events.profile.Scope;
import jcollect.readers.perf.PerfAttr;
import jcollect.testing.FakeSystem;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a fake {@code /sys} and processor number to the words of {@code perf_event_attr}. */
class EncodingTest {
  @TempDir Path root;

  private Machine machine(String processor) {
    FakeSystem.of(root, processor);
    return new Machine(root, new BitSet());
  }

  private static HardwareEvent resolve(Machine machine, String spec) {
    return new EventResolver(machine, new Catalog(List.of())).resolve(EventSpec.parse(spec));
  }

  private static String codes(HardwareEvent event) {
    return event.targets().stream()
        .map(
            t ->
                t.code().type()
                    + ":"
                    + Long.toHexString(t.code().config())
                    + (t.code().config1() == 0 ? "" : "+" + t.code().config1()))
        .collect(Collectors.joining(" "));
  }

  /** The expected codes are those of the vendors' tables, as type:config for each kind of core. */
  @ParameterizedTest
  @CsvSource({
    "intel 0x1a, nehalem, 4:412e, 4:4f2e",
    "intel 0x2c, westmere, 4:412e, 4:4f2e",
    "intel 0x2d, sandybridge, 4:412e, 4:4f2e",
    "intel 0x3e, ivybridge, 4:412e, 4:4f2e",
    "intel 0x3f, haswell, 4:412e, 4:4f2e",
    "intel 0x4f, broadwell, 4:412e, 4:4f2e",
    "intel 0x55, skylake, 4:412e, 4:4f2e",
    "intel 0x6a, icelake, 4:412e, 4:4f2e",
    "intel 0x8f, sapphirerapids, 4:412e, 4:4f2e",
    "intel 0xad, graniterapids, 4:412e, 4:4f2e",
    "intel 0xfe, intel, 4:412e, 4:4f2e",
    "hybrid 0x97, goldencove+gracemont, 4:412e 10:412e, 4:4f2e 10:4f2e",
    "hybrid 0xaa, redwoodcove+crestmont, 4:412e 10:412e, 4:4f2e 10:4f2e",
    "hybrid 0xbd, lioncove+skymont, 4:412e 10:412e, 4:4f2e 10:4f2e",
    "amd 23 0x01, zen1, 4:4843, 4:5a43",
    "amd 23 0x31, zen2, 4:4843, 4:5a43",
    "amd 25 0x01, zen3, 4:4843, 4:5e43",
    "amd 25 0x11, zen4, 4:4843, 4:5e43",
    "amd 26 0x02, zen5, 4:4843, 4:5e43",
    "amd 21 0x01, generic, '', ''",
    "arm 0x41 0xd0c, neoverse-n1, 8:37, 8:36",
    "arm 0x41 0xd40, neoverse-v1, 8:37, 8:36",
    "arm 0x41 0xd49, neoverse-n2, 8:37, 8:36",
    "arm 0x41 0xd4f, neoverse-v2, 8:37, 8:36",
    "arm 0x41 0xd8e, neoverse-n3, 8:37, 8:36",
    "arm 0x41 0xd84, neoverse-v3, 8:37, 8:36",
    "arm 0x46 0x001, a64fx, 8:17, 8:16",
    "arm 0x41 0xd08, armv8, '', ''"
  })
  void eachFamilyHasItsOwnLastLevel(
      String processor, String family, String misses, String references) {
    Machine machine = machine(processor);
    assertEquals(family, machine.describe().family());
    assertEquals(misses, codes(resolve(machine, "LLC_MISSES")));
    assertEquals(references, codes(resolve(machine, "llc_refs")));
    assertEquals(
        processor.startsWith("hybrid") ? "0:400000001 0:a00000001" : "0:1",
        codes(resolve(machine, "INST_RETIRED")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "intel 0x55|Cache-Misses:u|cache-misses|LLC_MISSES|0:3",
        "amd 25 0x01|cache-misses|cache-misses|''|0:3",
        "arm 0x41 0xd0c|cache-misses|cache-misses|L1D_MISSES|0:3",
        "amd 21 0x01|LLC-load-misses|LLC-load-misses|''|''",
        "intel 0x55|l1-DCACHE-load-misses|L1-dcache-load-misses|''|3:10000",
        "intel 0x55|R412E|r412e|LLC_MISSES|4:412e",
        "amd 25 0x01|r412e|r412e|''|4:412e",
        "intel 0x55|CPU/EVENT=0x2E,Umask=0x41/|CPU/EVENT=0x2E,Umask=0x41/|LLC_MISSES|4:412e",
        "amd 25 0x01|cpu/event=0x18e,umask=24,edge,name=mine/|mine|''|4:10004188e",
        "hybrid 0x97|cpu_atom/r12/|cpu_atom/r12/|''|10:12",
        "intel 0x55|MEM-LOADS|mem-loads|''|4:1cd+3",
        "intel 0x55|cpu/mem-loads,ldlat=64/|cpu/mem-loads,ldlat=64/|''|4:1cd+64",
        "intel 0x55|papi_l3_tcm|PAPI_L3_TCM|LLC_MISSES|4:412e",
        "intel 0x55|longest_lat_cache.miss|LONGEST_LAT_CACHE.MISS|LLC_MISSES|4:412e",
        "intel 0x55|LLC_MISSES:1000:0x41|LLC_MISSES|LLC_MISSES|4:412e",
        "intel 0x55|LLC_MISSES:1000:0x4f|r4f2e|LLC_REFS|4:4f2e"
      })
  void everySpellingGetsItsCodeAndItsTrueMeaning(
      String processor, String spec, String column, String meaning, String expected) {
    HardwareEvent event = resolve(machine(processor), spec);
    assertEquals(
        List.of(column, meaning, expected), List.of(event.name(), event.meaning(), codes(event)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "LLC_MISS|did you mean LLC_MISSES",
        "cpu/evnt=1/|did you mean event",
        "cpu/event=0x100/|does not fit",
        "CPU_TIME:50000:1|no unit mask"
      })
  void whatMeansNothingIsRefused(String spec, String said) {
    assertContains(
        assertThrows(UserError.class, () -> resolve(machine("intel 0x55"), spec)).getMessage(),
        said);
  }

  /** The C compiler, with the kernel's own header, lays out the same attribute. */
  @Test
  void theAttributeIsLaidOutAsTheKernelsHeaderSays() throws IOException {
    Files.writeString(
        root.resolve("a.c"),
        """
        #include <linux/perf_event.h>
        #include <stdio.h>
        #include <time.h>
        int main(void) {
          struct perf_event_attr a = {.type = 4, .size = PERF_ATTR_SIZE_VER5, .config = 0x412e, .config1 = 5, .config2 = 6,
            .sample_period = 1000, .precise_ip = 2, .exclude_kernel = 1, .exclude_hv = 1, .sample_id_all = 1,
            .disabled = 1, .inherit = 1, .enable_on_exec = 1, .build_id = 1, .use_clockid = 1, .clockid = CLOCK_MONOTONIC,
            .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME};
          for (int i = 0; i < PERF_ATTR_SIZE_VER5; i++) printf("%02x", ((unsigned char *)&a)[i]);
        }
        """);
    PerfAttr attr =
        PerfAttr.counting(new EventCode(4, 0x412e, 5, 6), Scope.USER)
            .sampled(1000)
            .withPrecision(2)
            .with(
                PerfAttr.DISABLED | PerfAttr.INHERIT | PerfAttr.ENABLE_ON_EXEC | PerfAttr.BUILD_ID);
    assertEquals(Shell.output(root, "gcc a.c && ./a.out"), HexFormat.of().formatHex(attr.bytes()));
  }

  @Test
  void libpfmAgreesWhereverItKnowsTheEvent() throws IOException {
    Files.writeString(
        root.resolve("a.c"),
        """
        #include <perfmon/pfmlib_perf_event.h>
        #include <stdio.h>
        int main(int count, char **names) {
          struct perf_event_attr a = {.size = sizeof a};
          if (pfm_initialize()) return 1;
          for (int i = 1; i < count; i++)
            printf("%lx\\n", pfm_get_perf_event_encoding(names[i], PFM_PLM3, &a, 0, 0) ? 0 : a.config & ~0x530000ul);
        }
        """);
    Shell.output(root, "gcc a.c -lpfm");
    int compared = 0;
    for (Family family : Processors.families()) {
      List<String> events =
          StandardEvent.all().stream()
              .map(StandardEvent::name)
              .filter(e -> !family.libpfmName(e).isEmpty())
              .toList();
      if (!family.libpfmPmu().isEmpty()) {
        String names = events.stream().map(family::libpfmName).collect(Collectors.joining(" "));
        assertEquals(
            events.stream()
                .map(event -> Long.toHexString(family.entry(event).orElseThrow().code().config()))
                .toList(),
            Shell.output(root, "LIBPFM_FORCE_PMU=" + family.libpfmPmu() + " ./a.out " + names)
                .lines()
                .toList(),
            family.id() + " " + events);
        compared += events.size();
      }
    }
    assertTrue(compared > 100, "only " + compared);
  }
}
