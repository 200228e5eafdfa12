package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.LongIntHashMap;
import jcollect.events.profile.ModuleKind;
import jcollect.readers.recording.FileIdentity;

/** A module that was mapped, and the places in it that samples have met. */
final class Code {
  final FileIdentity file;

  /** For generated code, the process whose map names it. */
  final int pid;

  /** Whether its places are runtime addresses of the kernel, and not offsets in its file. */
  final boolean inKernel;

  private final boolean generated;
  final LongIntHashMap placeByOffset = new LongIntHashMap();

  Code(FileIdentity file, int pid, boolean inKernel) {
    this.file = file;
    this.pid = pid;
    generated = file.kind() == ModuleKind.GENERATED;
    this.inKernel = inKernel;
  }

  boolean isGenerated() {
    return generated;
  }
}
