package jcollect.readers.binary.elf;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The code symbols of a binary, from all of its tables. A symbol covers just the bytes that it
 * claims, so that a stripped routine is never taken for the one before it.
 */
public final class SymbolTable {
  private static final int STT_NOTYPE = 0;
  private static final int STT_FUNC = 2;
  private static final int STT_GNU_IFUNC = 10;
  private static final int STB_LOCAL = 0;

  private static final int STB_WEAK = 2;
  private static final int HIDDEN_VERSION = 0x8000;

  private static final long LOCAL = 1L << 32;
  private static final long SECONDARY = 1L << 33;
  private static final long UNTYPED = 1L << 34;
  private static final int TABLE_SHIFT = 35;

  /** Among aliases, the one that a programmer would write comes first. */
  private static final Comparator<CodeSymbol.Name> PREFERENCE =
      Comparator.comparing((CodeSymbol.Name name) -> name.text().startsWith("__GI_"))
          .thenComparingInt(SymbolTable::underscores)
          .thenComparing(CodeSymbol.Name::local)
          .thenComparingInt(name -> name.text().length())
          .thenComparing(CodeSymbol.Name::text);

  private record Table(Cursor entries, Cursor names, int entrySize) {}

  /**
   * A symbol that states no size, and lies in none that does.
   *
   * @param limit where the next symbol with a size starts, or the section ends
   * @param mayBeInner local and without a type, as a label within an assembly routine is
   */
  public record Label(CodeSymbol symbol, long limit, boolean mayBeInner) {}

  private final List<Table> tables;
  private final long[] starts;
  private final long[] sizes;

  /** The symbols whose code only chooses the routine that the name will stand for. */
  private final BitSet resolvers;

  /** The table's index, then the bits named above, then 32 bits of name offset. */
  private final long[] nameKeys;

  /** Sorted by start, then from long to short, so that aliases are neighbours. */
  private final int[] order;

  /** Gives the first place in {@link #order} of the innermost symbol. */
  private final RangeMap ranges;

  private final @Nullable CodeSymbol[] symbols;
  private final IntArrayList labelPlaces = new IntArrayList();
  private final ElfFile binary;
  private @Nullable List<Label> labels;
  private @Nullable Map<String, String> publicNames;

  private SymbolTable(Builder builder) {
    tables = builder.tables;
    resolvers = builder.resolvers;
    starts = builder.starts.toArray();
    sizes = builder.sizes.toArray();
    nameKeys = builder.nameKeys.toArray();
    order = IndirectSort.mergesort(0, starts.length, this::compare);
    symbols = new CodeSymbol[order.length];
    binary = builder.binary;
    RangeMap.Builder map = new RangeMap.Builder();
    long coveredTo = 0;
    for (int place = 0; place < order.length; place = endOfAliases(place)) {
      long start = starts[order[place]];
      long size = sizes[order[place]];
      if (size > 0) {
        map.add(start, start + size, place);
        coveredTo = Math.max(coveredTo, start + size);
      } else if (start >= coveredTo) {
        labelPlaces.add(place);
      }
    }
    ranges = map.build();
  }

  /** The symbol whose stated size covers an address. */
  public @Nullable CodeSymbol at(long address) {
    int place = ranges.get(address);
    if (place == RangeMap.NONE) {
      return null;
    }
    if (symbols[place] == null) {
      symbols[place] = symbol(place);
    }
    return symbols[place];
  }

  /** In order of address. */
  public List<Label> labels() {
    if (labels == null) {
      labels = new ArrayList<>();
      int sized = 0;
      for (int place : labelPlaces.toArray()) {
        for (sized = Math.max(sized, place); sized < order.length && sizes[order[sized]] == 0; ) {
          sized++;
        }
        Section section = requireNonNull(binary.codeSectionAt(starts[order[place]]));
        long next = sized < order.length ? starts[order[sized]] : Long.MAX_VALUE;
        boolean inner = true;
        for (int alias = place, end = endOfAliases(place); alias < end; alias++) {
          inner &= (~nameKeys[order[alias]] & (LOCAL | UNTYPED)) == 0;
        }
        labels.add(
            new Label(symbol(place), Math.min(next, section.address() + section.size()), inner));
      }
    }
    return labels;
  }

  public boolean hasIndirect() {
    return !resolvers.isEmpty();
  }

  /** The symbols whose code only chooses the routine that the name will stand for. */
  public List<CodeSymbol> indirect() {
    return hasIndirect() ? select(this::isIndirect) : List.of();
  }

  public List<CodeSymbol> noLargerThan(int bytes) {
    return select(place -> sizes[order[place]] > 0 && sizes[order[place]] <= bytes);
  }

  private List<CodeSymbol> select(IntPredicate wanted) {
    List<CodeSymbol> found = new ArrayList<>();
    for (int place = 0; place < order.length; place = endOfAliases(place)) {
      if (wanted.test(place)) {
        found.add(symbol(place));
      }
    }
    return found;
  }

  /** {@code malloc} for {@code __libc_malloc}: the preferred alias, if the name ends with it. */
  public String publicName(String name) {
    if (!name.startsWith("_")) {
      return name;
    }
    if (publicNames == null) {
      publicNames = new HashMap<>();
      for (int place = 0; place < order.length; place = endOfAliases(place)) {
        if (endOfAliases(place) > place + 1) {
          CodeSymbol symbol = symbol(place);
          for (CodeSymbol.Name alias : symbol.names()) {
            if (alias.text().endsWith("_" + symbol.name())) {
              publicNames.put(alias.text(), symbol.name());
            }
          }
        }
      }
    }
    return publicNames.getOrDefault(name, name);
  }

