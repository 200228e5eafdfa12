package jcollect.readers.imports.callgrind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Groups the functions that can call one another, by Tarjan's strongly connected components. */
final class Cycles {
  private static final class Visit {
    final Procedure function;
    final int order;
    final Iterator<Procedure.Call> calls;
    int lowest;
    int cycle = -1;

    Visit(int order, Procedure function) {
      this.function = function;
      this.order = order;
      lowest = order;
      calls = function.calls.keySet().iterator();
    }
  }

  private final Map<Procedure, Visit> visits = new HashMap<>();
  private final Deque<Visit> path = new ArrayDeque<>();
  private final Deque<Visit> ungrouped = new ArrayDeque<>();
  private final Deque<List<Procedure>> groups = new ArrayDeque<>();

  Cycles(Collection<Procedure> functions) {
    for (Procedure function : functions) {
      if (!visits.containsKey(function)) {
        enter(function);
      }
      while (!path.isEmpty()) {
        step(path.element());
      }
    }
  }

  boolean together(Procedure one, Procedure other) {
    return requireNonNull(visits.get(one)).cycle == requireNonNull(visits.get(other)).cycle;
  }

  /** Every function, alone or with its cycle, after all that call it from outside. */
  Collection<List<Procedure>> callersFirst() {
    return groups;
  }

  private void enter(Procedure function) {
    Visit visit = new Visit(visits.size(), function);
    visits.put(function, visit);
    path.push(visit);
    ungrouped.push(visit);
  }

  private void step(Visit visit) {
    if (visit.calls.hasNext()) {
      Procedure callee = visit.calls.next().callee();
      Visit seen = visits.get(callee);
      if (seen == null) {
        enter(callee);
      } else if (seen.cycle < 0) {
        visit.lowest = Math.min(visit.lowest, seen.order);
      }
      return;
    }
    path.pop();
    if (visit.lowest == visit.order) {
      groups.push(new ArrayList<>());
      while (visit.cycle < 0) {
        groups.element().add(ungrouped.element().function);
        ungrouped.pop().cycle = visit.order;
      }
    }
    if (!path.isEmpty()) {
      path.element().lowest = Math.min(path.element().lowest, visit.lowest);
    }
  }
}
