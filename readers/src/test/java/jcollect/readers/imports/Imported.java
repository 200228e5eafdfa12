package jcollect.readers.imports;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jcollect.events.base.Environment;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;
import jcollect.readers.imports.foreign.ImportOptions;
import jcollect.testing.Shell;

/** A foreign file, read within the test's own process. */
record Imported(Profile profile, Map<String, long[]> sums, Map<Integer, Long> byStack) {
  static Imported of(Path file) {
    return of(file.toString(), "", List.of());
  }

  static Imported of(String name, String cpu, List<String> environment) {
    Map<Integer, long[]> byMeasure = new HashMap<>();
    Map<Integer, Long> byStack = new HashMap<>();
    try (ProfileSource source = new ProfileSource(name, options(cpu, environment))) {
      Profile profile =
          source.read(
              batch -> {
                for (int row = 0; row < batch.size(); row++) {
                  long[] sum = byMeasure.computeIfAbsent(batch.measure(row), key -> new long[2]);
                  sum[0] += batch.weight(row);
                  sum[1] += batch.observations(row);
                  byStack.merge(
                      batch.stack(row), batch.measure(row) == 0 ? batch.weight(row) : 0, Long::sum);
                }
              });
      Map<String, long[]> sums = new LinkedHashMap<>();
      for (int i = 0; i < profile.measures().size(); i++) {
        sums.put(profile.measures().get(i).name(), byMeasure.getOrDefault(i, new long[2]));
      }
      return new Imported(profile, sums, byStack);
    }
  }

  static ImportOptions options(String cpu, List<String> environment) {
    return new ImportOptions(cpu, "", "", true, true, true, new Environment(environment));
  }

  /** A file under ../shared/data; the test is skipped where that is absent. */
  static Path shared(String name) {
    Path data = Shell.ROOT.resolve("../shared/data");
    assumeTrue(
        Files.isDirectory(data),
        "other people's recordings are in ../shared/data, which is absent");
    return data.resolve(name);
  }

  long weight(String event) {
    return requireNonNull(sums.get(event), () -> event + " is not among " + sums.keySet())[0];
  }

  long samples(String event) {
    return requireNonNull(sums.get(event))[1];
  }

  Map<String, Long> weights() {
    return sums.keySet().stream().collect(Collectors.toMap(name -> name, this::weight));
  }

  String meaning(String event) {
    return profile.measures().stream()
        .filter(measure -> measure.name().equals(event))
        .findFirst()
        .orElseThrow()
        .meaning();
  }

  String said() {
    return profile.diagnostics().stream().map(Diagnostic::text).collect(Collectors.joining("\n"));
  }

  /** The first event by stack, written from the root: "a>b". Nameless code goes by its module. */
  Map<String, Long> stacks() {
    Map<String, Long> named = new TreeMap<>();
    byStack.forEach((stack, weight) -> named.merge(name(stack), weight, Long::sum));
    return named;
  }

  private String name(int stack) {
    StackNode node = profile.stacks().get(stack);
    Location location = profile.locations().get(node.location());
    return (node.caller() >= 0
            ? name(node.caller()) + ">"
            : node.caller() == StackNode.TRUNCATED ? "...>" : "")
        + (location.frames().isEmpty()
            ? profile.modules().get(location.module()).path()
            : location.frames().get(0).routine());
  }
}
