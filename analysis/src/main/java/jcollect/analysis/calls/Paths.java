package jcollect.analysis.calls;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.query.Inlining;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RuntimeFrames;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.TypedName;
import org.jspecify.annotations.Nullable;

/**
 * A profile's stacks as a prefix tree of routines, as the source has them: inlined calls are calls,
 * a routine that calls itself is one node, and an OpenMP body is part of the routine around it.
 * Unless all frames are wanted, those that only start a thread, or only lead into a body, are gone.
 */
public final class Paths {
  /** The parent of every outermost routine. It has no routine. */
  public static final int ROOT = 0;

  public static final int NONE = -1;
  static final String TRUNCATED = Frame.TRUNCATED.routine();
  private static final int MOST_LEVELS_TO_HOLDER = 4;

  private final Profile profile;
  private final Grouping grouping;
  private final boolean allFrames;
  private final List<Routine> routines = new ArrayList<>();
  private final Map<Routine, Integer> routineIndexes = new HashMap<>();
  private final IntArrayList parents = IntArrayList.from(NONE);
  private final IntArrayList routineOfNode = IntArrayList.from(NONE);
  private final LongIntHashMap children = new LongIntHashMap();
  private final @Nullable Code[] codeOfLocation;
  private final State[] states;
  private boolean hasCallers;

  /** A routine, told from its namesakes as tables tell it. */
  public record Routine(String name, String fullName, String file, String module) {}

  private enum Role {
    ORDINARY,
    START_UP,
    RUNTIME,
    BODY,
    /** The routine that a body jumped to, if the runtime called it. */
    PERHAPS_WORK,
    WORKER_MARK,
    SPAN_MARK
  }

  /** An instruction's inline chain, outermost first. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Code(int[] routines, Role role) {}

  /**
   * What a stack comes to.
   *
   * @param resume the node from which user code goes on, where the latest frames may yet be dropped
   * @param opener for a worker's stack, the node that holds its region; or {@link #AFTER_MARK}
   */
  private record State(int node, int resume, boolean startingUp, int opener, boolean truncated) {
    static final int AFTER_MARK = -2;
  }

  public Paths(Dataset data, Inlining inlining, boolean allFrames) {
    this.allFrames = allFrames;
    profile = data.profile();
    grouping = new Grouping(data, inlining, "");
    codeOfLocation = new Code[profile.locations().size()];
    states = new State[profile.stacks().size()];
    State whole = new State(ROOT, NONE, true, NONE, false);
    int lost = child(ROOT, index(new Routine(TRUNCATED, TRUNCATED, "", "")));
    State cut = new State(lost, NONE, false, NONE, true);
    for (int stack = 0; stack < states.length; stack++) {
      StackNode node = profile.stacks().get(stack);
      State above =
          node.caller() >= 0
              ? states[node.caller()]
              : node.caller() == StackNode.ROOT ? whole : cut;
      hasCallers |= !above.equals(whole);
      states[stack] = step(above, code(node.location()));
    }
  }

  private State step(State above, Code code) {
    Role role = code.role();
    if (role == Role.SPAN_MARK) {
      return above;
    }
    boolean startingUp = above.startingUp() && role == Role.START_UP;
    int from = above.startingUp() && !allFrames ? ROOT : above.node();
    if (role == Role.WORKER_MARK) {
      int node = allFrames ? child(from, code.routines()[0]) : from;
      return new State(node, NONE, false, State.AFTER_MARK, above.truncated());
    }
    int resume = role != Role.RUNTIME ? NONE : above.resume() != NONE ? above.resume() : from;
    boolean work = role == Role.BODY || role == Role.PERHAPS_WORK;
    int node = work && above.resume() != NONE && !allFrames ? above.resume() : from;
    node = role == Role.BODY && !allFrames ? holder(node, code.routines()[0]) : node;
    int opener = above.opener() == State.AFTER_MARK && role != Role.BODY ? node : above.opener();
    for (int routine : code.routines()) {
      node = routineOfNode.get(node) == routine ? node : child(node, routine);
      opener = opener == State.AFTER_MARK ? node : opener;
    }
    return new State(node, resume, startingUp, opener, above.truncated());
  }

