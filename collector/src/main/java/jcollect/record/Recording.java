package jcollect.record;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.binary.symbols.Resolution;
import jcollect.profile.CodeModule;
import jcollect.profile.Diagnostic;
import jcollect.profile.Frame;
import jcollect.profile.Location;
import jcollect.profile.ProcessImage;
import jcollect.profile.StackNode;
import jcollect.store.ProfileWriter;
import org.jspecify.annotations.Nullable;

/**
 * A profile being written. Addresses get their routines and lines as they first appear, so that
 * whatever has been flushed can be read by itself. One thread uses it.
 */
public final class Recording {
  private static final int MAX_LISTED_PROGRAMS = 1000;

  private final ProfileWriter writer;
  private final ProgramFilter filter;
  private final long startMillis;
  private final @Nullable Sources sources;
  private final Map<String, MappedCode> code = new HashMap<>();
  private final Map<String, Boolean> selection = new HashMap<>();

  Recording(ProfileWriter writer, ProgramFilter filter, long startMillis, boolean keepSource) {
    this.writer = writer;
    this.filter = filter;
    this.startMillis = startMillis;
    this.sources = keepSource ? new Sources(writer) : null;
  }

  public ProfileWriter writer() {
    return writer;
  }

  /** Adds a process that runs the given executable, and returns its index. */
  public int addProcess(int pid, String program) {
    if (selection.size() > MAX_LISTED_PROGRAMS) {
      selection.clear();
    }
    return writer.add(
        new ProcessImage(pid, program, selection.computeIfAbsent(program, filter::matches)));
  }

  public MappedCode code(FileIdentity identity, int pid) {
    String key = identity.buildId() + " " + identity.inode() + " " + identity.path();
    MappedCode known = code.get(key);
    if (known == null) {
      known = MappedCode.open(identity, pid, startMillis);
      code.put(key, known);
    }
    return known;
  }

  /** The index of the stack that consists of one instruction. */
  public int stack(MappedCode in, long fileOffset) {
    // Generated code has no names to find, and its addresses are without number.
    long offset = in.path().equals(CodeModule.GENERATED) ? 0 : fileOffset;
    int stack = in.stackByOffset.getOrDefault(offset, -1);
    if (stack < 0) {
      stack = writer.add(new StackNode(StackNode.ROOT, writer.add(locate(in, offset))));
      in.stackByOffset.put(offset, stack);
    }
    return stack;
  }

  /** What is known of an instruction. */
  public Location locate(MappedCode in, long fileOffset) {
    if (in.index < 0) {
      in.index = writer.add(in.module);
      in.problem.ifPresent(writer::add);
    }
    if (in.binary == null) {
      return new Location(in.index, fileOffset, "", List.of());
    }
    Resolution found = in.binary.resolve(fileOffset);
    for (Frame frame : found.frames()) {
      if (sources != null) {
        sources.keep(frame.file(), in.modifiedMillis);
      }
    }
    return new Location(in.index, fileOffset, found.symbol(), found.frames());
  }

  /** Writes what is pending, and returns whether the file can still be written. */
  public boolean flush() {
    for (MappedCode each : code.values()) {
      if (each.index >= 0 && each.binary != null) {
        for (String warning : each.binary.warnings()) {
          writer.add(Diagnostic.warning(warning));
        }
      }
    }
    writer.flush();
    return writer.failure().isEmpty();
  }
}
