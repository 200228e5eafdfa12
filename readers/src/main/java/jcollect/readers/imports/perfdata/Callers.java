package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.binary.unwind.CallFrames;
import jcollect.readers.binary.unwind.Registers;
import jcollect.readers.binary.unwind.Unwinder;
import jcollect.readers.perf.Sample;
import jcollect.readers.perf.SampleLayout;
import org.jspecify.annotations.Nullable;

/**
 * Finds a sample's stack: from the kernel's call chain, the processor's record of calls, or a copy
 * of the stack.
 */
final class Callers {
  private static final long PERF_CONTEXT_KERNEL = -128;
  private static final long PERF_CONTEXT_USER = -512;
  private static final long PERF_CONTEXT_USER_DEFERRED = -640;
  private static final long PERF_CONTEXT_MAX = -4095;
  private static final long PERF_SAMPLE_BRANCH_CALL_STACK = 1 << 11;
  private static final int USUAL_MAX_STACK = 127;
  private static final int UNWIND_MAX_ENTRIES = 510;
  private static final int SHALLOWEST_BRANCH_RECORD = 16;
  private static final int ELSEWHERE = 3;

  private final Places places;
  private final Binaries binaries;
  private final IntArrayList frames = new IntArrayList();
  private final LongArrayList unwound = new LongArrayList();
  private final Map<Code, Optional<CallFrames>> callFrames = new HashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Unwinder x86 = new Unwinder(false, this::placed);
  private final Unwinder arm = new Unwinder(true, this::placed);
  private AddressSpace<Code> space = new AddressSpace<>();
  private int addresses;

  Callers(Places places, Binaries binaries) {
    this.places = places;
    this.binaries = binaries;
  }

  static boolean hasCalls(SampleLayout layout) {
    return (layout.branchType() & PERF_SAMPLE_BRANCH_CALL_STACK) != 0;
  }

  /** Takes the place of the sample's own instruction. */
  int stack(Sample sample, AddressSpace<Code> user, int leaf) {
    boolean copied = (sample.layout().sampleType() & SampleLayout.PERF_SAMPLE_STACK_USER) != 0;
    boolean recorded = hasCalls(sample.layout());
    if (sample.chainLength() == 0 && !copied && !recorded) {
      return places.root(leaf);
    }
    space = user;
    frames.elementsCount = 0;
    frames.add(leaf);
    boolean whole = followChain(sample, sample.chainLength(), !copied && !recorded);
    if (recorded) {
      whole &= followBranches(sample);
    } else if (copied && sample.hasRegisters()) {
      whole &= unwind(sample);
    }
    return places.stack(frames, !whole);
  }

  /** The cookie of the user frames that a sample waits for; 0 if it has its own. */
  static long cookie(Sample sample) {
    int length = sample.chainLength();
    return length >= 2 && sample.chain(length - 2) == PERF_CONTEXT_USER_DEFERRED
        ? sample.chain(length - 1)
        : 0;
  }

  /** For a sample with a cookie: what makes its stack, once it is given the user frames. */
  ToIntFunction<long[]> deferredStack(Sample sample, AddressSpace<Code> user, int leaf) {
    frames.elementsCount = 0;
    frames.add(leaf);
    boolean wholeSoFar = followChain(sample, sample.chainLength() - 2, false);
    int[] inKernel = frames.toArray();
    int sampledMode = sample.cpuMode();
    return chain -> {
      space = user;
      frames.elementsCount = 0;
      frames.add(inKernel, 0, inKernel.length);
      boolean whole =
          wholeSoFar
              && chain.length > 0
              && follow(
                  i -> chain[i], chain.length, sampledMode, Sample.PERF_RECORD_MISC_USER, true)
              && chain.length < UNWIND_MAX_ENTRIES;
      return places.stack(frames, !whole);
    };
  }

  /** How the stacks came about, where that bears on trusting them. */
  Set<String> notes() {
    return notes;
  }

  private boolean followChain(Sample sample, int length, boolean intoUserCode) {
    return follow(sample::chain, length, sample.cpuMode(), sample.cpuMode(), intoUserCode)
        && addresses != USUAL_MAX_STACK;
  }

