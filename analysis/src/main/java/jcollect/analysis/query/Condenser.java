package jcollect.analysis.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Memory;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.Spans;
import jcollect.events.profile.StackNode;

/**
 * Makes many profiles fit in memory at once, for tables by known keys. Instructions that those keys
 * cannot tell apart are summed, and the first of them stands for all; so its offset, its column
 * and, unless lines are a key, its line mean nothing afterwards. Threads may share one.
 */
public final class Condenser {
  private final List<Key> keys;
  private final Map<SourceText, SourceText> sharedSources = new ConcurrentHashMap<>();
  private final Map<Location, Location> sharedLocations = new ConcurrentHashMap<>();

  public Condenser(List<Key> keys) {
    this.keys = keys;
  }

  public Dataset condense(Dataset data) {
    Profile whole = data.profile();
    if (whole.hasOnlyTotals() || !whole.memory().equals(Memory.NONE)) {
      return data;
    }
    List<Location> locations = new ArrayList<>();
    int[] locationNumbers = mergeLocations(whole, locations);
    List<StackNode> stacks = new ArrayList<>();
    int[] stackNumbers = mergeStacks(whole, locationNumbers, stacks);
    Spans spans = renumber(whole, locations);
    Map<String, SourceText> sources = new LinkedHashMap<>(whole.sources());
    sources.replaceAll((path, text) -> sharedSources.computeIfAbsent(text, same -> same));
    return data.merging(
        whole
            .withCode(List.copyOf(locations), List.copyOf(stacks), spans)
            .annotated(sources, whole.build().withoutCode(), List.of()),
        stackNumbers);
  }

  /** Returns the new number of each. */
  private int[] mergeLocations(Profile whole, List<Location> kept) {
    Map<Location, Integer> numberByKind = new HashMap<>();
    int[] numbers = new int[whole.locations().size()];
    for (int i = 0; i < numbers.length; i++) {
      Location location = whole.locations().get(i);
      boolean inFile = whole.modules().get(location.module()).kind() == ModuleKind.FILE;
      numbers[i] =
          numberByKind.computeIfAbsent(inFile ? kind(location) : location, k -> kept.size());
      if (numbers[i] == kept.size()) {
        kept.add(sharedLocations.computeIfAbsent(location, same -> same));
      }
    }
    return numbers;
  }

  private Location kind(Location location) {
    List<Frame> frames = location.frames();
    if (!keys.contains(Key.LOOP)) {
      frames = new ArrayList<>(frames);
      boolean lines = keys.contains(Key.LINE);
      frames.replaceAll(
          frame -> frame.at(frame.file(), lines ? frame.line() : Math.min(1, frame.line())));
    }
    return new Location(
        location.module(),
        0,
        location.symbol(),
        frames,
        location.producer(),
        location.unoptimised());
  }

  /** A caller always comes before what it calls. */
  private static int[] mergeStacks(Profile whole, int[] locationNumbers, List<StackNode> kept) {
    Map<StackNode, Integer> numberByNode = new HashMap<>();
    int[] numbers = new int[whole.stacks().size()];
    for (int i = 0; i < numbers.length; i++) {
      StackNode old = whole.stacks().get(i);
      StackNode node =
          new StackNode(
              old.caller() < 0 ? old.caller() : numbers[old.caller()],
              locationNumbers[old.location()],
              old.object());
      numbers[i] = numberByNode.computeIfAbsent(node, unseen -> kept.size());
      if (numbers[i] == kept.size()) {
        kept.add(node);
      }
    }
    return numbers;
  }

  /** The sites of spans are named by their lines, so each keeps its own instruction. */
  private static Spans renumber(Profile whole, List<Location> kept) {
    Map<Integer, Integer> numbers = new HashMap<>();
    UnaryOperator<SpanSite> moved =
        site -> {
          if (site.location() < 0) {
            return site;
          }
          int number = numbers.computeIfAbsent(site.location(), unseen -> kept.size());
          if (number == kept.size()) {
            kept.add(whole.locations().get(site.location()));
          }
          return site.at(number, site.index());
        };
    Spans spans = whole.spans();
    return new Spans(
        spans.sites().stream().map(moved).toList(),
        spans.totals().stream()
            .map(total -> total.at(moved.apply(total.site()), total.context()))
            .toList(),
        spans.covers(),
        spans.timeline(),
        spans.limit());
  }
}
