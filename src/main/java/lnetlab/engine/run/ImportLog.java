package lnetlab.engine.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import lnetlab.core.time.Time;
import lnetlab.io.Names;
import lnetlab.result.Result;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.ImportState;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;

/** Keeps the states of the imports, and the evictions with what they cost. */
final class ImportLog {
  private static final int MOST_LISTED = 1_000;

  private record Pair(int client, int target) {}

  private record Entered(long time, String state) {}

  private static final class Eviction {
    private final long time;
    private final RpcFact.Evicted fact;
    private long discarded;

    Eviction(long time, RpcFact.Evicted fact) {
      this.time = time;
      this.fact = fact;
    }
  }

  private final Map<Pair, List<Entered>> histories = new HashMap<>();
  private final Set<Pair> disconnected = new LinkedHashSet<>();
  private final List<Eviction> evictions = new ArrayList<>();
  private final Map<Pair, Eviction> latest = new HashMap<>();

  void add(long time, int node, RpcFact fact) {
    if (fact instanceof RpcFact.StateEntered entered) {
      Pair pair = new Pair(node, fact.target());
      if (entered.state() == ImportState.DISCONN && disconnected.size() < MOST_LISTED) {
        disconnected.add(pair);
      }
      // Once the list is full, no other can get into it.
      if (disconnected.size() < MOST_LISTED
          || disconnected.contains(pair)
          || !histories.containsKey(pair)) {
        histories
            .computeIfAbsent(pair, unused -> new ArrayList<>(2))
            .add(new Entered(time, entered.state().name()));
      }
    } else if (fact instanceof RpcFact.Evicted evicted) {
      Eviction eviction = new Eviction(time, evicted);
      latest.put(new Pair(evicted.client().node(), fact.target()), eviction);
      if (evictions.size() < MOST_LISTED) {
        evictions.add(eviction);
      }
    } else if (fact instanceof RpcFact.Discarded discarded) {
      Eviction eviction = latest.get(new Pair(node, fact.target()));
      if (eviction != null) {
        eviction.discarded += discarded.size();
      }
    }
  }

  void onPowerOff(long time, int node, Scenario scenario) {
    for (FilePlan.Mount mount : scenario.plans().get(node).files().mounts()) {
      Optional.ofNullable(histories.get(new Pair(node, mount.target())))
          .ifPresent(history -> history.add(new Entered(time, Result.ImportChange.CLOSED)));
    }
  }

  List<Result.ImportHistory> imports(NodeTable nodes) {
    return (histories.size() > MOST_LISTED ? disconnected : histories.keySet())
        .stream()
            .sorted(Comparator.comparingInt(Pair::client).thenComparingInt(Pair::target))
            .map(
                pair ->
                    new Result.ImportHistory(
                        nodes.name(pair.client),
                        nodes.name(pair.target),
                        requireNonNull(histories.get(pair)).stream()
                            .map(
                                each ->
                                    new Result.ImportChange(Time.seconds(each.time), each.state))
                            .toList()))
            .toList();
  }

  List<Result.Eviction> evictions(NodeTable nodes) {
    return evictions.stream()
        .map(
            each ->
                new Result.Eviction(
                    nodes.name(each.fact.client().node()),
                    nodes.name(each.fact.target()),
                    Time.seconds(each.time),
                    Names.of(each.fact.timer()),
                    Time.seconds(each.fact.since()),
                    each.fact.allowed(),
                    each.discarded,
                    null))
        .toList();
  }
}