  /** gcc may put a region's opening within whatever was inlined just before it. */
  private int holder(int node, int routine) {
    int at = node;
    for (int level = 0; level < MOST_LEVELS_TO_HOLDER && at != ROOT; level++, at = parent(at)) {
      if (routineOf(at) == routine) {
        return at;
      }
    }
    return node;
  }

  private Code code(int index) {
    Code known = codeOfLocation[index];
    if (known != null) {
      return known;
    }
    Location location = profile.locations().get(index);
    String module = profile.modules().get(location.module()).path();
    Frame counted = grouping.frame(location);
    IntArrayList chain = new IntArrayList();
    int innermost = location.frames().indexOf(counted);
    for (int i = location.frames().size() - 1; i > innermost && innermost >= 0; i--) {
      chain.add(index(location.frames().get(i), module));
    }
    chain.add(index(counted, module));
    Code code = new Code(chain.toArray(), role(module, location.symbol()));
    codeOfLocation[index] = code;
    return code;
  }

  private static Role role(String module, String symbol) {
    ModuleKind kind = ModuleKind.of(module);
    if (kind == ModuleKind.SPAN || kind == ModuleKind.WORKER) {
      return kind == ModuleKind.SPAN ? Role.SPAN_MARK : Role.WORKER_MARK;
    } else if (RuntimeFrames.isOpenMpBody(symbol)) {
      return Role.BODY;
    } else if (RuntimeFrames.isOpenMpRuntime(module, symbol)) {
      return Role.RUNTIME;
    }
    if (RuntimeFrames.isStartUp(module, symbol)) {
      return Role.START_UP;
    }
    return RuntimeFrames.canBeWork(module, symbol) ? Role.PERHAPS_WORK : Role.ORDINARY;
  }

  private int index(Frame frame, String module) {
    return index(new Routine(frame.routine(), frame.fullName(), frame.routineFile(), module));
  }

  private int index(Routine routine) {
    return routineIndexes.computeIfAbsent(
        routine,
        key -> {
          routines.add(routine);
          return routines.size() - 1;
        });
  }

  private int child(int parent, int routine) {
    long key = ((long) parent << 32) | routine;
    if (!children.containsKey(key)) {
      children.put(key, parents.size());
      parents.add(parent);
      routineOfNode.add(routine);
    }
    return children.get(key);
  }

  /** Whether the profile was recorded with stacks. */
  public boolean hasCallers() {
    return hasCallers;
  }

  /** A node's parent has a lower number than it. */
  public int nodes() {
    return parents.size();
  }

  public int nodeOf(int stack) {
    return states[stack].node();
  }

  public boolean isTruncated(int stack) {
    return states[stack].truncated();
  }

  /** For an OpenMP worker's stack, the node in which its region was opened; else {@link #NONE}. */
  public int openerOf(int stack) {
    return Math.max(NONE, states[stack].opener());
  }

  public int parent(int node) {
    return parents.get(node);
  }

  public int routineOf(int node) {
    return routineOfNode.get(node);
  }

  public List<Routine> routines() {
    return routines;
  }

  /** Gives each routine on the way from a node to the root, once however often it recurs. */
  public void forEachRoutine(int node, IntConsumer visitor) {
    IntHashSet seen = new IntHashSet();
    for (int at = node; at != ROOT; at = parent(at)) {
      if (seen.add(routineOf(at))) {
        visitor.accept(routineOf(at));
      }
    }
  }

  /** The routines that the strictest reading of a name matches; perhaps none. */
  public BitSet named(String name) {
    List<Frame> frames =
        routines.stream().map(routine -> Frame.named(routine.name(), routine.fullName())).toList();
    Predicate<Frame> meant =
        new TypedName(name, profile.build().aliases()).among(frames).orElse(frame -> false);
    BitSet found = new BitSet();
    for (int i = 0; i < frames.size(); i++) {
      found.set(i, meant.test(frames.get(i)));
    }
    return found;
  }
}
