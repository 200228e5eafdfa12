package jcollect.collector.hazard;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;

/**
 * Tells a file's own code from the runtimes that are linked into it, by its symbols. A linker puts
 * libraries after the objects that need them, so own code ends where the first runtime begins.
 * Start-up code and cold parts are gathered at the front, and have to be told by name.
 */
final class Layout {
  private static final int SYMBOL_BYTES = 24;
  private static final int STB_GLOBAL = 1;
  private static final int LOCAL_FILE = 4;

  private static final Pattern BEGINS_RUNTIME =
      Pattern.compile(
          "(_gfortrani?_|__libc_start_main|__ieee754_|GOMP_|gomp_|__kmp_|__gxx_personality"
              + "|_Unwind_|gotoblas_|mkl_|_ZN?K?St).*");

  /** Names that C keeps for its implementation, less those that compilers give to users' code. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?!_Z|_R|_Q|_GLOBAL_|__cxx_global|__nv_|__pyx|__\\w+_MOD_)_.*|.*\\.cold|init_cacheinfo");

  /** libgcc's arithmetic, which only follows the rounding mode; and libstdc++'s exact sums. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "__[a-z]+[thx][fc][a-z]*[23]?|__sfp_handle_exceptions"
              + "|_Z.*(generate_canonical|_Prime_rehash_policy).*");

  record Symbol(String name, long address, long bytes) {}

  private final Cursor names;
  private final List<Symbol> plain = new ArrayList<>();
  private long runtimeStart = Long.MAX_VALUE;

  Layout(ElfFile file) {
    names = file.read(".strtab");
    boolean inGlibc = false;
    for (Cursor in = file.read(".symtab"); in.remaining() >= SYMBOL_BYTES; ) {
      long name = in.u32();
      int info = in.u8();
      boolean strong = info >> 4 == STB_GLOBAL;
      in.skip(1);
      boolean defined = in.u16() != 0;
      long address = in.u64();
      long bytes = in.u64();
      // C++ has many long names, of which only the standard library's matter here.
      if (defined && name != 0 && (!isMangled(names, name) || (strong && isOfStd(name)))) {
        Symbol symbol = new Symbol(names.at(name).string(), address, bytes);
        plain.add(symbol);
        // A file's local symbols follow its name. glibc's first come before any of its globals.
        inGlibc = info == LOCAL_FILE ? symbol.name().startsWith("libc-start.") : inGlibc;
        if (address > file.entry()
            && address < runtimeStart
            && file.isCode(address)
            && (inGlibc || BEGINS_RUNTIME.matcher(symbol.name()).matches())) {
          runtimeStart = address;
        }
      }
    }
  }

  private static boolean isMangled(Cursor names, long name) {
    Cursor text = names.at(name);
    return text.u8() == '_' && text.u8() == 'Z';
  }

  private boolean isOfStd(long name) {
    return names.at(name + 2).u8() == 'N' && names.at(name + 3).u8() == 'S';
  }

  /** The names, other than those of C++, that a file takes from libraries (true) or offers. */
  static Map<String, Boolean> dynamicNames(ElfFile file) {
    Map<String, Boolean> isImported = new LinkedHashMap<>();
    Cursor names = file.read(".dynstr");
    for (Cursor in = file.read(".dynsym"); in.remaining() >= SYMBOL_BYTES; in.skip(16)) {
      long name = in.u32();
      in.skip(2);
      boolean undefined = in.u16() == 0;
      if (name != 0 && !isMangled(names, name)) {
        isImported.put(names.at(name).string(), undefined);
      }
    }
    return isImported;
  }

  /** {@link Long#MAX_VALUE} if no runtime is linked in, or there are no symbols to tell by. */
  long runtimeStart() {
    return runtimeStart;
  }

  /** The symbols that it defines, less those of C++. */
  List<Symbol> defined() {
    return plain;
  }

  /** Whether some code that lies before {@link #runtimeStart} is the program's own. */
  boolean isOwn(long address, String routine) {
    if (HARMLESS.matcher(routine).matches()) {
      return false;
    }
    // A runtime's routine may have a plain name too.
    return runtimeStart == Long.MAX_VALUE
        || (!RESERVED.matcher(routine).matches()
            && plain.stream()
                .filter(
                    symbol -> Long.compareUnsigned(address - symbol.address(), symbol.bytes()) < 0)
                .noneMatch(symbol -> RESERVED.matcher(symbol.name()).matches()));
  }
}
