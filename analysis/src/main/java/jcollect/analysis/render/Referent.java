package jcollect.analysis.render;

import java.util.Optional;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/**
 * What a row of a table is about. The page makes its links from this, and not from the row's text.
 *
 * @param frame its routine and line, as far as it has them
 * @param site a region, a kernel, or another thing that is timed
 */
public record Referent(Frame frame, Optional<SpanSite> site, Optional<Context> thread) {
  public static Referent at(Frame frame) {
    return new Referent(frame, Optional.empty(), Optional.empty());
  }

  public static Referent of(SpanSite site, Frame frame) {
    return new Referent(frame, Optional.of(site), Optional.empty());
  }

  public Referent on(Optional<Context> other) {
    return new Referent(frame, site, other);
  }
}
