package jcollect.readers.binary.symbols;

import static jcollect.readers.binary.dwarf.Dw.DW_AT_artificial;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_containing_type;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_decl_column;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_decl_line;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_name;
import static jcollect.readers.binary.dwarf.Dw.DW_AT_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_GNU_formal_parameter_pack;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_array_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_const_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_formal_parameter;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_inlined_subroutine;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_namespace;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_pointer_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_ptr_to_member_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_reference_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_restrict_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_rvalue_reference_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_subprogram;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_subroutine_type;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_unspecified_parameters;
import static jcollect.readers.binary.dwarf.Dw.DW_TAG_volatile_type;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import jcollect.readers.binary.dwarf.Die;
import org.jspecify.annotations.Nullable;

/**
 * Spells one C++ routine's name from its entries. GCC gives no mangled name to a static routine or
 * a lambda, and an inlined copy has no symbol to take one from.
 */
final class CppSpelling {
  /** Bounds the work and the recursion, also where types refer to themselves. */
  private int entriesLeft = 512;

  private final Function<Die, Routine> enclosingRoutine;

  CppSpelling(Function<Die, Routine> enclosingRoutine) {
    this.enclosingRoutine = enclosingRoutine;
  }

  Routine routine(Origins origins) {
    Die declaration = origins.declaration();
    Routine scope = prefix(declaration.parent());
    String name = origins.name();
    String parameters =
        origins.entries().get(0).unit().describesTypes() || declaration.unit().describesTypes()
            ? parameters(declaration)
            : "";
    return new Routine(scope.name() + name, scope.fullName() + name + parameters, "");
  }

  /** What goes before a member's name, with and without enclosing routines' parameters. */
  private Routine prefix(@Nullable Die scope) {
    if (scope == null || --entriesLeft < 0) {
      return scope == null ? Routine.UNKNOWN : Routine.plain("...::");
    }
    boolean local = scope.tag() == DW_TAG_subprogram || scope.tag() == DW_TAG_inlined_subroutine;
    Routine named = local ? enclosingRoutine.apply(scope) : qualified(scope);
    return new Routine(named.name() + "::", named.fullName() + "::", "");
  }

  private Routine qualified(Die entry) {
    Origins origins = Origins.of(entry);
    Routine outer = prefix(origins.declaration().parent());
    String name = origins.name().isEmpty() ? unnamed(entry) : origins.name();
    return new Routine(outer.name() + name, outer.fullName() + name, "");
  }

  private static String unnamed(Die entry) {
    if (entry.tag() == DW_TAG_namespace) {
      return "(anonymous namespace)";
    }
    boolean lambda =
        entry.children().stream()
            .map(member -> member.string(DW_AT_name))
            .anyMatch(name -> name.startsWith("operator()") || name.endsWith("<lambda>"));
    String line = entry.has(DW_AT_decl_line) ? " at " + entry.number(DW_AT_decl_line) : "";
    String column = entry.has(DW_AT_decl_column) ? ":" + entry.number(DW_AT_decl_column) : "";
    return (lambda ? "{lambda" : "{unnamed type") + line + column + "}";
  }

  private String parameters(Die routine) {
    List<Die> children = new ArrayList<>();
    for (Die child : routine.children()) {
      children.addAll(
          child.tag() == DW_TAG_GNU_formal_parameter_pack ? child.children() : List.of(child));
    }
    List<String> types = new ArrayList<>();
    boolean constant = false;
    for (Die child : children) {
      if (child.tag() == DW_TAG_unspecified_parameters) {
        types.add("...");
      } else if (child.tag() == DW_TAG_formal_parameter) {
        Die type = unqualified(Origins.of(child).with(DW_AT_type).reference(DW_AT_type));
        if (child.number(DW_AT_artificial) == 0) {
          types.add(type(type));
        } else if (type != null && type.tag() == DW_TAG_pointer_type && types.isEmpty()) {
          Die self = type.reference(DW_AT_type);
          constant |= self != null && self.tag() == DW_TAG_const_type;
        }
      }
    }
    return "(" + String.join(", ", types) + (constant ? ") const" : ")");
  }

  /** A parameter's own qualifiers are no part of the routine's type. */
  private @Nullable Die unqualified(@Nullable Die type) {
    Die bare = type;
    while (bare != null
        && (bare.tag() == DW_TAG_const_type
            || bare.tag() == DW_TAG_volatile_type
            || bare.tag() == DW_TAG_restrict_type)
        && --entriesLeft >= 0) {
      bare = bare.reference(DW_AT_type);
    }
    return bare;
  }

  private String type(@Nullable Die type) {
    if (type == null || --entriesLeft < 0) {
      return "?";
    }
    return switch (type.tag()) {
      case DW_TAG_pointer_type -> indirect(type, "*");
      case DW_TAG_reference_type -> indirect(type, "&");
      case DW_TAG_rvalue_reference_type -> target(type) + "&&";
      case DW_TAG_const_type -> target(type) + " const";
      case DW_TAG_volatile_type -> target(type) + " volatile";
      case DW_TAG_restrict_type -> target(type);
      case DW_TAG_array_type -> target(type) + "[]";
      case DW_TAG_subroutine_type -> target(type) + parameters(type);
      case DW_TAG_ptr_to_member_type ->
          target(type) + " " + type(type.reference(DW_AT_containing_type)) + "::*";
      default -> qualified(type).name();
    };
  }

  private String indirect(Die type, String sign) {
    String target = target(type);
    return target.endsWith("[]")
        ? target.substring(0, target.length() - 2) + " (" + sign + ")[]"
        : target + sign;
  }

  private String target(Die type) {
    return type.has(DW_AT_type) ? type(type.reference(DW_AT_type)) : "void";
  }
}
