package jcollect.analysis.parse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Construct.Kind;
import jcollect.analysis.source.Dialect;
import jcollect.analysis.source.FortranStatements;
import jcollect.analysis.source.FortranStatements.Statement;
import jcollect.analysis.source.FortranText;
import jcollect.analysis.source.Syntax;
import jcollect.events.base.OsText;
import org.jspecify.annotations.Nullable;

/** The declarations of Fortran, through hosts, included files and modules. */
final class FortranScopes {
  private static final Pattern TYPE =
      Pattern.compile(
          "(?:integer|real|doubleprecision|doublecomplex|complex|logical|character|type(?=\\()|class(?=\\()|procedure)");
  private static final Pattern ATTRIBUTE =
      Pattern.compile(
          "(dimension|allocatable|pointer|target|save|volatile|asynchronous|external|value)(?:::)?(.*)");
  private static final Pattern USE = Pattern.compile("use(?:,\\w++)?(?:::)?(\\w++)(,only:|,)?(.*)");
  private static final String STANDARD_MODULES =
      "iso_\\w+|ieee_\\w+|omp_lib\\w*|openacc|mpi(_f08)?";
  private static final int DEEPEST = 40;

  /** What the statements of one scope say of a name. */
  static final class Entity {
    final String name;
    final Construct scope;
    final Set<String> attributes = new HashSet<>();
    String type = "";
    int rank;

    /** The statement that gives its shape. */
    @Nullable Construct shapedBy;

    Entity(String name, Construct scope) {
      this.name = name;
      this.scope = scope;
    }

    boolean is(String... any) {
      return !Collections.disjoint(attributes, Arrays.asList(any));
    }
  }

  private static final class Scope {
    final Map<String, Entity> entities = new HashMap<>();
    final Map<String, Construct> types = new HashMap<>();
    final Map<Character, String> implicit = new HashMap<>();
    final List<MatchResult> uses = new ArrayList<>();
    boolean savesAll;
  }

  private final Project project;
  private final boolean isFixed;
  private final Map<Construct, Scope> scopes = new HashMap<>();
  private final Map<String, Optional<Construct>> modules = new HashMap<>();

  FortranScopes(Project project, boolean isFixed) {
    this.project = project;
    this.isFixed = isFixed;
  }

  static Construct parse(Lines text, boolean isFixed) {
    return Construct.of(FortranStatements.read(text.all(), isFixed, new BitSet()));
  }

  private static Stream<Construct> scopesAround(Construct use) {
    return Stream.concat(Stream.of(use), use.ancestors())
        .filter(each -> each.kind == Kind.UNIT || each.kind == Kind.BLOCK)
        .takeWhile(
            each ->
                each.parent != null
                    || use.ancestors().filter(outer -> outer.kind == Kind.UNIT).count() == 1);
  }

  /** Empty for a name that nothing declares. */
  Optional<Entity> find(String name, Construct use) {
    return search(name, use, scope -> scope.entities);
  }

  /** With its implicit type, where it has no other. */
  Entity variable(String name, Construct use) {
    List<Construct> units = scopesAround(use).filter(each -> each.kind == Kind.UNIT).toList();
    Entity entity = find(name, use).orElseGet(() -> undeclared(name, units));
    if (entity.type.isEmpty()) {
      entity.type =
          scopesAround(entity.scope)
              .flatMap(each -> Stream.ofNullable(scope(each).implicit.get(name.charAt(0))))
              .findFirst()
              .orElse(name.matches("[i-n].*") ? "integer" : "real");
    }
    return entity;
  }

  private Entity undeclared(String name, List<Construct> units) {
    Entity made = entity(name, units.get(0), scope(units.get(0)));
    if (units.size() > 1 && !units.get(1).text().startsWith("module")) {
      made.attributes.add("save"); // It may be its host's.
    }
    return made;
  }

  boolean savesAll(Construct unit) {
    return scope(unit).savesAll;
  }

  Optional<Entity> component(Entity owner, String name) {
    Matcher derived = Pattern.compile("(?:type|class)\\((\\w++)\\)").matcher(owner.type);
    return derived.matches()
        ? search(derived.group(1), owner.scope, scope -> scope.types)
            .map(type -> scope(type).entities.get(name))
        : Optional.empty();
  }

