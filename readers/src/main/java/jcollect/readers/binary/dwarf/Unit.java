package jcollect.readers.binary.dwarf;

import static jcollect.readers.binary.dwarf.Dw.DW_AT_GNU_addr_base;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_GNU_dwo_id;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_GNU_dwo_name;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_addr_base;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_comp_dir;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_dwo_name;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_language;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_low_pc;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_stmt_list;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_str_offsets_base;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_compile_unit;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_skeleton_unit;

import java.util.ArrayList;
import java.util.List;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.elf.RangeMap;
import org.jspecify.annotations.Nullable;

/** A compilation unit. Its tables are parsed on demand, and may be dropped and parsed again. */
public final class Unit {
  private static final int DW_UT_compile = 1;
  private static final int DW_UT_type = 2;
  private static final int DW_UT_skeleton = 4;
  private static final int DW_UT_split_compile = 5;
  private static final int DW_UT_split_type = 6;
  private static final int ABBREVIATIONS_HEAP_BYTES = 32 << 10;

  final Sections sections;
  final int start;
  final Encoding encoding;

  private final Cursor entries;
  private final long abbreviationsOffset;
  private final boolean holdsTypeOnly;
  private long headerDwoId;

  /** For a split unit, its counterpart in the binary, which has the addresses and lines. */
  private @Nullable Unit skeleton;

  private @Nullable Unit split;
  private boolean splitSought;
  private @Nullable String producer;
  private @Nullable Die root;
  private @Nullable Abbreviations abbreviations;
  private @Nullable LineHeader files;
  private @Nullable LineTable lines;
  private @Nullable ScopeTree tree;

  Unit(Sections sections, int start, int offsetSize, Cursor in) {
    this.sections = sections;
    this.start = start;
    int version = Encoding.readVersion(in);
    int type = version == 5 ? in.u8() : DW_UT_compile;
    int addressSize = version == 5 ? in.u8() : 0;
    abbreviationsOffset = in.unsigned(offsetSize);
    encoding = new Encoding(version, offsetSize, version == 5 ? addressSize : in.u8());
    holdsTypeOnly = type == DW_UT_type || type == DW_UT_split_type;
    if (holdsTypeOnly) {
      in.skip(8L + offsetSize);
    } else if (type == DW_UT_skeleton || type == DW_UT_split_compile) {
      headerDwoId = in.u64();
    }
    entries = in;
  }

  public Language language() {
    return Language.of(root().number(DW_AT_language));
  }

  /** The compiler, with its options if it records them. */
  public String producer() {
    if (producer == null) {
      producer = root().string(Dw.DW_AT_producer);
    }
    return producer;
  }

  /**
   * Whether a subprogram could describe its calls, and does not. Clang does so when it optimises.
   */
  public boolean lacksCallSites(Die subprogram) {
    return encoding.version() >= 4
        && !subprogram.has(Dw.DW_AT_call_all_calls)
        && !subprogram.has(Dw.DW_AT_GNU_all_call_sites);
  }

  /** False for {@code -g1} and the like, where routines have no parameters and no classes. */
  public boolean describesTypes() {
    return tree().hasTypes();
  }

  /** Every subprogram entry that is more than a declaration. */
  public List<Die> subprograms() {
    return tree().subprograms();
  }

  /** Shows the stretches of code that the unit's routines hold; the values mean nothing. */
  public void forEachCodeRange(RangeMap.Visitor visitor) {
    tree().forEachRange(visitor);
  }

  /** The addresses at which the code of a line begins or resumes. */
  public long[] addressesOf(String file, int line) {
    return lines().addressesOf(file, line);
  }

  /** Where a subprogram's code starts, or -1. */
  public static long entryOf(Die subprogram) {
    return subprogram.has(DW_AT_low_pc) ? subprogram.address(DW_AT_low_pc) : -1;
  }

  /** Where each stretch of a subprogram's code starts. */
  public static List<Long> startsOf(Die subprogram) {
    CodeRanges ranges = new CodeRanges(subprogram.unit().sections.owner.binary);
    ranges.add(subprogram, 0);
    List<Long> starts = new ArrayList<>();
    ranges.build().forEach((start, end, value) -> starts.add(start));
    return starts;
  }

  Die root() {
    if (root == null) {
      // Every unit's root is read, so this must not fill the cache.
      root = die(entries.position(), newAbbreviations());
    }
    return root;
  }

