package jcollect.analysis.rewrite;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jcollect.analysis.loops.Head;
import jcollect.analysis.loops.Head.Role;
import jcollect.analysis.loops.Item;
import jcollect.analysis.loops.Item.Action;
import jcollect.analysis.loops.Item.Counted;
import jcollect.analysis.loops.Item.Declared;
import jcollect.analysis.loops.Temporaries.Temporary;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Edit;
import jcollect.analysis.parse.Lines;
import jcollect.analysis.parse.Passage;
import jcollect.analysis.parse.Unit;
import jcollect.analysis.parse.Words;
import jcollect.analysis.parse.WorkSharing;

/** Writes an arrangement in the place of its nest. What has not changed keeps its text. */
final class Printer {
  private final Passage passage;
  private final Unit unit;
  private final Style style;
  private final HeadText heads;
  private final List<String> lines = new ArrayList<>();

  /** For each jammed loop that is open: how many copies are written, and which one now. */
  private final Map<String, Integer> copies = new HashMap<>();

  private final Map<String, Integer> ahead = new HashMap<>();
  private final Set<Object> commented = Collections.newSetFromMap(new IdentityHashMap<>());
  private List<Temporary> copied = List.of();

  Printer(Passage passage) {
    this.passage = passage;
    unit = passage.unit();
    style = new Style(passage);
    heads = new HeadText(passage);
  }

  /** Takes statements that are to run just before it. A printer prints once. */
  Edit print(Arrangement arrangement, List<String> prelude) {
    return passage
        .sharing()
        .map(directive -> printUnder(directive, arrangement, prelude))
        .orElseGet(() -> printPlain(arrangement, prelude));
  }

  /**
   * The directive stays above the outermost loop. In C, that loop's index alone is private by
   * itself.
   */
  private Edit printUnder(WorkSharing directive, Arrangement arrangement, List<String> prelude) {
    Counted outermost = (Counted) arrangement.items().get(0);
    if (style.isFortran && declarations(outermost).findAny().isPresent()) {
      throw new Unsupported("the loop of its OpenMP directive would need new variables");
    }
    Head old = passage.nest().root().head();
    boolean staysPrivate =
        style.isFortran
            || !old.spelling().declaredAs().isEmpty()
            || old.spelling().counter().equals(outermost.head().spelling().counter())
            || directive.makesPrivate(old.index().name);
    String loops = printPlain(arrangement, List.of()).text();
    lines.clear();
    boolean isBraced = !prelude.isEmpty() && !style.isFortran;
    Stream.concat(Stream.of("{").filter(any -> isBraced), prelude.stream())
        .forEach(line -> add(passage.nest().root().notes().column(), line));
    String before =
        lines.stream()
            .flatMap(line -> style.fitted(line).stream())
            .map(line -> line + unit.lines.lineBreak())
            .collect(Collectors.joining());
    return new Edit(
        directive.start(),
        passage.end(),
        before
            + unit.lines.text.substring(directive.start(), directive.end())
            + (staysPrivate ? "" : " private(" + old.index().name + ")")
            + unit.lines.text.substring(directive.end(), passage.start())
            + loops
            + (isBraced ? " }" : ""));
  }

  private Edit printPlain(Arrangement arrangement, List<String> prelude) {
    copied = arrangement.copied();
    List<Item> items = arrangement.items();
    int column = passage.nest().root().notes().column();
    String guard =
        arrangement.isGuarded()
            ? style.keyword("if") + " (" + heads.runs(passage.nest().root().head()) + ")"
            : "";
    if (style.isFortran) {
      printFortran(items, prelude, guard, column);
      return new Edit(
          passage.start(),
          passage.end(),
          joined(lines.stream().flatMap(line -> style.fitted(line).stream()).toList()));
    }
    boolean isSeveral = items.size() > 1 || !prelude.isEmpty() || isJammed(items.get(0));
    boolean declares =
        items.stream()
            .anyMatch(
                item ->
                    item instanceof Declared
                        || (isJammed(item)
                            && !((Counted) item).head().spelling().declaredAs().isEmpty()));
    String gap =
        passage.parentEnd() < 0
            ? ""
            : unit.lines.text.substring(passage.parentEnd(), passage.start());
    if (!guard.isEmpty()) {
      // Braces around it keep a later else from taking it for its own.
      boolean isBare = passage.parentEnd() >= 0;
      add(column, (isBare ? "{ " : "") + guard);
      braced(column, "", inner -> printAll(items, prelude, inner));
      append(isBare ? " }" : "");
    } else if (isSeveral && gap.isBlank() && gap.contains("\n")) {
      int outer =
          Lines.width(
              Lines.indentation(unit.lines.get(unit.lines.lineAt(passage.parentEnd() - 1))));
      lines.add("");
      braced(outer, "", inner -> printAll(items, prelude, inner));
      return new Edit(passage.parentEnd(), passage.end(), joined(lines));
    } else if (declares || (isSeveral && passage.parentEnd() >= 0)) {
      add(column, "{");
      printAll(items, prelude, column + style.step);
      add(column, "}");
    } else {
      printAll(items, prelude, column);
    }
    return new Edit(passage.start(), passage.end(), joined(lines).stripLeading());
  }

