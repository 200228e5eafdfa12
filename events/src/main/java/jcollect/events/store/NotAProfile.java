package jcollect.events.store;

import java.nio.charset.StandardCharsets;
import jcollect.events.base.UserError;

/** Says what a file is, when it is not a profile. */
final class NotAProfile {
  private NotAProfile() {}

  static UserError explain(String name, byte[] start) {
    String text = new String(start, StandardCharsets.ISO_8859_1);
    String observed =
        "it does not start as jcollect's files do, and is in no other format that jprof reads";
    String remedy =
        "name the file that jcollect wrote (jprof.out, unless -o gave another), perf.data, perf"
            + " stat's output, a callgrind or cachegrind file, or a log with the output of"
            + " likwid-perfctr, nsys stats, ncu, NVCOMPILER_ACC_TIME=1 or nvprof";
    if (text.isEmpty()) {
      observed = "it is empty";
    } else if (text.startsWith("\177ELF")) {
      observed = "it is a program";
      remedy = "record it first, with: jcollect " + name;
    } else if (text.startsWith("JPROF", 1) || "\211JPROF".startsWith(text)) {
      observed = "its first bytes are a profile's, but cut short or altered";
      remedy = "copy it again, in binary mode";
    }
    return new UserError(name + " is not a jcollect profile", observed, remedy);
  }
}
