package jcollect.analysis.html;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.analysis.calls.Paths;
import jcollect.analysis.query.Dataset;
import jcollect.events.profile.Frame;
import jcollect.events.profile.Location;
import jcollect.events.profile.Profile;
import jcollect.events.profile.StackNode;

/** Finds the line of each routine's hottest call, which is all that one without counts has. */
final class CallLines {
  private record Call(Paths.Routine routine, Frame frame) {}

  private CallLines() {}

  /**
   * Inlined calls count too. Heat is the share of a measure, with those of others to break ties.
   */
  static Map<Paths.Routine, Frame> hottest(Dataset data, int lead) {
    Profile profile = data.profile();
    List<StackNode> stacks = profile.stacks();
    double[] own = new double[stacks.size()];
    for (int cell = 0; cell < data.cells(); cell++) {
      for (int i = 0; i < data.measures().size() && data.includes(data.context(cell)); i++) {
        own[data.stack(cell)] +=
            (i == lead ? 1 : 1e-6)
                * data.weight(cell, i)
                / (double) Math.max(1, data.total().weight(i));
      }
    }
    double[] below = new double[stacks.size()];
    double[] calling = new double[profile.locations().size()];
    double[] inlining = new double[calling.length];
    for (int stack = own.length - 1; stack >= 0; stack--) {
      StackNode node = stacks.get(stack);
      calling[node.location()] += below[stack];
      inlining[node.location()] += below[stack] + own[stack];
      if (node.caller() >= 0) {
        below[node.caller()] += below[stack] + own[stack];
      }
    }
    Map<Call, Double> heats = new LinkedHashMap<>();
    for (int at = 0; at < calling.length; at++) {
      Location location = profile.locations().get(at);
      String module = profile.modules().get(location.module()).path();
      for (int i = 0; i < location.frames().size(); i++) {
        Frame frame = location.frames().get(i);
        double heat = i == 0 ? calling[at] : inlining[at];
        if (heat > 0 && frame.line() > 0) {
          heats.merge(
              new Call(CodeData.identity(frame, module), frame.at(frame.file(), frame.line())),
              heat,
              Double::sum);
        }
      }
    }
    Map<Paths.Routine, Frame> hottest = new HashMap<>();
    heats.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .forEach(each -> hottest.putIfAbsent(each.getKey().routine(), each.getKey().frame()));
    return hottest;
  }
}
