package jcollect.analysis.match;

import java.util.List;
import java.util.Optional;
import jcollect.analysis.query.Counts;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.query.Row;
import jcollect.events.profile.RoutineName;
import org.jspecify.annotations.Nullable;

/** The same code, or thread, in every profile. Sides are numbered in the order given. */
public final class Group {
  private final Counts[] counts;
  private final @Nullable Row[] rows;
  private final Blocks.@Nullable Block block;
  private final @Nullable Passage passage;

  Group(List<Dataset> sides, Blocks.@Nullable Block block, @Nullable Passage passage) {
    this.block = block;
    this.passage = passage;
    rows = new Row[sides.size()];
    counts = new Counts[sides.size()];
    for (int side = 0; side < counts.length; side++) {
      counts[side] = sides.get(side).newCounts();
    }
  }

  void add(int side, Row row) {
    counts[side].add(row.counts());
    rows[side] = rows[side] == null || isShared(row) ? row : rows[side];
  }

  private static boolean isShared(Row row) {
    return RoutineName.isShared(row.frame().fullName());
  }

  public Counts counts(int side) {
    return counts[side];
  }

  /** One of its rows on a side, for its names. */
  public Optional<Row> row(int side) {
    return Optional.ofNullable(rows[side]);
  }

  /** Its names are those of the last side that has it, or of one where several share its code. */
  public Row latest() {
    for (int side = rows.length - 1; side >= 0; side--) {
      if (rows[side] != null && isShared(rows[side])) {
        return rows[side];
      }
    }
    for (int side = rows.length - 1; side >= 0; side--) {
      if (rows[side] != null) {
        return rows[side];
      }
    }
    throw new IllegalStateException("only a total can be without rows, and it has no names");
  }

  /** By line or loop, where it starts on a side; 0 if it is not there, or has no line. */
  public int firstLine(int side) {
    return block == null ? 0 : block.first[side];
  }

  public int lastLine(int side) {
    return block == null ? 0 : block.last[side];
  }

  /** Whether it is several lines or loops that are compared as one, or was rewritten. */
  public boolean isEdited() {
    return block != null && block.edited;
  }

  /** Whether its code is known to be on a side, with or without counts. */
  public boolean isOn(int side) {
    return rows[side] != null || firstLine(side) > 0;
  }

  /** By line or loop, the text that it is part of. */
  public Optional<Passage> passage() {
    return Optional.ofNullable(passage);
  }
}
