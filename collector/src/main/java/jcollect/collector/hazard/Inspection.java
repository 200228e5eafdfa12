package jcollect.collector.hazard;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import jcollect.events.base.OsText;
import jcollect.events.profile.Frame;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.DataSymbols;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.symbols.Binary;
import jcollect.readers.binary.symbols.Resolution;
import org.jspecify.annotations.Nullable;

/** One look at one program or library. It throws what {@link ElfFile} does of a damaged one. */
final class Inspection {
  private static final int CONSTRUCTOR_BYTES = 24;

  /** libgcc's and Rust's askers. Whoever uses their answers is looked for instead. */
  private static final Pattern DETECTS =
      Pattern.compile(
          "(_*cpu_indicator_init|get_available_features|(set|has)_cpu_feature|get_(amd|intel)_cpu"
              + "|__init_cpu_features).*|.*std_detect.*");

  /** Where libgcc keeps them, for {@code __builtin_cpu_is} and {@code __builtin_cpu_supports}. */
  private static final Set<String> ANSWERS = Set.of("__cpu_model", "__cpu_features2");

  private static final int ANSWER_BYTES = 16;

  /** What the variants of a routine are called, of which one is chosen at run time. */
  private static final Pattern VARIANT =
      Pattern.compile("(?i)|.*(512|evex|zmm|skylake|skx|icx|lake|rapids|v4|sve|sme|\\.arch_).*");

  private static final Pattern HARMLESS_HEADER =
      Pattern.compile(".*/bits/(random\\.tcc|hashtable_policy\\.h)");

  private final Binary binary;
  private final ElfFile file;
  private final String name;
  private final boolean hasWideVectors;
  private @Nullable Layout layout;
  private @Nullable Sighting found;
  private @Nullable Sighting unlessGuarded;
  private boolean isOwnRoutine;
  private String routine = "";
  private boolean dispatches;

  /** Takes whether this processor has AVX-512 or SVE. */
  Inspection(Path path, boolean hasWideVectors) throws IOException {
    this.hasWideVectors = hasWideVectors;
    binary = Binary.open(path);
    file = binary.file();
    name = OsText.baseName(OsText.name(path));
  }

  ElfFile file() {
    return file;
  }

  /** Others' libraries are trusted, unless they turn on flush-to-zero in all who load them. */
  Optional<Hazard> ofConstructors() {
    Scan scan = Scan.of(file);
    for (Cursor table = file.read(".init_array"); table.remaining() >= Long.BYTES; ) {
      long start = table.u64();
      if (scan.find(start, start + CONSTRUCTOR_BYTES, s -> s.effect() == Effect.FP_ENVIRONMENT)) {
        return Optional.of(Effect.FAST_MATH.in(name, "as it is loaded"));
      }
    }
    return Optional.empty();
  }

  Optional<Hazard> ofOwnCode(boolean isLibrary) {
    if (file.codeSections().isEmpty() && !isLibrary) {
      return Optional.of(
          new Hazard(
              name + " has no section headers, so its code cannot be examined",
              "use a copy that is not packed",
              false));
    }
    Map<String, Boolean> names = Layout.dynamicNames(file);
    for (Map.Entry<String, Boolean> entry : names.entrySet()) {
      Effect effect = entry.getValue() ? Routines.effectOf(entry.getKey(), hasX87()) : null;
      // Python only offers these to its scripts.
      if (effect != null && !names.containsKey("Py_Initialize")) {
        return Optional.of(effect.in(name, "it calls " + entry.getKey()));
      }
    }
    dispatches = !hasX87() && names.containsKey("getauxval");
    return ofConstructors().or(() -> ofInstructions(isLibrary)).or(() -> ofReferences(isLibrary));
  }

  private Optional<Hazard> ofInstructions(boolean isLibrary) {
    Scan scan = Scan.of(file);
    for (DataSymbols.Symbol section : file.codeSections()) {
      long start = section.address();
      if (scan.find(start, start + section.bytes(), sighting -> ends(sighting, isLibrary))) {
        break;
      }
    }
    return Optional.ofNullable(found != null || dispatches ? found : unlessGuarded)
        .map(this::describe);
  }

