package jcollect.readers.remarks;

import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;

/**
 * A compiler's words and what they mean, wherever they are said.
 *
 * @param known whether a table lists the wording
 */
record Phrase(String text, boolean known, Kind kind, Topic topic, Subject subject, String gist) {
  static final String VECTORISED = "vectorised";
  static final String NOT_VECTORISED = "not vectorised";

  static Phrase unknown(String text) {
    return new Phrase(text, false, Kind.NOTE, Topic.OTHER, Subject.STATEMENT, "");
  }
}
