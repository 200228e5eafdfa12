package jcollect.readers.recording;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.space.AddressSpace;
import org.jspecify.annotations.Nullable;

/**
 * The code at each address of one process. Loaders for huge pages replace a module's code by a copy
 * in nameless memory at the same address; such a copy is still that module.
 */
public final class ProcessCode {
  private static final int COMPARED_BYTES = 256;

  private final Recording recording;
  private final int pid;
  private final AddressSpace<MappedCode> space;
  private @Nullable MappedCode program;
  private @Nullable MappedCode generated;

  public ProcessCode(Recording recording, int pid) {
    this(recording, pid, new AddressSpace<>());
  }

  private ProcessCode(Recording recording, int pid, AddressSpace<MappedCode> space) {
    this.recording = recording;
    this.pid = pid;
    this.space = space;
  }

  public ProcessCode forkedTo(int childPid) {
    ProcessCode child = new ProcessCode(recording, childPid, space.copy());
    child.program = program;
    child.generated = generated == null ? null : recording.generated().of(childPid, generated);
    return child;
  }

  public void map(long start, long length, long fileOffset, MappedCode code) {
    if (program == null && code.module.isFile()) {
      program = code;
    }
    if (code.jit != null && generated == null) {
      generated = code;
    }
    if (code.binary != null) {
      space.map(start, length, fileOffset, code);
    } else {
      space.mapExcept(start, length, code.jit != null ? start : fileOffset, code, this::isCopied);
    }
  }

  /** In generated code, the offset of an address is the address. */
  public AddressSpace.@Nullable Mapping<MappedCode> find(long runtimeAddress) {
    AddressSpace.Mapping<MappedCode> found = space.find(runtimeAddress);
    return found == null || found.code().jit == null || generated == null
        ? found
        : new AddressSpace.Mapping<>(found.start(), found.end(), found.start(), generated);
  }

  /**
   * The kernel does not report unmapping. A program is never unloaded, but a library may have been,
   * and its place reused, so there the process's memory must still hold the file's bytes.
   */
  private boolean isCopied(AddressSpace.Mapping<MappedCode> old) {
    ElfFile file = old.code().file().orElse(null);
    if (file == null || old.code() == program) {
      return file != null;
    }
    try (RandomAccessFile memory = new RandomAccessFile("/proc/" + pid + "/mem", "r")) {
      Cursor inFile = file.loadedFrom(file.addressOf(old.fileOffset()));
      byte[] expected = inFile.bytes(Math.min(COMPARED_BYTES, inFile.remaining()));
      byte[] found = new byte[expected.length];
      memory.seek(old.start());
      memory.readFully(found);
      return Arrays.equals(expected, found) && !Arrays.equals(found, new byte[found.length]);
    } catch (IOException | Malformed | InternalError unknown) {
      return false;
    }
  }
}
