package jcollect.collector.trace;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;
import jcollect.events.profile.RuntimeFrames;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.Binary.Symbol;
import jcollect.readers.binary.unwind.CallFrames;

/** The patches for one program or library. */
final class ModulePlan {
  /**
   * Routines that end the spans which they unwind, tell of new libraries, or seek from their
   * caller.
   */
  private static final Map<String, Patch.Action> WATCHED =
      Map.of(
          "__cxa_begin_catch",
          Patch.Action.CATCH,
          "longjmp",
          Patch.Action.LONG_JUMP,
          "siglongjmp",
          Patch.Action.LONG_JUMP,
          "__longjmp_chk",
          Patch.Action.LONG_JUMP,
          "_dl_debug_state",
          Patch.Action.LOADER,
          "dlopen",
          Patch.Action.MINDS_ITS_CALLER,
          "dlmopen",
          Patch.Action.MINDS_ITS_CALLER,
          "dlsym",
          Patch.Action.MINDS_ITS_CALLER,
          "dlvsym",
          Patch.Action.MINDS_ITS_CALLER);

  /** These look at their return address, or return on another stack. */
  private static final Pattern MINDS_ITS_CALLER =
      Pattern.compile(
          "_*(?:dlm?open|dlv?sym|dl_iterate_phdr|(?:sig)?(?:set|long)jmp(?:_chk)?|vfork|clone3?"
              + "|(?:get|set|swap)context|mcount|fentry__|Unwind_\\w+|restore_rt|cxa_begin_catch"
              + "|dl_debug_state|tls_get_addr)(?:@plt)?");

  /** Parts of routines, and ways into them, at which no call of the source begins. */
  private static final Pattern NO_ENTRY =
      Pattern.compile(
          "\\.(?:cold|localalias|__part\\.|eh$|resolver|ifunc)|^(?:_ZT|_GLOBAL_|master\\.\\d|OUTLINED_FUNCTION_)");

  final String path;
  final Binary binary;

  /** What was found for each name, and why some of that cannot be traced. */
  final Map<Wanted, List<Symbol>> found = new LinkedHashMap<>();

  final Map<Symbol, Untraceable> refused = new LinkedHashMap<>();
  final Set<Symbol> instrumented = new HashSet<>();
  private final CallFrames frames;
  private final Map<Long, Symbol> watched = new LinkedHashMap<>();
  private final Map<Symbol, Patch> patches = new LinkedHashMap<>();
  private final ByteArrayOutputStream watchers = new ByteArrayOutputStream();

  /** In the system's libraries a name must be exact, since users do not mean those by chance. */
  ModulePlan(String path, List<Wanted> names, boolean system) throws IOException {
    this.path = path;
    binary = Binary.open(OsText.path(path));
    frames = new CallFrames(binary.file());
    List<Symbol> candidates = new ArrayList<>();
    for (Symbol symbol :
        binary.symbols(name -> WATCHED.containsKey(name) || mayBeWanted(name, names))) {
      if (WATCHED.containsKey(symbol.name())) {
        watched.putIfAbsent(symbol.address(), symbol);
      }
      candidates.add(symbol);
    }
    Map<Long, Symbol> chosen = new LinkedHashMap<>();
    for (Wanted name : names) {
      List<Symbol> matches =
          new ArrayList<>(name.select(candidates, Symbol::routine, Symbol::name, system));
      if (matches.isEmpty() && !system && !name.isPattern()) {
        // Only debug information knows a Fortran program's name, or that behind bind(C).
        List<Symbol> described =
            binary.described(own -> name.mayBe(own.toLowerCase(Locale.ROOT))).stream()
                .filter(symbol -> isEntry(symbol.name()))
                .toList();
        matches.addAll(name.select(described, Symbol::routine, Symbol::name, false));
      }
      // Where the versions of target_clones have the name too, they are what is called.
      if (matches.stream().anyMatch(symbol -> !symbol.indirect())) {
        matches.removeIf(symbol -> symbol.indirect() && !system && !name.isPattern());
      }
      // A pattern is not meant to catch the start-up code that every program is linked with.
      matches.removeIf(
          symbol -> name.isPattern() && (symbol.size() == 0 || symbol.name().equals("_start")));
      matches.replaceAll(symbol -> chosen.computeIfAbsent(symbol.address(), address -> symbol));
      if (!matches.isEmpty()) {
        found.put(name, matches);
      }
    }
    if (!chosen.isEmpty() || !watched.isEmpty()) {
      plan(chosen);
    }
  }

