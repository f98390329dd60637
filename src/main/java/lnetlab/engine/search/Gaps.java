package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.lnd.Drivers;
import lnetlab.scenario.Chaos;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.scenario.plan.OpTable;

/** Says in plain words what lies outside a search's bounds. */
public final class Gaps {
  private Gaps() {}

  /** One paragraph each on operations, faults, what the drivers add, and timing. */
  public static List<String> of(Scenario scenario) {
    SearchSpace space = SearchSpace.of(scenario);
    List<String> gaps = new ArrayList<>(List.of(operations(space), faults(space)));
    space.scenario().plans().stream()
        .flatMap(plan -> plan.interfaces(0).stream())
        .flatMap(each -> Drivers.of(each.nid().net()).beyondSearch(each.tunables()).stream())
        .distinct()
        .forEach(gaps::add);
    gaps.add(timing(space));
    if (space.baseline() != null) {
      gaps.add(
          "Comparison: a failure that the baseline shares under some order of rails and routers,"
              + " a schedule whose faults strike the two runs differently, an operation that"
              + " starts at another time on the baseline or is only slower, and every violation.");
    }
    return gaps;
  }

  private static String operations(SearchSpace space) {
    Map<String, Long> counts =
        space.scenario().ops().sources().stream()
            .map(OpTable.Source::plan)
            .collect(
                Collectors.groupingBy(
                    plan -> Names.of(plan.kind()),
                    TreeMap::new,
                    Collectors.summingLong(StreamPlan::leastCount)));
    return counts.isEmpty()
        ? "Operations: any at all, since the scenario has none."
        : counts.entrySet().stream()
            .map(entry -> Names.count(entry.getValue(), entry.getKey()))
            .collect(
                Collectors.joining(
                    ", ",
                    "Operations: more than these ("
                        + (space.scenario().ops().isOpenEnded() ? "at least " : ""),
                    "), or other sizes, nodes or starts."));
  }

  private static String faults(SearchSpace space) {
    Chaos chaos = space.chaos();
    if (chaos.maxFaults() == 0) {
      return "Faults: any that the scenario does not state.";
    }
    List<String> gaps = new ArrayList<>(List.of("more than " + chaos.maxFaults()));
    String others =
        Stream.of(FaultKind.values())
            .filter(kind -> !chaos.kinds().contains(kind))
            .map(Names::of)
            .collect(Collectors.joining(", "));
    if (!others.isEmpty()) {
      gaps.add("other kinds (" + others + ")");
    }
    int nodes = space.scenario().nodes().size();
    if (chaos.nodes().members(nodes).length < nodes) {
      gaps.add("any away from the nodes of chaos.nodes");
    }
    if (chaos.at() > 0) {
      gaps.add("any that begins before " + Time.format(chaos.at()));
    }
    if (chaos.until() != Time.NEVER) {
      gaps.add("any that begins after " + Time.format(chaos.until()));
    }
    if (space.quietFrom() != Time.NEVER) {
      gaps.add(
          "any that begins when all operations are over and "
              + Time.format(space.quietFrom())
              + " have passed");
    }
    if (space.longestHold() != Time.NEVER) {
      gaps.add("any that lasts longer than " + Time.format(space.longestHold()));
    }
    return "Faults: " + String.join("; ", gaps) + ".";
  }

  private static String timing(SearchSpace space) {
    return "Timing: other latencies and timeouts than the scenario's"
        + (space.chaos().maxFaults() == 0
            ? "."
            : ". A fault lets go right after something happens, just ahead of a timer of the node"
                + " that it holds something for, or when nothing else can, and at no other moment of a"
                + " silence.");
  }
}
