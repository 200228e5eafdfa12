package jcollect.analysis.rewrite;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import jcollect.analysis.loops.Doubts;
import jcollect.analysis.loops.Effects;
import jcollect.analysis.loops.Expr;
import jcollect.analysis.loops.Expr.Element;
import jcollect.analysis.loops.Head;
import jcollect.analysis.loops.Item;
import jcollect.analysis.loops.Item.Counted;
import jcollect.analysis.loops.LoopNest;
import jcollect.analysis.loops.Touch;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.loops.Variable;
import jcollect.analysis.parse.Edit;
import jcollect.analysis.parse.Passage;
import jcollect.analysis.parse.Words;
import jcollect.events.base.Names;

/** The changes that leave the order of a loop alone: padding, and prefetching. */
record Layouts(ReadNest innermost) {
  private static final int LINE_BYTES = 64;
  private static final List<Integer> DISTANCES = List.of(16, 64);

  private Counted loop() {
    return innermost.passage.nest().root();
  }

  private static boolean isPlainArray(Element element) {
    return element.reach() == Expr.Reach.OWN && element.block().equals(element.variable().key);
  }

  /** For arrays whose rows the loop crosses, since those may fall on few sets of a cache. */
  Optional<Change> padding() {
    return padded(
        "pad",
        "lengthen the rows of ",
        touch -> touch.element().operands().size() > 1 && TurnCost.isStrided(touch, loop().index()),
        innermost.passage.unit().padding()::padRows);
  }

  /** For an element that the loop writes again and again, as a thread does its own counter. */
  Optional<Change> separation() {
    return padded(
        "separate",
        "give a cache line to each element of ",
        touch ->
            touch.use().writes()
                && touch.element().operands().size() == 1
                && !touch.mentions(loop().index()),
        innermost.passage.unit().padding()::spread);
  }

  private Optional<Change> padded(
      String remedy,
      String detail,
      Predicate<Touch> which,
      BiFunction<Variable, Integer, List<Edit>> way) {
    Map<Variable, Integer> arrays = new LinkedHashMap<>();
    innermost.hotTouches().stream()
        .filter(which)
        .map(Touch::element)
        .filter(Layouts::isPlainArray)
        .forEach(element -> arrays.put(element.variable(), LINE_BYTES / element.bytes()));
    if (arrays.isEmpty()) {
      return Optional.empty();
    }
    String text =
        detail + Names.list(arrays.keySet().stream().map(array -> array.name).toList(), "and");
    int line = innermost.passage.line();
    try {
      List<Edit> edits = new ArrayList<>();
      arrays.forEach((array, elements) -> edits.addAll(way.apply(array, elements)));
      return Optional.of(Change.harmless(remedy, text, line, edits));
    } catch (Unsupported why) {
      return Optional.of(Change.refused(remedy, text, line, why));
    }
  }

  /** Fortran has no portable way to prefetch. */
  List<Change> prefetches() {
    Passage passage = innermost.passage;
    List<Element> gathers =
        innermost.hotTouches().stream()
            .filter(touch -> touch.use().isSure() && isGather(touch.element()))
            .map(Touch::element)
            .toList();
    if (gathers.isEmpty()
        || passage.unit().isFortran()
        || loop().head().step() != 1
        || loop().head().spelled().isEmpty()) {
      return List.of();
    }
    List<Change> all = new ArrayList<>();
    for (int distance : DISTANCES) {
      String detail =
          "prefetch "
              + Names.list(
                  gathers.stream().map(each -> Doubts.name(each.block())).distinct().toList(),
                  "and")
              + ", "
              + distance
              + " iterations ahead";
      try {
        List<Item> body = new ArrayList<>();
        gathers.forEach(gather -> body.add(prefetch(gather, distance)));
        body.addAll(loop().body());
        Edit edit =
            new Printer(passage).print(new Arrangement(List.of(loop().with(body))), List.of());
        all.add(Change.harmless("prefetch", detail, passage.line(), List.of(edit)));
      } catch (Unsupported why) {
        return List.of(Change.refused("prefetch", detail, passage.line(), why));
      }
    }
    return all;
  }

  /** Its address must be safe to work out early: from a list that the loop is sure to read. */
  private boolean isGather(Element element) {
    LoopNest nest = innermost.passage.nest();
    List<Element> read = element.operands().stream().flatMap(Expr::elements).toList();
    List<Element> lists =
        read.stream()
            .filter(
                each ->
                    each.operands().stream()
                        .flatMap(Expr::elements)
                        .anyMatch(index -> index.variable().key.equals(loop().index())))
            .toList();
    return !lists.isEmpty()
        && read.stream().noneMatch(nest::isWritten)
        && element.operands().stream().limit(element.rows()).allMatch(Expr.Whole.class::isInstance)
        && lists.stream()
            .allMatch(
                list ->
                    list.operands().stream()
                        .allMatch(
                            each ->
                                nest.poly(each, loop().actions().findFirst().orElseThrow())
                                    .isPresent()));
  }

  private Item prefetch(Element gather, int distance) {
    Head head = loop().head();
    String later =
        new Words(false)
            .replace(
                gather.text().replaceAll("\\s+", " "),
                Map.of(head.index().key, head.index().name + " + " + distance),
                false);
    String text =
        "if ("
            + new HeadText(innermost.passage).hasRoom(head, distance)
            + ") __builtin_prefetch(&"
            + later
            + ");";
    return new Item.Action(-1, new Effects(), new Item.Written(text, 0, 0), Item.Notes.NONE);
  }
}
