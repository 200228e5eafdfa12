package jcollect.binary.dwarf;

import static jcollect.binary.dwarf.Dw.DW_TAG_base_type;
import static jcollect.binary.dwarf.Dw.DW_TAG_class_type;
import static jcollect.binary.dwarf.Dw.DW_TAG_enumeration_type;
import static jcollect.binary.dwarf.Dw.DW_TAG_formal_parameter;
import static jcollect.binary.dwarf.Dw.DW_TAG_inlined_subroutine;
import static jcollect.binary.dwarf.Dw.DW_TAG_module;
import static jcollect.binary.dwarf.Dw.DW_TAG_namespace;
import static jcollect.binary.dwarf.Dw.DW_TAG_structure_type;
import static jcollect.binary.dwarf.Dw.DW_TAG_subprogram;
import static jcollect.binary.dwarf.Dw.DW_TAG_typedef;
import static jcollect.binary.dwarf.Dw.DW_TAG_union_type;

import com.carrotsearch.hppc.BitSet;
import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jcollect.binary.dwarf.Abbreviations.Layout;
import jcollect.binary.elf.Cursor;
import jcollect.binary.elf.RangeMap;
import org.jspecify.annotations.Nullable;

/** How a unit's routines, inlined calls and named scopes nest, and which addresses they hold. */
final class ScopeTree {
  private static final int MAX_DEPTH = 4096;
  private static final int NONE = RangeMap.NONE;

  private final Unit unit;

  /** Entries in file order, so that a child has a higher index and wins over its parent. */
  private final int[] offsets;

  private final int[] parents;
  private final BitSet subprograms = new BitSet();
  private final RangeMap innermost;
  private boolean hasTypes;

  ScopeTree(Unit unit, Cursor in) {
    this.unit = unit;
    IntArrayList offsetList = new IntArrayList();
    IntArrayList parentList = new IntArrayList();
    IntArrayList enclosing = new IntArrayList();
    CodeRanges ranges = new CodeRanges(unit.sections.owner.binary);
    // Calls inlined in a discarded routine may have been left at addresses that look valid.
    BitSet live = new BitSet();
    int parent = NONE;
    while (in.hasMore()) {
      int offset = in.position();
      long code = in.uleb();
      if (code == 0) {
        parent = enclosing.isEmpty() ? NONE : enclosing.removeLast();
        continue;
      }
      Layout layout = unit.abbreviations().get(code);
      int index = isKept(layout.tag) ? offsetList.size() : parent;
      if (index != parent) {
        offsetList.add(offset);
        parentList.add(parent);
      }
      boolean routine = layout.tag == DW_TAG_subprogram;
      boolean call = layout.tag == DW_TAG_inlined_subroutine && parent != NONE && live.get(parent);
      if (routine) {
        subprograms.set(index);
      }
      if ((routine || call) && layout.hasCode) {
        if (ranges.add(new Die(unit, offset, layout, in), index) || call) {
          live.set(index);
        }
      } else {
        layout.skip(in, unit.encoding);
      }
      hasTypes |= layout.tag == DW_TAG_base_type || layout.tag == DW_TAG_formal_parameter;
      if (layout.hasChildren) {
        if (enclosing.size() == MAX_DEPTH) {
          throw in.malformed("entries nested more than " + MAX_DEPTH + " deep");
        }
        enclosing.add(parent);
        parent = index;
      }
    }
    offsets = offsetList.toArray();
    parents = parentList.toArray();
    innermost = ranges.build();
  }

  /** The inlined calls at an address, innermost first, and then the routine that holds them. */
  List<Die> chainAt(long address) {
    List<Die> chain = new ArrayList<>();
    for (int index = innermost.get(address); index != NONE; index = parents[index]) {
      chain.add(unit.die(offsets[index]));
      if (subprograms.get(index)) {
        break;
      }
    }
    return chain;
  }

  @Nullable Die parentOf(int offset) {
    int index = Arrays.binarySearch(offsets, offset);
    return index < 0 || parents[index] == NONE ? null : unit.die(offsets[parents[index]]);
  }

  List<Die> subprograms() {
    List<Die> all = new ArrayList<>();
    for (int i = subprograms.nextSetBit(0); i >= 0; i = subprograms.nextSetBit(i + 1)) {
      all.add(unit.die(offsets[i]));
    }
    return all;
  }

  void forEachRange(RangeMap.Visitor visitor) {
    innermost.forEach(visitor);
  }

  boolean hasTypes() {
    return hasTypes;
  }

  long heapBytes() {
    return 8L * offsets.length + innermost.heapBytes();
  }

  private static boolean isKept(int tag) {
    return switch (tag) {
      case DW_TAG_subprogram,
          DW_TAG_inlined_subroutine,
          DW_TAG_namespace,
          DW_TAG_module,
          DW_TAG_class_type,
          DW_TAG_structure_type,
          DW_TAG_union_type,
          DW_TAG_enumeration_type,
          DW_TAG_typedef ->
          true;
      default -> false;
    };
  }
}
