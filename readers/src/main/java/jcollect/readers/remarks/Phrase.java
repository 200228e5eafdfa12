package jcollect.readers.remarks;

import jcollect.events.profile.Gist;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;

/**
 * A compiler's words and what they mean, wherever they are said.
 *
 * @param known whether a table lists the wording
 */
record Phrase(String text, boolean known, Kind kind, Topic topic, Subject subject, Gist gist) {
  static Phrase unknown(String text) {
    return new Phrase(text, false, Kind.NOTE, Topic.OTHER, Subject.STATEMENT, Gist.NONE);
  }
}
