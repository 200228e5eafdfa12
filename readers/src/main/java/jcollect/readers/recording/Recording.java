package jcollect.readers.recording;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jcollect.events.base.OsText;
import jcollect.events.output.Privacy;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.SystemPaths;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.annotate.SampledCode;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.Resolution;
import org.jspecify.annotations.Nullable;

/**
 * A profile being written. Addresses get their routines and lines as they first appear, so that
 * whatever has been flushed can be read by itself. One thread uses it.
 */
public final class Recording {
  private static final int MAX_LISTED_PROGRAMS = 1000;

  private final ProfileWriter writer;
  private final Predicate<String> measured;
  private final long startMillis;
  private final boolean keepSource;
  private final Sources sources;
  private final SampledCode sampled = new SampledCode();
  private final Map<String, MappedCode> code = new HashMap<>();
  private final Map<String, MappedCode> codeByIdentity = new HashMap<>();
  private final Map<String, Boolean> selection = new HashMap<>();
  private final HotCode hotCode;
  private final StoredRemarks remarks;
  private final List<Runnable> beforeFlush = new ArrayList<>();
  private @Nullable Map<List<Object>, Integer> shared;
  private @Nullable CallPaths paths;
  private @Nullable GeneratedCode generated;

  /** Takes a test of a program's path that says whether its processes are measured. */
  public Recording(
      ProfileWriter writer, Predicate<String> measured, long startMillis, boolean keepSource) {
    this.writer = writer;
    this.measured = measured;
    this.startMillis = startMillis;
    this.keepSource = keepSource;
    this.sources = new Sources(writer, keepSource);
    hotCode = new HotCode(writer);
    remarks = new StoredRemarks(writer, sampled);
  }

  /** For an importer, which adds the processes and samples itself. */
  public static Recording imported(
      ProfileWriter writer, long recordedByMillis, boolean keepSource) {
    return new Recording(writer, program -> true, recordedByMillis, keepSource);
  }

  /** A module whose binary an importer has found. */
  public MappedCode imported(CodeModule module, Binary binary, long builtMillis) {
    return code.computeIfAbsent(
        module.buildId() + " " + module.path(),
        key -> new MappedCode(module, binary, Optional.empty(), builtMillis));
  }

  /** The profile's stacks. */
  public CallPaths paths() {
    if (paths == null) {
      paths = new CallPaths(this);
    }
    return paths;
  }

  public ProfileWriter writer() {
    return writer;
  }

  /** Adds a process that runs the given executable, and returns its index. */
  public int addProcess(int pid, String program) {
    ProcessImage process = new ProcessImage(pid, program, isSelected(program));
    return shared == null
        ? writer.add(process)
        : shared.computeIfAbsent(List.of(pid, program), key -> writer.add(process));
  }

  /** Returns its index. */
  public int addThread(Context thread) {
    return shared == null
        ? writer.add(thread)
        : shared.computeIfAbsent(
            List.of(thread.process(), thread.tid()), key -> writer.add(thread));
  }

  /** From now on two engines may tell of the same process or thread, and it has one index. */
  public void shareThreads() {
    shared = new HashMap<>();
  }

  /** Whether {@code -exe} keeps the processes of an executable. */
  public boolean isSelected(String program) {
    if (selection.size() > MAX_LISTED_PROGRAMS) {
      selection.clear();
    }
    return selection.computeIfAbsent(program, measured::test);
  }

  /** A module by its path alone: the one that was mapped during the run, if any was. */
  public MappedCode codeAt(String path, int pid) {
    for (MappedCode each : code.values()) {
      if (each.path().equals(path)) {
        return each;
      }
    }
    return code(FileIdentity.of(path, "", 0), pid);
  }

  /** Keeps the source and remarks of a position that a runtime has named. */
  public void keep(Frame frame) {
    MappedCode unknown = code(FileIdentity.special(CodeModule.UNKNOWN), 0);
    Location location = new Location(locate(unknown, 0).module(), 0, "", List.of(frame));
    writer.add(location);
    sampled.add(location, unknown.module);
    sources.keep(frame.file(), frame.routine(), null, startMillis);
  }

