package jcollect.collector.probe;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcollect.collector.accelerator.OpenAccProbe;
import jcollect.collector.agent.Agent;
import jcollect.collector.arrays.HeapProbe;
import jcollect.collector.parallel.MpiProbe;
import jcollect.collector.parallel.OpenMpProbe;
import jcollect.events.base.Environment;
import jcollect.testing.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each probe's C files are listed lowest first, and the linker's view of them must agree. */
class LayersTest {
  private static final Environment NOTHING = new Environment(List.of());

  /** The one table that a probe hands down by name: what imports.c is to look up. */
  private static final String HANDED_DOWN = "IMPORTS";

  private static final Map<String, List<String>> SYMBOLS = new HashMap<>();

  @TempDir static Path folder;

  static Stream<ProbeLibrary> libraries() {
    return Stream.of(
        Agent.LIBRARY,
        HeapProbe.LIBRARY,
        new OpenMpProbe().library(NOTHING),
        new MpiProbe().library(NOTHING),
        new OpenAccProbe().library(NOTHING));
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void noFileUsesAHigherOne(ProbeLibrary library) {
    List<String> files = new ArrayList<>(ProbeLibrary.RUNTIME);
    files.addAll(library.sources());
    assertEquals(List.of(), upwardUses(files));
  }

  @Test
  void aWrongOrderIsSeen() {
    assertEquals(
        List.of("probe/clock.c uses system_call of probe/kernel.c"),
        upwardUses(List.of("probe/clock.c", "probe/kernel.c")));
  }

  /** A name that a probe exports is the program's to call: a lower file means the C library's. */
  private static List<String> upwardUses(List<String> lowestFirst) {
    Map<String, String> users = new HashMap<>();
    List<String> found = new ArrayList<>();
    for (String file : lowestFirst.stream().filter(name -> name.endsWith(".c")).toList()) {
      for (String line : SYMBOLS.computeIfAbsent(file, LayersTest::symbols)) {
        String[] words = line.split(" ", -1);
        if (words[1].equals("UND")) {
          users.putIfAbsent(words[2], file);
        } else if (words[0].equals("HIDDEN")
            && users.containsKey(words[2])
            && !words[2].equals(HANDED_DOWN)) {
          found.add(users.get(words[2]) + " uses " + words[2] + " of " + file);
        }
      }
    }
    return found;
  }

  /** The visibility, section and name of each global symbol. */
  private static List<String> symbols(String file) {
    return Shell.output(
            folder,
            "C=$ROOT/collector/src/main/c; gcc -std=gnu11 -Wall -Wextra -Werror -fPIC"
                + " -fvisibility=hidden -DPROBE_NAME='\"any\"' -I$C/probe -c $C/"
                + file
                + " -o file.o; readelf -sW file.o | awk '$5 == \"GLOBAL\" { print $6, $7, $8 }'")
        .lines()
        .toList();
  }
}
