package jcollect.readers.binary.symbols;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import jcollect.readers.binary.dwarf.DebugInfo;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.dwarf.Dw;
import jcollect.readers.binary.dwarf.Position;
import jcollect.readers.binary.dwarf.Unit;
import jcollect.readers.binary.elf.ElfFile;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parents of OpenMP bodies from clang before 17, which neither names nor nests them.
 *
 * <p>A body is declared on the line of its directive, and the parent's code that starts it is on
 * that line too. All instances of a template share the line, so the parent must also be the one
 * that takes this body's address. Where that leaves several routines, the name lists them.
 */
final class ClangBodies {
  private final ElfFile binary;
  private final DebugInfo debugInfo;
  private final Map<Unit, Referrers> references = new HashMap<>();
  private final Set<Die> underWay = new HashSet<>();

  ClangBodies(ElfFile binary, DebugInfo debugInfo) {
    this.binary = binary;
    this.debugInfo = debugInfo;
  }

  @Nullable Routine parentOf(Die body, Function<Die, Routine> naming) {
    if (!underWay.add(body)) {
      return null;
    }
    try {
      Set<Routine> parents = new HashSet<>();
      long[] sites = referencesIn(body.unit()).sitesOf(Unit.entryOf(body));
      for (long site : sites) {
        for (Die starter : startersAt(site, body)) {
          parents.add(naming.apply(starter));
        }
      }
      if (sites.length == 0) {
        return byLineAlone(body, naming);
      }
      parents.removeIf(each -> each.name().isEmpty() || SymbolNames.isNamelessBody(each.name()));
      return parents.isEmpty() ? null : Routine.sharedBy(parents);
    } finally {
      underWay.remove(body);
    }
  }

  /** The routines that a use of the body's address may belong to. */
  private List<Die> startersAt(long site, Die body) {
    List<Position> chain = debugInfo.at(site);
    Die host = hostOf(chain);
    if (host == null || host.equals(body)) {
      return List.of();
    }
    Origins origins = Origins.of(body);
    if (origins.symbol().contains("_debug__")) {
      // The inner half of a body, declared on a later line, and called only by the outer half.
      return isBody(host) ? List.of(host) : startersOnLine(chain);
    }
    if (isOnLine(chain, origins)) {
      return startersOnLine(chain);
    }
    // The address was loaded early, outside a loop, and that instruction lost its line.
    Set<Die> starters = new HashSet<>();
    for (long address : body.unit().addressesOf(origins.file(), origins.line())) {
      List<Position> onLine = debugInfo.at(address);
      if (host.equals(hostOf(onLine))) {
        startersOnLine(onLine).forEach(starter -> starters.add(abstractOf(starter)));
      }
    }
    return starters.size() > 1 ? unclaimed(starters, host, body) : List.copyOf(starters);
  }

  /** Of several instances of a template in one host, those that plainly start no other body. */
  private List<Die> unclaimed(Set<Die> starters, Die host, Die body) {
    Origins origins = Origins.of(body);
    Set<Die> bodies = new HashSet<>();
    Set<Die> left = new HashSet<>(starters);
    for (Die other : bodiesIn(body.unit())) {
      if (Origins.of(other).line() != origins.line()
          || !Origins.of(other).file().equals(origins.file())) {
        continue;
      }
      for (long site : referencesIn(body.unit()).sitesOf(Unit.entryOf(other))) {
        List<Position> chain = debugInfo.at(site);
        if (host.equals(hostOf(chain))) {
          bodies.add(other);
          if (!other.equals(body) && isOnLine(chain, origins)) {
            startersOnLine(chain).forEach(starter -> left.remove(abstractOf(starter)));
          }
        }
      }
    }
    // Elimination proves something only where each instance has one body.
    return List.copyOf(bodies.size() == starters.size() ? left : starters);
  }

  /** The entry that all inlined copies of a routine share. */
  private static Die abstractOf(Die scope) {
    Die origin = scope.reference(Dw.DW_AT_abstract_origin);
    return origin == null ? scope : origin;
  }

  private static boolean isOnLine(List<Position> chain, Origins body) {
    return chain.get(0).line() == body.line() && chain.get(0).file().equals(body.file());
  }

  private List<Die> bodiesIn(Unit unit) {
    return unit.subprograms().stream()
        .filter(routine -> binary.isCode(Unit.entryOf(routine)) && isBody(routine))
        .toList();
  }

  /** For processors whose code we do not read. Templates cannot be told apart this way. */
  private @Nullable Routine byLineAlone(Die body, Function<Die, Routine> naming) {
    Origins origins = Origins.of(body);
    Set<Routine> parents = new HashSet<>();
    for (long address : body.unit().addressesOf(origins.file(), origins.line())) {
      for (Die starter : startersOnLine(debugInfo.at(address))) {
        if (!isBody(starter)) {
          parents.add(naming.apply(starter));
        }
      }
    }
    Routine parent = parents.size() == 1 ? parents.iterator().next() : null;
    return parent == null || parent.name().contains("<") ? null : parent;
  }

  /** The innermost scope that is a frame of its own, if there is one. */
  private static List<Die> startersOnLine(List<Position> chain) {
    for (Position position : chain) {
      Die scope = position.scope();
      if (scope != null && !DwarfNames.isInlinedBody(scope)) {
        return List.of(scope);
      }
    }
    return List.of();
  }

  private static @Nullable Die hostOf(List<Position> chain) {
    return chain.isEmpty() ? null : chain.get(chain.size() - 1).scope();
  }

  private static boolean isBody(Die scope) {
    return SymbolNames.isNamelessBody(Origins.of(scope).symbol());
  }

  private Referrers referencesIn(Unit unit) {
    Referrers known = references.get(unit);
    if (known != null) {
      return known;
    }
    Referrers found = new Referrers();
    references.put(unit, found);
    bodiesIn(unit).forEach(body -> found.watch(Unit.entryOf(body)));
    unit.forEachCodeRange((start, end, unused) -> found.scan(binary, start, end));
    return found;
  }
}
