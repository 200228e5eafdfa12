package jcollect.analysis.advice;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Printable;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Remark;

/** What a loop's remarks add to a finding, or say where there is none. */
record CompilersView(Dataset data, Frame loop) {
  private static final Pattern SCATTERED =
      Pattern.compile(
          "(?i)non-?unit|strided|gather|scatter|indirect|non-?consecutive|access pattern");

  /** Those of the loop and the loops around it. */
  private List<Remark> remarks() {
    return data
        .outlines()
        .of(loop.file())
        .filter(outline -> loop.line() > 0)
        .map(outline -> outline.loopsAround(loop.line()))
        .orElse(List.of())
        .stream()
        .flatMap(
            around ->
                data.commentary().at(loop.file(), around.line(), loop.fullName()::equals).stream())
        .toList();
  }

  /** Of interchange and tiling: what the compiler did, or why it did not. */
  Optional<String> ofOrder() {
    return remarks().stream()
        .filter(
            remark ->
                (remark.topic() == Remark.Topic.INTERCHANGE
                        || remark.topic() == Remark.Topic.TILING)
                    && remark.kind() != Remark.Kind.NOTE)
        .findFirst()
        .map(
            remark ->
                remark.kind() == Remark.Kind.DONE
                    ? "The compiler has reordered this nest already ("
                        + quoted(remark)
                        + "), so what ran is not in the source's order."
                    : "The compiler did not reorder this nest ("
                        + quoted(remark)
                        + "), so check its dependences before you do.");
  }

  Optional<String> ofStrides() {
    return remarks().stream()
        .filter(remark -> SCATTERED.matcher(remark.text()).find())
        .findFirst()
        .map(
            remark ->
                "The compiler saw accesses that are not contiguous (" + quoted(remark) + ").");
  }

  private static String quoted(Remark remark) {
    return "\"" + Printable.clip(remark.text(), 160) + "\"";
  }
}
