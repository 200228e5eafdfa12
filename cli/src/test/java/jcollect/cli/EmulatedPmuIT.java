package jcollect.cli;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import jcollect.testing.Csv;
import org.junit.jupiter.api.Test;

/** A real kernel on an emulated arm64 PMU, as a user without root. */
class EmulatedPmuIT extends Workbench {
  private static final double INSTRUCTIONS = 1e9;

  @Test
  void countersCountAndSampleAKnownLoop() {
    write(
        "guest.sh",
        """
        set -e
        cp -a bin lib countdown /tmp; cd /tmp
        user() { /usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups bin/jcollect "$@"; }
        user -hwtime true 2> /mnt/paranoid.txt || sysctl -q -w kernel.perf_event_paranoid=2
        user -hwtime -o hwtime.out ./countdown 500000000
        for i in 0 1 2 3 4 5 6 7 8 9; do set -- "$@" -event armv8_pmuv3/inst_retired,name=I$i,period=10M/; done
        user "$@" -o many.out ./countdown 500000000
        user -check-events -event r7777 -format csv > /mnt/check.csv
        cp *.out /mnt
        """);
    unprivileged();
    output(
        "cp $W/countdown.c .; aarch64-linux-gnu-gcc -O2 -g -static countdown.c -o countdown;"
            + " PMU_VM_TIMEOUT=560 $ROOT/scripts/pmu-vm . 'sh guest.sh'");

    assertContains(output("cat paranoid.txt"), "perf_event_paranoid is 3");
    assertEquals(
        INSTRUCTIONS,
        number(table("hwtime.out -by total").get(0), "INST_RETIRED_counted"),
        0.001 * INSTRUCTIONS);
    Map<String, String> loop = oracle("countdown", "hwtime.out");
    assertTrue(number(loop, "CPU_CLK_UNHALTED_share") > 0.99, loop.toString());
    assertTrue(
        number(loop, "IPC_low") < 0.5 && number(loop, "IPC_high") > 0.5,
        "the emulator takes two cycles an instruction");

    Map<String, String> many = table("many.out -by total").get(0);
    for (int i = 0; i < 10; i++) {
      assertEquals(INSTRUCTIONS, number(many, "I" + i), 0.05 * INSTRUCTIONS);
      assertEquals(INSTRUCTIONS, number(many, "I" + i + "_counted"), 0.05 * INSTRUCTIONS);
      assertEquals(0.6, number(many, "I" + i + "_coverage"), 0.05, "ten events share six counters");
    }
    assertContains(output("jprof many.out"), "multiplexing", "coverage");

    List<Map<String, String>> checks = Csv.rows(output("cat check.csv"));
    assertEquals("agrees", row(checks, "event", "INST_RETIRED").get("verdict"));
    assertEquals("differs", row(checks, "event", "CPU_CLK_UNHALTED").get("verdict"));
    assertEquals("dead", row(checks, "event", "r7777").get("verdict"));
    assertEquals("unavailable", row(checks, "event", "LLC_MISSES").get("verdict"));
  }

  /** The guest has no compiler, so its gcc only hands over the agent that was built here. */
  @Test
  void countedInstructionsArePerfStatsAndThoseOfEachRegion() {
    write("gcc", "#!/bin/sh\ncp /mnt/libjcollect-agent.so .\n");
    write(
        "marked.c",
        """
        #include "jcollect.h"
        static void count_down(const char *name, long n) {
            jcollect_begin(name);
            __asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(n) : : "cc");
            jcollect_end(name);
        }
        int main(void) {
            count_down("long", 100000000);
            for (int i = 0; i < 1000; i++) count_down("short", 1);
        }
        """);
    write(
        "guest.sh",
        """
        set -e
        cp -a bin lib countdown marked /tmp; cp gcc /tmp/bin; cd /tmp; export PATH=/tmp/bin:$PATH
        sysctl -q -w kernel.perf_event_paranoid=2
        user() { /usr/bin/setpriv --reuid 65534 --regid 65534 --clear-groups "$@"; }
        user perf stat -x, -e instructions:u ./countdown 100000000 2> /mnt/perf.csv
        user jcollect -quiet -count -o totals.out ./countdown 100000000
        user jcollect -quiet -count -hwtime -o marked.out ./marked
        for i in 0 1 2 3 4 5 6 7 8 9; do set -- "$@" -event armv8_pmuv3/inst_retired,name=I$i/; done
        user jcollect -quiet -count "$@" -o many.out ./marked
        cp *.out /mnt
        """);
    unprivileged();
    output(
        """
        cc() { aarch64-linux-gnu-gcc -O2 -g "$@"; }
        cc -static $W/countdown.c -o countdown; cc -I$ROOT/include marked.c -o marked
        C=$ROOT/collector/src/main/c
        cc -shared -fPIC -fvisibility=hidden -mgeneral-regs-only -fno-builtin -Wl,-z,now,-z,initfirst \\
          -I$C/probe -DPROBE_NAME='"agent"' $(ls $C/{probe,agent}/*.c | grep -v simulated) -o libjcollect-agent.so
        PMU_VM_TIMEOUT=560 $ROOT/scripts/pmu-vm . 'sh guest.sh'
        """);

    double perfs = Double.parseDouble(output("cut -d, -f1 perf.csv").strip());
    assertEquals(2e8, perfs, 2e5);
    assertEquals(perfs, number(table("totals.out").get(0), "INST_RETIRED"), 1e-4 * perfs);
    List<Map<String, String>> regions = table("elapsed marked.out");
    assertEquals(2e8, number(row(regions, "routine", "long"), "INST_RETIRED"), 2e4);
    assertTrue(
        number(row(regions, "routine", "short"), "INST_RETIRED") < 1000 * 500, "a call's own");
    Map<String, String> shared = row(table("elapsed many.out"), "routine", "long");
    for (int i = 0; i < 10; i++) {
      assertEquals(2e8, number(shared, "I" + i), 1e7);
      assertEquals(0.6, number(shared, "I" + i + "_coverage"), 0.1);
    }
  }
}
