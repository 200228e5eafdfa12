package jcollect.readers.imports;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jcollect.events.base.OsText;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other people's recordings, against what perf 6.1 reports of them. */
class RealRecordingsIT {
  @Test
  void totalsAndTopModulesArePerfs() throws IOException {
    Map<String, List<List<String>>> byFile = new TreeMap<>();
    Files.readAllLines(Imported.shared("perf-data/expected.tsv")).stream()
        .skip(1)
        .map(line -> List.of(line.split("\t")))
        .forEach(row -> byFile.computeIfAbsent(row.get(0), key -> new ArrayList<>()).add(row));
    assertTrue(byFile.size() >= 10);
    byFile.forEach(
        (name, rows) -> {
          Path file = Imported.shared("perf-data/" + name);
          Imported read = Imported.of(file);
          assertFalse(read.profile().isPartial(), name);
          for (List<String> row : rows) {
            String event = row.get(2);
            assertEquals(
                row.subList(3, 5),
                List.of("" + read.samples(event), "" + read.weight(event)),
                name + " " + event);
            // Where it was not told of the kernel, perf calls samples in it unknown.
            String top =
                row.get(5).replaceFirst("\\[(kernel.kallsyms|unknown)]", CodeModule.KERNEL);
            assertEquals(
                Long.parseLong(row.get(6)),
                weightIn(file, read.profile(), event, top),
                name + " " + event);
          }
        });
  }

  private static long weightIn(Path file, Profile profile, String event, String module) {
    long[] sum = {0};
    try (ProfileSource source =
        new ProfileSource(file.toString(), Imported.options("", List.of()))) {
      source.read(
          batch -> {
            for (int row = 0; row < batch.size(); row++) {
              Location location =
                  profile.locations().get(profile.stacks().get(batch.stack(row)).location());
              boolean wanted =
                  profile.measures().get(batch.measure(row)).name().equals(event)
                      && OsText.baseName(profile.modules().get(location.module()).path())
                          .equals(module);
              sum[0] += wanted ? batch.weight(row) : 0;
            }
          });
    }
    return sum[0];
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"perf-data/cometlake-compressed2-pipe.data", "perf-data/new-perf-plain.data"})
  void thoseTooNewForPerfOpenWhole(String name) {
    Imported read = Imported.of(Imported.shared(name));
    assertFalse(read.profile().isPartial(), read.said());
    assertTrue(read.weight(read.profile().run().lead()) > 0);
    assertTrue(
        read.stacks().keySet().stream().anyMatch(stack -> !stack.endsWith(CodeModule.UNKNOWN)));
  }

  @Test
  void armsMissesAreNotOfTheLastLevel() {
    assertEquals(
        "L1D_MISSES",
        Imported.of(Imported.shared("perf-data/aarch64-cache-3events.data"))
            .meaning("cache-misses"));
  }

  @Test
  void theProcessorsRecordOfCallsGivesCallers() {
    assertTrue(
        Imported.of(Imported.shared("perf-data/coffeelake-lbr-callstack.data"))
            .stacks()
            .keySet()
            .stream()
            .anyMatch(stack -> stack.matches(".*vector_static[^>]*>[^>]*vector_static.*")));
  }
}
