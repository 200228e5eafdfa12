package jcollect.readers.remarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jcollect.events.base.OsText;
import jcollect.events.profile.Remark.Kind;
import jcollect.events.profile.Remark.Topic;
import org.jspecify.annotations.Nullable;

/**
 * Works out the file and routine of an {@code -Minfo} line from its indentation.
 *
 * <p>The comma after the line number stands 7 columns from the header, plus 5 for each level of
 * inclusion or inlining, plus 2d + 2 for a remark that is the child of another, at depth d.
 */
final class MinfoNesting {
  static final int COMMA_COLUMN = 7;

  private static final int LEVEL_COLUMNS = 5;
  private static final int MAX_LEVELS = 200;
  private static final int MAX_REMEMBERED = 10_000;

  /** The code at one level. Both names are empty if the log does not say whose it is. */
  static final class Scope {
    String file;
    String routine;

    /** An inlined routine's first line; those before it are its caller's. */
    int firstLine;

    boolean orphan;

    Scope(String file, String routine) {
      this.file = file;
      this.routine = routine;
    }
  }

  /** By level; one more than the current level if the last line opened one. */
  private final List<Scope> scopes = new ArrayList<>();

  /** The headers in which routines were seen to be defined. */
  private final Map<String, String> headers = new HashMap<>();

  /** The routine's own lines that a kernel's schedule has named. */
  private Set<Integer> scheduled = new HashSet<>();

  private Scope scope = new Scope("", "");

  /** The last remark, if it says that a routine was inlined. */
  private @Nullable Phrase inlining;

  private int margin;
  private int base;
  private int level;
  private boolean first;
  private boolean flat;
  private boolean afterInclude;
  private int lastColumn;
  private boolean lastWasChild;

  /** In a log without indentation, the first line that may be another file's; else 0. */
  private int doubtfulFrom;

  /** Starts a routine; the header's indent is negative if there is no header. */
  void begin(String file, String routine, int headerIndent) {
    scopes.clear();
    scopes.add(new Scope(file, routine));
    if (!scheduled.isEmpty()) {
      scheduled = new HashSet<>();
    }
    margin = Math.max(headerIndent, 0);
    base = headerIndent < 0 ? Integer.MAX_VALUE : headerIndent + COMMA_COLUMN;
    level = 0;
    first = true;
    flat = true;
    afterInclude = false;
    lastWasChild = false;
    doubtfulFrom = 0;
    inlining = null;
  }

  Scope scope() {
    return scope;
  }

  int margin() {
    return margin;
  }

  /** Whether the routine's lines have all lost their indentation. */
  boolean isFlat() {
    return flat;
  }

  boolean fits(int column) {
    return !flat && column >= base && childColumns(column - base) >= 0;
  }

  /** Places a numbered line; true if it is a child that may yet show where its parent belongs. */
  boolean place(int column, int indent, int line, String text) {
    flat &= indent <= margin + 1;
    int child = column < base ? -1 : childColumns(column - base);
    if (lastWasChild && column == lastColumn + 2) {
      child = column - base - LEVEL_COLUMNS * level;
    }
    if (flat || child < 0 || (first && child > 0)) {
      base = column;
      child = 0;
    }
    int newLevel = Math.min((column - base - child) / LEVEL_COLUMNS, MAX_LEVELS);
    if (inlining != null && (flat || newLevel > level)) {
      openInlined(inlining);
    }
    inlining = null;
    if (afterInclude && newLevel <= level) {
      // An include always has lines under it, so their indentation was lost.
      scopes.set(newLevel, scopes.get(level + 1));
    }
    level = newLevel;
    first = false;
    afterInclude = false;
    lastColumn = column;
    lastWasChild = child > 0;
    enter(line, child > 0);
    adopt(line, text);
    return child > 0 && scope.orphan;
  }

  boolean isAtLimit() {
    return level == MAX_LEVELS;
  }

  private void enter(int line, boolean child) {
    while (scopes.size() > level + 1) {
      scopes.remove(scopes.size() - 1);
    }
    if (!child && level < scopes.size() && scopes.get(level).orphan) {
      scopes.remove(level);
    }
    while (scopes.size() <= level) {
      Scope unknown = new Scope("", "");
      unknown.orphan = true;
      scopes.add(unknown);
    }
    int owner = level;
    while (owner > 0 && line < scopes.get(owner).firstLine) {
      owner--;
    }
    scope =
        flat && doubtfulFrom > 0 && line >= doubtfulFrom ? new Scope("", "") : scopes.get(owner);
  }

  /** A kernel's schedule lists loops of one nest, so one known line among them places the rest. */
  private void adopt(int line, String text) {
    boolean schedule =
        lastWasChild && (text.startsWith("#pragma acc loop") || text.startsWith("!$acc loop"));
    if (level == 0 && schedule && scheduled.size() < MAX_REMEMBERED) {
      scheduled.add(line);
    } else if (level == 1 && scope.orphan && !scheduled.isEmpty() && scheduled.contains(line)) {
      scope.file = scopes.get(0).file;
      scope.routine = scopes.get(0).routine;
    }
  }

  void include(String file) {
    String routine = scope.routine;
    if (headers.size() == MAX_REMEMBERED) {
      headers.clear();
    }
    if (!SourceNames.isFortran(scopes.get(0).file)) {
      headers.put(routine, file);
    }
    open(new Scope(file, routine));
    afterInclude = true;
    inlining = null;
  }

  void noteRemark(Phrase phrase) {
    inlining = phrase.topic() == Topic.INLINING && phrase.kind() == Kind.DONE ? phrase : null;
  }

  /** Opens a level for "f inlined, size=5 (inline) file f.c (12)". */
  private void openInlined(Phrase phrase) {
    String text = phrase.text();
    int file = text.lastIndexOf(" file ");
    int open = text.lastIndexOf(" (");
    if (file < 0 || open < file + " file ".length() || !text.endsWith(")")) {
      return;
    }
    String routine = phrase.gist().callee();
    // The file that is named may be the one that includes the routine's own.
    String named = text.substring(file + " file ".length(), open);
    String unit = scopes.get(0).file;
    boolean inUnit = OsText.baseName(unit).equals(OsText.baseName(named));
    Scope inlined = new Scope(headers.getOrDefault(routine, inUnit ? unit : named), routine);
    inlined.firstLine = Line.number(text.substring(open + 2, text.length() - 1));
    if (flat && !unit.isEmpty() && !inlined.file.equals(unit)) {
      doubtfulFrom =
          doubtfulFrom == 0 ? inlined.firstLine : Math.min(doubtfulFrom, inlined.firstLine);
    }
    open(inlined);
  }

  private void open(Scope inner) {
    while (scopes.size() > level + 1) {
      scopes.remove(scopes.size() - 1);
    }
    scopes.add(inner);
  }

  /** How much of an offset is a child's, where the rest is whole levels; -1 if it is neither. */
  private static int childColumns(int offset) {
    for (int columns = 0; columns <= offset && columns <= 12; columns += columns == 0 ? 4 : 2) {
      if ((offset - columns) % LEVEL_COLUMNS == 0) {
        return columns;
      }
    }
    return -1;
  }
}
