package jcollect.events.store;

import com.carrotsearch.hppc.IntArrayList;
import java.util.HashMap;
import java.util.Map;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.SampleBatch;
import jcollect.events.profile.StackNode;

/**
 * For a reader that needs only routines: the first of a routine's instructions stands for the
 * others, and gets their samples. Every row keeps its number.
 */
final class WithoutLines {
  /** What a coarse location without inlining says, but quicker to compare. */
  private record Plain(
      int module,
      String symbol,
      String routine,
      String fullName,
      String routineFile,
      String file,
      boolean hasLine,
      String producer,
      boolean unoptimised) {}

  private final Map<Object, Integer> firstLocations = new HashMap<>();
  private final Map<StackNode, Integer> firstStacks = new HashMap<>();

  /** By number, that of the one which stands for it. */
  private final IntArrayList locations = new IntArrayList();

  private final IntArrayList stacks = new IntArrayList();

  /** Takes the next, and returns the number of its stand-in. One without a name may yet get it. */
  int add(Location location) {
    Integer first =
        location.frames().isEmpty()
            ? null
            : firstLocations.putIfAbsent(kindOf(location), locations.size());
    locations.add(first == null ? locations.size() : first);
    return locations.get(locations.size() - 1);
  }

  private static Object kindOf(Location at) {
    Frame frame = at.frames().get(0);
    return at.frames().size() > 1
        ? at.coarse(false)
        : new Plain(
            at.module(),
            at.symbol(),
            frame.routine(),
            frame.fullName(),
            frame.routineFile(),
            frame.file(),
            frame.line() > 0,
            at.producer(),
            at.unoptimised());
  }

  void add(StackNode node) {
    Integer first =
        firstStacks.putIfAbsent(
            new StackNode(
                node.caller() < 0 ? node.caller() : stacks.get(node.caller()),
                locations.get(node.location()),
                node.object()),
            stacks.size());
    stacks.add(first == null ? stacks.size() : first);
  }

  void renumber(SampleBatch batch) {
    for (int row = 0; row < batch.size(); row++) {
      batch.setStack(row, stacks.get(batch.stack(row)));
    }
  }
}
