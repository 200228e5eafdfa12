package jcollect.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the parts of {@code /proc} and {@code /sys} that describe a two-CPU machine. */
public final class FakeSystem {
  private final Path root;

  private FakeSystem(Path root, String cpuinfo) {
    this.root = root;
    put("proc/cpuinfo", "processor\t: 0\n" + cpuinfo + "\nprocessor\t: 1\n" + cpuinfo + "\n");
    put("proc/sys/kernel/perf_event_paranoid", "2");
    put("proc/sys/kernel/hostname", "node1");
    put("sys/devices/system/cpu/online", "0-1");
    String[] caches = {
      "1 Data 48K 12", "1 Instruction 32K 8", "2 Unified 2048K 16", "3 Unified 107520K 15"
    };
    for (int index = 0; index < caches.length; index++) {
      String[] fields = caches[index].split(" ");
      String folder = "sys/devices/system/cpu/cpu0/cache/index" + index + "/";
      put(folder + "level", fields[0])
          .put(folder + "type", fields[1])
          .put(folder + "size", fields[2]);
      put(folder + "ways_of_associativity", fields[3]).put(folder + "coherency_line_size", "64");
    }
  }

  /** Takes "intel MODEL", "hybrid MODEL", "amd FAMILY MODEL" or "arm IMPLEMENTER PART". */
  public static FakeSystem of(Path root, String processor) {
    String[] words = processor.split(" ");
    return switch (words[0]) {
      case "intel" -> x86(root, "GenuineIntel", "6", words[1]).pmu("cpu", 4, "", "0-7");
      case "hybrid" ->
          x86(root, "GenuineIntel", "6", words[1])
              .pmu("cpu_core", 4, "0", "0-7")
              .pmu("cpu_atom", 10, "1", "0-7");
      case "amd" -> x86(root, "AuthenticAMD", words[1], words[2]).pmu("cpu", 4, "", "0-7,32-35");
      default ->
          new FakeSystem(
                  root, "CPU implementer\t: " + words[1] + "\nCPU part\t: " + words[2] + "\n")
              .pmu("armv8_pmuv3_0", 8, "0-1", "0-15");
    };
  }

  private static FakeSystem x86(Path root, String vendor, String family, String model) {
    return new FakeSystem(
        root,
        "vendor_id\t: "
            + vendor
            + "\ncpu family\t: "
            + family
            + "\nmodel\t\t: "
            + Integer.decode(model)
            + "\nmodel name\t: Fake\n");
  }

  public FakeSystem pmu(String name, int type, String cpus, String eventBits) {
    String folder = "sys/bus/event_source/devices/" + name + "/";
    put(folder + "type", Integer.toString(type))
        .put(folder + "format/event", "config:" + eventBits);
    put(folder + "format/umask", "config:8-15")
        .put(folder + "format/edge", "config:18")
        .put(folder + "format/ldlat", "config1:0-15");
    put(folder + "events/mem-loads", "event=0xcd,umask=0x1,ldlat=3");
    return cpus.isEmpty() ? this : put(folder + "cpus", cpus);
  }

  public FakeSystem put(String file, String text) {
    try {
      Files.createDirectories(root.resolve(file).getParent());
      Files.writeString(root.resolve(file), text + "\n");
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