  private <T> Optional<T> search(
      String name, Construct use, Function<Scope, Map<String, T>> table) {
    return scopesAround(use).flatMap(each -> search(name, each, table, 0).stream()).findFirst();
  }

  private <T> Optional<T> search(
      String name, Construct unit, Function<Scope, Map<String, T>> table, int depth) {
    Scope scope = scope(unit);
    Optional<T> found = Optional.ofNullable(table.apply(scope).get(name));
    for (MatchResult use :
        found.isPresent() || depth > DEEPEST ? List.<MatchResult>of() : scope.uses) {
      List<String> items = FortranText.split(use.group(3), ',');
      Optional<String> original =
          items.stream()
              .filter(item -> item.equals(name) || item.startsWith(name + "=>"))
              .map(item -> item.replaceFirst(".*=>", ""))
              .findFirst()
              .or(
                  () ->
                      Optional.of(name)
                          .filter(
                              any ->
                                  !",only:".equals(use.group(2))
                                      && items.stream()
                                          .noneMatch(item -> item.endsWith("=>" + name))));
      if (found.isEmpty() && original.isPresent() && !use.group(1).matches(STANDARD_MODULES)) {
        Construct module =
            module(use.group(1), unit)
                .orElseThrow(
                    () ->
                        Unsupported.because(
                            "the source of the module ", use.group(1), " was not found"));
        found = search(original.get(), module, table, depth + 1);
      }
    }
    return found;
  }

  private Optional<Construct> module(String name, Construct user) {
    Pattern heading = Pattern.compile("(?im)^\\s*+module\\s++" + name + "\\b");
    Stream<Construct> own = user.ancestors().filter(each -> each.parent == null);
    Stream<Construct> others =
        project.files().stream()
            .filter(
                file ->
                    Syntax.of(file) == Syntax.FORTRAN && heading.matcher(project.text(file)).find())
            .map(file -> parse(project.expansion(file).lines, isFixed(file)));
    return modules.computeIfAbsent(
        name,
        unseen ->
            Stream.concat(own, others)
                .flatMap(file -> file.children.stream())
                .filter(each -> each.text().equals("module" + name))
                .findFirst());
  }

  private boolean isFixed(String file) {
    return Dialect.of(file, new Lines(project.text(file)).all()) == Dialect.FIXED_FORTRAN;
  }

  private Scope scope(Construct unit) {
    Scope scope = scopes.get(unit);
    if (scope == null) {
      scope = new Scope();
      Optional<MatchResult> heading = unit.heading();
      if (heading.isPresent()) {
        String names =
            heading.get().group(1) + "," + heading.get().group(2) + "," + heading.get().group(3);
        for (MatchResult name : Expansion.NAME.matcher(names).results().toList()) {
          entity(name.group(), unit, scope).attributes.add("dummy");
        }
      }
      read(unit.children, unit, scope, 0);
      scopes.put(unit, scope);
    }
    return scope;
  }

  private static Entity entity(String name, Construct unit, Scope scope) {
    return scope.entities.computeIfAbsent(name, unseen -> new Entity(name, unit));
  }

  private void read(List<Construct> statements, Construct unit, Scope scope, int depth) {
    for (Construct each : statements) {
      String text = each.text();
      if (each.kind == Kind.TYPE) {
        scope.types.put(text.replaceFirst("^type(.*::)?", ""), each);
      } else if (each.kind == Kind.INTERFACE || (each.kind == Kind.UNIT && unit.parent != null)) {
        each.all()
            .flatMap(routine -> routine.heading().stream())
            .forEach(heading -> entity(heading.group(1), unit, scope).attributes.add("external"));
        entity(text.replaceFirst("^interface", ""), unit, scope).attributes.add("external");
      } else if (text.matches("include['\"]") && depth < DEEPEST) {
        included(each.statement).ifPresent(file -> read(file.children, unit, scope, depth + 1));
      } else if (each.kind == Kind.PLAIN && FortranText.assignment(text) < 0) {
        specification(each, unit, scope);
      }
    }
  }

