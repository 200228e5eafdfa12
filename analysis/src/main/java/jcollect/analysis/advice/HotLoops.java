package jcollect.analysis.advice;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.bounds.Meter;
import jcollect.analysis.naming.DataArray;
import jcollect.analysis.nest.Fusion;
import jcollect.analysis.nest.Nest;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Grouping;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.base.OsText;
import jcollect.events.profile.Access;
import jcollect.events.profile.CodeModule;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;
import jcollect.events.profile.SystemPaths;

/** A run's loops; and where it has causes, their accesses by instruction and array. */
final class HotLoops {
  private final Dataset data;
  private final Meter meter;
  private final boolean splits;
  private final Grouping grouping;
  private final Map<List<Object>, HotLoop> loops = new LinkedHashMap<>();
  private final Map<Integer, HotLoop> byLocation = new HashMap<>();
  private final Map<List<HotLoop>, Optional<Fusion>> fusions = new HashMap<>();

  /** Takes whether code without source is split into the loops of its machine code. */
  HotLoops(ProfileReport report, Meter meter, boolean splits) {
    this.splits = splits;
    this.meter = meter;
    data = report.data();
    grouping = new Grouping(data, report.view().inlining(), report.view().routine());
    Profile profile = data.profile();
    Map<List<Object>, Walk> walks = new HashMap<>();
    Map<List<Integer>, Walk> byCell = new HashMap<>();
    for (int cell = 0; cell < data.cells(); cell++) {
      StackNode node = profile.stacks().get(data.stack(cell));
      if (!data.includes(data.context(cell))) {
        continue;
      }
      HotLoop loop = at(node.location());
      loop.cells.add(cell);
      loop.locations.set(node.location());
      if (node.object() != StackNode.NO_OBJECT) {
        DataArray array = data.arrays().ofStack(data.stack(cell));
        Location location = data.location(cell);
        Walk walk =
            walks.computeIfAbsent(
                List.of(loop, location.fileOffset(), array),
                unseen -> {
                  Walk made =
                      new Walk(location.fileOffset(), array, grouping.frame(location), data);
                  loop.walks.add(made);
                  return made;
                });
        walk.cells.add(cell);
        loop.accessing.add(cell);
        byCell.put(List.of(data.context(cell), data.stack(cell)), walk);
      }
    }
    for (Access access : profile.memory().accesses()) {
      Optional.ofNullable(byCell.get(List.of(access.context(), access.stack())))
          .ifPresent(walk -> walk.accesses.add(access));
    }
    loops.values().stream()
        .filter(loop -> loop.references() >= Diagnosis.FEWEST_MISSES)
        .forEach(HotLoop::findUnrolling);
  }

  /** Those that the view keeps to. */
  List<HotLoop> all() {
    return loops.values().stream().filter(loop -> grouping.wants(loop.frame)).toList();
  }

  HotLoop at(int index) {
    return byLocation.computeIfAbsent(
        index,
        unseen -> {
          Location location = data.profile().locations().get(index);
          Frame frame = grouping.loopOf(location);
          CodeModule module = data.profile().modules().get(location.module());
          boolean lacksSource =
              splits
                  && data.outlines().of(frame.file()).isEmpty()
                  && !SystemPaths.isSystem(module.path());
          return loops.computeIfAbsent(
              List.of(frame, module, lacksSource ? meter.code().loopAt(index) : 0),
              key -> new HotLoop(frame, module, data.outlines().of(frame.file()), meter));
        });
  }

  /** Whether the source shows that one loop runs straight after another, and could join it. */
  Optional<Fusion> fusion(HotLoop leader, HotLoop follower) {
    return fusions.computeIfAbsent(
        List.of(leader, follower), unseen -> findFusion(leader, follower));
  }

  private Optional<Fusion> findFusion(HotLoop leader, HotLoop follower) {
    Nest first = leader.source().orElse(null);
    Nest second = follower.source().orElse(null);
    if (first == null || second == null) {
      return Optional.empty();
    } else if (leader.frame.routine().equals(follower.frame.routine())
        && leader.frame.file().equals(follower.frame.file())) {
      return Fusion.of(first, second);
    }
    return data.profile().sources().keySet().stream()
        .filter(file -> !SystemPaths.isSystem(file))
        .flatMap(
            file ->
                data
                    .outlines()
                    .of(file)
                    .flatMap(
                        caller ->
                            Fusion.across(
                                first, called(leader), second, called(follower), caller, file))
                    .stream())
        .findFirst();
  }

  private static String called(HotLoop loop) {
    return loop.frame.routine().replaceAll("<.*>", "").replaceFirst(".*::", "");
  }

  /** Those of the dynamic loader are left out: every program has them. */
  long references() {
    return loops.values().stream()
        .filter(loop -> !OsText.baseName(loop.module.path()).startsWith("ld-"))
        .mapToLong(HotLoop::references)
        .sum();
  }
}
