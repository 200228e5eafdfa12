package jcollect.analysis.match;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Profile;
import jcollect.events.profile.SourceText;
import jcollect.events.profile.SystemPaths;
import jcollect.events.profile.WrongSources;

/** Finds, once for each pair of files, the lines that can be followed without reading the code. */
final class SameText {
  private static final Pattern CONDITIONAL = Pattern.compile("#\\s*+(else|elif)");

  /**
   * What two files share.
   *
   * @param head how many lines at their starts are the same
   * @param tailStart the line of the first file from which on all are the same
   * @param growth how many more lines the second has
   */
  record Shared(int head, int tailStart, int growth) {
    static final Shared ALL = new Shared(Integer.MAX_VALUE, Integer.MAX_VALUE, 0);
    static final Shared NOTHING = new Shared(-1, Integer.MAX_VALUE, 0);

    /**
     * How far some lines of the first file have moved, if they and some of the second lie together
     * above or below every edit.
     *
     * @param nearEdits whether an edit elsewhere leaves them as they were, as it does not for loops
     */
    OptionalInt shift(int first, int last, int otherFirst, int otherLast, boolean nearEdits) {
      if (head == Integer.MAX_VALUE || (nearEdits && Math.max(last, otherLast) <= head)) {
        return OptionalInt.of(0);
      }
      return nearEdits && Math.min(first, otherFirst - growth) >= tailStart
          ? OptionalInt.of(growth)
          : OptionalInt.empty();
    }
  }

  private final List<Dataset> sides;
  private final Map<List<Object>, Shared> answers = new HashMap<>();

  private final Map<List<Object>, Boolean> isOwn = new HashMap<>();
  private final Map<Integer, Set<String>> wrong = new HashMap<>();

  SameText(List<Dataset> sides) {
    this.sides = sides;
  }

  /**
   * Whether a side has the text that it was built from, as far as a comparison with another build
   * can tell. An old binary that is run after the edit gets the new text.
   */
  boolean isOwn(int side, String file) {
    SourceText own = sides.get(side).profile().sources().get(file);
    return own != null
        && isOwn.computeIfAbsent(
            List.of(side, file),
            unseen ->
                !wrong
                        .computeIfAbsent(side, each -> WrongSources.in(sides.get(each).profile()))
                        .contains(file)
                    && !(own.newerThanBinary()
                        && sides.stream()
                            .map(other -> other.profile().sources().get(file))
                            .anyMatch(
                                other ->
                                    other != null
                                        && !other.newerThanBinary()
                                        && other.text().equals(own.text()))));
  }

  Shared of(int side, String file, int otherSide, String otherFile) {
    return answers.computeIfAbsent(
        List.of(side, file, otherSide, otherFile),
        unseen ->
            isAnother(side, file) || isAnother(otherSide, otherFile)
                ? Shared.NOTHING
                : find(sides.get(side).profile(), file, sides.get(otherSide).profile(), otherFile));
  }

  private boolean isAnother(int side, String file) {
    return sides.get(side).profile().sources().containsKey(file) && !isOwn(side, file);
  }

  private static Shared find(Profile one, String file, Profile other, String otherFile) {
    SourceText a = one.sources().get(file);
    SourceText b = other.sources().get(otherFile);
    if (a != null && b != null) {
      // One text may still have been compiled through different branches.
      boolean branches =
          CONDITIONAL.matcher(a.text()).find() || CONDITIONAL.matcher(b.text()).find();
      return branches
          ? Shared.NOTHING
          : a.text().equals(b.text()) ? Shared.ALL : ends(a.lines(), b.lines());
    }
    String md5 = one.build().checksums().getOrDefault(file, "");
    boolean same =
        (!md5.isEmpty() && md5.equals(other.build().checksums().get(otherFile)))
            || (SystemPaths.isSystem(file) && file.equals(otherFile));
    return same ? Shared.ALL : Shared.NOTHING;
  }

  /** Counts the equal lines at the starts of two texts, and then at their ends. */
  static Shared ends(List<String> a, List<String> b) {
    int shorter = Math.min(a.size(), b.size());
    int head = 0;
    while (head < shorter && a.get(head).equals(b.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter && a.get(a.size() - 1 - tail).equals(b.get(b.size() - 1 - tail))) {
      tail++;
    }
    return new Shared(head, a.size() - tail + 1, b.size() - a.size());
  }
}