  private Optional<Construct> included(Statement statement) {
    String name = statement.written().replaceFirst("^[^'\"]*.", "");
    if (name.matches("mpif\\.h|omp_lib\\.h")) {
      return Optional.empty();
    }
    List<String> texts =
        project.files().stream()
            .filter(file -> OsText.baseName(file).equals(OsText.baseName(name)))
            .map(project::text)
            .distinct()
            .toList();
    if (texts.size() != 1) {
      throw Unsupported.because(
          "the included file ",
          name,
          texts.isEmpty() ? " was not found" : " is there in several versions");
    }
    return Optional.of(parse(new Lines(texts.get(0)), isFixed));
  }

  private static void specification(Construct statement, Construct unit, Scope scope) {
    String text = statement.text();
    Matcher use = USE.matcher(text);
    Matcher attribute = ATTRIBUTE.matcher(text);
    if (use.matches()) {
      scope.uses.add(use.toMatchResult());
    } else if (text.startsWith("implicit") && !text.startsWith("implicitnone")) {
      FortranText.split(text.substring("implicit".length()), ',')
          .forEach(rule -> implicit(rule, scope));
    } else if (text.matches("(equivalence|pointer)\\(.*|(data|namelist|parameter|entry).*")) {
      String what =
          text.matches("(equivalence|pointer|entry).*")
              ? "equivalence"
              : text.startsWith("parameter") ? "parameter" : "save";
      String names = text.replaceFirst("^(equivalence|pointer|data|namelist|parameter|entry)", "");
      for (MatchResult name : Expansion.NAME.matcher(names).results().toList()) {
        if (!what.equals("parameter") || names.startsWith("=", name.end())) {
          entity(name.group(), unit, scope).attributes.add(what);
        }
      }
    } else if (text.startsWith("common")) {
      entities(
          text.substring("common".length()).replaceAll("/\\w*+/", ","),
          "",
          List.of("common"),
          statement,
          unit,
          scope);
    } else if (attribute.matches()) {
      scope.savesAll |= text.equals("save");
      entities(attribute.group(2), "", List.of(attribute.group(1)), statement, unit, scope);
    } else if (TYPE.matcher(text).lookingAt()) {
      String rest = text.substring(typeLength(text));
      int colons = rest.indexOf("::");
      boolean hasColons = colons >= 0 && colons == FortranText.find(rest, ':', 0);
      List<String> attributes =
          hasColons ? FortranText.split(rest.substring(0, colons), ',') : List.of();
      entities(
          hasColons ? rest.substring(colons + 2) : rest,
          text.substring(0, typeLength(text)),
          attributes,
          statement,
          unit,
          scope);
    }
  }

  private static int typeLength(String text) {
    Matcher word = Pattern.compile(TYPE.pattern() + "(\\*\\d++)?").matcher(text);
    int end = word.lookingAt() ? word.end() : 0;
    return text.startsWith("(", end) || text.startsWith("*(", end)
        ? text.length() - FortranText.afterBrackets(text).length()
        : end;
  }

  private static void implicit(String rule, Scope scope) {
    int open = rule.lastIndexOf('(');
    for (String range : rule.substring(open + 1).replace(")", "").split(",")) {
      for (char letter = 'a'; letter <= 'z' && open > 0 && !range.isEmpty(); letter++) {
        if (letter >= range.charAt(0) && letter <= range.charAt(range.length() - 1)) {
          scope.implicit.put(letter, rule.substring(0, open));
        }
      }
    }
  }

  private static void entities(
      String list,
      String type,
      List<String> attributes,
      Construct statement,
      Construct unit,
      Scope scope) {
    for (String item : FortranText.split(list, ',')) {
      String name = FortranText.name(item);
      if (name.isEmpty()) {
        continue;
      }
      Entity entity = entity(name, unit, scope);
      entity.type = type.isEmpty() ? entity.type : type;
      attributes.forEach(each -> entity.attributes.add(FortranText.name(each)));
      if (FortranText.find(item, '=', 0) > 0 || FortranText.find(item, '/', 0) > 0) {
        entity.attributes.add("save");
      }
      Stream.concat(
              attributes.stream().filter(each -> each.startsWith("dimension(")),
              Stream.of(item).filter(each -> each.startsWith(name + "(")))
          .forEach(
              shaped -> {
                String shape =
                    shaped.substring(
                        shaped.indexOf('(') + 1,
                        Math.max(shaped.indexOf('(') + 1, FortranText.find(shaped, ')', 0)));
                entity.rank = FortranText.split(shape, ',').size();
                entity.shapedBy = statement;
              });
    }
  }
}