  private static boolean mayBeWanted(String symbol, List<Wanted> names) {
    String lower = symbol.toLowerCase(Locale.ROOT);
    for (Wanted name : names) {
      if (name.mayBe(lower)) {
        return isEntry(symbol);
      }
    }
    return false;
  }

  private static boolean isEntry(String symbol) {
    return !NO_ENTRY.matcher(symbol).find() && !RuntimeFrames.isOpenMpBody(symbol);
  }

  private void plan(Map<Long, Symbol> chosen) {
    ElfFile file = binary.file();
    Entries entries =
        file.machine() == ElfFile.EM_AARCH64
            ? new ArmEntries(file)
            : new X86Entries(file, frames, List.copyOf(chosen.keySet()));
    Set<Long> continuations = new HashSet<>();
    for (Symbol symbol : chosen.values()) {
      for (long target : entries.targets(symbol.address(), symbol.size(), true)) {
        Symbol callee = chosen.get(target);
        if (binary.symbolAt(target).equals("__cyg_profile_func_enter@plt")) {
          instrumented.add(symbol);
        } else if (callee != null && callee.name().startsWith(symbol.name() + ".part.")) {
          continuations.add(target); // The rest of the same call.
        }
      }
    }
    for (Symbol symbol : chosen.values()) {
      try {
        if (instrumented.contains(symbol)) {
          patches.put(symbol, new Patch(symbol.address()));
        } else if (!continuations.contains(symbol.address())) {
          check(symbol, entries);
          patches.put(symbol, entries.divert(symbol.address(), symbol.size()));
        }
      } catch (Untraceable e) {
        refused.put(symbol, e);
      }
    }
    for (Symbol symbol : watched.values()) {
      try {
        watchers.writeBytes(
            entries
                .divert(symbol.address(), symbol.size())
                .bytes(requireNonNull(WATCHED.get(symbol.name())), 0));
      } catch (Untraceable e) {
        // The calls that it ends will be reported as untimed, or a library's names as not found.
      }
    }
  }

  private void check(Symbol symbol, Entries entries) throws Untraceable {
    String sample = "trace its caller, or use -elapsed, which samples";
    if (symbol.indirect()) {
      throw new Untraceable("the loader chooses among several versions of it", sample);
    } else if (binary.file().has(".go.buildinfo")) {
      throw new Untraceable("Go moves its stacks", "use -elapsed, which samples");
    } else if (symbol.size() == 0) {
      throw new Untraceable(
          "its symbol has no size, so nothing says that a jump fits in it",
          "end its assembly with .size " + symbol.name() + ", .-" + symbol.name());
    } else if (frames.deniesEntryAt(symbol.address())) {
      throw new Untraceable("it is not entered by an ordinary call", sample);
    } else if (MINDS_ITS_CALLER.matcher(symbol.name()).matches()
        || watched.containsKey(symbol.address())) {
      throw new Untraceable("what it does depends on its return address", sample);
    }
    for (long target : entries.targets(symbol.address(), symbol.size(), false)) {
      if (binary.symbolAt(target).matches("dl(?:m?open|v?sym)(?:@plt)?")) {
        throw new Untraceable(
            "it ends by jumping to the loader, which looks at its return address",
            "rebuild its file with -fno-optimize-sibling-calls");
      }
    }
  }

  /** Takes the number by which the agent is to know each routine. */
  byte[] bytes(ToIntFunction<Symbol> number) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    patches.forEach(
        (symbol, patch) ->
            out.writeBytes(
                patch.bytes(
                    instrumented.contains(symbol)
                        ? Patch.Action.INSTRUMENTED
                        : Patch.Action.TIME_IT,
                    number.applyAsInt(symbol))));
    out.writeBytes(watchers.toByteArray());
    return out.toByteArray();
  }

  int diverted() {
    return patches.size() - instrumented.size();
  }
}
