package jcollect.collector.probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcollect.events.base.Host;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.readers.binary.elf.ElfFile;

/** Which programs the loader would not put a preloaded library into. */
public final class Preloading {
  private Preloading() {}

  /** Throws if this is one, naming the option that needs the library. */
  public static void check(String program, String option) {
    Path file = OsText.path(program);
    String problem = "cannot use " + option + " on " + program;
    String instead = "; -elapsed and -stacks need no agent";
    try {
      ElfFile elf = ElfFile.open(file);
      if (elf.machine() != (Host.isArm() ? ElfFile.EM_AARCH64 : ElfFile.EM_X86_64)) {
        throw new UserError(
            problem, "it is built for another processor, or for 32 bits", "rebuild it");
      } else if (elf.interpreter().isEmpty() && !OsText.baseName(program).startsWith("ld-")) {
        throw new UserError(
            problem,
            "it is linked statically, so jcollect's agent cannot be loaded into it",
            "link it without -static" + instead);
      } else if (((int) Files.getAttribute(file, "unix:mode") & 06000) != 0) {
        throw new UserError(
            problem,
            "it is setuid or setgid, so jcollect's agent cannot be loaded into it",
            "measure a copy that is not");
      }
    } catch (IOException aScript) {
      // The library tells if it is loaded.
    }
  }
}
