package lnetlab.explain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.host.RunFact;

/** When each fault of a run was in force, and when it first struck. */
public final class FaultTimeline implements History {
  private static final int MOST_ENDED = 4_000;

  private final Map<Integer, Episode> latest = new TreeMap<>();
  private final Deque<Episode> ended = new ArrayDeque<>();
  private final Map<Integer, Long> firstBegun = new HashMap<>();
  private final Map<Integer, Long> firstStruck = new HashMap<>();

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof FaultFired fired) {
      firstStruck.putIfAbsent(fired.fault(), time);
    } else if (fact instanceof RunFact.FaultChanged edge && edge.active()) {
      firstBegun.putIfAbsent(edge.fault(), time);
      latest.put(edge.fault(), new Episode(edge.fault(), time, Time.NEVER));
    } else if (fact instanceof RunFact.FaultChanged edge && isInForce(edge.fault())) {
      Episode whole = new Episode(edge.fault(), latest(edge.fault()).from(), time);
      latest.put(edge.fault(), whole);
      ended.add(whole);
      if (ended.size() > MOST_ENDED) {
        ended.remove();
      }
    }
  }

  private boolean isInForce(int fault) {
    return latest.containsKey(fault) && latest(fault).until() == Time.NEVER;
  }

  /** The present or last episode of a fault that has begun. */
  public Episode latest(int fault) {
    return requireNonNull(latest.get(fault));
  }

  /** By the faults' numbers. */
  public List<Episode> inForce() {
    return latest.values().stream().filter(each -> each.until() == Time.NEVER).toList();
  }

  /** The last episodes to have ended, in that order. */
  public List<Episode> ended() {
    return List.copyOf(ended);
  }

  /** Each of these times is never, if it has not come. */
  public long firstBegun(int fault) {
    return firstBegun.getOrDefault(fault, Time.NEVER);
  }

  public long firstStruck(int fault) {
    return firstStruck.getOrDefault(fault, Time.NEVER);
  }

  /** When it first began or struck. */
  public long onset(int fault) {
    return Math.min(firstBegun(fault), firstStruck(fault));
  }
}