  /** Searches symbols of every kind, also undefined ones and source files' names. */
  public boolean anyName(Predicate<String> test) {
    for (Table table : tables) {
      Cursor in = table.entries().at(0);
      while (in.remaining() >= table.entrySize()) {
        if (test.test(table.names().at(in.take(table.entrySize()).u32()).string())) {
          return true;
        }
      }
    }
    return false;
  }

  /** Visits those that have a size, and the labels that may begin routines. */
  public void forEach(Consumer<CodeSymbol> visitor) {
    for (int place = 0; place < order.length; place = endOfAliases(place)) {
      if (sizes[order[place]] > 0) {
        visitor.accept(symbol(place));
      }
    }
    labels().stream().filter(label -> !label.mayBeInner()).map(Label::symbol).forEach(visitor);
  }

  private boolean isIndirect(int first) {
    for (int place = first, end = endOfAliases(first); place < end; place++) {
      if (resolvers.get(order[place])) {
        return true;
      }
    }
    return false;
  }

  private int compare(int a, int b) {
    int byStart = Long.compare(starts[a], starts[b]);
    return byStart != 0 ? byStart : Long.compare(sizes[b], sizes[a]);
  }

  private int endOfAliases(int first) {
    int end = first + 1;
    while (end < order.length && compare(order[first], order[end]) == 0) {
      end++;
    }
    return end;
  }

  /** A name may stand in several tables, and only one of them may show that it has a version. */
  private CodeSymbol symbol(int first) {
    Map<String, CodeSymbol.Name> byText = new HashMap<>();
    boolean indirect = isIndirect(first);
    for (int place = first, end = endOfAliases(first); place < end; place++) {
      if (indirect && !resolvers.get(order[place])) {
        continue; // The chooser's own name is none of those that it chooses for.
      }
      long key = nameKeys[order[place]];
      String spelt = tables.get((int) (key >>> TABLE_SHIFT)).names().at(key & 0xffffffffL).string();
      int version = spelt.indexOf('@');
      String text = version > 0 ? spelt.substring(0, version) : spelt;
      CodeSymbol.Name earlier = byText.get(text);
      byText.put(
          text,
          new CodeSymbol.Name(
              text,
              (key & LOCAL) != 0 && (earlier == null || earlier.local()),
              (key & SECONDARY) != 0 || version > 0 || (earlier != null && earlier.secondary())));
    }
    List<CodeSymbol.Name> names = new ArrayList<>(byText.values());
    names.sort(PREFERENCE);
    return new CodeSymbol(starts[order[first]], sizes[order[first]], names, indirect);
  }

  private static int underscores(CodeSymbol.Name name) {
    int count = 0;
    while (count < name.text().length() && name.text().charAt(count) == '_') {
      count++;
    }
    return count;
  }

  /** Gathers the tables of a binary and of its debug files. */
  public static final class Builder {
    private final ElfFile binary;
    private final List<Table> tables = new ArrayList<>();
    private final LongArrayList starts = new LongArrayList();
    private final LongArrayList sizes = new LongArrayList();
    private final BitSet resolvers = new BitSet();
    private final LongArrayList nameKeys = new LongArrayList();

    public Builder(ElfFile binary) {
      this.binary = binary;
    }

    public void add(ElfFile file) {
      for (int type : new int[] {Section.SHT_DYNSYM, Section.SHT_SYMTAB}) {
        file.sections().stream()
            .filter(section -> section.type() == type)
            .findFirst()
            .ifPresent(section -> add(file, section));
      }
    }

    public SymbolTable build() {
      return new SymbolTable(this);
    }

    private void add(ElfFile file, Section section) {
      boolean wide = file.wordSize() == 8;
      Cursor names = file.read(file.linkedTo(section));
      Table table = new Table(file.read(section), names, wide ? 24 : 16);
      long tableKey = (long) tables.size() << TABLE_SHIFT;
      Cursor versions =
          section.type() == Section.SHT_DYNSYM ? file.read(".gnu.version") : Cursor.empty("");
      tables.add(table);
      Cursor in = table.entries().at(0);
      while (in.remaining() >= table.entrySize()) {
        long name = in.u32();
        long start = wide ? 0 : in.u32();
        long size = wide ? 0 : in.u32();
        int info = in.u8();
        in.skip(1);
        boolean defined = in.u16() != 0;
        if (wide) {
          start = in.u64();
          size = in.u64();
        }
        int type = info & 0xf;
        boolean outdated = versions.remaining() >= 2 && (versions.u16() & HIDDEN_VERSION) != 0;
        boolean routine = type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE;
        if (routine
            && defined
            && name != 0
            && size >= 0
            && binary.isCode(start)
            && !(type == STT_NOTYPE && size == 0 && isMark(names.at(name).string()))) {
          resolvers.set(starts.size(), type == STT_GNU_IFUNC);
          starts.add(start);
          sizes.add(size);
          nameKeys.add(
              tableKey
                  | (info >> 4 == STB_LOCAL ? LOCAL : 0)
                  | (info >> 4 == STB_WEAK || outdated ? SECONDARY : 0)
                  | (type == STT_NOTYPE ? UNTYPED : 0)
                  | name);
        }
      }
    }

    /** Assemblers, linkers and annotating plug-ins mark places in code that are no routines. */
    private static boolean isMark(String name) {
      return name.startsWith("$")
          || name.startsWith(".")
          || name.startsWith("__start_")
          || name.startsWith("__stop_")
          || name.endsWith("etext");
    }
  }
}
