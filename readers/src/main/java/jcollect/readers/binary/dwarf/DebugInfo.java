package jcollect.readers.binary.dwarf;

import static jcollect.readers.binary.dwarf.Dw.DW_AT_call_column;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_call_file;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_call_line;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.elf.RangeMap;
import org.jspecify.annotations.Nullable;

/**
 * The DWARF of one binary. Units are found through {@code .debug_aranges}, and where that fails, as
 * it does for clang, by their root entries; the rest of a unit is read when an address falls in it.
 */
public final class DebugInfo {
  final ElfFile binary;
  final UnitCache cache;
  final SourcePaths paths = new SourcePaths();

  final Map<String, String> checksums = new HashMap<>();
  private final Sections sections;
  private final Companions companions;
  private final BiConsumer<ElfFile, Malformed> onDamage;

  private @Nullable RangeMap listed;
  private @Nullable RangeMap unitsFromLast;
  private @Nullable List<RangeMap> claims;
  private @Nullable Sections supplement;
  private boolean supplementSought;
  private @Nullable LineScan scan;

  /**
   * Reads nothing yet.
   *
   * @param debugFile the binary itself, or its separate debug file
   * @param onDamage told of each table that is left out because it cannot be read
   * @param cacheBytes about how much heap the parsed tables may take
   */
  public DebugInfo(
      ElfFile binary,
      ElfFile debugFile,
      Companions companions,
      BiConsumer<ElfFile, Malformed> onDamage,
      long cacheBytes) {
    this.binary = binary;
    this.companions = companions;
    this.onDamage = onDamage;
    cache = new UnitCache(cacheBytes);
    sections = new Sections(this, debugFile, "");
  }

  /** From now on it knows only the lines of these sorted addresses, and no unit or routine. */
  public void keepToLines(long[] addresses) {
    scan = new LineScan(sections, addresses);
  }

  /** The inline chain at an address, innermost first; empty if nothing is known. */
  public List<Position> at(long address) {
    if (scan != null) {
      Position line = scan.at(address);
      return line == null ? List.of() : List.of(line);
    }
    Unit unit = unitAt(address);
    if (unit == null) {
      return List.of();
    }

    List<Die> chain = unit.tree().chainAt(address);
    Die innermost = chain.isEmpty() ? null : chain.get(0);
    Position row = unit.lines().at(address, innermost);
    if (row == null && innermost == null) {
      return List.of();
    }
    List<Position> positions = new ArrayList<>();
    positions.add(row == null ? new Position(innermost, "", 0, 0) : row);
    for (int i = 1; i < chain.size(); i++) {
      Die call = chain.get(i - 1);
      String file = call.file(DW_AT_call_file);
      positions.add(
          Position.of(
              chain.get(i), file, call.number(DW_AT_call_line), call.number(DW_AT_call_column)));
    }
    return positions;
  }

  /** The addresses in a routine's range at which the line table begins a row. */
  public long[] rowsIn(long start, long end) {
    Unit unit = unitAt(start);
    return unit == null ? new long[0] : unit.lines().rowsIn(start, end);
  }

  /** The MD5 in hexadecimal of a file that some position has named; or empty. */
  public String checksum(String file) {
    return checksums.getOrDefault(file, "");
  }

  /** The unit that describes an address. */
  public @Nullable Unit unitAt(long address) {
    if (scan != null) {
      return null;
    }
    Unit linked = listedAt(address);
    if (linked == null) {
      List<Unit> units = sections.units();
      if (unitsFromLast == null) {
        unitsFromLast = index(units);
      }
      int fromLast = unitsFromLast.get(address);
      if (fromLast == RangeMap.NONE) {
        return null;
      }
      linked = units.get(units.size() - 1 - fromLast);
    }
    cache.use(linked);
    cache.use(linked.full());
    return linked.full();
  }

  /**
   * Where an address's unit starts, or the greatest int. The table is only a short cut, so damage
   * to it loses nothing.
   */
  public int listedUnitStart(long address) {
    if (listed == null) {
      try {
        listed = AddressTable.read(sections.at(".debug_aranges", 0), binary);
      } catch (Malformed e) {
        listed = new RangeMap.Builder().build();
      }
    }
    int value = listed.get(address);
    return value == RangeMap.NONE ? Integer.MAX_VALUE : Integer.MAX_VALUE - value;
  }

  /** Reports damage that only the end of a compressed section shows. */
  public void finishExpanding() {
    sections.finishExpanding();
  }

  private @Nullable Unit listedAt(long address) {
    try {
      int start = listedUnitStart(address);
      Unit unit = start == Integer.MAX_VALUE ? null : sections.unitAround(start);
      return unit != null && unit.start == start && unit.mayHoldCode() ? unit : null;
    } catch (Malformed e) {
      return null;
    }
  }

  /** Visits each inlined call, with the routine that holds its code. It reads every unit. */
  public void forEachInlined(BiConsumer<Die, Die> visitor) {
    for (Unit linked : sections.units()) {
      if (linked.mayHoldCode()) {
        cache.use(linked.full());
        linked.full().tree().forEachInlined(visitor);
      }
    }
  }

  /** Visits each subprogram that is more than a declaration. It reads every unit. */
  public void forEachSubprogram(Consumer<Die> visitor) {
    for (Unit linked : sections.units()) {
      if (linked.mayHoldCode()) {
        cache.use(linked.full());
        linked.full().subprograms().forEach(visitor);
      }
    }
  }

  /** The subprograms that start at an address, in all the units that claim it. */
  public List<Die> subprogramsAt(long address) {
    List<Unit> units = sections.units();
    if (claims == null) {
      claims = new ArrayList<>();
      for (Unit unit : units) {
        claims.add(index(List.of(unit)));
      }
    }
    List<Die> found = new ArrayList<>();
    for (int i = 0; i < claims.size(); i++) {
      if (claims.get(i).get(address) != RangeMap.NONE) {
        cache.use(units.get(i).full());
        for (Die routine : units.get(i).full().subprograms()) {
          if (Unit.entryOf(routine) == address) {
            found.add(routine);
          }
        }
      }
    }
    return found;
  }

  void damaged(ElfFile file, Malformed cause) {
    onDamage.accept(file, cause);
  }

  @Nullable Sections supplement() {
    if (!supplementSought) {
      supplementSought = true;
      ElfFile file = companions.supplement(sections.file);
      supplement = file == null ? null : new Sections(this, file, "");
    }
    return supplement;
  }

  @Nullable Unit splitUnit(String name, String compilationFolder, long id) {
    ElfFile file =
        companions.splitFile(name, compilationFolder, found -> unitIn(found, id) != null);
    return file == null ? null : unitIn(file, id);
  }

  private @Nullable Unit unitIn(ElfFile splitFile, long id) {
    for (Unit unit : new Sections(this, splitFile, ".dwo").units()) {
      if (unit.mayHoldCode() && unit.dwoId() == id) {
        return unit;
      }
    }
    return null;
  }

  /** Units that each compiled an inline routine may all claim it; the linker kept the first. */
  private RangeMap index(List<Unit> units) {
    CodeRanges ranges = new CodeRanges(binary);
    for (int i = 0; i < units.size(); i++) {
      try {
        if (units.get(i).mayHoldCode()) {
          ranges.add(units.get(i).root(), units.size() - 1 - i);
        }
      } catch (Malformed e) {
        damaged(sections.file, e);
      }
    }
    return ranges.build();
  }
}
