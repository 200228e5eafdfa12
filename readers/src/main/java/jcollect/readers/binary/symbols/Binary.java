package jcollect.readers.binary.symbols;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import jcollect.events.profile.Frame;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.RoutineAlias;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.elf.MappedFaults;
import org.jspecify.annotations.Nullable;

/** A program or library, which tells the routines and lines of its code. For one thread's use. */
public final class Binary {
  private static final String DEBUG_ROOT = "/usr/lib/debug";
  private static final long CACHE_BYTES =
      Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 4);

  private final ElfFile file;
  private final String debugRoot;
  private final long cacheBytes;
  private final Warnings warnings = new Warnings();
  private @Nullable Resolver resolver;

  private boolean abandoned;
  private long @Nullable [] onlyLinesOf;
  private List<String> debugFiles = List.of();
  private Supplier<Optional<String>> lastResort = Optional::empty;

  Binary(ElfFile file, String debugRoot, long cacheBytes) {
    this.file = file;
    this.debugRoot = debugRoot;
    this.cacheBytes = cacheBytes;
  }

  /**
   * Maps a file and reads only its headers. It holds no descriptor, and resolves addresses even
   * after the file is deleted.
   *
   * @throws IOException if the file is unreadable or not ELF
   */
  public static Binary open(Path file) throws IOException {
    return new Binary(ElfFile.open(file), DEBUG_ROOT, CACHE_BYTES);
  }

  /** An ELF image that is no file: the vDSO. */
  public static Binary of(byte[] image) throws IOException {
    return new Binary(ElfFile.of("the in-memory image", image.clone()), DEBUG_ROOT, CACHE_BYTES);
  }

  /** Names more places for its separate debug file, and a way to fetch it if it is in none. */
  public Binary withDebugFiles(List<String> candidates, Supplier<Optional<String>> fetch) {
    debugFiles = candidates;
    lastResort = fetch;
    return this;
  }

  /** Only these file offsets will be resolved, each to its symbol and its innermost line. */
  public void ignoreInlining(long[] fileOffsets) {
    onlyLinesOf = Arrays.stream(fileOffsets).map(file::addressOf).sorted().toArray();
    resolver = null;
  }

  /** Sorted file offsets, in the order in which its debug information describes them. */
  public long[] inReadingOrder(long[] fileOffsets) {
    if (abandoned || onlyLinesOf != null) {
      return fileOffsets;
    }
    long[] keys = new long[fileOffsets.length];
    try {
      if (file.hasChanged()) {
        return fileOffsets;
      }
      for (int i = 0; i < keys.length; i++) {
        keys[i] =
            (long) resolver().debugInfo().listedUnitStart(file.addressOf(fileOffsets[i])) << 32 | i;
      }
      MappedFaults.deliver();
    } catch (InternalError | OutOfMemoryError toldWhenResolving) {
      return fileOffsets;
    }
    return Arrays.stream(keys).sorted().map(key -> fileOffsets[(int) key]).toArray();
  }

  /** Lower-case hex, or empty. */
  public String buildId() {
    return file.buildId();
  }

  /** Never throws for a bad file or offset: it tells less, and adds to {@link #warnings}. */
  public Resolution resolve(long fileOffset) {
    long address = file.addressOf(fileOffset);
    if (address != -1 && !abandoned) {
      try {
        Resolution resolution = read(address);
        if (resolution != null) {
          return resolution;
        }
        abandonChanged();
      } catch (InternalError truncated) {
        abandonChanged();
      } catch (OutOfMemoryError e) {
        abandon(
            "There is too little memory to read the symbols of "
                + file.name()
                + ", so some of its code has no names; give the JVM a larger heap, or build with"
                + " -g1.");
      }
    }
    return new Resolution(address, "", List.of());
  }

  /** The file itself, for its other sections. */
  public ElfFile file() {
    return file;
  }

  /** The MD5 in hexadecimal that is recorded for the source of a resolved frame; or empty. */
  public String checksum(String source) {
    return resolver == null ? "" : resolver.debugInfo().checksum(source);
  }

  /** The file offset at which the symbol around a resolved byte starts, or -1. */
  public long symbolStart(long fileOffset) {
    long address = file.addressOf(fileOffset);
    long[] extent = resolver == null ? new long[0] : resolver.extentAt(address);
    return extent.length == 0 ? -1 : fileOffset - (address - extent[0]);
  }

  /** The symbol that starts at an offset, unless it is larger than this, or cannot be read. */
  public Optional<MachineCode> code(int module, long fileOffset, int maxBytes) {
    try {
      return resolver == null || onlyLinesOf != null || resolver.hasChanged()
          ? Optional.empty()
          : SymbolCode.read(file, resolver, module, fileOffset, maxBytes);
    } catch (Malformed | InternalError unreadable) {
      return Optional.empty();
    }
  }

  /**
   * A code symbol.
   *
   * @param indirect whether its code only chooses the routine that the name will stand for
   * @param routine what the symbol says of its name in the source
   */
  public record Symbol(String name, long address, long size, boolean indirect, Frame routine) {}

  /** A routine whose code was put into a host, which may be itself. */
  public record Inlined(Frame routine, String host, boolean isOwnPart) {}

  /** The code symbols whose spelling passes a test. Throws {@link Malformed}, as do the next. */
  public List<Symbol> symbols(Predicate<String> wanted) {
    return resolver().symbols(wanted);
  }

  /** The symbols of the routines whose unqualified names in debug information pass a test. */
  public List<Symbol> described(Predicate<String> wanted) {
    return resolver().described(wanted);
  }

  /** The other names of the routines that were resolved since the last call. */
  public List<RoutineAlias> takeNewAliases() {
    return resolver == null ? List.of() : resolver.takeNewAliases();
  }

  /** The symbol at a virtual address, with {@code @plt} after a stub's; or empty. */
  public String symbolAt(long address) {
    return resolver().symbolAt(address);
  }

  /** Whether it defines or needs a symbol. */
  public boolean mentions(String symbol) {
    return resolver().mentions(symbol);
  }

  boolean hasFortran() {
    try {
      return !abandoned && resolver().hasFortran();
    } catch (Malformed | InternalError unreadable) {
      return false;
    }
  }

  public boolean hasAllSymbols() {
    return resolver().hasAllSymbols();
  }

  /** The routine as reports name it. */
  public Frame routineOf(Symbol symbol) {
    List<Frame> frames = resolve(file.fileOffsetOf(symbol.address())).frames();
    return frames.isEmpty() ? symbol.routine() : frames.get(frames.size() - 1);
  }

  /** The inlined routines whose unqualified names pass a test; none if that cannot be read. */
  public List<Inlined> inlined(Predicate<String> wanted) {
    try {
      return resolver().inlined(wanted);
    } catch (Malformed unreadable) {
      return List.of();
    }
  }

  /** What has gone wrong so far, as sentences with cause and remedy. */
  public List<String> warnings() {
    if (resolver != null) {
      resolver.debugInfo().finishExpanding();
    }
    return warnings.all();
  }

  private Resolver resolver() {
    if (resolver == null) {
      resolver =
          new Resolver(
              file,
              new DebugFiles(file, debugRoot, debugFiles, lastResort, warnings),
              cacheBytes,
              warnings);
      if (onlyLinesOf != null) {
        resolver.debugInfo().keepToLines(onlyLinesOf);
      }
    }
    return resolver;
  }

  /** Null if the bytes that were read may not be those of the file that was opened. */
  private @Nullable Resolution read(long address) {
    try {
      boolean changed = (resolver == null && file.hasChanged()) || resolver().hasChanged();
      return changed ? null : resolver().resolve(address);
    } finally {
      MappedFaults.deliver();
    }
  }

  private void abandonChanged() {
    abandon(
        file.name()
            + " or its debug file was truncated or overwritten while in use, so some of its code"
            + " has no names; leave it alone during a run, or replace it with mv.");
  }

  private void abandon(String reason) {

    resolver = null;
    abandoned = true;
    warnings.add("abandoned", reason);
  }
}
