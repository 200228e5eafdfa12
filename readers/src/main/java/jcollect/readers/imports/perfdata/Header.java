package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import jcollect.events.base.OsText;
import jcollect.events.profile.CacheLevel;
import jcollect.events.profile.Host;
import jcollect.readers.imports.foreign.ImportedRun;
import jcollect.readers.imports.meaning.EventName;
import jcollect.readers.imports.meaning.RecordedCpu;
import jcollect.readers.perf.Sample;
import jcollect.readers.perf.SampleLayout;

/** What a recording says of its events and its machine, wherever in the file that stands. */
final class Header {
  static final int HEADER_BUILD_ID = 2;
  static final int HEADER_HOSTNAME = 3;
  static final int HEADER_OSRELEASE = 4;
  static final int HEADER_VERSION = 5;
  static final int HEADER_ARCH = 6;
  static final int HEADER_DIR_FORMAT = 24;
  static final int MAX_EVENTS = 300;
  private static final int HEADER_NRCPUS = 7;
  private static final int HEADER_CPUDESC = 8;
  private static final int HEADER_CPUID = 9;
  private static final int HEADER_CMDLINE = 11;
  private static final int HEADER_EVENT_DESC = 12;
  private static final int HEADER_PMU_MAPPINGS = 16;
  private static final int HEADER_GROUP_DESC = 17;
  private static final int HEADER_CACHE = 20;
  private static final int HEADER_CLOCK_DATA = 29;
  private static final int PERF_RECORD_MISC_BUILD_ID_SIZE = 1 << 15;
  private static final int MAX_IDS = 1 << 22;
  private static final Set<Integer> READ = Set.of(2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 16, 17, 20, 29);

  final List<Attr> attrs = new ArrayList<>();
  final LongObjectHashMap<SampleLayout> layoutById = new LongObjectHashMap<>();
  private final Map<Integer, String> texts = new HashMap<>();
  private final Map<Integer, String> pmus = new HashMap<>();
  private final Map<String, Set<String>> buildIds = new HashMap<>();
  private final Map<String, CacheLevel> caches = new LinkedHashMap<>();
  private final List<String> command = new ArrayList<>();

  private String kernelBuildId = "";
  private int cpus;
  private int largestGroup;
  private OptionalLong wallMinusClockNanos = OptionalLong.empty();

  static boolean reads(int feature) {
    return READ.contains(feature);
  }

  /** Takes an attr, and the IDs of its counters. */
  void addEvent(ByteBuffer attr, ByteBuffer ids) {
    if (attrs.size() == MAX_EVENTS || layoutById.size() + ids.remaining() / 8 > MAX_IDS) {
      throw new Damaged("it has over " + MAX_EVENTS + " events, or " + MAX_IDS + " counters");
    }
    Attr added = new Attr(attr, attrs.size());
    attrs.add(added);
    while (ids.remaining() >= 8) {
      layoutById.put(ids.getLong(), added.layout);
    }
  }

  /**
   * Throws {@link BufferUnderflowException} or {@link IndexOutOfBoundsException} if it is damaged.
   */
  void addFeature(int feature, ByteBuffer in) {
    switch (feature) {
      case HEADER_HOSTNAME,
          HEADER_OSRELEASE,
          HEADER_VERSION,
          HEADER_ARCH,
          HEADER_CPUDESC,
          HEADER_CPUID ->
          texts.put(feature, string(in).strip().replaceAll(" +", " "));
      case HEADER_NRCPUS -> cpus = Math.max(0, Math.min(in.getInt(), in.getInt()));
      case HEADER_BUILD_ID -> {
        while (in.hasRemaining()) {
          addBuildId(take(in, Short.toUnsignedInt(in.getShort(in.position() + 6))));
        }
      }
      case HEADER_CMDLINE -> {
        command.clear();
        for (int left = in.getInt(); left > 0; left--) {
          command.add(string(in));
        }
      }
      case HEADER_EVENT_DESC -> readNames(in);
      case HEADER_PMU_MAPPINGS -> {
        for (int left = in.getInt(); left > 0; left--) {
          pmus.put(in.getInt(), string(in));
        }
      }
      case HEADER_GROUP_DESC -> {
        for (int left = in.getInt(); left > 0; left--) {
          string(in);
          in.getInt();
          largestGroup = Math.max(largestGroup, in.getInt());
        }
      }
      case HEADER_CACHE -> readCaches(in);
      case HEADER_CLOCK_DATA ->
          wallMinusClockNanos = OptionalLong.of(in.getLong(8) - in.getLong(16));
      default -> {}
    }
  }

