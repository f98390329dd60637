package lnetlab.explain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.lnet.LnetFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.Hops;
import org.jspecify.annotations.Nullable;

/**
 * Finds routers that block each other: each holds buffers until it has discovered a far peer, and
 * its ping or the reply needs a buffer that another holds for the same reason.
 */
public final class Deadlocks {
  /** A discovery that meets no obstacle is over long before this. */
  private static final long LEAST = Time.SECOND;

  private static final int MOST_KEPT = 100;

  /**
   * What one router holds.
   *
   * @param from the neighbour whose buffer credits are all taken, or none for a whole pool
   */
  public record Hold(int router, int from, int peer, long since) {}

  /**
   * Holds that wait for each other, from the last one's beginning until one of them was given up.
   */
  public record Deadlock(List<Hold> holds, long until) {
    public long since() {
      return holds.stream().mapToLong(Hold::since).max().orElseThrow();
    }
  }

  private record Key(int router, int from) {}

  private final Scenario scenario;
  private final Map<Key, Hold> holds = new LinkedHashMap<>();
  private final Map<Hops.Hop, List<Hops.Hop>> ways = new HashMap<>();
  private final List<Deadlock> past = new ArrayList<>();
  private long lookedAt = -1;

  Deadlocks(Scenario scenario) {
    this.scenario = scenario;
  }

  public void add(long time, int router, LnetFact.BuffersHeld fact) {
    Key key = new Key(router, nodeOf(fact.from()));
    if (fact.held() && nodeOf(fact.peer()) != History.NO_NODE) {
      holds.put(key, new Hold(router, key.from(), nodeOf(fact.peer()), time));
    } else if (holds.containsKey(key)) {
      look(time);
      holds.remove(key);
    }
  }

  public void onPowerOff(long time, int node) {
    look(time);
    holds.keySet().removeIf(key -> key.router() == node);
  }

  private int nodeOf(@Nullable Nid nid) {
    InterfaceId id = nid == null ? InterfaceId.NOWHERE : scenario.nodes().directory().find(nid);
    return id.exists() ? id.node() : History.NO_NODE;
  }

  /** Notes the deadlock that stands at this time, if any. */
  void look(long time) {
    if (holds.isEmpty() || time == lookedAt) {
      return;
    }
    lookedAt = time;
    List<Hold> stuck =
        holds.values().stream().filter(hold -> time - hold.since() >= LEAST).toList();
    for (int before = -1; stuck.size() != before; ) {
      before = stuck.size();
      Set<Key> blocked =
          stuck.stream()
              .map(hold -> new Key(hold.router(), hold.from()))
              .collect(Collectors.toSet());
      stuck = stuck.stream().filter(hold -> waitsFor(hold, blocked)).toList();
    }
    if (!stuck.isEmpty()) {
      List<Hold> same = stuck;
      past.removeIf(known -> known.holds().equals(same));
      past.subList(Math.min(past.size(), MOST_KEPT - 1), past.size()).clear();
      past.add(new Deadlock(stuck, time));
    }
  }

  private boolean waitsFor(Hold hold, Set<Key> blocked) {
    BiPredicate<Integer, Integer> isShut =
        (from, router) ->
            router != hold.router()
                && (blocked.contains(new Key(router, from))
                    || blocked.contains(new Key(router, History.NO_NODE)));
    return ways
        .computeIfAbsent(
            new Hops.Hop(hold.router(), hold.peer()),
            ends -> scenario.tables().hops().between(ends.from(), ends.to()))
        .stream()
        .anyMatch(hop -> isShut.test(hop.from(), hop.to()) || isShut.test(hop.to(), hop.from()));
  }

  /** The first that stood on an operation's way between two times. */
  public Optional<Deadlock> behind(OpId op, long start, long end) {
    return past.stream()
        .filter(each -> each.since() <= end && each.until() >= start)
        .filter(
            each ->
                scenario
                    .tables()
                    .hopsOf(scenario.ops().sourceOf(op))
                    .anyMatch(
                        hop -> each.holds().stream().anyMatch(hold -> hold.router() == hop.to())))
        .findFirst();
  }
}
