package jcollect.readers.imports.likwid;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import jcollect.events.profile.Diagnostic;

/** What one run counted with one group of events. */
final class Group {
  /** Empty where the text does not give it. */
  final String name;

  final long firstLine;

  /** By name. Without markers there is one, whose name is empty. */
  final Map<String, Region> regions = new LinkedHashMap<>();

  final Set<Diagnostic> diagnostics = new LinkedHashSet<>();
  String processor = "";
  String processorType = "";

  Group(String name, long firstLine) {
    this.name = name;
    this.firstLine = firstLine;
  }

  boolean hasMarkers() {
    return !regions.containsKey("");
  }

  void say(Diagnostic diagnostic) {
    if (diagnostics.size() < 10) {
      diagnostics.add(diagnostic);
    }
  }

  String describe() {
    return "LIKWID" + (name.isEmpty() ? "" : "'s " + name) + " at line " + firstLine;
  }
}