  /** Takes note of an instruction, and returns whether the search is over. */
  private boolean ends(Sighting sighting, boolean isLibrary) {
    long address = sighting.address();
    if (address >= layout().runtimeStart()) {
      return true;
    }
    String symbol = binary.symbolAt(address);
    if (symbol.isEmpty() || !symbol.equals(routine)) {
      routine = symbol;
      isOwnRoutine = layout().isOwn(address, symbol);
    }
    Effect effect = sighting.effect();
    if (effect == Effect.CPUID && (isLibrary || DETECTS.matcher(routine).matches())) {
      dispatches = true;
    } else if (isOwnRoutine && !isHarmlessInline(sighting)) {
      if (mayBeGuarded(effect)) {
        unlessGuarded = unlessGuarded == null ? sighting : unlessGuarded;
      } else {
        found = sighting;
      }
    }
    return found != null;
  }

  /** A file may ask cpuid for another reason, and yet have -march=native all over. */
  private boolean mayBeGuarded(Effect effect) {
    return effect == Effect.NEWER_INSTRUCTION
        || ((effect == Effect.AVX_512 || effect == Effect.SVE)
            && (!hasWideVectors || VARIANT.matcher(routine).matches()));
  }

  private boolean isHarmlessInline(Sighting sighting) {
    if (sighting.effect() != Effect.LONG_DOUBLE) {
      return false;
    }
    Resolution code = binary.resolve(file.fileOffsetOf(sighting.address()));
    List<Frame> chain = code.frames();
    // What clang has hoisted or spilled has no line. The rest of its computation will tell.
    return (code.producer().contains("clang") && !chain.isEmpty() && chain.get(0).line() == 0)
        || chain.stream().anyMatch(frame -> HARMLESS_HEADER.matcher(frame.file()).matches());
  }

  /** Finds own code that uses a harmful routine, or cpuid's answers, in the same file. */
  private Optional<Hazard> ofReferences(boolean isLibrary) {
    if (layout == null && file.has(".dynsym")) {
      return Optional.empty(); // Any runtime that is linked in has something to be sighted.
    }
    long ownEnd = layout().runtimeStart();
    Map<Long, Sighting> watched = new TreeMap<>();
    for (Layout.Symbol symbol : layout().defined()) {
      Effect effect = Routines.effectOf(symbol.name(), hasX87());
      if (effect != null && ownEnd != Long.MAX_VALUE) {
        watched.put(symbol.address(), new Sighting(0, effect, symbol.name()));
      } else if (!isLibrary && ANSWERS.contains(symbol.name())) {
        // An immediate byte after the displacement makes it seem one lower.
        for (int at = -1; at < Math.min(symbol.bytes(), ANSWER_BYTES); at++) {
          watched.put(symbol.address() + at, new Sighting(0, Effect.CPUID, ""));
        }
      }
    }
    long[] targets = watched.keySet().stream().mapToLong(Long::longValue).toArray();
    Scan.Use byOwnCode =
        (place, target) -> {
          String user = binary.symbolAt(place);
          if (layout().isOwn(place, user)
              && binary.symbols(user::equals).stream().noneMatch(Binary.Symbol::indirect)
              && !DETECTS.matcher(user).matches()) {
            Sighting used = requireNonNull(watched.get(target));
            found = new Sighting(place, used.effect(), used.extension());
          }
          return found != null;
        };
    for (DataSymbols.Symbol section : file.codeSections()) {
      long end = Math.min(ownEnd, section.address() + section.bytes());
      if (targets.length > 0
          && section.address() < end
          && Scan.of(file).findUses(section.address(), end, targets, byOwnCode)) {
        break;
      }
    }
    return Optional.ofNullable(found).map(this::describe);
  }

  private Hazard describe(Sighting sighting) {
    List<Frame> chain = framesAt(sighting.address());
    String place = "at 0x" + Long.toHexString(sighting.address());
    if (!chain.isEmpty() && !chain.get(chain.size() - 1).routine().isEmpty()) {
      Frame frame = chain.get(chain.size() - 1);
      place =
          "in "
              + frame.routine()
              + (frame.line() == 0
                  ? ""
                  : ", " + OsText.baseName(frame.file()) + ":" + frame.line());
    }
    Hazard hazard = sighting.effect().in(name, (sighting.extension() + " " + place).strip());
    return file.interpreter().isEmpty() && !file.has(".symtab") && !file.has(".dynsym")
        ? new Hazard(
            hazard.cause(),
            "use a copy that is not stripped, so that its own code can be told from the C"
                + " library's",
            false)
        : hazard;
  }

  private List<Frame> framesAt(long address) {
    return binary.resolve(file.fileOffsetOf(address)).frames();
  }

  private boolean hasX87() {
    return file.machine() == ElfFile.EM_X86_64;
  }

  private Layout layout() {
    if (layout == null) {
      layout = new Layout(file);
    }
    return layout;
  }
}
