package jcollect.collector.record;

import jcollect.events.profile.Diagnostic;

/** Hears what the user should know while a recording is made. */
public interface Listener {
  /** Something that cannot wait for the report. */
  void say(Diagnostic diagnostic);

  /** A passing state, which replaces the one before; empty text ends it. */
  void progress(String state);
}