  public MappedCode code(FileIdentity identity, int pid) {
    if (identity.kind() == ModuleKind.GENERATED) {
      return generated().of(pid, null);
    }
    String key = identity.buildId() + " " + identity.inode() + " " + identity.path();
    MappedCode known = codeByIdentity.get(key);
    if (known == null) {
      MappedCode opened =
          code.size() < MappedCode.MAX_FILES
              ? MappedCode.open(identity, pid, startMillis)
              : MappedCode.oneTooMany(identity);
      // The kernel tells a file by its build ID, and the simulator by its inode.
      String build = opened.binary == null ? "" : opened.binary.buildId();
      known =
          code.computeIfAbsent(
              build.isEmpty() ? key : build + " " + identity.path(), unseen -> opened);
      codeByIdentity.put(key, known);
    }
    // Some compilers at run time keep their code in such a file, to map it twice.
    boolean inMemory = known.binary == null && identity.path().startsWith("/memfd:");
    return inMemory ? generated().of(pid, null) : known;
  }

  GeneratedCode generated() {
    if (generated == null) {
      generated = new GeneratedCode(writer, startMillis);
    }
    return generated;
  }

  /** A file that the program itself has named, which the kernel has most likely told of too. */
  public MappedCode codeNamed(String path, long inode) {
    List<MappedCode> known =
        code.values().stream().filter(each -> each.path().equals(path)).toList();
    return known.size() == 1 ? known.get(0) : code(FileIdentity.of(path, "", inode), 0);
  }

  /** Runs an engine's collecting, and before each of its flushes what gathers rows beside it. */
  public void beforeEachFlush(Runnable gather, Runnable collect) {
    beforeFlush.add(0, gather);
    try {
      collect.run();
    } finally {
      beforeFlush.remove(gather);
    }
  }

  /** The index of an instruction's location. */
  public int location(MappedCode in, long fileOffset) {
    if (in.jit != null) {
      return in.jit.location(fileOffset);
    }
    int index = in.locationByOffset.getOrDefault(fileOffset, -1);
    if (index < 0) {
      index = writer.add(locate(in, fileOffset));
      in.locationByOffset.put(fileOffset, index);
    }
    return index;
  }

  /** What is known of an instruction. */
  public Location locate(MappedCode in, long fileOffset) {
    if (in.jit != null) {
      return in.jit.locate(fileOffset);
    }
    if (in.index < 0) {
      in.index = writer.add(in.module);
      in.problem.ifPresent(writer::add);
      if (in.binary != null && !SystemPaths.isSystem(in.path())) {
        Privacy.noteInput(OsText.path(in.path()));
      }
    }
    if (in.binary == null) {
      return new Location(in.index, fileOffset, "", List.of());
    }
    Resolution found = in.binary.resolve(fileOffset);
    for (Frame frame : found.frames()) {
      sources.keep(frame.file(), frame.routine(), in.binary, in.modifiedMillis);
    }
    Location location =
        new Location(
            in.index,
            fileOffset,
            found.symbol(),
            found.frames(),
            found.producer(),
            found.unoptimised());
    sampled.add(location, in.module);
    return location;
  }

  /** Adds the instructions and remarks of the code that has been sampled so far. */
  public void updateBuild(List<String> remarkFiles) {
    storeBuild(remarkFiles, false);
  }

  /** The same, once all the sampled code is known. */
  public void addBuild(List<String> remarkFiles) {
    sources.finish();
    storeBuild(remarkFiles, true);
  }

  private void storeBuild(List<String> remarkFiles, boolean last) {
    if (keepSource) {
      hotCode.store(code.values(), last);
    }
    List<ElfFile> annotated = new ArrayList<>();
    long earliest = startMillis;
    for (MappedCode each : code.values()) {
      if (each.index >= 0 && each.binary != null && each.binary.file().has(".CCFF")) {
        annotated.add(each.binary.file());
        earliest = Math.min(earliest, each.modifiedMillis);
      }
    }
    if (!annotated.isEmpty() || !remarkFiles.isEmpty()) {
      long builtBy = earliest;
      Consumer<String> keep = file -> sources.keep(file, "", null, builtBy);
      if (last) {
        remarks.finish(annotated, remarkFiles, keep);
      } else {
        remarks.update(annotated, remarkFiles, keep);
      }
    }
  }

  /** Gives up what is known of the code, which is most of our memory. */
  public void forget() {
    code.clear();
    paths = null;
    generated = null;
  }

  /** Writes what is pending, and returns whether the file can still be written. */
  public boolean flush() {
    beforeFlush.forEach(Runnable::run);
    if (generated != null) {
      generated.readMaps();
    }
    for (MappedCode each : code.values()) {
      if (each.index >= 0 && each.binary != null) {
        for (RoutineAlias alias : each.binary.takeNewAliases()) {
          writer.add(alias);
        }
        for (String warning : each.binary.warnings()) {
          writer.add(Diagnostic.warning(warning));
        }
      }
    }
    writer.flush();
    return writer.failure().isEmpty();
  }
}
