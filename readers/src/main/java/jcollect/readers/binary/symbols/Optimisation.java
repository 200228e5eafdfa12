package jcollect.readers.binary.symbols;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.dwarf.Unit;
import org.jspecify.annotations.Nullable;

/** Tells code that was compiled without optimisation. In doubt, it says no. */
final class Optimisation {
  private enum Evidence {
    OFF,
    ON_OR_UNKNOWN,
    /** Clang records no flags unasked, but since version 11 describes calls when it optimises. */
    CALL_SITES
  }

  private final Map<String, Evidence> byProducer = new HashMap<>();

  boolean isOff(Unit unit, @Nullable Die subprogram) {
    return switch (byProducer.computeIfAbsent(unit.producer(), Optimisation::read)) {
      case OFF -> true;
      case ON_OR_UNKNOWN -> false;
      case CALL_SITES -> subprogram != null && unit.lacksCallSites(subprogram);
    };
  }

  private static Evidence read(String producer) {
    int level = producer.lastIndexOf(" -O");
    if (level >= 0) {
      return (producer + " ").startsWith(" -O0 ", level) ? Evidence.OFF : Evidence.ON_OR_UNKNOWN;
    }
    // gcc's default is -O0, but other compilers' is not. At link time it may keep each file's own.
    if (producer.startsWith("GNU ") && !producer.startsWith("GNU GIMPLE")) {
      return producer.contains(" -g") ? Evidence.OFF : Evidence.ON_OR_UNKNOWN;
    }
    Matcher clang = Pattern.compile("clang version (\\d{1,4})").matcher(producer);
    return clang.find() && Integer.parseInt(clang.group(1)) >= 11
        ? Evidence.CALL_SITES
        : Evidence.ON_OR_UNKNOWN;
  }
}
