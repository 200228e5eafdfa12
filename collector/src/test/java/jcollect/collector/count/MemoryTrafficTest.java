package jcollect.collector.count;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jcollect.collector.linux.Jna;
import jcollect.collector.linux.Libc;
import jcollect.collector.machine.Machine;
import jcollect.collector.perf.Kernel;
import jcollect.collector.perf.Reading;
import jcollect.events.profile.Measure;
import jcollect.events.profile.Total;
import jcollect.readers.perf.PerfAttr;
import jcollect.testing.FakeSystem;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The PMUs are laid out as the drivers of Linux 6.12 do it. */
class MemoryTrafficTest implements Kernel {
  @TempDir Path root;

  private final List<String> opened = new ArrayList<>();
  private int errno;
  private Reading reading = new Reading(0, 0, 0, 0);

  @BeforeAll
  static void load() {
    Jna.load();
  }

  @Override
  public int openOn(int tid, PerfAttr attr, int cpu, int groupFd) {
    long excluded = PerfAttr.EXCLUDE_USER | PerfAttr.EXCLUDE_KERNEL | PerfAttr.EXCLUDE_HV;
    if (errno != 0 || tid != -1 || (attr.flags() & excluded) != 0) {
      return errno != 0 ? -errno : -Libc.EINVAL;
    }
    opened.add(attr.code().type() + ":" + Long.toHexString(attr.code().config()) + "@" + cpu);
    return Libc.open(Libc.string("/dev/null"), Libc.O_CLOEXEC);
  }

  @Override
  public Reading read(int fd) {
    return reading;
  }

  /** Takes files of the PMU, each as NAME=TEXT. */
  private static void uncore(
      FakeSystem system, String name, int type, String cpus, String... files) {
    String folder = "sys/bus/event_source/devices/" + name + "/";
    system.put(folder + "type", "" + type).put(folder + "cpumask", cpus);
    system.put(folder + "format/event", "config:0-7").put(folder + "format/umask", "config:8-15");
    system.put("sys/devices/system/cpu/cpu1/topology/physical_package_id", "1");
    for (String file : files) {
      system.put(folder + file.split("=", 2)[0], file.split("=", 2)[1]);
    }
  }

  private void xeon() {
    FakeSystem system = FakeSystem.of(root, "intel 0x6a");
    for (int i = 0; i < 2; i++) {
      uncore(
          system,
          "uncore_imc_" + i,
          20 + i,
          "0,1",
          "events/cas_count_read=event=0x04,umask=0x0f",
          "events/cas_count_write=event=0x04,umask=0x30");
    }
    uncore(
        system,
        "uncore_imc_free_running_0",
        30,
        "0,1",
        "events/read=event=0xff,umask=0x20",
        "events/write=event=0xff,umask=0x21");
  }

  private MemoryTraffic traffic(boolean isRank) {
    return MemoryTraffic.of(this, new Machine(root, new BitSet()), isRank);
  }

  /** The totals, when each event has counted so many for that part of the time. */
  private List<Total> totals(long count, double share) {
    try (MemoryTraffic traffic = traffic(false)) {
      opened.clear();
      traffic.start(false);
      reading = new Reading(count, 1000, Math.round(1000 * share), 0);
      return traffic.totals(0);
    }
  }

  private static List<String> bytes(List<Total> totals) {
    return totals.subList(0, totals.size() - 1).stream()
        .map(total -> total.measure() + " " + total.pmu() + " " + total.count())
        .toList();
  }

  @Test
  void xeonsChannelsAreAddedOnceForEachSocket() {
    xeon();
    assertEquals(
        List.of(
            "0 socket 0 1280", "0 socket 1 1280",
            "1 socket 0 1280", "1 socket 1 1280",
            "2 socket 0 2560", "2 socket 1 2560"),
        bytes(totals(10, 1)));
    assertEquals(List.of("20:f04@0", "20:f04@1", "20:3004@0", "20:3004@1"), opened.subList(0, 4));
    assertEquals(8, opened.size(), "the free-running counters see the same bytes");
  }

  @Test
  void aDesktopHasFreeRunningCounters() {
    FakeSystem system = FakeSystem.of(root, "hybrid 0x97");
    uncore(system, "uncore_imc_0", 20, "0");
    uncore(
        system,
        "uncore_imc_free_running_0",
        30,
        "0",
        "events/data_read=event=0xff,umask=0x20",
        "events/data_write=event=0xff,umask=0x30");
    totals(1, 1);
    assertEquals(List.of("30:20ff@0", "30:30ff@0"), opened);
  }

  @Test
  void zen4PrefersItsControllersToTheFabric() {
    FakeSystem system = FakeSystem.of(root, "amd 25 0x11");
    uncore(
        system,
        "amd_df",
        11,
        "0",
        "format/event=config:0-7,32-37",
        "format/umask=config:8-15,24-27");
    totals(1, 1);
    assertEquals(48, opened.size());
    assertTrue(opened.contains("11:20b00ffdf@0"), "remote writes at the last station: " + opened);
    uncore(system, "amd_umc_0", 12, "0", "format/rdwrmask=config:8-9");
    totals(1, 1);
    assertEquals(List.of("12:10a@0", "12:20a@0"), opened);
  }

  @Test
  void zen3sChannelsTakeTurnsAndHaveNoDirection() {
    uncore(FakeSystem.of(root, "amd 25 0x01"), "amd_df", 11, "0", "format/event=config:0-7,32-35");
    Total total = totals(10, 0.5).get(0);
    assertEquals(8 * 640, total.count());
    assertEquals(0.5, (double) total.runningNanos() / total.enabledNanos(), 0.001);
    assertEquals("11:1000038c7@0", opened.get(7));
    assertEquals(
        List.of("SOCKET_BYTES", "SOCKET_TIME"),
        traffic(false).measures().stream().map(Measure::name).toList());
  }

  @Test
  void graceCountsBeatsOfReadsAndBytesOfWrites() {
    uncore(
        FakeSystem.of(root, "arm 0x41 0xd4f"),
        "nvidia_scf_pmu_0",
        20,
        "0",
        "format/event=config:0-32",
        "events/cmem_rd_data=event=0x1a5",
        "events/cmem_wr_total_bytes=event=0x1db");
    assertEquals(
        List.of("0 socket 0 320", "1 socket 0 10", "2 socket 0 330"), bytes(totals(10, 1)));
  }

  @Test
  void deadControllersAreNotCounted() {
    xeon();
    assertEquals(0, totals(0, 1).get(0).runningNanos());
  }

  @Test
  void withoutPermissionOrInARankThereIsOnlyTheReason() {
    xeon();
    assertEquals(List.of(), traffic(true).measures());
    assertContains(traffic(true).explain().orElseThrow().text(), "each rank");
    errno = Libc.EACCES;
    assertEquals(List.of(), traffic(false).measures());
    assertContains(traffic(false).explain().orElseThrow().text(), "perf_event_paranoid=0");
  }
}
