package jcollect.readers.remarks;

import jcollect.events.profile.Gist;
import jcollect.events.profile.Gist.Outcome;
import jcollect.events.profile.Remark;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Subject;
import jcollect.events.profile.Remark.Topic;

/** A remark that the next lines of a log may still move or explain. */
final class Draft {
  final String compiler;
  final String text;
  String file = "";
  int line;
  int column;
  String routine = "";
  String symbol = "";
  Kind kind;
  Topic topic;
  Subject subject;
  Gist gist;

  Draft(String compiler, Phrase phrase) {
    this.compiler = compiler;
    text = phrase.text();
    kind = phrase.kind();
    topic = phrase.topic();
    subject = phrase.subject();
    gist = phrase.gist();
  }

  Draft at(String newFile, int newLine, int newColumn) {
    file = newFile;
    line = newLine;
    column = newColumn;
    return this;
  }

  Draft in(String newRoutine) {
    routine = newRoutine;
    return this;
  }

  void moveTo(Draft other) {
    at(other.file, other.line, other.column).in(other.routine);
  }

  boolean isAt(Draft other) {
    return line == other.line && column == other.column && file.equals(other.file);
  }

  boolean saysVectorised() {
    return topic == Topic.VECTORISATION && gist.is(Outcome.VECTORISED);
  }

  boolean saysNotVectorised() {
    return topic == Topic.VECTORISATION && gist.is(Outcome.NOT_VECTORISED);
  }

  Remark remark() {
    return new Remark(
        file, line, column, routine, compiler, kind, topic, subject, gist, text, symbol);
  }
}
