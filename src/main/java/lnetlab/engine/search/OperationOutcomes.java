package lnetlab.engine.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.FixReached;
import lnetlab.core.history.History;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.engine.run.FixCounts;
import lnetlab.engine.sim.World;
import lnetlab.host.RunFact;
import lnetlab.kernel.HostChooser;
import lnetlab.lnet.LnetFact;
import lnetlab.net.PacketChooser;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.plan.Trigger;
import org.jspecify.annotations.Nullable;

/** What became of each operation of one run, and when its faults struck. */
final class OperationOutcomes implements History {
  /** Two runs do a thing at the same time if they are no further apart than this. */
  static final long SAME_TIME = Time.MILLISECOND;

  private static final int STEPS_BETWEEN_LOOKS = 100;

  /** What became of one operation. */
  static final class Fate {
    final int initiator;
    final long started;
    long ended = Time.NEVER;
    int status;
    boolean arrived;

    /** Its initiator lost power first, so it neither succeeded nor failed. */
    boolean abandoned;

    /** The first thing that LNet said against it. */
    @Nullable HistoryEntry setback;

    Fate(int initiator, long started) {
      this.initiator = initiator;
      this.started = started;
    }

    /** When the last thing happened that is known of it. */
    long lastNews() {
      return Math.max(ended == Time.NEVER ? started : ended, setback == null ? 0 : setback.time());
    }

    boolean succeeded() {
      return ended != Time.NEVER && status == 0;
    }

    /** A success whose data never arrives is worse than one whose data does. */
    boolean isWorseThan(@Nullable Fate other) {
      return other != null && !abandoned && other.succeeded() && !isAsGoodAs(other);
    }

    boolean isAsGoodAs(Fate success) {
      return succeeded() && (arrived || !success.arrived);
    }
  }

  private record Firing(int fault, long time) {}

  private record Discovery(int node, Nid peer) {}

  private final Scenario scenario;
  private final Map<Discovery, List<OpId>> waiting = new HashMap<>();
  private final Map<OpId, Fate> fates = new LinkedHashMap<>();
  private final List<Firing> firings = new ArrayList<>();
  private final FixCounts fixCounts = new FixCounts();
  private @Nullable HistoryEntry lastNoPath;
  private NamedTimes namedTimes = NamedTimes.EMPTY;

  private OperationOutcomes(Scenario scenario) {
    this.scenario = scenario;
  }

  static OperationOutcomes of(Scenario scenario, long steps) {
    return of(scenario, steps, HostChooser.NONE, fates -> false);
  }

  /** Ends the run early, once enough is known or it has taken this many steps. */
  static OperationOutcomes of(
      Scenario scenario, long steps, HostChooser chooser, Predicate<OperationOutcomes> enough) {
    OperationOutcomes fates = new OperationOutcomes(scenario);
    World world = new World(scenario, fates, PacketChooser.NONE, chooser);
    boolean going = true;
    for (long left = steps; going && left > 0; left -= STEPS_BETWEEN_LOOKS) {
      going = world.run(STEPS_BETWEEN_LOOKS) && !enough.test(fates);
    }
    fates.namedTimes = world.namedTimes();
    return fates;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof OpFact.OpStarted started) {
      fates.put(started.op(), new Fate(node, time));
    } else if (fact instanceof OpFact.OpEnded ended) {
      Fate fate = requireNonNull(fates.get(ended.op()));
      fate.ended = time;
      fate.status = ended.status();
    } else if (fact instanceof OpFact.DataLanded landed && fates.containsKey(landed.op())) {
      fates.get(landed.op()).arrived |= landed.sink() && landed.owner().equals(landed.op());
    } else if (fact instanceof LnetFact) {
      addOfLnet(new HistoryEntry(time, node, fact));
    } else if (fact instanceof FaultFired fired
        && scenario.faults().get(fired.fault()).edges() == Edges.NONE) {
      firings.add(new Firing(fired.fault(), time));
    } else if (fact instanceof FixReached reached) {
      fixCounts.add(reached);
    } else if (fact instanceof RunFact.PoweredOff) {
      fates.values().forEach(fate -> fate.abandoned |= fate.initiator == node && fate.ended > time);
    }
  }

  private void addOfLnet(HistoryEntry entry) {
    if (entry.fact() instanceof LnetFact.DiscoveryWait wait) {
      waiting
          .computeIfAbsent(new Discovery(entry.node(), wait.peer()), unused -> new ArrayList<>())
          .add(wait.op());
    } else if (entry.fact() instanceof LnetFact.Discovered over) {
      List<OpId> ops = waiting.remove(new Discovery(entry.node(), over.peer()));
      // A ping that finds no path fails its discovery at once.
      boolean pathless =
          lastNoPath != null
              && lastNoPath.time() == entry.time()
              && lastNoPath.node() == entry.node();
      for (OpId op : ops == null || over.status() == 0 ? List.<OpId>of() : ops) {
        setBack(op, pathless ? requireNonNull(lastNoPath) : entry);
      }
    } else if (entry.fact() instanceof LnetFact.OfMessage said && FailureWords.isSetback(said)) {
      lastNoPath = said instanceof LnetFact.NoPath ? entry : lastNoPath;
      setBack(said.op(), entry);
    }
  }

  private void setBack(OpId op, HistoryEntry setback) {
    Fate fate = fates.get(op);
    if (fate != null && fate.setback == null) {
      fate.setback = setback;
    }
  }

  /** Whether nothing can change any more whether this operation went well. */
  boolean isDecided(OpId op) {
    Fate fate = fates.get(op);
    return fate != null && (fate.status != 0 || (fate.succeeded() && fate.arrived));
  }

  FixCounts fixCounts() {
    return fixCounts;
  }

  /** The operations, in the order in which they started. */
  Map<OpId, Fate> all() {
    return fates;
  }

  /** Whether each fault that struck here by that time struck the other run at the same time. */
  boolean isStruckLike(OperationOutcomes other, long by) {
    return firings.stream()
            .filter(own -> own.time() <= by)
            .allMatch(
                own ->
                    other.firings.stream()
                        .anyMatch(
                            its -> its.fault() == own.fault() && isSame(its.time(), own.time())))
        && scenario.triggers().stream()
            .map(Trigger::slot)
            .allMatch(
                slot ->
                    isSame(
                        Math.min(by, namedTimes.timeOf(slot)),
                        Math.min(by, other.namedTimes.timeOf(slot))));
  }

  static boolean isSame(long first, long second) {
    return Math.abs(first - second) <= SAME_TIME;
  }
}
