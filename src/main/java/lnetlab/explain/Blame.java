package lnetlab.explain;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.History;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.lnet.LnetFact;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.FaultInfo;
import org.jspecify.annotations.Nullable;

/**
 * Names the fault that is most likely behind an operation's trouble, from what the history shows.
 * It works only when a fault acts or an operation goes wrong, so a healthy run pays nothing.
 */
public final class Blame {
  private static final int MOST_RECENT = 512;
  private static final int MOST_EPISODES = 2_000;

  /** A fault that held an operation for less than this part of its life is a weak suspect. */
  private static final int SMALL_PART = 10;

  /** A message that meets no fault is through in this time. */
  private static final long PASSAGE = Time.MILLISECOND;

  /** A fault, and what speaks against it. */
  public record Cause(Episode episode, Result.Link link) {}

  /** The kinds of evidence, the weakest first. */
  private enum Evidence {
    CAME_BEFORE,
    CAME_NEAR,
    HELD_UP,
    LOST_SOMETHING
  }

  private record Suspect(Cause cause, Evidence evidence, long weight) {}

  private static final Comparator<Suspect> LIKELIER =
      Comparator.comparing(Suspect::evidence).thenComparingLong(Suspect::weight);

  /** A hop that LNet chose for a message. */
  private record Sent(long time, InterfaceId from, InterfaceId to) {}

  /** A strike has the node that noted it, and its operation if it had one. */
  private record Sighting(Episode episode, int node, OpId op) {}

  private record Key(int fault, int stream) {}

  private final Map<Key, Sighting> recent = new LinkedHashMap<>();
  private final Long2ObjectOpenHashMap<Episode> struck = new Long2ObjectOpenHashMap<>(2);
  private final Long2ObjectOpenHashMap<List<Sent>> sent = new Long2ObjectOpenHashMap<>(2);
  private final List<Episode> episodes = new ArrayList<>();
  private final Map<Integer, Integer> latestEpisode = new HashMap<>();
  private final BitSet touched = new BitSet();
  private Scenario scenario;
  private OperationPaths ways;

  Blame(Scenario scenario) {
    this.scenario = scenario;
    ways = new OperationPaths(scenario);
  }

  public void replan(Scenario longer) {
    scenario = longer;
    ways = new OperationPaths(longer);
  }

  public boolean hasFaults() {
    return !scenario.faults().isEmpty();
  }

  /** Whether it acts for as long as it is active. The others act only when they strike. */
  public static boolean lasts(FaultInfo fault) {
    return fault.kind().rules().silences();
  }

  /** A fault has begun, or has ended. */
  public void onEdge(Episode episode) {
    if (!lasts(scenario.faults().get(episode.fault()))) {
      return;
    }
    remember(
        new Key(episode.fault(), OpId.NONE.stream()),
        new Sighting(episode, History.NO_NODE, OpId.NONE));
    if (episode.until() == Time.NEVER) {
      latestEpisode.remove(episode.fault());
    }
    keep(episode);
  }

  public void onFired(long time, int node, FaultFired fired, boolean underWay) {
    FaultInfo fault = scenario.faults().get(fired.fault());
    if (lasts(fault)) {
      touched.set(fired.fault());
      return;
    }
    Episode episode = new Episode(fired.fault(), time, release(fault, time));
    remember(new Key(fired.fault(), fired.op().stream()), new Sighting(episode, node, fired.op()));
    keep(new Episode(fired.fault(), time, episode.until() == Time.NEVER ? time : episode.until()));
    Episode earlier = struck.get(fired.op().bits());
    if (underWay && (earlier == null || harm(episode) >= harm(earlier))) {
      struck.put(fired.op().bits(), episode);
    }
  }

  /** What takes no time loses something, which is worse than any delay. */
  private static long harm(Episode strike) {
    return strike.until() == strike.from() ? Time.NEVER : strike.until() - strike.from();
  }

  private long release(FaultInfo fault, long time) {
    Hold hold = fault.plan().hold();
    return hold.slot() == NamedTimes.NONE
        ? time + hold.by()
        : Math.max(time + 1, scenario.namedTimes().timeOf(hold.slot()));
  }

  private void remember(Key key, Sighting sighting) {
    recent.remove(key);
    recent.put(key, sighting);
    if (recent.size() > MOST_RECENT) {
      recent.entrySet().stream()
          .filter(
              old ->
                  old.getValue().node() != History.NO_NODE
                      || old.getValue().episode().until() != Time.NEVER)
          .findFirst()
          .ifPresent(old -> recent.remove(old.getKey()));
    }
  }

