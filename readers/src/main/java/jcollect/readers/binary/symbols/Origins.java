package jcollect.readers.binary.symbols;

import static jcollect.readers.binary.dwarf.Dw.DW_AT_MIPS_linkage_name;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_abstract_origin;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_decl_file;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_decl_line;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_linkage_name;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_name;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_specification;

import java.util.ArrayList;
import java.util.List;
import jcollect.readers.binary.dwarf.Die;
import jcollect.readers.binary.elf.Malformed;

/**
 * The entries that together describe one routine or type: an instance, its abstract form and its
 * declaration. An attribute comes from the first that has it.
 */
record Origins(List<Die> entries) {
  private static final int MAX_LINKS = 16;

  static Origins of(Die instance) {
    List<Die> entries = new ArrayList<>();
    for (Die die = instance; die != null; ) {
      if (entries.size() == MAX_LINKS) {
        throw new Malformed("an entry is its own origin");
      }
      entries.add(die);
      die =
          die.reference(
              die.has(DW_AT_abstract_origin) ? DW_AT_abstract_origin : DW_AT_specification);
    }
    return new Origins(entries);
  }

  /** The entry that stands within the routine's class, namespace or host. */
  Die declaration() {
    return entries.get(entries.size() - 1);
  }

  /** The first entry with an attribute, or else one without it. */
  Die with(int attribute) {
    for (Die die : entries) {
      if (die.has(attribute)) {
        return die;
      }
    }
    return declaration();
  }

  String name() {
    return with(DW_AT_name).string(DW_AT_name);
  }

  String linkageName() {
    String name = with(DW_AT_linkage_name).string(DW_AT_linkage_name);
    return name.isEmpty() ? with(DW_AT_MIPS_linkage_name).string(DW_AT_MIPS_linkage_name) : name;
  }

  /** The linkage name, or else the name. */
  String symbol() {
    String name = linkageName();
    return name.isEmpty() ? name() : name;
  }

  String file() {
    return with(DW_AT_decl_file).file(DW_AT_decl_file);
  }

  int line() {
    return (int) with(DW_AT_decl_line).number(DW_AT_decl_line);
  }
}
