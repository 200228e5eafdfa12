package jcollect.analysis.export;

import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import jcollect.analysis.render.Printable;
import jcollect.analysis.report.MissingWork;
import jcollect.events.profile.Unit;

/**
 * Folded stacks, for flame graphs. The format has only frames, so the outermost names the event and
 * its basis.
 */
public final class Folded {
  private Folded() {}

  public static void write(Export export, Writer out) throws IOException {
    boolean time = export.measures.get(export.lead).unit() == Unit.NANOSECONDS;
    String root =
        export.leadLabel().replace(';', ':')
            + (time ? " in ns" : "")
            + (MissingWork.wasCutShort(export.profile) ? ", cut short" : "");
    Map<String, Long> lines = new TreeMap<>();
    export.forEach(
        entry -> {
          if (entry.values()[export.lead] > 0) {
            StringJoiner stack = new StringJoiner(";").add(Printable.of(root));
            export
                .frames(entry.stack())
                .forEach(site -> stack.add(export.name(site).replace(';', ':')));
            lines.merge(stack.toString(), entry.values()[export.lead], Long::sum);
          }
        });
    for (Map.Entry<String, Long> line : lines.entrySet()) {
      out.write(line.getKey() + " " + line.getValue() + "\n");
    }
  }
}