  private void keep(Episode episode) {
    Integer index = latestEpisode.get(episode.fault());
    if (index != null) {
      episodes.set(
          index, new Episode(episode.fault(), episodes.get(index).from(), episode.until()));
    } else if (episodes.size() < MOST_EPISODES) {
      latestEpisode.put(episode.fault(), episodes.size());
      episodes.add(episode);
    }
  }

  public void onDispatched(long time, LnetFact.Dispatched message) {
    Directory directory = scenario.nodes().directory();
    InterfaceId to = directory.find(message.hop());
    if (to.exists()) {
      sent.computeIfAbsent(message.op().bits(), unused -> new ArrayList<>(4))
          .add(new Sent(time, directory.find(message.from()), to));
    }
  }

  void forget(OpId op) {
    if (!sent.isEmpty()) {
      sent.remove(op.bits());
    }
    if (!struck.isEmpty()) {
      struck.remove(op.bits());
    }
  }

  /** The likeliest fault behind what an operation suffered between two times, if any came near. */
  @Nullable Cause of(OpId op, long start, long end) {
    Episode strike = struck.get(op.bits());
    Suspect best = null;
    if (strike != null) {
      long held = strike.overlap(start, end);
      Evidence evidence =
          harm(strike) == Time.NEVER
              ? Evidence.LOST_SOMETHING
              : held >= Math.max(PASSAGE, (end - start) / SMALL_PART)
                  ? Evidence.HELD_UP
                  : Evidence.CAME_NEAR;
      best =
          new Suspect(
              new Cause(strike, Result.Link.STRUCK),
              evidence,
              evidence == Evidence.CAME_NEAR ? held : strike.from());
    }
    if (best != null && best.evidence() == Evidence.LOST_SOMETHING) {
      return best.cause();
    }
    for (Sighting sighting : recent.values()) {
      if (isNear(sighting, op)) {
        Suspect suspect = suspect(sighting, op, start, end);
        best = best == null || LIKELIER.compare(suspect, best) > 0 ? suspect : best;
      }
    }
    // An operation that has no buffer to match fails by itself.
    boolean doomed = !scenario.ops().sourceOf(op).plan().addressing().match();
    return best == null || (doomed && best.evidence().compareTo(Evidence.HELD_UP) < 0)
        ? null
        : best.cause();
  }

  private Suspect suspect(Sighting sighting, OpId op, long start, long end) {
    Episode episode = sighting.episode();
    long overlap = episode.overlap(start, end);
    if (overlap < 0) {
      return new Suspect(new Cause(episode, Result.Link.AFTER), Evidence.CAME_BEFORE, overlap);
    }
    Cause cause = new Cause(episode, Result.Link.DURING);
    FaultInfo fault = scenario.faults().get(episode.fault());
    if (lasts(fault) && fault.fault().whyIdle().isPresent() && !touched.get(episode.fault())) {
      // It may have met no traffic at all.
      return new Suspect(cause, Evidence.CAME_BEFORE, Long.MIN_VALUE);
    }
    long met = lasts(fault) || sighting.op().isNone() ? meeting(fault, episode, op, start) : -1;
    boolean mild =
        lasts(fault) && !fault.edges().switchesPower() && overlap < (end - start) / SMALL_PART;
    return met < 0 || mild
        ? new Suspect(cause, Evidence.CAME_NEAR, overlap)
        : new Suspect(cause, Evidence.HELD_UP, met);
  }

  /** When a message of the operation last ran into the fault, or -1 if none did. */
  private long meeting(FaultInfo fault, Episode episode, OpId op, long start) {
    List<Sent> hops = sent.get(op.bits());
    if (hops == null) {
      return episode.from() <= start + PASSAGE ? start : -1;
    }
    return hops.stream()
        .filter(hop -> episode.overlap(hop.time(), hop.time() + PASSAGE) >= 0)
        .filter(hop -> fault.plan().actsBetween(hop.from(), hop.to()))
        .mapToLong(Sent::time)
        .max()
        .orElse(-1);
  }

  private boolean isNear(Sighting sighting, OpId op) {
    FaultInfo fault = scenario.faults().get(sighting.episode().fault());
    if (!sighting.op().isNone()) {
      return ways.meet(sighting.op(), op);
    }
    return fault.edges() == Edges.NONE ? ways.passes(op, sighting.node()) : ways.reaches(fault, op);
  }

  /** The same episode, with its end if that has come since. */
  Episode latest(Episode episode) {
    Sighting known = recent.get(new Key(episode.fault(), OpId.NONE.stream()));
    return known != null && episode.until() == Time.NEVER && known.node() == History.NO_NODE
        ? known.episode()
        : episode;
  }

  /** The first episodes, in order. All the strikes of one fault make one. */
  List<Episode> episodes() {
    return episodes;
  }
}
