package jcollect.readers.binary.dwarf;

import static jcollect.readers.binary.dwarf.Dw.DW_TAG_base_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_class_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_formal_parameter;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_inlined_subroutine;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_module;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_namespace;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_structure_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_subprogram;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_union_type;

import com.carrotsearch.hppc.BitSet;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import jcollect.readers.binary.dwarf.Abbreviations.Layout;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.Malformed;
import jcollect.readers.binary.elf.RangeMap;
import org.jspecify.annotations.Nullable;

/** How a unit's routines, inlined calls and named scopes nest, and which addresses they hold. */
final class ScopeTree {
  private static final int MAX_DEPTH = 4096;
  private static final int NONE = RangeMap.NONE;

  private final Unit unit;

  /** Scopes in file order, so that a child has a higher index and wins over its parent. */
  private final IntArrayList offsets = new IntArrayList();

  private final IntArrayList ends = new IntArrayList();
  private final IntArrayList parents = new IntArrayList();
  private final BitSet subprograms = new BitSet();
  private final BitSet calls = new BitSet();

  /** The subprogram at each address. */
  private final RangeMap hosts;

  /** By subprogram, its innermost inlined call at each address. Few are ever asked for. */
  private final IntObjectHashMap<RangeMap> callsByHost = new IntObjectHashMap<>();

  private boolean hasTypes;

  ScopeTree(Unit unit, Cursor in) {
    this.unit = unit;
    Abbreviations layouts = unit.abbreviations();
    CodeRanges ranges = new CodeRanges(unit.sections.owner.binary);
    int[] enclosing = new int[MAX_DEPTH];
    int depth = 0;
    int parent = NONE;
    int declaration = NONE;
    while (in.hasMore()) {
      int offset = in.position();
      long code = in.uleb();
      if (code == 0) {
        int closed = parent;
        parent = depth == 0 ? NONE : enclosing[--depth];
        if (closed != parent) {
          close(closed, offset, closed == declaration);
          declaration = NONE;
        }
        continue;
      }
      Layout layout = layouts.get(code);
      int tag = layout.tag;
      int index = isScope(layout) ? open(offset, parent, layout) : parent;
      if (tag == DW_TAG_subprogram && layout.isDeclaration && !layout.hasCode && index != parent) {
        declaration = index;
      }
      if (layout.hasCode && tag == DW_TAG_subprogram) {
        ranges.add(new Die(unit, offset, layout, in), index);
      } else {
        layout.skip(in, unit.encoding);
      }
      if (layout.hasCode && tag == DW_TAG_inlined_subroutine) {
        calls.set(index);
      }
      hasTypes |= tag == DW_TAG_base_type || tag == DW_TAG_formal_parameter;
      if (layout.hasChildren) {
        if (depth == MAX_DEPTH) {
          throw in.malformed("entries nested more than " + MAX_DEPTH + " deep");
        }
        enclosing[depth++] = parent;
        parent = index;
      }
    }
    offsets.trimToSize();
    ends.trimToSize();
    parents.trimToSize();
    hosts = ranges.build();
  }

  private int innermostAt(long address) {
    int host = hosts.get(address);
    if (host == NONE) {
      return NONE;
    }
    RangeMap inlined = callsByHost.get(host);
    if (inlined == null) {
      inlined = callsIn(host);
      callsByHost.put(host, inlined);
      unit.sections.owner.cache.charge(unit, inlined.heapBytes());
    }
    return Math.max(host, inlined.get(address));
  }

  /** A nested routine's are left out: if it was discarded, their addresses may yet look valid. */
  private RangeMap callsIn(int host) {
    CodeRanges ranges = new CodeRanges(unit.sections.owner.binary);
    BitSet live = new BitSet();
    live.set(0);
    try {
      for (int i = host + 1; i < offsets.size() && offsets.get(i) < ends.get(host); i++) {
        if (calls.get(i) && parents.get(i) >= host && live.get(parents.get(i) - host)) {
          live.set(i - host);
          ranges.add(unit.die(offsets.get(i)), i);
        }
      }
    } catch (Malformed e) {
      unit.sections.owner.damaged(unit.sections.file, e);
    }
    return ranges.build();
  }

  /** The inlined calls at an address, innermost first, and then the routine that holds them. */
  List<Die> chainAt(long address) {
    List<Die> chain = new ArrayList<>();
    for (int index = innermostAt(address); index != NONE; index = parents.get(index)) {
      chain.add(unit.die(offsets.get(index)));
      if (subprograms.get(index)) {
        break;
      }
    }
    return chain;
  }

  @Nullable Die parentOf(int offset) {
    int found = Arrays.binarySearch(offsets.buffer, 0, offsets.size(), offset);
    int index = found >= 0 ? parents.get(found) : -found - 2;
    while (index != NONE && ends.get(index) <= offset) {
      index = parents.get(index);
    }
    return index == NONE ? null : unit.die(offsets.get(index));
  }

  List<Die> subprograms() {
    List<Die> all = new ArrayList<>();
    for (int i = subprograms.nextSetBit(0); i >= 0; i = subprograms.nextSetBit(i + 1)) {
      all.add(unit.die(offsets.get(i)));
    }
    return all;
  }

  /** Visits each inlined call, with the routine that holds its code. */
  void forEachInlined(BiConsumer<Die, Die> visitor) {
    for (int i = 0; i < offsets.size(); i++) {
      int host = subprograms.get(i) ? NONE : parents.get(i);
      while (host != NONE && !subprograms.get(host)) {
        host = parents.get(host);
      }
      if (host != NONE && unit.die(offsets.get(i)).tag() == DW_TAG_inlined_subroutine) {
        visitor.accept(unit.die(offsets.get(i)), unit.die(offsets.get(host)));
      }
    }
  }

  void forEachRange(RangeMap.Visitor visitor) {
    hosts.forEach(visitor);
  }

  boolean hasTypes() {
    return hasTypes;
  }

  long heapBytes() {
    return 12L * offsets.size() + hosts.heapBytes();
  }

  private int open(int offset, int parent, Layout layout) {
    int index = offsets.size();
    offsets.add(offset);
    ends.add(layout.hasChildren ? Integer.MAX_VALUE : offset);
    parents.add(parent);
    if (layout.tag == DW_TAG_subprogram && (layout.hasCode || !layout.isDeclaration)) {
      subprograms.set(index);
    }
    return index;
  }

  /** Most of a C++ unit declares methods. Those are kept only if they hold another scope. */
  private void close(int index, int end, boolean isDeclaration) {
    if (isDeclaration && index == offsets.size() - 1) {
      offsets.removeLast();
      ends.removeLast();
      parents.removeLast();
    } else {
      ends.set(index, end);
    }
  }

  private static boolean isScope(Layout layout) {
    return switch (layout.tag) {
      case DW_TAG_inlined_subroutine -> true;
      case DW_TAG_subprogram -> layout.hasChildren || layout.hasCode || !layout.isDeclaration;
      case DW_TAG_namespace,
          DW_TAG_module,
          DW_TAG_class_type,
          DW_TAG_structure_type,
          DW_TAG_union_type ->
          layout.hasChildren;
      default -> false;
    };
  }
}
