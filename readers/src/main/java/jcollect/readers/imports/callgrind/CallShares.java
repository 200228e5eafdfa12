package jcollect.readers.imports.callgrind;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Estimates call paths. The file has only the cost of each caller's calls of each callee, so the
 * cost that enters a function by one path is passed on to its callees in proportion to that.
 *
 * <p>There are too many paths to keep. Light ones that end in the same call are gathered until they
 * weigh enough, and one of them, drawn by its weight, then stands for all. So no cost loses its
 * callers, and no path is favoured.
 */
final class CallShares {
  private static final double LEAST_SHARE = 1e-4;
  private static final int USUAL_PATHS = 30_000;
  private static final int MAX_PATHS = 200_000;
  private static final int MAX_DEPTH = 500;

  /** Cost goes round a cycle until this part of it is left, or the steps run out. */
  private static final double SETTLED = 1e-3;

  private static final long MAX_STEPS = 20_000_000;

  /** A way to reach a function. The site is the caller's line that makes the call. */
  static final class Route {
    final @Nullable Route caller;
    final Procedure.Line site;
    final Procedure function;

    /** By event, the cost that comes this way; in the end, as a part of the function's. */
    final double[] shares;

    private final int number;
    private final int depth;

    /** The depth of the last function on it that is there for the first time. */
    private final int lastNew;

    /** Within a cycle: the cost that is yet to be passed on. */
    private double[] pending = {};

    private double queuedWeight = -1;

    private Route(
        @Nullable Route caller, Procedure.Line site, Procedure function, int events, int number) {
      this.number = number;
      this.caller = caller;
      this.site = site;
      this.function = function;
      shares = new double[events];
      depth = caller == null ? 0 : caller.depth + 1;
      lastNew = caller != null && caller.find(function, 0) != null ? caller.lastNew : depth;
    }

    /** The innermost route to a function among this one and its callers, down to a depth. */
    private @Nullable Route find(Procedure wanted, int leastDepth) {
      Route at = this;
      while (at != null && at.depth >= leastDepth && !at.function.equals(wanted)) {
        at = at.caller;
      }
      return at != null && at.depth >= leastDepth ? at : null;
    }
  }

  /** All the calls of one function from one line, but those of itself. */
  private static final class Edge {
    final Procedure.Call call;
    final long[] costs;
    final boolean withinCycle;

    /** The route that it leads to from each of the caller's. */
    final Map<Route, Route> targets = new HashMap<>(2);

    /** The cost of the light paths since the last one was drawn, and the one drawn so far. */
    double[] gathered = {};

    double gatheredWeight;
    @Nullable Route drawn;
    @Nullable Route latest;

    Edge(Procedure.Call call, long[] costs, boolean withinCycle) {
      this.call = call;
      this.costs = costs;
      this.withinCycle = withinCycle;
    }
  }

  private static final class Node {
    final List<Route> routes = new ArrayList<>();
    final List<Edge> withinCycle = new ArrayList<>();
    final List<Edge> outward = new ArrayList<>();
    final double[] inclusive;
    final double[] incoming;

    Node(int events) {
      inclusive = new double[events];
      incoming = new double[events];
    }
  }

  private record Queued(Route route, double weight) {}

  private final Map<Procedure, Node> nodes = new HashMap<>();
  private final PriorityQueue<Queued> queue =
      new PriorityQueue<>(Comparator.comparingDouble(queued -> -queued.weight()));
  private final Random draws = new Random(0); // The same file always gives the same paths.
  private final int events;
  private final double[] totals;
  private final double least;
  private int paths;
  private long steps;

  CallShares(CostFile file) {
    events = file.events.size();
    totals = new double[events];
    double[] called = new double[events];
    Cycles cycles = new Cycles(file.functions.values());
    file.functions.values().forEach(function -> nodes.put(function, new Node(events)));
    for (Procedure function : file.functions.values()) {
      Node node = node(function);
      function.own.values().forEach(costs -> add(costs, totals, node.inclusive));
      function.calls.forEach(
          (call, costs) -> {
            if (!call.callee().equals(function)) {
              add(costs, called, node.inclusive, node(call.callee()).incoming);
              boolean within = cycles.together(function, call.callee());
              (within ? node.withinCycle : node.outward).add(new Edge(call, costs, within));
            }
          });
    }
    double meanDepth = Math.min(weight(called), MAX_DEPTH / 10.0);
    least = Math.max(LEAST_SHARE, meanDepth / USUAL_PATHS);
    cycles.callersFirst().forEach(this::share);
  }

  /** Their shares add up to 1. */
  List<Route> to(Procedure function) {
    return node(function).routes;
  }

  /** Takes a cycle, or a lone function, whose callers have all been shared out. */
  private void share(List<Procedure> cycle) {
    if (cycle.stream().allMatch(function -> to(function).isEmpty())) {
      Procedure root =
          cycle.stream()
              .max(
                  Comparator.comparingDouble(
                      each -> weight(node(each).inclusive) - weight(node(each).incoming)))
              .orElseThrow();
      Route route = new Route(null, new Procedure.Line("", 0), root, events, paths++);
      System.arraycopy(node(root).inclusive, 0, route.shares, 0, events);
      to(root).add(route);
    }
    if (cycle.size() > 1) {
      circulate(cycle);
    }
    double[] part = new double[events];
    for (Procedure function : cycle) {
      List<Route> routes = to(function);
      routes.sort(CallShares::inOrderOfTree);
      normalise(routes);
      for (Edge edge : node(function).outward) {
        for (Route route : routes) {
          for (int i = 0; i < events; i++) {
            part[i] = route.shares[i] * (double) edge.costs[i];
          }
          pass(route, edge, part);
        }
        release(edge);
        edge.targets.clear();
      }
    }
  }

