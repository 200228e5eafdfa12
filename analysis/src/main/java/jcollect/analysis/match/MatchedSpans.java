package jcollect.analysis.match;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcollect.analysis.query.SpanMeasure;
import jcollect.analysis.query.SpanRuns;
import jcollect.events.profile.SpanSite;

/** The same region, call or kernel in every profile. Sides are numbered in the order given. */
public final class MatchedSpans {
  private final List<List<SpanRuns>> members = new ArrayList<>();

  MatchedSpans(int sides) {
    IntStream.range(0, sides).forEach(side -> members.add(new ArrayList<>()));
  }

  /** Those whose figures add up to its own on a side. */
  public List<SpanRuns> members(int side) {
    return members.get(side);
  }

  Stream<SpanRuns> members() {
    return members.stream().flatMap(List::stream);
  }

  void addAll(MatchedSpans other, Predicate<SpanRuns> wanted) {
    for (int side = 0; side < members.size(); side++) {
      other.members(side).stream().filter(wanted).forEach(members.get(side)::add);
    }
  }

  public boolean isOn(int side) {
    return !members(side).isEmpty();
  }

  /** One of its members on a side, for its names. */
  public Optional<SpanRuns> on(int side) {
    return members(side).stream().findFirst();
  }

  /** Its names are those of the last side that has it. */
  public SpanRuns latest() {
    for (int side = members.size() - 1; side >= 0; side--) {
      if (isOn(side)) {
        return members(side).get(0);
      }
    }
    throw new IllegalStateException("only a total can be without members, and it has no names");
  }

  /** Whether any side has the measure. */
  public boolean has(SpanMeasure measure) {
    return members().anyMatch(member -> member.values().containsKey(measure));
  }

  /** Its sum in each of so many runs. Where it does not occur, that is 0. */
  public double[] values(int side, SpanMeasure measure, int runs) {
    double[] sums = new double[runs];
    for (SpanRuns member : members(side)) {
      double[] own = member.values().get(measure);
      for (int run = 0; own != null && run < runs; run++) {
        sums[run] += own[run];
      }
    }
    return sums;
  }

  /** "ljForce:200", or "ljForce:200>211" if it has moved. */
  public String label() {
    return labelAs(latest());
  }

  /** The same, under the name that one of its members has. */
  public String labelAs(SpanRuns member) {
    String lines =
        IntStream.range(0, members.size())
            .mapToObj(this::on)
            .flatMap(Optional::stream)
            .map(each -> each.place().line())
            .filter(line -> line > 0)
            .distinct()
            .map(Object::toString)
            .collect(Collectors.joining(">"));
    return member.place().routine()
        + (lines.isEmpty() ? "" : ":" + lines)
        + (isReduction(member) ? " (reduction)" : "");
  }

  static boolean isReduction(SpanRuns member) {
    return member.site().kind() == SpanSite.Kind.KERNEL && member.site().isReduction();
  }
}
