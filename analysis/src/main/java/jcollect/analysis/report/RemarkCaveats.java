package jcollect.analysis.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import jcollect.analysis.query.Dataset;
import jcollect.events.base.Names;
import jcollect.events.base.OsText;
import jcollect.events.profile.Diagnostic;
import jcollect.events.profile.Remark;

/** Signs that remarks are not those of the build that ran. */
final class RemarkCaveats {
  private RemarkCaveats() {}

  static List<Diagnostic> of(Dataset data, List<String> producers) {
    List<Diagnostic> found = new ArrayList<>();
    List<Remark> remarks = data.profile().build().remarks();
    for (String compiler : List.of("gcc", "clang")) {
      String other = compiler.equals("gcc") ? "clang" : "GNU ";
      if (!producers.isEmpty()
          && producers.stream().allMatch(producer -> producer.contains(other))
          && remarks.stream().anyMatch(remark -> remark.compiler().equals(compiler))) {
        found.add(
            Diagnostic.warning(
                "Some remarks are "
                    + compiler
                    + "'s, but the code was built by "
                    + producers.get(0).split(" -", 2)[0]
                    + ". Give -remarks the log of that build."));
      }
    }
    Set<String> astray = new TreeSet<>();
    for (Remark remark : remarks) {
      boolean verdict =
          remark.topic() == Remark.Topic.VECTORISATION
              && remark.subject() == Remark.Subject.LOOP
              && !remark.gist().isEmpty()
              && remark.column() > 0;
      if (verdict
          && data.outlines()
              .of(remark.file())
              .filter(outline -> outline.cannotStartLoop(remark.line(), remark.column()))
              .isPresent()) {
        astray.add(OsText.baseName(remark.file()) + ":" + remark.line());
      }
    }
    if (!astray.isEmpty()) {
      found.add(
          Diagnostic.warning(
              "Remarks on loops stand where the source has no code ("
                  + Names.some(astray, 3)
                  + "), so the log may hold an earlier build, and any remark may be beside the"
                  + " wrong loop. gcc adds to the file of -fopt-info: delete it, and rebuild."));
    }
    return found;
  }
}
