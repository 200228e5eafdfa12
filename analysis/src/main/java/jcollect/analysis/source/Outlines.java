package jcollect.analysis.source;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import jcollect.events.profile.Location;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.Profile;
import jcollect.events.profile.Remark;
import jcollect.events.profile.SourceText;
import org.jspecify.annotations.Nullable;

/** The outlines of a profile's sources, each read when it is first needed. */
public final class Outlines {
  private final Profile profile;
  private final Map<String, Outline> outlines = new HashMap<>();
  private final Map<String, BitSet> remarkedLoops = new HashMap<>();
  private @Nullable Map<String, BitSet> compiledLines;

  public Outlines(Profile profile) {
    this.profile = profile;
  }

  /** Absent where the profile lacks the file's text. */
  public Optional<Outline> of(String file) {
    SourceText source = profile.sources().get(file);
    return source == null
        ? Optional.empty()
        : Optional.of(
            outlines.computeIfAbsent(
                file,
                path -> Outline.of(path, source.lines(), compiled(path), loopsInRemarks(path))));
  }

  private BitSet loopsInRemarks(String file) {
    if (remarkedLoops.isEmpty()) {
      remarkedLoops.put("", new BitSet());
      for (Remark remark : profile.build().remarks()) {
        SourceText source = profile.sources().get(remark.file());
        if (source != null
            && remark.line() <= source.text().length()
            && (Digest.saysVectorised(remark) || Digest.saysNotVectorised(remark))) {
          remarkedLoops.computeIfAbsent(remark.file(), path -> new BitSet()).set(remark.line());
        }
      }
    }
    return remarkedLoops.getOrDefault(file, new BitSet());
  }

  private BitSet compiled(String file) {
    if (compiledLines == null) {
      compiledLines = findCompiledLines();
    }
    return compiledLines.getOrDefault(file, new BitSet());
  }

  private Map<String, BitSet> findCompiledLines() {
    Map<String, BitSet> lines = new HashMap<>();
    BiConsumer<String, Integer> note =
        (file, line) -> {
          SourceText source = profile.sources().get(file);
          if (source != null && line <= source.text().length()) {
            lines.computeIfAbsent(file, path -> new BitSet()).set(line);
          }
        };
    for (Location location : profile.locations()) {
      location.frames().forEach(frame -> note.accept(frame.file(), frame.line()));
    }
    for (MachineCode code : profile.build().code()) {
      code.lines().forEach(line -> note.accept(line.file(), line.line()));
    }
    // A log may hold several builds of a file, so it is heard only where the binary says nothing.
    Set<String> inLineTable = Set.copyOf(lines.keySet());
    for (Remark remark : profile.build().remarks()) {
      if (!inLineTable.contains(remark.file())) {
        note.accept(remark.file(), remark.line());
      }
    }
    return lines;
  }
}
