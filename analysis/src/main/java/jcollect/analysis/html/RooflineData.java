package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import jcollect.analysis.bounds.Roofline;
import jcollect.analysis.query.Key;
import jcollect.analysis.report.ProfileReport;
import jcollect.analysis.views.Subject;

/** The roofline of one profile, or of two. */
final class RooflineData {
  private RooflineData() {}

  /** Takes each profile's referents. Absent if a profile has no roofs, or no loop has a point. */
  static Optional<Map<String, Object>> of(List<Subject> subjects, List<Referents> referents) {
    List<ProfileReport> reports =
        subjects.stream().map(Subject::withUsualRows).map(Subject::report).toList();
    if (!reports.stream().allMatch(Roofline::isPossible)) {
      return Optional.empty();
    }
    Roofline roofline =
        new Roofline(subjects.stream().map(Subject::name).toList(), reports, Key.LOOP);
    return roofline.forDrawing(
        (side, row) -> {
          Map<String, Object> fields = object("side", side);
          fields.putAll(referents.get(side).of(row.frame(), row.module().path()));
          return fields;
        });
  }
}
