package jcollect.analysis.html;

import static jcollect.analysis.render.JsonForm.object;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import jcollect.analysis.query.Row;
import jcollect.analysis.render.Referent;
import jcollect.events.profile.Frame;
import jcollect.events.profile.SpanSite;

/** Turns what rows and findings are about into the numbers by which the script links to them. */
final class Referents {
  private static final int AMBIGUOUS = -1;

  private final CodeData code;
  private final ThreadData threads;
  private final List<Map<String, Object>> sites = new ArrayList<>();
  private final Map<List<Object>, Integer> siteNumbers = new HashMap<>();

  /** By as much of a site as the timeline keeps. */
  private final Map<List<Object>, Integer> byNames = new HashMap<>();

  Referents(CodeData code, ThreadData threads) {
    this.code = code;
    this.threads = threads;
  }

  /** Some of routine, file, line, site and thread. */
  Map<String, Object> of(Referent referent) {
    Map<String, Object> fields = place(referent.frame(), code.routineNamed(referent.frame()));
    referent.site().ifPresent(site -> fields.put("site", number(site, referent.frame())));
    referent
        .thread()
        .map(threads::rowOf)
        .filter(row -> row >= 0)
        .ifPresent(row -> fields.put("thread", row));
    return fields;
  }

  /** The same where the module is known, which tells namesakes apart. */
  Map<String, Object> of(Frame frame, String module) {
    return place(frame, OptionalInt.of(code.routine(frame, module)));
  }

  /** A row's routine alone. */
  Map<String, Object> routineOf(Row row) {
    return object("routine", code.routine(row));
  }

  private Map<String, Object> place(Frame frame, OptionalInt routine) {
    Map<String, Object> fields = object();
    routine.ifPresent(number -> fields.put("routine", number));
    if (frame.line() > 0 && !frame.file().isEmpty()) {
      fields.putAll(object("file", code.file(frame.file()), "line", frame.line()));
    }
    return fields;
  }

  private int number(SpanSite site, Frame frame) {
    return siteNumbers.computeIfAbsent(
        List.of(names(site), frame, site.kind() == SpanSite.Kind.OPENACC ? site.origin() : ""),
        unseen -> {
          Map<String, Object> fields = place(frame, code.routineNamed(frame));
          fields.putAll(object("kind", site.kind().word(), "name", site.name()));
          byNames.merge(names(site), sites.size(), (one, other) -> AMBIGUOUS);
          sites.add(fields);
          return sites.size() - 1;
        });
  }

  private static List<Object> names(SpanSite site) {
    return site.kind().family() == SpanSite.Family.GPU || site.kind() == SpanSite.Kind.MPI
        ? List.of(site.kind(), site.name(), site.file())
        : List.of(site.kind(), site.name(), site.fullName(), site.file(), site.module());
  }

  /** The number of a site of the timeline or of the stacks; negative unless one row has it. */
  int known(SpanSite site) {
    return byNames.getOrDefault(
        names(site.kind() == SpanSite.Kind.WAITING ? site.as(SpanSite.Kind.PARALLEL) : site),
        AMBIGUOUS);
  }

  /** The routine of a site that has been numbered, or -1. */
  int routineOfSite(int site) {
    return sites.get(site).get("routine") instanceof Integer routine ? routine : -1;
  }

  /** To be called once no more will be numbered. */
  List<Map<String, Object>> sites() {
    return sites;
  }
}
