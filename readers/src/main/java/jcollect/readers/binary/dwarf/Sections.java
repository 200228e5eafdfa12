package jcollect.readers.binary.dwarf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.readers.binary.elf.Arriving;
import jcollect.readers.binary.elf.Cursor;
import jcollect.readers.binary.elf.ElfFile;
import jcollect.readers.binary.elf.Malformed;
import org.jspecify.annotations.Nullable;

/** The debug sections of one file, each expanded when first needed, and the units in them. */
final class Sections {
  /** The most that a unit takes to state its length. */
  private static final int LENGTH_BYTES = 12;

  final DebugInfo owner;
  final ElfFile file;

  private final String suffix;
  private final Map<String, Cursor> expanded = new HashMap<>();
  private final List<Unit> units = new ArrayList<>();
  private @Nullable Arriving info;
  private int listedBytes;
  private boolean listed;

  /** The suffix is {@code .dwo} for a split unit's file, and otherwise empty. */
  Sections(DebugInfo owner, ElfFile file, String suffix) {
    this.owner = owner;
    this.file = file;
    this.suffix = suffix;
  }

  /** A new cursor in the section with this name. */
  Cursor at(String name, long offset) {
    Cursor section = expanded.get(name);
    if (section == null) {
      // A section that fails to expand stays empty, so that it is tried only once.
      expanded.put(name, Cursor.empty(name));
      section = file.read(name + suffix);
      expanded.put(name, section);
    }
    return section.at(offset);
  }

  /** A string in one of the forms that need no unit; else empty. */
  String string(int form, long offset) {
    return switch (form) {
      case Encoding.DW_FORM_strp -> at(".debug_str", offset).string();
      case Encoding.DW_FORM_line_strp -> at(".debug_line_str", offset).string();
      case Encoding.DW_FORM_GNU_strp_alt, Encoding.DW_FORM_strp_sup -> {
        Sections shared = owner.supplement();
        yield shared == null ? "" : shared.at(".debug_str", offset).string();
      }
      default -> "";
    };
  }

  /** The units whose headers can be read, in order. */
  List<Unit> units() {
    listBeyond(Long.MAX_VALUE);
    return units;
  }

  /** A checksum comes last, so only then is it known that what has been read was sound. */
  void finishExpanding() {
    try {
      if (info != null) {
        info.await(Long.MAX_VALUE);
      }
    } catch (Malformed e) {
      owner.damaged(file, e);
    }
  }

  private void listBeyond(long offset) {
    if (listed || listedBytes > offset) {
      return;
    }
    try {
      info = info == null ? file.readAsItArrives(".debug_info" + suffix) : info;
      Cursor in = info.start().at(listedBytes);
      while (listedBytes <= offset && in.hasMore()) {
        info.await((long) listedBytes + LENGTH_BYTES);
        int offsetSize = Encoding.offsetSizeAt(in);
        Cursor content = Encoding.takeTable(in);
        info.await(in.position());
        if (content.hasMore()) {
          units.add(new Unit(this, listedBytes, offsetSize, content));
        }
        listedBytes = in.position();
      }
      listed = !in.hasMore();
    } catch (Malformed e) {
      listed = true;
      owner.damaged(file, e);
    }
  }

  /** The entry at an offset in {@code .debug_info}, whichever unit holds it. */
  Die die(long offset) {
    return unitAround(offset).die(offset);
  }

  Unit unitAround(long offset) {
    listBeyond(offset);
    int low = 0;
    int high = units.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (units.get(middle).start <= offset) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low == 0) {
      throw new Malformed("a reference to 0x" + Long.toHexString(offset) + " is in no unit");
    }
    return units.get(low - 1);
  }
}
