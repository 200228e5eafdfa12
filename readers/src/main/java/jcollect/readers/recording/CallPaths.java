package jcollect.readers.recording;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongIntHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Frame;
import jcollect.events.profile.RuntimeFrames;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.StackNode;
import jcollect.readers.binary.symbols.Resolution;
import org.jspecify.annotations.Nullable;

/** Interns call stacks into the profile's prefix tree. */
public final class CallPaths {
  /** Beyond this many nodes a new stack keeps only its innermost frame, and counts as truncated. */
  static final int MAX_NODES = 4_000_000;

  private final Recording recording;
  private final LongIntHashMap nodes = new LongIntHashMap();
  private final IntObjectHashMap<Place> places = new IntObjectHashMap<>();
  private final Map<SpanSite, Integer> sites = new HashMap<>();
  private final MappedCode spanCode;
  private @Nullable UnaryOperator<SpanSite> naming;

  /**
   * An instruction, with what the joining of OpenMP teams' stacks needs to know of it.
   *
   * @param body what identifies its routine, if that can be an OpenMP region's work; or empty
   * @param routines its inline chain, innermost first
   */
  public record Place(
      int location, String body, boolean inRuntime, boolean startsUp, List<String> routines) {}

  CallPaths(Recording recording) {
    this.recording = recording;
    spanCode = recording.code(FileIdentity.special(CodeModule.SPAN), 0);
  }

  public Place place(MappedCode in, long offset) {
    int location = recording.location(in, offset);
    Place place = places.get(location);
    if (place == null) {
      Resolution found = in.binary == null ? null : in.binary.resolve(offset);
      String symbol = found == null ? "" : found.symbol();
      boolean inBody = in.binary != null && RuntimeFrames.canBeWork(in.path(), symbol);
      place =
          new Place(
              location,
              inBody ? in.index + " " + requireNonNull(in.binary).symbolStart(offset) : "",
              RuntimeFrames.isOpenMpRuntime(in.path(), symbol),
              RuntimeFrames.isStartUp(in.path(), symbol),
              found == null ? List.of() : found.frames().stream().map(Frame::fullName).toList());
      places.put(location, place);
    }
    return place;
  }

  /** The frame that joins a worker's stack to that of the thread that opened its region. */
  public Place worker() {
    return place(recording.code(FileIdentity.special(CodeModule.WORKER), 0), 0);
  }

  /** For sites that are known by a number until their code has been looked up. */
  public void nameSitesBy(UnaryOperator<SpanSite> names) {
    naming = names;
  }

  /** The index of a site in the profile. */
  public int site(SpanSite site) {
    return sites.computeIfAbsent(named(site), recording.writer()::add);
  }

  /** Gives a site an index in the profile, and returns it as it is named there. */
  public SpanSite listed(SpanSite site) {
    site(site);
    return named(site);
  }

  private SpanSite named(SpanSite site) {
    return naming == null ? site : naming.apply(site);
  }

  /** The stack that has the sites at its root, and then the frames, outermost first. */
  public int stack(List<SpanSite> within, List<Place> frames, boolean truncated) {
    int node = root(within, truncated);
    for (int i = 0; i < frames.size(); i++) {
      int location = frames.get(i).location();
      if (nodes.size() >= MAX_NODES && !nodes.containsKey(key(node, location))) {
        recording
            .writer()
            .add(
                Diagnostic.warning(
                    "There are too many different stacks, so new ones were cut to their innermost"
                        + " frame, and count as truncated. Raise -interval, or use -duration."));
        return child(root(within, true), frames.get(frames.size() - 1).location());
      }
      node = child(node, location);
    }
    return node;
  }

  /** What a stack within those sites hangs from. */
  public int root(List<SpanSite> within, boolean truncated) {
    int node = truncated ? StackNode.TRUNCATED : StackNode.ROOT;
    for (int i = 0; i < within.size(); i++) {
      node = child(node, recording.location(spanCode, site(within.get(i))));
    }
    return node;
  }

  public int child(int caller, int location) {
    int node = nodes.getOrDefault(key(caller, location), -1);
    if (node < 0) {
      node = recording.writer().add(new StackNode(caller, location));
      nodes.put(key(caller, location), node);
    }
    return node;
  }

  private static long key(int caller, int location) {
    return ((long) caller << 32) | location;
  }
}
