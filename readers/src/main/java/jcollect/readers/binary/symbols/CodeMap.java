package jcollect.readers.binary.symbols;

import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import jcollect.readers.binary.elf.CodeSymbol;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.SymbolTable;
import jcollect.readers.binary.unwind.CallFrames;
import org.jspecify.annotations.Nullable;

/**
 * The symbol at each address, also where the table states no extent: for assembly without {@code
 * .size}, and for the versions of {@code memcpy} among which a stripped library's loader chooses.
 */
final class CodeMap {
  private static final int LONGEST_RESOLVER = 4096;

  private final ElfFile binary;
  private final SymbolTable table;
  private final boolean hasAllSymbols;
  private @Nullable CallFrames frames;
  private @Nullable NavigableMap<Long, CodeSymbol> unsized;
  private @Nullable LongObjectHashMap<List<CodeSymbol.Name>> chosenAs;

  CodeMap(ElfFile binary, SymbolTable table, boolean hasAllSymbols) {
    this.binary = binary;
    this.table = table;
    this.hasAllSymbols = hasAllSymbols;
  }

  @Nullable CodeSymbol at(long address) {
    CodeSymbol stated = table.at(address);
    if (stated != null || !binary.isCode(address)) {
      return stated;
    }
    Map.Entry<Long, CodeSymbol> below = unsized().floorEntry(address);
    CodeSymbol label = below == null || address >= below.getValue().end() ? null : below.getValue();
    if (label == null && !table.hasIndirect()) {
      return null;
    }
    // Unwinding information outlives stripping, and tells where a nameless routine begins.
    frames = frames == null ? new CallFrames(binary) : frames;
    CallFrames.Extent extent = frames.extentAt(address);
    if (extent == null) {
      return label != null && (hasAllSymbols || address == label.start()) ? label : null;
    }
    if (label != null && extent.start() <= label.start()) {
      return label;
    }
    List<CodeSymbol.Name> names = indirectNamesOf(extent.start());
    return names.isEmpty()
        ? null
        : new CodeSymbol(extent.start(), extent.end() - extent.start(), names, false);
  }

  /** The names for which the loader may choose the routine that starts here. */
  List<CodeSymbol.Name> indirectNamesOf(long start) {
    if (chosenAs == null) {
      LongObjectHashMap<List<CodeSymbol.Name>> found = new LongObjectHashMap<>();
      chosenAs = found;
      for (CodeSymbol resolver : table.indirect()) {
        CodeReferences.scan(
            binary,
            resolver.start(),
            resolver.start() + Math.min(resolver.size(), LONGEST_RESOLVER),
            (kind, target, site) -> {
              if (kind == CodeReferences.Kind.ADDRESS && binary.isCode(target)) {
                List<CodeSymbol.Name> names =
                    new ArrayList<>(found.getOrDefault(target, List.of()));
                // Two resolvers are two routines; the other names of one are aliases.
                for (CodeSymbol.Name name : resolver.names()) {
                  boolean alias = !name.text().equals(resolver.name());
                  names.add(new CodeSymbol.Name(name.text(), name.local(), alias));
                }
                found.put(target, names);
              }
            });
      }
    }
    return chosenAs.getOrDefault(start, List.of());
  }

  /** Each reaches to the next. A plain local label begins a routine only if something calls it. */
  private NavigableMap<Long, CodeSymbol> unsized() {
    if (unsized == null) {
      unsized = new TreeMap<>();
      LongHashSet called = called(table.labels());
      CodeSymbol open = null;
      for (SymbolTable.Label label : table.labels()) {
        long start = label.symbol().start();
        boolean within = open != null && start < open.end();
        if (within && label.mayBeInner() && !called.contains(start)) {
          continue;
        }
        if (open != null && within) {
          unsized.put(open.start(), until(open, start));
        }
        open = until(label.symbol(), label.limit());
        unsized.put(start, open);
      }
    }
    return unsized;
  }

  private static CodeSymbol until(CodeSymbol symbol, long end) {
    return new CodeSymbol(symbol.start(), end - symbol.start(), symbol.names(), false);
  }

  private LongHashSet called(List<SymbolTable.Label> labels) {
    LongHashSet doubtful = new LongHashSet();
    LongHashSet called = new LongHashSet();
    for (SymbolTable.Label label : labels) {
      if (label.mayBeInner()) {
        doubtful.add(label.symbol().start());
      }
    }
    if (!doubtful.isEmpty()) {
      binary.forEachCodeSection(
          (start, end, index) ->
              CodeReferences.scan(
                  binary,
                  start,
                  end,
                  (kind, target, site) -> {
                    if (kind == CodeReferences.Kind.CALL && doubtful.contains(target)) {
                      called.add(target);
                    }
                  }));
    }
    return called;
  }
}