  private String joined(List<String> all) {
    return String.join("\n", all).replace("\n", unit.lines.lineBreak());
  }

  private static boolean isJammed(Item item) {
    return item instanceof Counted loop && loop.head().role() == Role.JAMMED;
  }

  private void printFortran(List<Item> items, List<String> prelude, String guard, int column) {
    if (guard.isEmpty()) {
      printBlock(items, prelude, column);
    } else {
      add(column, guard + style.keyword(" then"));
      printBlock(items, prelude, column + style.step);
      add(column, style.keyword("end if"));
    }
    if (passage.sharedLabel() != 0) {
      lines.add(style.labelled(passage.sharedLabel(), style.keyword("continue"), column));
    }
  }

  /** New variables get a block, so that they are private to a thread and near their use. */
  private void printBlock(List<Item> items, List<String> prelude, int column) {
    List<Declared> declared = items.stream().flatMap(Printer::declarations).toList();
    prelude.forEach(line -> add(column, line));
    if (declared.isEmpty()) {
      printAll(items, List.of(), column);
    } else {
      add(column, style.keyword("block"));
      for (Declared each : declared) {
        add(
            column + style.step,
            style.keyword(each.type())
                + " :: "
                + String.join(", ", each.names())
                + (each.size() > 0 ? "(" + each.size() + ")" : ""));
      }
      printAll(items, List.of(), column + style.step);
      add(column, style.keyword("end block"));
    }
  }

  private static Stream<Declared> declarations(Item item) {
    if (!(item instanceof Counted loop)) {
      return item instanceof Declared declared ? Stream.of(declared) : Stream.empty();
    }
    Head head = loop.head();
    Stream<Declared> own =
        head.role() == Role.TILES
            ? Stream.of(new Declared(head.index().type, List.of(head.spelling().counter()), 0))
            : Stream.empty();
    return Stream.concat(own, loop.body().stream().flatMap(Printer::declarations));
  }

  private void add(int column, String text) {
    lines.add(style.indent(column) + text);
  }

  private void addShifted(String text, int columns) {
    text.lines().forEach(line -> lines.add(style.shifted(line, columns)));
  }

  private void append(String text) {
    lines.set(lines.size() - 1, lines.get(lines.size() - 1) + text);
  }

  private void printAll(List<Item> items, List<String> prelude, int column) {
    prelude.forEach(line -> add(column, line));
    for (Item item : items) {
      int shift = column - item.notes().column();
      // A comment stands once, though its code may be repeated.
      boolean isFirst = commented.add(item.notes());
      if (isFirst) {
        item.notes().above().forEach(line -> lines.add(style.shifted(line, shift)));
      }
      if (item instanceof Action action) {
        addShifted(replaced(action.written().text(), namesIn(action)), shift);
        append(isFirst ? action.notes().beside() : "");
      } else if (item instanceof Counted loop) {
        print(loop, column, isFirst);
      } else if (item instanceof Declared declared && !style.isFortran) {
        add(
            column,
            declared.type()
                + " "
                + String.join(", ", declared.names())
                + (declared.size() > 0 ? "[" + declared.size() + "];" : ";"));
      }
    }
  }

