package jcollect.analysis.query;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;

/** How the rows of any table are ranked and cut to length, for {@code -sort} and {@code -top}. */
public final class Sorting {
  private Sorting() {}

  /** A figure to rank by, where one that is unknown is the least. */
  public static double size(double figure) {
    return Double.isNaN(figure) ? Double.NEGATIVE_INFINITY : figure;
  }

  public static <T> Comparator<T> largestFirst(ToDoubleFunction<T> figure) {
    return Comparator.comparingDouble(row -> -size(figure.applyAsDouble(row)));
  }

  /** Largest first, and what is unknown last. Ties keep their order. */
  public static <T> List<T> largestFirst(Collection<T> rows, ToDoubleFunction<T> figure) {
    return rows.stream().sorted(largestFirst(figure)).toList();
  }

  /** Takes how many rows are wanted, or 0 for all. */
  public static <T> List<T> first(List<T> rows, int most) {
    return most == 0 || most >= rows.size() ? rows : rows.subList(0, most);
  }

  public static UserError noSuchColumn(String name, List<String> known) {
    return cannotSort(name, "this table has no such column", known);
  }

  public static UserError cannotSort(String name, String cause, List<String> known) {
    return new UserError(
        "cannot sort by '" + name + "'",
        cause,
        Names.suggest(name, known, "choose from " + String.join(", ", known)));
  }
}
