package jcollect.analysis.match;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import jcollect.analysis.query.Dataset;
import jcollect.events.base.OsText;
import jcollect.events.profile.Location;
import jcollect.events.profile.ModuleKind;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SystemPaths;

/** Gives a module the same number in every profile, by its role and not by its path. */
final class Modules {
  private record Module(String path, String name, boolean isProgram, Set<String> routines) {}

  private final List<Map<String, Integer>> numbers = new ArrayList<>();
  private final List<Module> known = new ArrayList<>();

  Modules(List<Dataset> sides) {
    sides.parallelStream().map(side -> describe(side.profile())).toList().forEach(this::add);
  }

  int of(int side, String path) {
    return numbers.get(side).getOrDefault(path, -1);
  }

  private static List<Module> describe(Profile profile) {
    Set<String> programs =
        profile.processes().stream().map(ProcessImage::program).collect(Collectors.toSet());
    Map<String, Module> modules = new LinkedHashMap<>();
    Function<String, Module> blank =
        path -> new Module(path, unversioned(path), programs.contains(path), new HashSet<>());
    List<Module> byIndex =
        profile.modules().stream()
            .map(module -> modules.computeIfAbsent(module.path(), blank))
            .toList();
    programs.stream().sorted().forEach(path -> modules.putIfAbsent(path, blank.apply(path)));
    for (Location location : profile.locations()) {
      if (!location.frames().isEmpty()) {
        byIndex
            .get(location.module())
            .routines()
            .add(location.frames().get(location.frames().size() - 1).routine());
      }
    }
    return List.copyOf(modules.values());
  }

  /** {@code libm.so} for {@code libm.so.6} and for {@code libm-2.28.so}. */
  private static String unversioned(String path) {
    return OsText.baseName(path).replaceFirst("(-[0-9.]+)?\\.so(\\.[0-9.]+)?$", ".so");
  }

  private void add(List<Module> modules) {
    Pairing<Module> pairing = new Pairing<>(known, modules);
    pairing.by(Module::path);
    pairing.by(Module::name);
    pairing.byLikeness(module -> isOwn(module) ? module.routines() : Set.of());
    pairing.by(module -> module.isProgram() && isOwn(module) ? "the program" : null);
    int[] found = pairing.finish();
    Map<String, Integer> own = new HashMap<>();
    for (int i = 0; i < found.length; i++) {
      own.put(modules.get(i).path(), found[i]);
    }
    numbers.add(own);
  }

  private static boolean isOwn(Module module) {
    return ModuleKind.of(module.path()) == ModuleKind.FILE && !SystemPaths.isSystem(module.path());
  }
}
