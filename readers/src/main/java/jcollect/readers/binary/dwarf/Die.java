package jcollect.readers.binary.dwarf;

import java.util.ArrayList;
import java.util.List;
import jcollect.readers.binary.dwarf.Abbreviations.Layout;
import jcollect.readers.binary.elf.Cursor;
import org.jspecify.annotations.Nullable;

/** A debugging information entry. Absent attributes read as empty text, 0 or null. */
public final class Die {
  private final Unit unit;
  private final int offset;
  private final Layout layout;
  private final int[] forms;
  private final long[] values;
  private final int end;

  /** Reads the attributes, which start at the cursor. */
  Die(Unit unit, int offset, Layout layout, Cursor in) {
    this.unit = unit;
    this.offset = offset;
    this.layout = layout;
    forms = layout.forms.clone();
    values = new long[forms.length];
    for (int i = 0; i < forms.length; i++) {
      if (forms[i] == Encoding.DW_FORM_indirect) {
        forms[i] = (int) in.uleb();
      }
      boolean implicit = forms[i] == Encoding.DW_FORM_implicit_const;
      values[i] = implicit ? layout.constants[i] : unit.encoding.read(in, forms[i]);
    }
    end = in.position();
  }

  public Unit unit() {
    return unit;
  }

  public int tag() {
    return layout.tag;
  }

  public boolean has(int attribute) {
    return indexOf(attribute) >= 0;
  }

  public long number(int attribute) {
    int index = indexOf(attribute);
    return index < 0 ? 0 : values[index];
  }

  public String string(int attribute) {
    int index = indexOf(attribute);
    return index < 0 ? "" : unit.string(forms[index], values[index]);
  }

  /** The path that an attribute such as {@code DW_AT_decl_file} stands for. */
  public String file(int attribute) {
    return has(attribute) ? unit.files().path(number(attribute)) : "";
  }

  /** The entry referred to; null also if it is in a type unit or a file that is missing. */
  public @Nullable Die reference(int attribute) {
    int index = indexOf(attribute);
    if (index < 0) {
      return null;
    }
    long value = values[index];
    return switch (forms[index]) {
      case Encoding.DW_FORM_ref1,
          Encoding.DW_FORM_ref2,
          Encoding.DW_FORM_ref4,
          Encoding.DW_FORM_ref8,
          Encoding.DW_FORM_ref_udata ->
          unit.die(unit.start + value);
      case Encoding.DW_FORM_ref_addr -> unit.sections.die(value);
      case Encoding.DW_FORM_GNU_ref_alt, Encoding.DW_FORM_ref_sup4, Encoding.DW_FORM_ref_sup8 ->
          inSupplement(value);
      default -> null;
    };
  }

  /** The nearest routine, class, namespace or module around this entry. */
  public @Nullable Die parent() {
    return unit.tree().parentOf(offset);
  }

  public List<Die> children() {
    List<Die> children = new ArrayList<>();
    Cursor in = unit.entriesAt(end);
    Abbreviations layouts = unit.abbreviations();
    for (int depth = layout.hasChildren ? 1 : 0; depth > 0 && in.hasMore(); ) {
      int start = in.position();
      long code = in.uleb();
      if (code == 0) {
        depth--;
        continue;
      }
      Layout next = layouts.get(code);
      if (depth == 1) {
        children.add(new Die(unit, start, next, in));
      } else {
        next.skip(in, unit.encoding);
      }
      depth += next.hasChildren ? 1 : 0;
    }
    return children;
  }

  int form(int attribute) {
    int index = indexOf(attribute);
    return index < 0 ? 0 : forms[index];
  }

  long address(int attribute) {
    long value = number(attribute);
    return Encoding.isAddressIndex(form(attribute)) ? unit.indexedAddress(value) : value;
  }

  private @Nullable Die inSupplement(long target) {
    Sections shared = unit.sections.owner.supplement();
    return shared == null ? null : shared.die(target);
  }

  private int indexOf(int attribute) {
    for (int i = 0; i < forms.length; i++) {
      if (layout.attributes[i] == attribute) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Die die && die.unit == unit && die.offset == offset;
  }

  @Override
  public int hashCode() {
    return 31 * unit.hashCode() + offset;
  }
}
