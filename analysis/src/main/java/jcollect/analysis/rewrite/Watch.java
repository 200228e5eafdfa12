package jcollect.analysis.rewrite;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcollect.analysis.loops.Doubts;
import jcollect.analysis.loops.Expr;
import jcollect.analysis.loops.Expr.Element;
import jcollect.analysis.loops.Head;
import jcollect.analysis.loops.Item.Counted;
import jcollect.analysis.loops.LoopNest;
import jcollect.analysis.loops.Poly;
import jcollect.analysis.loops.Touch;
import jcollect.analysis.loops.Unsupported;
import jcollect.analysis.parse.Passage;
import jcollect.analysis.parse.Words;

/**
 * Statements that go before a nest in a trial, and tell {@code trial/watch.c} the addresses that it
 * is about to use. They need only the ends of each row, so they take far less than the nest does.
 */
public final class Watch {
  private static final String PREFIX = "jcollect_";
  private static final long ROW_FACTOR = 1_000_003;

  private final LoopNest nest;
  private final boolean isFortran;
  private final Map<String, String> names = new TreeMap<>();

  Watch(Passage passage) {
    nest = passage.nest();
    isFortran = passage.unit().isFortran();
    nest.indexes().forEach(index -> names.put(index, PREFIX + index));
  }

  List<String> statements(Doubts doubts) {
    Set<List<String>> sweeps = new LinkedHashSet<>();
    int code = 2;
    for (List<Touch> block : doubts.blocks().values()) {
      for (Touch touch : block) {
        sweeps.add(sweep(touch, -(code + (Doubts.isWritten(block) ? 1 : 0))));
      }
      code += 2;
    }
    List<String> all = new ArrayList<>();
    if (isFortran) {
      all.addAll(
          List.of(
              "block",
              "interface",
              "subroutine jcollect_watch(at, row, code) bind(c, name='swab')"));
      all.addAll(
          List.of(
              "type(*), intent(in) :: at",
              "integer(8), value :: row, code",
              "end subroutine",
              "end interface"));
      nest.heads().stream()
          .map(head -> head.index().type + " :: " + names.get(head.index().key))
          .distinct()
          .forEach(all::add);
      sweeps.forEach(all::addAll);
      all.addAll(List.of("call jcollect_watch(0, 0_8, -1_8)", "end block"));
    } else {
      all.add("{ extern void jcollect_watch(const volatile void *, long, long) __asm__(\"swab\");");
      sweeps.forEach(all::addAll);
      all.add("jcollect_watch(0, 0, -1); }");
    }
    return all;
  }

  /** Takes the lines that a watched run wrote. Says what it saw overlap, as a clause. */
  public static Optional<String> overlapIn(List<String> seen, Doubts doubts) {
    List<String> blocks =
        doubts.blocks().keySet().stream().map(block -> "`" + Doubts.name(block) + "`").toList();
    return seen.stream()
        .map(line -> line.split(" "))
        .filter(words -> words.length == 3 && words[0].equals("overlap"))
        .findFirst()
        .map(
            words ->
                Stream.of(words[1], words[2])
                    .map(number -> blocks.get(Integer.parseInt(number) - 1))
                    .toList())
        .map(
            both ->
                (both.get(0).equals(both.get(1))
                        ? "rows of " + both.get(0)
                        : String.join(" and ", both))
                    + " were seen to overlap");
  }

  /** Whether the nest was reached, and the run ended as the original does. */
  public static boolean ranThrough(List<String> seen) {
    return seen.contains("apart");
  }

  private String renamed(String text) {
    return new Words(isFortran).replace(text.replaceAll("\\s+", " "), names, true);
  }

  private List<String> sweep(Touch touch, int code) {
    Element element = touch.element();
    List<String> subscripts = new ArrayList<>();
    StringBuilder everyValueOf = new StringBuilder();
    for (Expr each : element.operands()) {
      Optional<Poly> known = nest.poly(each, touch.place().action());
      if (known.isEmpty() && each.elements().anyMatch(nest::isWritten)) {
        throw Unsupported.because(
            "the addresses of ",
            element.text(),
            " are worked out in the nest, and cannot be watched");
      }
      subscripts.add(renamed(known.map(poly -> poly.text(symbol -> symbol)).orElse(each.text())));
      everyValueOf.append(
          known.isEmpty() || touch.dimensions().contains(Optional.<Poly>empty())
              ? " " + subscripts.get(subscripts.size() - 1)
              : "");
    }
    String row = isFortran ? "0_8" : "0L";
    for (String part :
        Stream.concat(
                subscripts.stream().limit(element.rows()),
                touch.rows().stream().map(each -> renamed(each.index().text(symbol -> symbol))))
            .toList()) {
      row = "(" + row + ") * " + ROW_FACTOR + " + (" + part + ")";
    }
    String address = element.with(subscripts);
    List<String> lines =
        new ArrayList<>(
            List.of(
                isFortran
                    ? "call jcollect_watch(" + address + ", " + row + ", " + code + "_8)"
                    : "jcollect_watch(&" + address + ", " + row + ", " + code + ");"));
    everyValueOf.append(' ').append(row);
    List<Counted> loops = touch.place().loops();
    for (int depth = loops.size() - 1; depth >= 0; depth--) {
      Head head = loops.get(depth).head();
      Pattern name = Pattern.compile("\\b" + names.get(head.index().key) + "\\b");
      if (lines.stream().anyMatch(line -> name.matcher(line).find())) {
        String low = extreme("max", head.lows());
        String high = extreme("min", head.highs());
        lines.add(
            0,
            head(
                PREFIX + head.index().key,
                low,
                high,
                head.step(),
                !name.matcher(everyValueOf).find()));
        lines.addAll(isFortran ? List.of("end do") : List.of());
        everyValueOf.append(' ').append(low).append(' ').append(high);
      }
    }
    return lines;
  }

  private String extreme(String which, List<Expr> bounds) {
    return bounds.stream()
        .map(bound -> (isFortran ? "(" : "(long) (") + renamed(bound.text()) + ")")
        .reduce(
            (a, b) ->
                isFortran
                    ? which + "(" + a + ", " + b + ")"
                    : "("
                        + a
                        + (which.equals("min") ? " < " : " > ")
                        + b
                        + " ? "
                        + a
                        + " : "
                        + b
                        + ")")
        .orElseThrow();
  }

  private String head(String index, String low, String high, long step, boolean onlyEnds) {
    String first = step > 0 ? low : high;
    String last = step > 0 ? high : low;
    long sign = Long.signum(step);
    String span = "(" + high + " - " + low + ") / " + Math.abs(step);
    String turns =
        !onlyEnds
            ? "1"
            : isFortran ? "max(1, int(" + span + "))" : "(" + span + " > 1 ? " + span + " : 1)";
    return isFortran
        ? "do " + index + " = " + first + ", " + last + ", (" + step + ") * " + turns
        : "for (long "
            + index
            + " = "
            + first
            + "; "
            + index
            + (sign > 0 ? " <= " : " >= ")
            + last
            + "; "
            + index
            + " += "
            + step
            + " * "
            + turns
            + ")";
  }
}
