package jcollect.analysis.report;

import jcollect.events.profile.Frame;

/**
 * Something in a profile that is worth a look, with the place that holds its evidence.
 *
 * @param topic a word or two, as its heading
 * @param text a sentence or two
 */
public record Finding(String topic, String text, Target target) {
  /** Where a finding leads. The page makes its link from this. */
  public sealed interface Target {}

  /** A whole section of the page. */
  public record InSection(String id) implements Target {}

  /** The first row of the table of that title, in a section. */
  public record InTable(String id, String title) implements Target {}

  /** The routine of a frame, which is in the module of that path. */
  public record InRoutine(Frame frame, String module) implements Target {}

  /** The source line of a frame, likewise. */
  public record AtLine(Frame frame, String module) implements Target {}
}