  /** Adds a chain's frames, and returns whether all were mapped. */
  private boolean follow(
      IntToLongFunction chain, int length, int sampledMode, int firstMode, boolean intoUserCode) {
    int mode = firstMode;
    boolean interrupted = true;
    addresses = 0;
    for (int i = 0; i < length; i++) {
      long address = chain.applyAsLong(i);
      if (address < 0 && address >= PERF_CONTEXT_MAX) {
        mode =
            address == PERF_CONTEXT_KERNEL
                ? Sample.PERF_RECORD_MISC_KERNEL
                : address == PERF_CONTEXT_USER ? Sample.PERF_RECORD_MISC_USER : ELSEWHERE;
        interrupted = true;
        continue;
      }
      boolean user = mode == Sample.PERF_RECORD_MISC_USER;
      if (user && !intoUserCode) {
        return true;
      }
      // The first is the sample's own instruction; and an interrupt that came late may be in the
      // kernel.
      boolean own =
          mode == sampledMode ? interrupted : !user && sampledMode == Sample.PERF_RECORD_MISC_USER;
      if (user) {
        notes.add(
            "Callers were found by frame pointers, which optimised code seldom keeps: they are then"
                + " missing or wrong. perf record --call-graph dwarf needs none.");
      }
      // A return address follows the call, and may belong to the next line.
      if (!own && !add(mode, interrupted ? address : address - 1)) {
        return false;
      }
      interrupted = false;
      addresses++;
    }
    return true;
  }

  private boolean followBranches(Sample sample) {
    notes.add(
        "Callers come from the processor's record of calls, which holds only the innermost 16 or"
            + " 32.");
    boolean whole =
        sample.cpuMode() == Sample.PERF_RECORD_MISC_USER
            || sample.branches() == 0
            || add(Sample.PERF_RECORD_MISC_USER, sample.branchTo(0));
    for (int i = 0; i < sample.branches() && whole; i++) {
      whole = add(Sample.PERF_RECORD_MISC_USER, sample.branchFrom(i));
    }
    return whole && (sample.branches() == 0 || sample.branches() % SHALLOWEST_BRANCH_RECORD != 0);
  }

  private boolean unwind(Sample sample) {
    Registers registers = new Registers(sample.isArm());
    if (!sample.copyRegisters(registers)) {
      notes.add(
          "Copied stacks are unwound only for 64-bit x86 and Arm, so the others count as"
              + " truncated.");
      return false;
    }
    unwound.elementsCount = 0;
    Unwinder.Outcome outcome =
        (registers.arm ? arm : x86)
            .walk(registers, new CopiedStack(sample, registers.stackPointer()), unwound);
    boolean whole = true;
    for (int i = sample.cpuMode() == Sample.PERF_RECORD_MISC_USER ? 1 : 0;
        i < unwound.size() && whole;
        i++) {
      whole = add(Sample.PERF_RECORD_MISC_USER, unwound.get(i));
    }
    if (outcome == Unwinder.Outcome.OUT_OF_REACH) {
      notes.add(
          "Some stacks are deeper than what perf copied, and so truncated. perf record --call-graph"
              + " dwarf,65528 copies more.");
    } else if (outcome == Unwinder.Outcome.NO_INFORMATION) {
      notes.add(
          "Some stacks are truncated in code whose binary is missing, or has no unwinding tables.");
    }
    return whole && outcome == Unwinder.Outcome.COMPLETE;
  }

  private boolean add(int cpuMode, long address) {
    int place = places.find(space, cpuMode, address);
    if (place != Places.UNMAPPED) {
      frames.add(place);
    }
    return place != Places.UNMAPPED;
  }

  private Unwinder.@Nullable Placed placed(long address) {
    AddressSpace.Mapping<Code> mapping = space.find(address);
    if (mapping == null) {
      return null;
    }
    CallFrames tables =
        callFrames
            .computeIfAbsent(
                mapping.code(),
                code -> binaries.of(code).binary().map(binary -> new CallFrames(binary.file())))
            .orElse(null);
    long own = tables == null ? -1 : tables.codeAddressOf(mapping.fileOffsetOf(address));
    return tables == null || own == -1 ? null : new Unwinder.Placed(tables, address - own);
  }

  private record CopiedStack(Sample sample, long bottom)
      implements jcollect.readers.binary.unwind.Memory {
    @Override
    public long word(long address) {
      long offset = address - bottom;
      return offset >= 0 && offset <= sample.stackBytes() - 8
          ? sample.stackWord((int) offset)
          : UNREADABLE;
    }

    @Override
    public long constant(long address) {
      return word(address);
    }

    @Override
    public boolean isLate(long address) {
      return false;
    }
  }
}
