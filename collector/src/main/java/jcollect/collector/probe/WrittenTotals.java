package jcollect.collector.probe;

import java.util.ArrayList;
import java.util.List;
import jcollect.events.profile.SpanTotal;
import jcollect.events.store.ProfileWriter;

/** The rows that one file has in the profile, which each copy brings up to date. */
public final class WrittenTotals {
  private final ProfileWriter writer;
  private final List<Written> written = new ArrayList<>();

  private record Written(int serial, SpanTotal total) {}

  public WrittenTotals(ProfileWriter writer) {
    this.writer = writer;
  }

  /** Puts these in the place of the earlier rows, and writes only what has changed. */
  public void update(List<SpanTotal> rows) {
    while (written.size() > rows.size()) {
      writer.withdraw(written.remove(written.size() - 1).serial());
    }
    for (int i = 0; i < rows.size(); i++) {
      SpanTotal row = rows.get(i);
      if (i == written.size()) {
        written.add(new Written(writer.add(row), row));
      } else if (!written.get(i).total().equals(row)) {
        writer.replace(written.get(i).serial(), row);
        written.set(i, new Written(written.get(i).serial(), row));
      }
    }
  }
}
