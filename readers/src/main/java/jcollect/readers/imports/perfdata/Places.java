package jcollect.readers.imports.perfdata;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.base.UserError;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.StackNode;
import jcollect.events.store.ProfileWriter;
import jcollect.readers.binary.space.AddressSpace;
import jcollect.readers.perf.Sample;
import jcollect.readers.recording.FileIdentity;

/**
 * Numbers the instructions and stacks that samples meet. They get their names only at the end, in
 * order, so that each part of the debug information is read once.
 */
final class Places {
  static final int UNMAPPED = -1;
  private static final int MAX_PLACES = 2_000_000;
  private static final int MAX_NODES = 4_000_000;

  final AddressSpace<Code> kernel = new AddressSpace<>();
  private final Map<List<Object>, Code> codes = new LinkedHashMap<>();
  private final JitMaps jit;
  private final LongIntHashMap nodeByKey = new LongIntHashMap();
  private final LongArrayList nodes = new LongArrayList();
  private final IntArrayList rootOfPlace = new IntArrayList();
  private final Code unknown = special(CodeModule.UNKNOWN);
  private final Code guest = special("[guest or hypervisor]");
  private final LongIntHashMap nodesOnObjects = new LongIntHashMap();
  private final IntIntHashMap objectOfNode = new IntIntHashMap();
  private boolean overflowed;

  Places(JitMaps jit) {
    this.jit = jit;
  }

  Code code(FileIdentity file, int pid, boolean inKernel) {
    int owner = file.kind() == ModuleKind.GENERATED ? pid : 0;
    return codes.computeIfAbsent(
        List.of(file, owner, inKernel), key -> new Code(file, owner, inKernel));
  }

  /** The place of a runtime address, or {@link #UNMAPPED}. */
  int find(AddressSpace<Code> user, int cpuMode, long address) {
    if (cpuMode > Sample.PERF_RECORD_MISC_USER) {
      return place(guest, 0);
    }
    AddressSpace.Mapping<Code> mapping =
        (cpuMode == Sample.PERF_RECORD_MISC_KERNEL ? kernel : user).find(address);
    if (mapping == null) {
      // Without the privilege, perf cannot say where the kernel is.
      return cpuMode == Sample.PERF_RECORD_MISC_KERNEL && address < 0
          ? place(code(FileIdentity.special(CodeModule.KERNEL), 0, true), address)
          : UNMAPPED;
    }
    Code code = mapping.code();
    return place(
        code,
        code.inKernel
            ? address
            : code.isGenerated()
                ? jit.of(code.pid).startOf(address)
                : mapping.fileOffsetOf(address));
  }

  int unknown() {
    return place(unknown, 0);
  }

  /** The stack of one instruction with no callers. */
  int root(int place) {
    if (rootOfPlace.get(place) < 0) {
      rootOfPlace.set(place, child(StackNode.ROOT, place));
    }
    return rootOfPlace.get(place);
  }

  /** Takes places, innermost first. */
  int stack(IntArrayList frames, boolean truncated) {
    int node = truncated ? StackNode.TRUNCATED : StackNode.ROOT;
    for (int i = frames.size() - 1; i >= 0; i--) {
      if (nodes.size() >= MAX_NODES && !nodeByKey.containsKey(key(node, frames.get(i)))) {
        overflowed = true;
        return child(StackNode.TRUNCATED, frames.get(0));
      }
      node = child(node, frames.get(i));
    }
    return node;
  }

  /** The stack that is like another, but whose instruction touched an object. */
  int onObject(int stack, int object) {
    if (nodes.size() >= MAX_NODES && !nodesOnObjects.containsKey(key(stack, object))) {
      overflowed = true;
      return stack;
    }
    if (nodesOnObjects.putIfAbsent(key(stack, object), nodes.size())) {
      objectOfNode.put(nodes.size(), object);
      nodes.add(nodes.get(stack));
    }
    return nodesOnObjects.get(key(stack, object));
  }

  /** The modules that have places. */
  List<Code> sampledCode() {
    return codes.values().stream().filter(code -> !code.placeByOffset.isEmpty()).toList();
  }

  int count() {
    return rootOfPlace.size();
  }

  void writeStacks(ProfileWriter writer, int[] locationOfPlace) {
    for (int node = 0; node < nodes.size(); node++) {
      writer.add(
          new StackNode(
              (int) (nodes.get(node) >> 32),
              locationOfPlace[(int) nodes.get(node)],
              objectOfNode.getOrDefault(node, StackNode.NO_OBJECT)));
    }
    if (overflowed) {
      writer.add(
          Diagnostic.warning(
              "There are over "
                  + MAX_NODES
                  + " different stacks, so later ones were cut to their innermost frame, and count"
                  + " as truncated; or they lack their data object."));
    }
  }

  private Code special(String name) {
    return code(FileIdentity.special(name), 0, false);
  }

  private int place(Code code, long offset) {
    int place = code.placeByOffset.getOrDefault(offset, -1);
    if (place < 0) {
      place = rootOfPlace.size();
      if (place == MAX_PLACES) {
        throw new UserError(
            "cannot read the recording",
            "its samples lie at over " + MAX_PLACES + " different instructions",
            "record a shorter run, or fewer processes");
      }
      rootOfPlace.add(-1);
      code.placeByOffset.put(offset, place);
    }
    return place;
  }

  private int child(int caller, int place) {
    int node = nodeByKey.getOrDefault(key(caller, place), -1);
    if (node < 0) {
      node = nodes.size();
      nodes.add(key(caller, place));
      nodeByKey.put(key(caller, place), node);
    }
    return node;
  }

  private static long key(int caller, int place) {
    return ((long) caller << 32) | place;
  }
}
