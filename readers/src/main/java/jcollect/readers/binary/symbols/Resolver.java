package jcollect.readers.binary.symbols;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jcollect.events.profile.Frame;
import jcollect.events.profile.FrameKind;
import jcollect.events.profile.RoutineAlias;
import jcollect.events.profile.RoutineName;
import jcollect.readers.binary.dwarf.DebugInfo;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.dwarf.Dw;
import jcollect.readers.binary.dwarf.Language;
import jcollect.readers.binary.dwarf.Position;
import jcollect.readers.binary.dwarf.Unit;
import jcollect.readers.binary.elf.CodeSymbol;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.elf.Plt;
import jcollect.readers.binary.elf.SymbolTable;
import org.jspecify.annotations.Nullable;

/** Joins a binary's symbols and debug information, and falls back from one to the other. */
final class Resolver {
  private final ElfFile binary;
  private final Warnings warnings;
  private final ElfFile debugFile;
  private final SymbolTable symbols;
  private final CodeMap map;
  private final SourceRoutines routines;
  private final Plt plt;
  private final SymbolNames symbolNames;
  private final DebugInfo debugInfo;
  private final DwarfNames dwarfNames;
  private final Optimisation optimisation = new Optimisation();
  private final Map<String, Routine> bySymbol = new HashMap<>();

  Resolver(ElfFile binary, DebugFiles files, long cacheBytes, Warnings warnings) {
    this.binary = binary;
    this.warnings = warnings;

    debugFile = findDebugFile(files);
    SymbolTable table = readSymbols();
    symbols = table;
    plt = new Plt(binary, table);
    symbolNames = new SymbolNames(() -> table.anyName(SymbolNames::betraysFortran));
    debugInfo = new DebugInfo(binary, debugFile, files, warnings::damaged, cacheBytes);
    dwarfNames = new DwarfNames(binary, debugInfo, table, symbolNames);
    map = new CodeMap(binary, table, hasAllSymbols() || binary.has(".gnu_debugdata"));
    routines =
        new SourceRoutines(binary, table, map, hasAllSymbols(), debugInfo, dwarfNames, this::named);
  }

  Resolution resolve(long address) {
    CodeSymbol symbol = null;
    try {
      String target = plt.targetAt(address);
      if (!target.isEmpty()) {
        Routine callee = named(target);
        Frame stub =
            Frame.named(FrameKind.stubOf(callee.name()), FrameKind.stubOf(callee.fullName()));
        return new Resolution(address, FrameKind.stubOf(target), List.of(stub));
      }
      symbol = map.at(address);
    } catch (Malformed e) {
      warnings.damaged(binary, e);
    }
    List<Frame> frames = List.of();
    String producer = "";
    boolean unoptimised = false;
    try {
      List<Position> chain = debugInfo.at(address);
      frames = frames(address, chain, symbol);
      Unit unit = chain.isEmpty() ? null : debugInfo.unitAt(address);
      if (unit != null) {
        producer = unit.producer();
        unoptimised = optimisation.isOff(unit, chain.get(chain.size() - 1).scope());
      }
    } catch (Malformed e) {
      warnings.damaged(debugFile, e);
    }
    if (frames.isEmpty() && symbol != null) {
      frames = List.of(named(symbol.name()).frame());
    }
    for (Frame frame : frames) {
      warnings.check(frame.fullName(), binary);
    }
    return new Resolution(
        address, symbol == null ? "" : symbol.name(), frames, producer, unoptimised);
  }

  long[] extentAt(long address) {
    CodeSymbol symbol = map.at(address);
    return symbol == null ? new long[0] : new long[] {symbol.start(), symbol.end()};
  }

  List<RoutineAlias> takeNewAliases() {
    return routines.takeNewAliases();
  }

  String symbolAt(long address) {
    String target = plt.targetAt(address);
    CodeSymbol symbol = symbols.at(address);
    return !target.isEmpty() ? FrameKind.stubOf(target) : symbol == null ? "" : symbol.name();
  }

  boolean mentions(String symbol) {
    return symbols.anyName(name -> name.equals(symbol));
  }

  boolean hasFortran() {
    return symbolNames.isFortran();
  }

  boolean hasAllSymbols() {
    return binary.has(".symtab") || debugFile.has(".symtab");
  }

  List<Binary.Symbol> symbols(Predicate<String> wanted) {
    List<Binary.Symbol> found = new ArrayList<>();
    symbols.forEach(
        symbol -> {
          for (CodeSymbol.Name name : symbol.names()) {
            if (wanted.test(name.text())) {
              found.add(asSymbol(symbol, name.text(), named(name.text())));
            }
          }
        });
    return found;
  }

