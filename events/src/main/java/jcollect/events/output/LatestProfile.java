package jcollect.events.output;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.base.OsText;

/**
 * What a default name means to a reader, given that a profile may have had to take another.
 *
 * @param others the profiles beside it, latest first; empty if it plainly succeeded them
 */
public record LatestProfile(String name, List<String> others) {

  /** Within a task of an array, that task's own comes first. */
  public static LatestProfile of(String usualName, String task) {
    try {
      Path place = Siblings.place(OsText.path(usualName), FileKind.PROFILE);
      List<Path> all = Siblings.of(place);
      if (!all.isEmpty()) {
        all.add(place);
      }
      Map<Path, Long> modified = new HashMap<>();
      List<Path> own = new ArrayList<>();
      for (Path each : all) {
        if (FileKind.PROFILE.describes(each)) {
          modified.put(each, EarlierProfile.modifiedMillis(each));
          if (!task.isEmpty() && new EarlierProfile(each).task().equals(task)) {
            own.add(each);
          }
        }
      }
      List<Path> found = new ArrayList<>(own.isEmpty() ? modified.keySet() : own);
      found.sort(
          Comparator.comparing((Path each) -> -modified.getOrDefault(each, 0L))
              .thenComparing(Comparator.naturalOrder()));
      if (found.isEmpty()
          || (found.get(0).equals(place)
              && !new EarlierProfile(place).isOneOfSeveral(new Author("", 0, task)))) {
        return new LatestProfile(usualName, List.of());
      }
      List<String> names =
          found.stream()
              .map(each -> each.equals(place) ? usualName : Siblings.spelling(each, usualName))
              .toList();
      return new LatestProfile(names.get(0), names.subList(1, names.size()));
    } catch (IOException changing) {
      return new LatestProfile(usualName, List.of());
    }
  }
}
