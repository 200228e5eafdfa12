package jcollect.readers.binary.symbols;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Function;
import jcollect.events.profile.RoutineName;
import jcollect.readers.binary.elf.CodeSymbol;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.SymbolTable;
import org.jspecify.annotations.Nullable;

/**
 * Which routines of the source a symbol's code belongs to. Compilers and linkers fold identical
 * routines into one piece of code, and cut pieces out under names that tell no parent.
 */
final class Owners {
  private static final int LONGEST_LONE_JUMP = 9;
  private static final int ENDBR64 = 0xfa1e0ff3;
  private static final int BTI_C = 0xd503245f;
  private static final int MAX_DEPTH = 32;

  private final ElfFile binary;
  private final SymbolTable table;
  private final CodeMap map;
  private final Function<String, Routine> naming;
  private final BiPredicate<CodeSymbol, CodeSymbol> mayBeFolded;
  private @Nullable LongObjectHashMap<List<CodeSymbol>> loneJumpsTo;
  private @Nullable Referrers referrers;

  /** Takes a test of whether a symbol that only jumps to another may be that one's folded twin. */
  Owners(
      ElfFile binary,
      SymbolTable table,
      CodeMap map,
      Function<String, Routine> naming,
      BiPredicate<CodeSymbol, CodeSymbol> mayBeFolded) {
    this.binary = binary;
    this.table = table;
    this.map = map;
    this.naming = naming;
    this.mayBeFolded = mayBeFolded;
  }

  /** At least one. */
  List<Routine> of(CodeSymbol symbol) {
    List<Routine> owners = new ArrayList<>();
    add(symbol, owners, new LongHashSet(), 0);
    return owners.isEmpty() ? List.of(naming.apply(symbol.name())) : owners;
  }

  /**
   * The symbols whose code refers to a piece that has no name of its own, or to an ENTRY's body.
   */
  List<CodeSymbol> users(CodeSymbol piece) {
    if (referrers == null) {
      Referrers found = new Referrers();
      referrers = found;
      table.forEach(
          symbol -> {
            if (SymbolNames.tellsNoParent(symbol.name()) || SymbolNames.hasEntries(symbol.name())) {
              found.watch(symbol.start());
            }
          });
      binary.forEachCodeSection((start, end, index) -> found.scan(binary, start, end));
    }
    List<CodeSymbol> users = new ArrayList<>();
    for (long site : referrers.sitesOf(piece.start())) {
      CodeSymbol user = map.at(site);
      if (user != null) {
        users.add(user);
      }
    }
    return users;
  }

  private void add(CodeSymbol symbol, List<Routine> owners, LongHashSet seen, int depth) {
    if (!seen.add(symbol.start()) || depth > MAX_DEPTH) {
      return;
    }
    if (SymbolNames.tellsNoParent(symbol.name())) {
      for (CodeSymbol user : users(symbol)) {
        add(user, owners, seen, depth + 1);
      }
      return;
    }
    List<CodeSymbol.Name> names = new ArrayList<>(symbol.names());
    for (CodeSymbol twin : loneJumpsTo().getOrDefault(symbol.start(), List.of())) {
      if (mayBeFolded.test(twin, symbol)) {
        names.addAll(twin.names());
      }
    }
    CodeSymbol.Name preferred = names.get(0);
    owners.add(naming.apply(preferred.text()));
    List<String> stems = new ArrayList<>(List.of(stem(preferred.text())));
    // A weak or versioned name is an alias of the first that is neither.
    boolean awaitsTarget = preferred.secondary() && !SymbolNames.isMangled(preferred.text());
    for (CodeSymbol.Name name : names.subList(1, symbol.indirect() ? 1 : names.size())) {
      if (SymbolNames.isMangled(name.text())) {
        Routine routine = naming.apply(name.text());
        owners.removeIf(other -> isOldMangling(other, routine));
        if (owners.stream().noneMatch(other -> isOldMangling(routine, other))) {
          owners.add(routine);
        }
      } else if (!isAlias(name, preferred)) {
        if (!awaitsTarget && !stems.contains(stem(name.text()))) {
          owners.add(naming.apply(name.text()));
        }
        awaitsTarget = false;
        stems.add(stem(name.text()));
      }
    }
  }

  /** gcc keeps a symbol from an older ABI as an alias, which today's demangler may not read. */
  private static boolean isOldMangling(Routine routine, Routine other) {
    return routine.fullName().startsWith("_Z")
        && !other.fullName().startsWith("_Z")
        && RoutineName.withoutTemplateArguments(other.name()).equals(routine.name());
  }

  /** Whether a further plain name of some code is one that a library gave to the same routine. */
  private static boolean isAlias(CodeSymbol.Name name, CodeSymbol.Name preferred) {
    // Local names of the implementation, as of memcpy's and memmove's one version, are routines.
    boolean amongInternals =
        preferred.local() && isReserved(preferred.text()) && !name.text().startsWith("__GI_");
    return name.secondary() || (isReserved(name.text()) && !amongInternals);
  }

  private static boolean isReserved(String name) {
    return name.length() > 1
        && name.charAt(0) == '_'
        && (name.charAt(1) == '_' || Character.isUpperCase(name.charAt(1)));
  }

  /** What {@code mpi_send_}, {@code MPI_SEND} and {@code PMPI_Send} have in common. */
  private static String stem(String name) {
    String lower = name.toLowerCase(Locale.ROOT).replace("_", "");
    return lower.startsWith("pmpi") ? lower.substring(1) : lower;
  }

  /** Where two folded routines must keep their own addresses, the later becomes a jump. */
  private LongObjectHashMap<List<CodeSymbol>> loneJumpsTo() {
    if (loneJumpsTo == null) {
      loneJumpsTo = new LongObjectHashMap<>();
      for (CodeSymbol symbol : table.noLargerThan(LONGEST_LONE_JUMP)) {
        long target = CodeReferences.finalJump(binary, symbol.start(), symbol.end());
        if (target >= 0 && target < symbol.start() && isOneInstruction(symbol)) {
          loneJumpsTo.putIfAbsent(target, new ArrayList<>());
          loneJumpsTo.get(target).add(symbol);
        }
      }
    }
    return loneJumpsTo;
  }

  private boolean isOneInstruction(CodeSymbol jump) {
    int first = jump.size() < 4 ? 0 : binary.code(jump.start(), jump.end()).s32();
    long start = jump.start() + (first == ENDBR64 || first == BTI_C ? 4 : 0);
    long size = jump.end() - start;
    return binary.machine() == ElfFile.EM_AARCH64
        ? size == 4
        : size == 2 || (size == 5 && binary.code(start, jump.end()).u8() == 0xe9);
  }
}