  boolean mayHoldCode() {
    return !holdsTypeOnly
        && (root().tag() == DW_TAG_compile_unit || root().tag() == DW_TAG_skeleton_unit);
  }

  /** The unit that has this one's entries: itself, or the one in its {@code .dwo} file. */
  Unit full() {
    if (!splitSought) {
      splitSought = true;
      String name = root().string(root().has(DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
      if (!name.isEmpty()) {
        split = sections.owner.splitUnit(name, root().string(DW_AT_comp_dir), dwoId());
      }
      if (split != null) {
        split.skeleton = this;
      }
    }
    return split == null ? this : split;
  }

  long dwoId() {
    return encoding.version() == 5 ? headerDwoId : root().number(DW_AT_GNU_dwo_id);
  }

  boolean isSplit() {
    return skeleton != null;
  }

  /** The unit in the binary: this one, or its skeleton. */
  Unit linked() {
    return skeleton == null ? this : skeleton;
  }

  Cursor entriesAt(long offset) {
    if (offset < entries.position()) {
      throw entries.malformed("a reference that leaves the unit");
    }
    return entries.at(offset);
  }

  Die die(long offset) {
    return die(offset, abbreviations());
  }

  String string(int form, long value) {
    return switch (form) {
      case Encoding.DW_FORM_string -> entries.at(value).string();

      case Encoding.DW_FORM_strx,
          Encoding.DW_FORM_strx1,
          Encoding.DW_FORM_strx2,
          Encoding.DW_FORM_strx3,
          Encoding.DW_FORM_strx4,
          Encoding.DW_FORM_GNU_str_index -> {
        int size = encoding.offsetSize();
        long headerSize = encoding.version() == 5 ? 2L * size : 0;
        long base = isSplit() ? headerSize : root().number(DW_AT_str_offsets_base);
        long offset = sections.at(".debug_str_offsets", base + value * size).unsigned(size);
        yield sections.at(".debug_str", offset).string();
      }
      default -> sections.string(form, value);
    };
  }

  long indexedAddress(long index) {
    Die top = linked().root();
    long base = top.number(top.has(DW_AT_addr_base) ? DW_AT_addr_base : DW_AT_GNU_addr_base);
    int size = encoding.addressSize();
    return linked().sections.at(".debug_addr", base + index * size).unsigned(size);
  }

  Abbreviations abbreviations() {
    if (abbreviations == null) {
      abbreviations = newAbbreviations();
      sections.owner.cache.charge(this, ABBREVIATIONS_HEAP_BYTES);
    }
    return abbreviations;
  }

  LineHeader files() {
    if (skeleton != null) {
      return skeleton.files();
    }
    if (files == null) {
      files = LineHeader.NONE;
      try {
        if (root().has(DW_AT_stmt_list)) {
          files = new LineHeader(this, sections.at(".debug_line", root().number(DW_AT_stmt_list)));
        }
      } catch (Malformed e) {
        sections.owner.damaged(sections.file, e);
      }
      sections.owner.cache.charge(this, files.heapBytes());
    }
    return files;
  }

  LineTable lines() {
    if (skeleton != null) {
      return skeleton.lines();
    }
    if (lines == null) {
      try {
        lines = new LineTable(files(), sections.owner.binary);
      } catch (Malformed e) {
        lines = new LineTable(LineHeader.NONE, sections.owner.binary);
        sections.owner.damaged(sections.file, e);
      }
      sections.owner.cache.charge(this, lines.heapBytes());
    }
    return lines;
  }

  ScopeTree tree() {
    if (tree == null) {
      try {
        tree = new ScopeTree(this, entries.forScanning());
      } catch (Malformed e) {
        tree = new ScopeTree(this, Cursor.empty("a damaged unit"));
        sections.owner.damaged(sections.file, e);
      }
      sections.owner.cache.charge(this, tree.heapBytes());
    }
    return tree;
  }

  void dropTables() {
    abbreviations = null;
    files = null;
    lines = null;
    tree = null;
  }

  private Abbreviations newAbbreviations() {
    return new Abbreviations(sections.at(".debug_abbrev", abbreviationsOffset), encoding);
  }

  private Die die(long offset, Abbreviations layouts) {
    Cursor in = entriesAt(offset);
    return new Die(this, (int) offset, layouts.get(in.uleb()), in);
  }
}
