package jcollect.analysis.parallel;

import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import jcollect.analysis.elapsed.Marks;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.RuntimeFrames;
import jcollect.events.profile.SpanSite;

/** The samples, sorted into regions. What fell in the runtime's own code is waiting. */
final class RegionEvents {
  final Counts waiting;
  final Counts inMpi;
  final Counts elsewhere;
  private final Dataset data;
  private final Map<List<Object>, Map<Integer, Counts>> byContext = new HashMap<>();

  RegionEvents(Dataset data) {
    this.data = data;
    Profile profile = data.profile();
    waiting = data.newCounts();
    inMpi = data.newCounts();
    elsewhere = data.newCounts();
    BitSet placed = inRuntime(data);
    placed.stream().forEach(cell -> data.add(cell, waiting));
    forEachOfWork(
        data,
        placed,
        (site, cell) ->
            data.add(
                cell,
                byContext
                    .computeIfAbsent(
                        List.of(profile.contexts().get(data.context(cell)).process(), site),
                        key -> new HashMap<>())
                    .computeIfAbsent(data.context(cell), key -> data.newCounts())));
    Marks.forEach(
        data,
        (cell, site) -> {
          if (profile.spans().sites().get(site).kind() == SpanSite.Kind.MPI && !placed.get(cell)) {
            placed.set(cell);
            data.add(cell, inMpi);
          }
        });
    for (int cell = placed.nextClearBit(0);
        cell < data.cells();
        cell = placed.nextClearBit(cell + 1)) {
      if (data.includes(data.context(cell))) {
        data.add(cell, elsewhere);
      }
    }
  }

  private static BitSet inRuntime(Dataset data) {
    IdentityHashMap<Location, Boolean> known = new IdentityHashMap<>();
    BitSet cells = new BitSet();
    for (int cell = 0; cell < data.cells(); cell++) {
      if (data.includes(data.context(cell))
          && known.computeIfAbsent(data.location(cell), at -> isInRuntime(data.profile(), at))) {
        cells.set(cell);
      }
    }
    return cells;
  }

  /** Gives each cell that is a region's work, with the innermost such region. */
  static void forEachOfWork(Dataset data, ObjIntConsumer<SpanSite> visitor) {
    forEachOfWork(data, inRuntime(data), visitor);
  }

  /** Passes over the cells that are placed already, and adds its own to them. */
  private static void forEachOfWork(Dataset data, BitSet placed, ObjIntConsumer<SpanSite> visitor) {
    Marks.forEach(
        data,
        (cell, index) -> {
          SpanSite site = data.profile().spans().sites().get(index);
          if (site.kind() == SpanSite.Kind.PARALLEL && !placed.get(cell)) {
            placed.set(cell);
            visitor.accept(site, cell);
          }
        });
  }

  static boolean isInRuntime(Profile profile, Location at) {
    return RuntimeFrames.isOpenMpRuntime(profile.modules().get(at.module()).path(), at.symbol());
  }

  /** Empty for a number whose thread also had another in that region, as nested teams' may. */
  Optional<Counts> of(RegionRow row) {
    Counts sum = data.newCounts();
    for (RegionTeams teams : row.allTeams()) {
      Map<Integer, Counts> own =
          byContext.getOrDefault(List.of(teams.process, teams.site), Map.of());
      RegionTeams.Member member = teams.members.get(row.thread());
      if (row.thread() < 0) {
        own.values().forEach(sum::add);
      } else if (member != null) {
        if (teams.members.values().stream()
            .anyMatch(
                other ->
                    !other.equals(member)
                        && !Collections.disjoint(other.contexts(), member.contexts()))) {
          return Optional.empty();
        }
        member.contexts().stream().filter(own::containsKey).map(own::get).forEach(sum::add);
      }
    }
    return Optional.of(sum);
  }
}
