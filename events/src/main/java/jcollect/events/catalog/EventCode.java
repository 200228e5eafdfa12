package jcollect.events.catalog;

/** The {@code type} and {@code config} words of a {@code perf_event_attr}. */
public record EventCode(int type, long config, long config1, long config2) {
  public static final int PERF_TYPE_HARDWARE = 0;
  public static final int PERF_TYPE_SOFTWARE = 1;
  public static final int PERF_TYPE_HW_CACHE = 3;

  /** In the catalogue, this stands for whichever type the core's PMU has. */
  public static final int PERF_TYPE_RAW = 4;

  public EventCode(int type, long config) {
    this(type, config, 0, 0);
  }

  /** Reads {@code 0x412e}, {@code hardware:1} or {@code cache:0x10000}. */
  static EventCode parse(String text) {
    int type =
        text.startsWith("hardware:")
            ? PERF_TYPE_HARDWARE
            : text.startsWith("cache:") ? PERF_TYPE_HW_CACHE : PERF_TYPE_RAW;
    return new EventCode(type, Long.decode(text.substring(text.indexOf(':') + 1)));
  }

  public boolean isSoftware() {
    return type == PERF_TYPE_SOFTWARE;
  }

  /** Whether the kernel, not we, picks the processor's event. */
  public boolean isGeneric() {
    return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
  }

  public String describe() {
    String hex = Long.toHexString(config);
    String plain =
        switch (type) {
          case PERF_TYPE_HARDWARE -> "hardware:" + config;
          case PERF_TYPE_SOFTWARE -> "software:" + config;
          case PERF_TYPE_HW_CACHE -> "cache:0x" + hex;
          case PERF_TYPE_RAW -> "r" + hex;
          default -> "type " + type + ":0x" + hex;
        };
    return plain
        + (config1 == 0 ? "" : ",config1=0x" + Long.toHexString(config1))
        + (config2 == 0 ? "" : ",config2=0x" + Long.toHexString(config2));
  }
}
