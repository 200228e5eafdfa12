package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import jcollect.events.base.OsText;
import jcollect.events.base.UserError;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Context;
import jcollect.events.profile.ProcessImage;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.space.AddressSpace;
import org.jspecify.annotations.Nullable;

/** The processes and threads of a recording, and what each has mapped, as the replay goes on. */
final class Processes {
  private static final int REMEMBERED_EXITS = 1024;
  private static final int MAX_THREADS = 2_000_000;
  private static final int MAX_MAPPINGS = 3_000_000;

  /** A process between two execs. It enters the profile with its first sample. */
  static final class Image {
    final int pid;
    AddressSpace<Code> space = new AddressSpace<>();

    /** Every mapping, where the recording has those of data. */
    AddressSpace<Code> data = new AddressSpace<>();

    private final IntIntHashMap numberByTid = new IntIntHashMap();
    private final IntIntHashMap contextByTid = new IntIntHashMap();
    private String shortName = "";
    private String executable = "";
    private boolean sharesSpace;
    private int ownMappings;
    private int index = -1;
    private int recentTid;
    private int recentContext = -1;

    private Image(int pid) {
      this.pid = pid;
      numberByTid.put(pid, 0);
    }

    private int number(int tid) {
      numberByTid.putIfAbsent(tid, numberByTid.size());
      return numberByTid.get(tid);
    }

    private String program() {
      return !executable.isEmpty()
          ? executable
          : !shortName.isEmpty() ? shortName : pid == 0 ? "[idle]" : CodeModule.UNKNOWN;
    }
  }

  private final IntObjectHashMap<Image> images = new IntObjectHashMap<>();
  private final Deque<Image> exited = new ArrayDeque<>();
  private final List<Image> sampled = new ArrayList<>();
  private final List<Context> contexts = new ArrayList<>();
  private final IntHashSet started = new IntHashSet();
  private @Nullable Image recent;
  private long mappings;
  private long dataMappings;

  /** How many threads and child processes that were started have no sample. */
  long startedUnsampled() {
    IntHashSet left = new IntHashSet(started);
    contexts.forEach(context -> left.remove(context.tid()));
    return left.size();
  }

  Image of(int pid) {
    if (recent == null || recent.pid != pid) {
      Image image = images.get(pid);
      recent = image != null ? image : begin(pid);
    }
    return recent;
  }

  int context(Image image, int tid) {
    if (tid == image.recentTid && image.recentContext >= 0) {
      return image.recentContext;
    }
    int context = image.contextByTid.getOrDefault(tid, -1);
    if (context < 0) {
      if (image.index < 0) {
        image.index = sampled.size();
        sampled.add(image);
      }
      context = contexts.size();
      limit(context, MAX_THREADS, "threads");
      contexts.add(new Context(image.index, image.number(tid), tid));
      image.contextByTid.put(tid, context);
    }
    image.recentTid = tid;
    image.recentContext = context;
    return context;
  }

  void map(int pid, long start, long length, long fileOffset, Code code) {
    Image image = of(pid);
    if (image.sharesSpace) {
      image.space = image.space.copy();
      image.sharesSpace = false;
    }
    // Nameless memory over the program's own code is a copy of it on huge pages.
    image.space.mapExcept(
        start,
        length,
        fileOffset,
        code,
        old -> code.isGenerated() && old.code().file.path().equals(image.executable));
    if (image.data.size() > 0) {
      mapData(pid, start, length, fileOffset, code);
    }
    mappings += image.space.size() - image.ownMappings;
    image.ownMappings = image.space.size();
    limit(mappings, MAX_MAPPINGS, "mappings at once");
    // An exec maps the executable first; perf lists a running process's mappings by address.
    String name = OsText.baseName(code.file.path());
    if (image.executable.isEmpty()
        && code.file.path().startsWith("/")
        && !name.matches(".*\\.so(?:\\..*)?")) {
      image.executable = code.file.path();
    }
  }

  void mapData(int pid, long start, long length, long fileOffset, Code code) {
    AddressSpace<Code> data = of(pid).data;
    dataMappings -= data.size();
    data.map(start, length, fileOffset, code);
    dataMappings += data.size();
    limit(dataMappings, MAX_MAPPINGS, "mappings of data at once");
  }

  /** Old kernels do not tell an exec from a new name, so there the mappings must stay. */
  void exec(int pid, String shortName, boolean certain) {
    Image old = of(pid);
    AddressSpace<Code> space = old.space;
    if (!certain && (old.shortName.isEmpty() || old.shortName.equals(shortName))) {
      old.shortName = shortName;
      return;
    }
    if (old.shortName.matches("perf(?:-exec)?") && old.numberByTid.size() == 1) {
      // perf's counters start within this exec, so what they have sampled is the new program's
      // start.
      old.shortName = shortName;
      old.executable = "";
      old.space = certain ? new AddressSpace<>() : space;
      return;
    }
    Image image = begin(pid);
    image.shortName = shortName;
    if (!certain) {
      image.space = space;
      image.sharesSpace = true;
    }
  }

  void name(int pid, int tid, String shortName) {
    Image image = of(pid);
    image.number(tid);
    if (pid == tid && image.executable.isEmpty()) {
      image.shortName = shortName;
    }
  }

  void fork(int pid, int tid, int parentPid) {
    Image parent = of(parentPid);
    if (started.size() < MAX_THREADS) {
      started.add(tid);
    }
    if (pid == parentPid) {
      parent.number(tid);
      return;
    }
    Image child = begin(pid);
    child.shortName = parent.shortName;
    child.executable = parent.executable;
    child.space = parent.space;
    child.sharesSpace = true;
    child.data = parent.data.copy();
    dataMappings += child.data.size();
    limit(dataMappings, MAX_MAPPINGS, "mappings of data at once");
    parent.sharesSpace = true;
  }

  /** A last sample can follow the record of the exit, and other threads can outlive the first. */
  void exit(int pid, int tid) {
    Image image = images.get(pid);
    if (image != null && pid == tid && image.numberByTid.size() == 1) {
      exited.add(image);
      Image oldest = exited.size() > REMEMBERED_EXITS ? exited.remove() : null;
      if (oldest != null && oldest.equals(images.get(oldest.pid))) {
        release(images.remove(oldest.pid));
      }
    }
  }

  /** Threads without samples are written too: they are the worst imbalance. */
  void write(ProfileWriter writer) {
    for (Image image : sampled) {
      writer.add(new ProcessImage(image.pid, image.program(), true));
      int[] tids = image.numberByTid.keys().toArray();
      Arrays.sort(tids);
      Arrays.stream(tids).forEach(tid -> context(image, tid));
    }
    contexts.forEach(writer::add);
  }

  private Image begin(int pid) {
    limit(images.size(), MAX_THREADS / 4, "processes at once");
    Image image = new Image(pid);
    release(images.put(pid, image));
    return image;
  }

  private void release(@Nullable Image image) {
    recent = null;
    if (image != null) {
      mappings -= image.ownMappings;
      dataMappings -= image.data.size();
      image.data = new AddressSpace<>();
      image.space = new AddressSpace<>();
    }
  }

  private static void limit(long count, int most, String what) {
    if (count > most) {
      throw new UserError(
          "cannot read the recording",
          "it has over " + most + " " + what,
          "record a shorter run, or fewer processes");
    }
  }
}