  /** Takes a whole {@code perf_record_header_build_id}. Old ones pad a short ID with zeros. */
  void addBuildId(ByteBuffer record) {
    int misc = record.getShort(4);
    byte[] id =
        new byte
            [(misc & PERF_RECORD_MISC_BUILD_ID_SIZE) == 0
                ? 20
                : Math.min(20, record.get(32) & 0xff)];
    record.get(12, id);
    String name = terminated(record.position(36));
    String hex = HexFormat.of().formatHex(id).replaceFirst("(?<=.{16})(?:0{8})+$", "");
    if (hex.matches("0*") || (misc & 7) > Sample.PERF_RECORD_MISC_USER) {
      return;
    }
    buildIds.computeIfAbsent(name, key -> new TreeSet<>()).add(hex);
    if ((misc & 7) == Sample.PERF_RECORD_MISC_KERNEL
        && (name.startsWith("[kernel") || name.contains("vmlinu"))) {
      kernelBuildId = hex;
    }
  }

  private void readNames(ByteBuffer in) {
    int count = in.getInt();
    int attrBytes = in.getInt();
    for (int i = 0; i < count; i++) {
      take(in, attrBytes);
      int ids = in.getInt();
      String name = string(in);
      ByteBuffer own = take(in, 8L * ids);
      SampleLayout layout = ids == 0 ? null : layoutById.get(own.getLong());
      if (layout != null || i < attrs.size()) {
        attrs.get(layout == null ? i : layout.measure()).setName(name);
      }
    }
  }

  private void readCaches(ByteBuffer in) {
    TreeMap<Integer, CacheLevel> unified = new TreeMap<>();
    for (int left = in.getInt() == 1 ? in.getInt() : 0; left > 0; left--) {
      int level = in.getInt();
      int lineBytes = in.getInt();
      in.getInt();
      int ways = in.getInt();
      String type = string(in);
      String size = string(in);
      string(in);
      if (size.matches("[1-9]\\d{0,8}K") && ways > 0 && lineBytes > 0) {
        String name = level == 1 ? (type.equals("Data") ? "L1D" : "L1I") : "L" + level;
        CacheLevel cache =
            new CacheLevel(
                name,
                1024 * Long.parseLong(size.replace("K", "")),
                ways,
                lineBytes,
                CacheLevel.Origin.MACHINE);
        unified.putIfAbsent(level, cache);
        if (level <= 2) {
          caches.putIfAbsent(name, cache);
        }
      }
    }
    if (!unified.isEmpty() && unified.lastKey() > 1) {
      CacheLevel last = unified.lastEntry().getValue();
      caches.put(
          "LLC", new CacheLevel("LLC", last.bytes(), last.ways(), last.lineBytes(), last.origin()));
    }
  }

  /** Empty where the file lacks it. */
  String text(int feature) {
    return texts.getOrDefault(feature, "");
  }

  /** The name of the PMU that counts an event; empty where the kernel chooses, or it is unknown. */
  String pmuOf(Attr attr) {
    String named = EventName.parse(attr.name()).pmu();
    return pmus.getOrDefault(attr.pmuType(), named);
  }

  /** Several if the file was rebuilt during the run. */
  Set<String> buildIdsOf(String path) {
    return buildIds.getOrDefault(path, Set.of());
  }

  String kernelBuildId() {
    return kernelBuildId;
  }

  int largestGroup() {
    return largestGroup;
  }

  RecordedCpu cpu(String option) {
    return RecordedCpu.of(text(HEADER_CPUID), text(HEADER_CPUDESC), text(HEADER_ARCH), option);
  }

  /** Takes the time of the first sample, by the recording's clock. */
  ImportedRun run(RecordedCpu cpu, OptionalLong firstNanos) {
    ImportedRun run =
        new ImportedRun("perf.data", ("perf " + text(HEADER_VERSION)).strip())
            .command(List.copyOf(command));
    if (firstNanos.isPresent() && wallMinusClockNanos.isPresent()) {
      run.started((firstNanos.getAsLong() + wallMinusClockNanos.getAsLong()) / 1_000_000);
    }
    return run.on(
        new Host(
            text(HEADER_HOSTNAME),
            text(HEADER_OSRELEASE),
            text(HEADER_ARCH),
            text(HEADER_CPUDESC),
            cpu.families(),
            Math.min(cpus, 1 << 20),
            0,
            List.copyOf(caches.values())));
  }

  /** The next bytes, as a buffer of their own. */
  static ByteBuffer take(ByteBuffer in, long length) {
    ByteBuffer part =
        in.slice(in.position(), (int) Objects.checkIndex(length, in.remaining() + 1L))
            .order(in.order());
    in.position(in.position() + part.limit());
    return part;
  }

  /** The text up to a NUL, or the end. */
  static String terminated(ByteBuffer in) {
    return OsText.terminated(in, in.position(), in.limit());
  }

  private static String string(ByteBuffer in) {
    return terminated(take(in, in.getInt()));
  }
}
