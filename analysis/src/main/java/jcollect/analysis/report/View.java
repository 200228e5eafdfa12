package jcollect.analysis.report;

import java.util.List;
import java.util.OptionalInt;
import jcollect.analysis.query.Inlining;
import jcollect.analysis.query.Key;

/**
 * What the user asked to see.
 *
 * @param by empty for the overview: routines, then the hottest lines and the threads
 * @param sort a column, or empty for the one that the recording was made for
 * @param top how many rows; 0 for all, and absent for each form's default
 * @param routine the routine to keep to, or empty
 * @param metrics names of metrics that must be shown
 */
public record View(
    List<Key> by,
    String sort,
    OptionalInt top,
    String routine,
    Inlining inlining,
    List<String> metrics) {
  public static final View OVERVIEW =
      new View(List.of(), "", OptionalInt.empty(), "", Inlining.USER, List.of());

  public View withRoutine(String name) {
    return new View(by, sort, top, name, inlining, metrics);
  }

  public View withKeys(List<Key> keys) {
    return new View(keys, sort, top, routine, inlining, metrics);
  }

  /** Of the whole profile, with no keys: only the inlining and the metrics are kept. */
  public View whole(String column, OptionalInt rows) {
    return new View(List.of(), column, rows, "", inlining, metrics);
  }
}