  /** A call within a cycle costs again what it passes on, so cost may come round many times. */
  private void circulate(List<Procedure> cycle) {
    double[] entering = new double[events];
    for (Procedure function : cycle) {
      for (Route entry : to(function)) {
        add(entry.shares, entering);
        enqueue(entry, entry.shares);
      }
    }
    List<Edge> edges = cycle.stream().flatMap(each -> node(each).withinCycle.stream()).toList();
    double[] part = new double[events];
    while (!queue.isEmpty()) {
      while (!queue.isEmpty()) {
        Route route = queue.remove().route();
        Node node = node(route.function);
        double[] cost = route.pending;
        route.pending = new double[0];
        route.queuedWeight = -1;
        for (Edge edge : cost.length == 0 ? List.<Edge>of() : node.withinCycle) {
          for (int i = 0; i < events; i++) {
            part[i] = edge.costs[i] == 0 ? 0 : cost[i] * (double) edge.costs[i] / node.inclusive[i];
          }
          pass(route, edge, part);
        }
      }
      steps += edges.size();
      double left = edges.stream().mapToDouble(edge -> edge.gatheredWeight).sum();
      boolean settled = left <= SETTLED * weight(entering) || steps > MAX_STEPS;
      // Each call is followed at least once, so that every function of the cycle is reached.
      edges.stream().filter(edge -> !settled || edge.latest == null).forEach(this::release);
    }
  }

  private void enqueue(Route route, double[] cost) {
    route.pending = route.pending.length == 0 ? new double[events] : route.pending;
    add(cost, route.pending);
    double weight = weight(route.pending);
    if (weight > 2 * route.queuedWeight) {
      route.queuedWeight = weight;
      queue.add(new Queued(route, weight));
    }
  }

  /** Passes the cost of a call on, or gathers it. */
  private void pass(Route from, Edge edge, double[] cost) {
    double weight = weight(cost);
    boolean goesOn = !edge.withinCycle || ++steps <= MAX_STEPS;
    if (weight >= least && goesOn) {
      arrive(follow(from, edge), edge, cost);
      return;
    }
    edge.gathered = edge.drawn == null ? new double[events] : edge.gathered;
    add(cost, edge.gathered);
    edge.gatheredWeight += weight;
    if (edge.drawn == null || draws.nextDouble() * edge.gatheredWeight < weight) {
      edge.drawn = from;
    }
    if (edge.gatheredWeight >= least && goesOn) {
      release(edge);
    }
  }

  private void release(Edge edge) {
    Route from = edge.drawn;
    if (from != null) {
      // What is left after many turns of a cycle is not worth a path of its own each time.
      Route known = edge.withinCycle && edge.gatheredWeight < least / 10 ? edge.latest : null;
      edge.drawn = null;
      edge.gatheredWeight = 0;
      arrive(known == null ? follow(from, edge) : known, edge, edge.gathered);
    }
  }

  private void arrive(Route route, Edge edge, double[] cost) {
    edge.latest = route;
    add(cost, route.shares);
    if (edge.withinCycle) {
      enqueue(route, cost);
    }
  }

  /** The route that a call leads to. */
  private Route follow(Route from, Edge edge) {
    Route route = edge.targets.get(from);
    if (route == null) {
      // A further turn of a recursion, which brings no new function, makes no longer path.
      route = from.find(edge.call.callee(), from.lastNew);
    }
    if (route == null && (paths >= MAX_PATHS || from.depth >= MAX_DEPTH)) {
      route = edge.latest;
    }
    if (route == null) {
      route = new Route(from, edge.call.from(), edge.call.callee(), events, paths++);
      to(route.function).add(route);
      edge.targets.put(from, route);
    }
    return route;
  }

  /** Neighbours share the most callers, so a light path that joins another changes the least. */
  private static int inOrderOfTree(Route one, Route other) {
    Route a = one;
    Route b = other;
    while (a.depth != b.depth || !Objects.equals(a.caller, b.caller)) {
      int deepest = Math.max(a.depth, b.depth);
      a = a.depth == deepest ? requireNonNull(a.caller) : a;
      b = b.depth == deepest ? requireNonNull(b.caller) : b;
    }
    return a.equals(b) ? one.depth - other.depth : a.number - b.number;
  }

  private void normalise(List<Route> routes) {
    for (int i = 0; i < events && !routes.isEmpty(); i++) {
      double sum = 0;
      for (Route route : routes) {
        sum += route.shares[i];
      }
      for (Route route : routes) {
        route.shares[i] = sum == 0 ? 0 : route.shares[i] / sum;
      }
      routes.get(0).shares[i] += sum == 0 ? 1 : 0;
    }
  }

  /** The largest part that it is of any event's total. */
  private double weight(double[] costs) {
    double most = 0;
    for (int i = 0; i < costs.length; i++) {
      most = totals[i] == 0 ? most : Math.max(most, costs[i] / totals[i]);
    }
    return most;
  }

  private Node node(Procedure function) {
    return requireNonNull(nodes.get(function));
  }

  private static void add(double[] costs, double[] sums) {
    for (int i = 0; i < sums.length; i++) {
      sums[i] += costs[i];
    }
  }

  private static void add(long[] costs, double[]... sums) {
    for (double[] sum : sums) {
      for (int i = 0; i < sum.length; i++) {
        sum[i] += (double) costs[i];
      }
    }
  }
}
