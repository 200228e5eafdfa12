package jcollect.readers.recording;

import com.carrotsearch.hppc.LongIntHashMap;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.DataObject;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.ModuleKind;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.VariableNames;
import org.jspecify.annotations.Nullable;

/** A module that some process has mapped. It enters the profile with its first sample. */
public final class MappedCode {
  /** Each stays mapped, twice with stacks, and the kernel usually allows 65,530 mappings. */
  public static final int MAX_FILES = 10_000;

  final CodeModule module;
  final @Nullable Binary binary;
  final Optional<Diagnostic> problem;
  final long modifiedMillis;
  final LongIntHashMap locationByOffset = new LongIntHashMap();
  int index = -1;

  /** Null unless it is generated code. */
  GeneratedCode.@Nullable OfProcess jit;

  MappedCode(
      CodeModule module,
      @Nullable Binary binary,
      Optional<Diagnostic> problem,
      long modifiedMillis) {
    this.module = module;
    this.binary = binary;
    this.problem = problem;
    this.modifiedMillis = modifiedMillis;
  }

  public String path() {
    return module.path();
  }

  public Optional<ElfFile> file() {
    return Optional.ofNullable(binary).map(Binary::file);
  }

  /** One of its variables; or, with no symbol, one of its segments. */
  public DataObject variable(String symbol, long address, long bytes) {
    String name = binary == null ? symbol : VariableNames.of(symbol, binary);
    return DataObject.variable(name, path(), address, bytes);
  }

  /**
   * Opens the file at once, since a script may delete it soon, and never takes another build for
   * it.
   *
   * @param pid a process that mapped it, through which a container's or a deleted file is reached
   */
  static MappedCode open(FileIdentity identity, int pid, long runStartMillis) {
    CodeModule module = new CodeModule(identity.path(), identity.buildId());
    if (!module.isFile()) {
      Binary vdso = identity.kind() == ModuleKind.VDSO ? ownVdso() : null;
      return new MappedCode(module, vdso, Optional.empty(), Long.MAX_VALUE);
    }
    String proc = "/proc/" + pid;
    String firstReason = "";
    for (String name : List.of(identity.path(), proc + "/root" + identity.path(), proc + "/exe")) {
      String reason = "it was rebuilt or replaced during the run";
      try {
        Path file = OsText.path(name);
        Binary binary = Binary.open(file);
        long modified = Files.getLastModifiedTime(file).toMillis();
        // Layered file systems give other inode numbers, so an unchanged file passes without one.
        boolean same =
            identity.buildId().isEmpty()
                ? Objects.equals(Files.getAttribute(file, "unix:ino"), identity.inode())
                    || (modified < runStartMillis && name.endsWith(identity.path()))
                : identity.buildId().equals(binary.buildId());
        if (same) {
          return new MappedCode(
              new CodeModule(identity.path(), binary.buildId()),
              binary,
              Optional.empty(),
              modified);
        }
      } catch (IOException e) {
        reason = UserError.reason(e);
      }
      firstReason = firstReason.isEmpty() ? reason : firstReason;
    }
    Diagnostic problem =
        Diagnostic.warning(
            "No routines for "
                + identity.path()
                + ": "
                + firstReason
                + ". Keep it in place and readable until the run ends.");
    return new MappedCode(module, null, Optional.of(problem), Long.MAX_VALUE);
  }

  static MappedCode oneTooMany(FileIdentity identity) {
    Diagnostic problem =
        Diagnostic.warning(
            "The run is over the limit of 10,000 different programs and libraries, so later ones"
                + " have no routines. Put jcollect before the command that matters.");
    return new MappedCode(
        new CodeModule(identity.path(), identity.buildId()),
        null,
        Optional.of(problem),
        Long.MAX_VALUE);
  }

  /** The same file once more, for a thread that must not share what has been read of it. */
  public static Optional<ElfFile> fileOf(FileIdentity identity, int pid, long runStartMillis) {
    return Optional.ofNullable(open(identity, pid, runStartMillis).binary).map(Binary::file);
  }

  /** The kernel gives every 64-bit process the same vDSO, so ours stands for the program's. */
  private static @Nullable Binary ownVdso() {
    try {
      for (String line :
          Files.readAllLines(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)) {
        if (line.endsWith(" " + CodeModule.VDSO)) {
          String[] range = line.substring(0, line.indexOf(' ')).split("-");
          long start = Long.parseUnsignedLong(range[0], 16);
          int size = (int) (Long.parseUnsignedLong(range[1], 16) - start);
          try (RandomAccessFile memory = new RandomAccessFile("/proc/self/mem", "r")) {
            byte[] image = new byte[size];
            memory.seek(start);
            memory.readFully(image);
            return Binary.of(image);
          }
        }
      }
      return null;
    } catch (IOException e) {
      return null;
    }
  }
}
