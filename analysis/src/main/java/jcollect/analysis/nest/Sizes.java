package jcollect.analysis.nest;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.parse.Excerpt;
import jcollect.analysis.parse.Node;

/** Finds the sizes of C's elements: of numbers, and of structures that have only numbers. */
record Sizes(Excerpt file) {
  private static final Map<String, Integer> NUMBERS =
      Map.of("char", 1, "short", 2, "int", 4, "unsigned", 4, "float", 4, "long", 8, "double", 8);

  /** Takes an array, and a line that uses it. */
  Optional<Integer> ofElement(String array, int line) {
    return file.usesOf(array).stream()
        .filter(name -> file.lineOf(name) <= line)
        .flatMap(name -> name.declaration().stream())
        .reduce((earlier, later) -> later)
        .flatMap(declaration -> declaration.find("type"))
        .flatMap(type -> ofNumber(type).or(() -> fieldsOf(type).flatMap(Sizes::ofStructure)));
  }

  private static Optional<Integer> ofNumber(Node type) {
    return Optional.ofNullable(NUMBERS.get(type.text()));
  }

  /** The body of the structure that a type is, or names. */
  private Optional<Node> fieldsOf(Node type) {
    Stream<Node> named =
        file.usesOf(type.find("name").orElse(type).text()).stream()
            .flatMap(name -> name.parent().stream())
            .map(whole -> whole.is("type_definition") ? whole.get("type") : whole);
    return Stream.concat(Stream.of(type), named)
        .filter(each -> each.is("struct_specifier"))
        .flatMap(each -> each.find("body").stream())
        .findFirst();
  }

  /** Each number is aligned to its size, and the whole to the largest. */
  private static Optional<Integer> ofStructure(Node fields) {
    int bytes = 0;
    int widest = 1;
    for (Node field : fields.parts()) {
      Optional<Integer> size = field.find("type").flatMap(Sizes::ofNumber);
      List<Node> names = field.all("declarator");
      if (size.isEmpty()
          || names.size() != field.parts().size() - 1
          || !names.stream().allMatch(name -> name.is("field_identifier"))) {
        return Optional.empty();
      }
      bytes = roundedUp(bytes, size.get()) + size.get() * names.size();
      widest = Math.max(widest, size.get());
    }
    return Optional.of(roundedUp(bytes, widest)).filter(all -> all > 0);
  }

  private static int roundedUp(int bytes, int unit) {
    return (bytes + unit - 1) / unit * unit;
  }
}
