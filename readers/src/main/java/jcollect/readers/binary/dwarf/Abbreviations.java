package jcollect.readers.binary.dwarf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import jcollect.readers.binary.elf.Cursor;

/** A unit's table of entry layouts, read only as far as the codes asked for. */
final class Abbreviations {
  private static final int MAX_ATTRIBUTES = 256;

  private final Cursor unread;
  private final Encoding encoding;
  private final LongObjectHashMap<Layout> layouts = new LongObjectHashMap<>();

  /** Compilers number from 1 upward, so the map is rarely needed. */
  private final List<Layout> inOrder = new ArrayList<>();

  Abbreviations(Cursor table, Encoding encoding) {
    this.unread = table;
    this.encoding = encoding;
  }

  Layout get(long code) {
    if (code > 0 && code <= inOrder.size()) {
      return inOrder.get((int) code - 1);
    }
    Layout layout = layouts.get(code);
    while (layout == null) {
      if (unread.at(unread.position()).uleb() == 0) {
        throw unread.malformed("abbreviation " + code + " is missing from the table that ends");
      }
      long nextCode = unread.uleb();
      Layout next = new Layout(unread, encoding);
      if (nextCode == inOrder.size() + 1L) {
        inOrder.add(next);
      } else {
        layouts.put(nextCode, next);
      }
      layout = nextCode == code ? next : null;
    }
    return layout;
  }

  /** The tag and attributes that entries with one code share. */
  static final class Layout {
    final int tag;
    final boolean hasChildren;
    final int[] attributes;
    final int[] forms;
    final long[] constants;
    final boolean hasCode;
    final boolean isDeclaration;

    /** How to pass an entry: a number of bytes, or minus a form of variable size. */
    private final int[] steps;

    private Layout(Cursor in, Encoding encoding) {
      tag = (int) in.uleb();
      hasChildren = in.u8() != 0;
      IntArrayList names = new IntArrayList();
      IntArrayList formList = new IntArrayList();
      LongArrayList constantList = new LongArrayList();
      IntArrayList stepList = new IntArrayList();
      int fixed = 0;
      while (true) {
        int name = (int) in.uleb();
        int form = (int) in.uleb();
        if (name == 0 && form == 0) {
          break;
        }
        if (names.size() == MAX_ATTRIBUTES) {
          throw in.malformed("more than " + MAX_ATTRIBUTES + " attributes");
        }
        names.add(name);
        formList.add(form);
        constantList.add(form == Encoding.DW_FORM_implicit_const ? in.sleb() : 0);
        int bytes = encoding.sizeOf(form);
        if (form <= 0) {
          throw in.malformed("an attribute without a form");
        } else if (bytes == Encoding.VARIABLE) {
          stepList.add(fixed, -form);
          fixed = 0;
        } else {
          fixed += bytes;
        }
      }
      attributes = names.toArray();
      forms = formList.toArray();
      constants = constantList.toArray();
      hasCode = names.contains(Dw.DW_AT_low_pc) || names.contains(Dw.DW_AT_ranges);
      isDeclaration = names.contains(Dw.DW_AT_declaration);
      stepList.add(fixed);
      steps = stepList.toArray();
    }

    void skip(Cursor in, Encoding encoding) {
      for (int step : steps) {
        if (step >= 0) {
          in.skip(step);
        } else {
          encoding.read(in, -step == Encoding.DW_FORM_indirect ? (int) in.uleb() : -step);
        }
      }
    }
  }
}
