package jcollect.collector.simulate;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import jcollect.collector.probe.ProbeSet;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.StackNode;
import jcollect.readers.recording.CallPaths;
import jcollect.readers.recording.MappedCode;
import jcollect.readers.recording.Recording;
import org.jspecify.annotations.Nullable;

/** The call paths and regions of one process image's log, as stacks of the profile. */
final class SimulatedPaths {
  /** {@code NodeKind} in paths.h, and {@code Kind} in annotations.h. */
  private static final int WORKER_NODE = 1;

  private static final int REGION_NODE = 2;
  private static final int TRUNCATED_NODE = 3;
  private static final List<SpanSite.Kind> KINDS =
      List.of(SpanSite.Kind.OTHER, SpanSite.Kind.REGION, SpanSite.Kind.FRAME, SpanSite.Kind.TASK);

  private static final Diagnostic TRUNCATED =
      Diagnostic.warning(
          "Some stacks count as truncated: the simulator follows 4,096 frames, and in a program"
              + " with very many call paths, only those that are taken often. Each routine's own"
              + " counts are whole.");

  private final Recording recording;
  private final CallPaths paths;
  private final Optional<ProbeSet> probes;
  private final LongObjectHashMap<Node> nodes = new LongObjectHashMap<>();
  private final LongIntHashMap stacks = new LongIntHashMap();
  private int current = StackNode.ROOT;
  private long currentRegions;
  private long currentCalls;

  /** A frame's location, or a region; with neither, the place where callers are missing. */
  private record Node(long parent, int location, @Nullable SpanSite region) {}

  /** Takes the probes that know the traced routines. */
  SimulatedPaths(Recording recording, Optional<ProbeSet> probes) {
    this.probes = probes;
    this.recording = recording;
    paths = recording.paths();
  }

  /** A region's module is its kind. */
  void define(LogRecord node, LongFunction<MappedCode> modules) {
    long parent = node.field(1);
    long module = node.field(3);
    nodes.put(
        node.field(0),
        switch ((int) node.field(2)) {
          case WORKER_NODE -> new Node(parent, paths.worker().location(), null);
          case REGION_NODE -> new Node(parent, -1, site((int) module, node.textAfter(5)));
          case TRUNCATED_NODE -> new Node(0, -1, null);
          default ->
              new Node(parent, recording.location(modules.apply(module), node.field(4)), null);
        });
  }

  /** A traced routine's name is its number. */
  private SpanSite site(int kind, String name) {
    return kind == 0 && probes.isPresent()
        ? probes.get().site(kind, Long.parseUnsignedLong(name, 16), "")
        : SpanSite.named(SpanSite.Kind.ofMark(kind).orElseGet(() -> KINDS.get(kind)), name);
  }

  /** The counts that follow are of this set of regions and this path; 0 is none. */
  void enter(long regions, long path) {
    currentRegions = regions;
    currentCalls = path;
    long key = (regions << 32) | path;
    if (!stacks.containsKey(key)) {
      List<SpanSite> within =
          chain(regions).stream().map(node -> requireNonNull(node.region())).toList();
      List<Node> frames = chain(path);
      boolean truncated = !frames.isEmpty() && frames.get(0).location() < 0;
      if (truncated) {
        recording.writer().add(TRUNCATED);
      }
      int stack = paths.root(within, truncated);
      for (Node frame : frames) {
        stack = frame.location() < 0 ? stack : paths.child(stack, frame.location());
      }
      stacks.put(key, stack);
    }
    current = stacks.get(key);
  }

  long regions() {
    return currentRegions;
  }

  long calls() {
    return currentCalls;
  }

  int stack(MappedCode in, long fileOffset) {
    return paths.child(current, recording.location(in, fileOffset));
  }

  private List<Node> chain(long number) {
    List<Node> chain = new ArrayList<>();
    for (long at = number; at != 0; at = nodes.get(at).parent()) {
      chain.add(nodes.get(at));
    }
    Collections.reverse(chain);
    return chain;
  }
}
