package jcollect.analysis.parallel;

import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    IdentityHashMap<Location, Boolean> inRuntime = new IdentityHashMap<>();
    BitSet placed = new BitSet();
    for (int cell = 0; cell < data.cells(); cell++) {
      if (data.includes(data.context(cell))
          && inRuntime.computeIfAbsent(data.location(cell), at -> isInRuntime(profile, at))) {
        placed.set(cell);
        data.add(cell, waiting);
      }
    }
    Marks.forEach(
        data,
        (cell, site) -> {
          if (profile.spans().sites().get(site).kind() == SpanSite.Kind.PARALLEL
              && !placed.get(cell)) {
            placed.set(cell);
            int context = data.context(cell);
            data.add(
                cell,
                byContext
                    .computeIfAbsent(
                        List.of(
                            profile.contexts().get(context).process(),
                            profile.spans().sites().get(site)),
                        key -> new HashMap<>())
                    .computeIfAbsent(context, key -> data.newCounts()));
          }
        });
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