  private Map<String, String> namesIn(Action action) {
    Map<String, String> names = new HashMap<>();
    for (Head head : passage.nest().heads()) {
      int offset = ahead.getOrDefault(head.index().key, 0);
      if (offset > 0) {
        names.put(head.index().key, head.index().name + " + " + offset);
      }
    }
    for (Temporary each : copied) {
      String name = Arrangement.nameIn(each, ahead);
      if (each.actions().contains(action.id()) && !name.equals(each.variable().name)) {
        names.put(each.variable().key, name);
      }
    }
    return names;
  }

  /** Takes new text for names, by their keys. */
  String replaced(String text, Map<String, String> names) {
    for (String name : names.keySet()) {
      if (unit.expansion.hides(text, name)) {
        throw Unsupported.because("a macro hides a use of ", name, "");
      }
    }
    Words words = new Words(style.isFortran);
    boolean hasMacros = unit.expansion.hasMacros(text);
    return !style.isFortran
        ? words.replace(text, names, hasMacros)
        : text.lines()
            .map(
                line ->
                    style.isComment(line)
                        ? line
                        : line.substring(0, style.margin(line))
                            + words.replace(line.substring(style.margin(line)), names, hasMacros))
            .collect(Collectors.joining("\n"));
  }

  private void print(Counted loop, int column, boolean isFirst) {
    Head head = loop.head();
    String index = loop.index();
    boolean hasLabel = style.isFortran && head.spelling().isEnclosed();
    if (loop.written().isPresent() && copies.isEmpty() && !hasLabel) {
      addShifted(loop.written().get().text(), column - loop.notes().column());
    } else if (head.role() == Role.COPIES) {
      for (int copy = 0; copy < copies.getOrDefault(index, 1); copy++) {
        ahead.put(index, copy);
        printAll(loop.body(), List.of(), column);
      }
      ahead.remove(index);
    } else if (head.role() == Role.JAMMED) {
      if (!style.isFortran && !head.spelling().declaredAs().isEmpty()) {
        add(column, head.spelling().declaredAs() + " " + head.index().name + ";");
      }
      copies.put(index, head.size());
      print(heads.jammed(head), loop, column, isFirst);
      copies.put(index, 1);
      print(heads.remainder(head), loop, column, false);
      copies.remove(index);
    } else {
      print(heads.plain(head), loop, column, isFirst);
    }
  }

  private void print(String head, Counted loop, int column, boolean isFirst) {
    String beside = isFirst ? loop.notes().beside() : "";
    IntConsumer body =
        inner -> {
          printAll(loop.body(), List.of(), inner);
          if (isFirst) {
            loop.notes()
                .below()
                .forEach(line -> lines.add(style.shifted(line, column - loop.notes().column())));
          }
        };
    add(column, head);
    if (style.isFortran) {
      append(beside);
      body.accept(column + style.step);
      add(column, style.endDo());
    } else if (statements(loop.body()) > 1
        || (loop.head().spelling().isEnclosed()
            && (alwaysBraces() || !loop.notes().below().isEmpty()))) {
      braced(column, beside, body);
    } else {
      append(beside);
      body.accept(column + style.step);
    }
  }

  /** Whether the nest has braces where it needs none. */
  private boolean alwaysBraces() {
    return passage.chain().stream()
        .anyMatch(loop -> loop.body().size() == 1 && loop.head().spelling().isEnclosed());
  }

  /** A declaration cannot be a body by itself, so it counts as two. */
  private int statements(List<Item> items) {
    return items.stream()
        .mapToInt(
            item ->
                item instanceof Counted loop && loop.head().role() == Role.COPIES
                    ? copies.getOrDefault(loop.index(), 1) * statements(loop.body())
                    : isJammed(item)
                            || (item instanceof Action action
                                && !action.effects().declared().isEmpty())
                        ? 2
                        : 1)
        .sum();
  }

  /** Continues the last line, which is a head at that column. */
  private void braced(int column, String beside, IntConsumer body) {
    int brace = column + Math.max(0, style.braceIndent);
    append(style.braceIndent < 0 ? " {" + beside : beside);
    if (style.braceIndent >= 0) {
      add(brace, "{");
    }
    body.accept(brace + style.step);
    add(brace, "}");
  }
}
