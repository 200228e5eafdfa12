package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import jcollect.events.base.OsText;
import jcollect.events.text.TextLines;
import jcollect.readers.binary.space.JitMap;
import jcollect.readers.imports.foreign.Input;

/** The names that compilers at run time leave in {@code /tmp/perf-PID.map}. */
final class JitMaps {
  private final Surroundings around;
  private final IntObjectHashMap<JitMap> byPid = new IntObjectHashMap<>();

  JitMaps(Surroundings around) {
    this.around = around;
  }

  JitMap of(int pid) {
    JitMap known = byPid.get(pid);
    if (known == null) {
      known = read("perf-" + pid + ".map");
      byPid.put(pid, known);
    }
    return known;
  }

  /** On another machine, the map of that number is another process's. */
  private JitMap read(String name) {
    List<String> candidates = new ArrayList<>(around.underSymfs("/tmp/" + name));
    candidates.add(around.besideRecording(name));
    if (around.isSameMachine()) {
      candidates.add("/tmp/" + name);
    }
    for (String candidate : candidates) {
      if (Files.isRegularFile(OsText.path(candidate))) {
        try (Input map = new Input(candidate, around.options.environment())) {
          JitMap names = new JitMap();
          TextLines lines = map.lines();
          for (String line = lines.next(); line != null && !names.isFull(); line = lines.next()) {
            names.add(line);
          }
          return names;
        } catch (IOException unreadable) {
          // The report says that the code has no names, and where a map is looked for.
        }
      }
    }
    return new JitMap();
  }
}
