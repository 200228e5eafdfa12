package jcollect.analysis.compare;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import jcollect.analysis.render.Cell;

/**
 * The rows of one table of a comparison, each standing for the same thing in every profile, and
 * what they are called. Their values come from a {@link Quantity}.
 *
 * @param <R> a row
 */
interface MatchedRows<R> {
  /** Where a row is, going by the first and last sides. */
  enum Match {
    BOTH,
    /** On both, but edited, so that its lines are compared as one. */
    BLOCK,
    ONLY_BEFORE,
    ONLY_AFTER,
    ONLY_BETWEEN;

    static Match of(boolean before, boolean after) {
      return before ? (after ? BOTH : ONLY_BEFORE) : after ? ONLY_AFTER : ONLY_BETWEEN;
    }

    /** As the column {@code match} has it. */
    String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  List<R> all();

  /** Whether they are one row, the sum of all others. */
  boolean isTotal();

  /** What a title says of a quantity in these rows, such as "LLC_MISSES by loop". */
  String title(String quantity);

  /** Whether a row is known to be in a profile, with or without a value. */
  boolean isOn(int side, R row);

  /** For a sentence. A total goes by what it is the sum of, which is empty text for everything. */
  String name(R row);

  /** Whether a row is part of the user's program, as against the system's libraries. */
  boolean isOwn(R row);

  /** The columns that name rows for people, with names just long enough to tell these apart. */
  Map<String, Function<R, Cell>> keysForPeople(List<R> shown);

  /** What people are told of a row after its figures; often nothing. */
  String note(R row);

  /** The columns of CSV and JSON that stand before the figures. */
  Map<String, Function<R, Cell>> keysForPrograms();

  /** Those that stand after them, where two profiles are compared. */
  Map<String, Function<R, Cell>> details();

  /** The cell that {@code -sort} orders by, if its word is a key and no quantity. */
  Optional<Function<R, Cell>> sortKey(String word);
}