  List<Binary.Symbol> described(Predicate<String> wanted) {
    List<Binary.Symbol> found = new ArrayList<>();
    debugInfo.forEachSubprogram(
        routine -> {
          if (wanted.test(Origins.of(routine).name())) {
            for (long start : Unit.startsOf(routine)) {
              CodeSymbol symbol = symbols.at(start);
              if (symbol != null && symbol.start() == start) {
                found.add(asSymbol(symbol, symbol.name(), dwarfNames.of(routine)));
              }
            }
          }
        });
    return found;
  }

  private static Binary.Symbol asSymbol(CodeSymbol code, String name, Routine routine) {
    return new Binary.Symbol(name, code.start(), code.size(), code.indirect(), routine.frame());
  }

  List<Binary.Inlined> inlined(Predicate<String> wanted) {
    Set<Binary.Inlined> found = new LinkedHashSet<>();
    debugInfo.forEachInlined(
        (call, host) -> {
          if (wanted.test(Origins.of(call).name()) && !DwarfNames.isInlinedBody(call)) {
            Routine routine = dwarfNames.of(call);
            Routine holder = dwarfNames.of(host);
            // gcc splits a routine, and may then inline the one part into the other.
            boolean ownPart =
                routine.equals(holder)
                    && Origins.of(call).line() == call.number(Dw.DW_AT_call_line);
            found.add(new Binary.Inlined(routine.frame(), holder.name(), ownPart));
          }
        });
    return List.copyOf(found);
  }

  DebugInfo debugInfo() {
    return debugInfo;
  }

  boolean hasChanged() {
    return binary.hasChanged() || (debugFile != binary && debugFile.hasChanged());
  }

  private List<Frame> frames(long address, List<Position> chain, @Nullable CodeSymbol symbol) {
    Die host = chain.isEmpty() ? null : chain.get(chain.size() - 1).scope();
    SourceRoutines.Owned owned =
        symbol != null
            ? routines.of(symbol, host)
            : new SourceRoutines.Owned(host == null ? Routine.UNKNOWN : dwarfNames.of(host), false);
    if (chain.isEmpty()) {
      return symbol == null ? List.of() : List.of(owned.routine().frame());
    }
    List<Frame> frames = new ArrayList<>();
    Position pending = null;
    for (int i = 0; i < chain.size(); i++) {
      Die scope = chain.get(i).scope();
      Position position = pending == null ? chain.get(i) : pending;
      pending = null;
      if (i == chain.size() - 1) {
        frames.add(frame(owned.routine(), position, address, symbol));
      } else if (scope != null && !DwarfNames.isInlinedBody(scope)) {
        frames.add(frame(inlinedIn(owned, scope), position, address, symbol));
      } else {
        pending = position; // The source has no call here.
      }
    }
    return frames;
  }

  private Routine inlinedIn(SourceRoutines.Owned host, Die call) {
    Routine routine = dwarfNames.of(call);
    if (host.folded()) {
      boolean ownPart = RoutineName.sharers(host.routine().fullName()).contains(routine.fullName());
      return ownPart ? host.routine() : routine.orUnknown();
    }
    if (call.unit().language() != Language.CPP && SymbolNames.hasEntries(Origins.of(call).name())) {
      routines.addAlias(host.routine().fullName(), routine);
    }
    return routine;
  }

  private Frame frame(Routine routine, Position position, long address, @Nullable CodeSymbol in) {
    Die scope = position.scope();
    Position near =
        position.line() > 0 || scope == null || in == null
            ? null
            : NearLines.after(address, scope, in, binary, debugInfo);
    return near == null ? routine.at(position) : routine.at(position, near);
  }

  private Routine named(String symbol) {
    try {
      return bySymbol.computeIfAbsent(symbol, symbolNames::of);
    } catch (Malformed e) {
      warnings.damaged(binary, e);
      return Routine.plain(symbol);
    }
  }

  private ElfFile findDebugFile(DebugFiles files) {
    try {
      ElfFile separate = binary.has(".debug_info") ? null : files.separate();
      return separate == null ? binary : separate;
    } catch (Malformed e) {
      warnings.damaged(binary, e);
      return binary;
    }
  }

  private SymbolTable readSymbols() {
    SymbolTable.Builder builder = new SymbolTable.Builder(binary);
    for (ElfFile file : debugFile == binary ? List.of(binary) : List.of(binary, debugFile)) {
      try {
        if (!file.sectionDamage().isEmpty()) {
          throw new Malformed(file.sectionDamage());
        }
        builder.add(file);
        ElfFile mini = debugFile.has(".symtab") ? null : file.miniDebugInfo();
        if (mini != null) {
          builder.add(mini);
        }
      } catch (Malformed e) {
        warnings.damaged(file, e);
      }
    }
    return builder.build();
  }
}
