package jcollect.collector.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import jcollect.events.catalog.CpuId;

/** One processor's block of {@code /proc/cpuinfo}. */
record CpuInfo(CpuId id, String name) {
  /** Reads no further than that block: on a large machine the whole file is slow to make. */
  static CpuInfo read(SystemFiles files, int cpu) {
    Map<String, String> fields = new HashMap<>();
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(files.open("proc/cpuinfo"), UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        int colon = line.indexOf(':');
        if (colon > 0) {
          fields.put(line.substring(0, colon).strip(), line.substring(colon + 1).strip());
        } else if (fields.containsKey("vendor_id") || number(fields, "processor") >= cpu) {
          break; // All cores of an x86 machine have one model number.
        }
      }
    } catch (IOException missing) {
      return new CpuInfo(new CpuId("", 0, 0), "unknown processor");
    }
    String implementer = fields.get("CPU implementer");
    if (implementer != null) {
      return new CpuInfo(
          new CpuId(
              implementer,
              16 * number(fields, "CPU variant") + number(fields, "CPU revision"),
              number(fields, "CPU part")),
          "Arm implementer " + implementer + ", part " + fields.get("CPU part"));
    }
    return new CpuInfo(
        new CpuId(
            fields.getOrDefault("vendor_id", ""),
            number(fields, "cpu family"),
            number(fields, "model")),
        fields.getOrDefault("model name", "unknown processor"));
  }

  private static int number(Map<String, String> fields, String key) {
    try {
      return Integer.decode(fields.getOrDefault(key, "0"));
    } catch (NumberFormatException e) {
      return 0;
    }
  }
}
