package jcollect.binary.dwarf;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import jcollect.binary.elf.Cursor;

/** A unit's table of entry layouts, read only as far as the codes asked for. */
final class Abbreviations {
  private static final int MAX_ATTRIBUTES = 256;

  private final Cursor unread;
  private final Encoding encoding;
  private final LongObjectHashMap<Layout> layouts = new LongObjectHashMap<>();

  Abbreviations(Cursor table, Encoding encoding) {
    this.unread = table;
    this.encoding = encoding;
  }

  Layout get(long code) {
    Layout layout = layouts.get(code);
    while (layout == null) {
      if (unread.at(unread.position()).uleb() == 0) {
        throw unread.malformed("abbreviation " + code + " is missing from the table that ends");
      }
      layouts.put(unread.uleb(), new Layout(unread, encoding));
      layout = layouts.get(code);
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
    private final int size;

    private Layout(Cursor in, Encoding encoding) {
      tag = (int) in.uleb();
      hasChildren = in.u8() != 0;
      IntArrayList names = new IntArrayList();
      IntArrayList formList = new IntArrayList();
      LongArrayList constantList = new LongArrayList();
      int total = 0;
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
        total = total < 0 || bytes < 0 ? Encoding.VARIABLE : total + bytes;
      }
      attributes = names.toArray();
      forms = formList.toArray();
      constants = constantList.toArray();
      hasCode = names.contains(Dw.DW_AT_low_pc) || names.contains(Dw.DW_AT_ranges);
      size = total;
    }

    void skip(Cursor in, Encoding encoding) {
      if (size != Encoding.VARIABLE) {
        in.skip(size);
        return;
      }
      for (int form : forms) {
        encoding.read(in, form == Encoding.DW_FORM_indirect ? (int) in.uleb() : form);
      }
    }
  }
}
