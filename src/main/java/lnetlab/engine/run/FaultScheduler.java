package lnetlab.engine.run;

import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.FixReached;
import lnetlab.core.history.History;
import lnetlab.core.state.Cache;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.core.time.Timetable;
import lnetlab.host.IdleCheck;
import lnetlab.host.OpEvents;
import lnetlab.host.RunFact;
import lnetlab.lnd.OpEvent;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.Rollout;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.plan.Trigger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run's timetable: when each fault begins and ends, when triggers come and the store
 * answers, and when nothing is left to wait for. It hands each fault that is due to {@link
 * FaultsInForce}.
 */
public final class FaultScheduler implements State, Summarised {
  /** After the edges of faults, and before all else in its instant. */
  private static final long SURVEY_ORDER = (1L << 30) - 1;

  private final Engine engine;

  @NotHashed("it never changes")
  private final long lookahead;

  private Scenario scenario;
  private final PendingTriggers triggers;

  @NotHashed("only the times of triggers vary, and the summary has those")
  private NamedTimes namedTimes;

  private final FaultsInForce inForce;
  private @Nullable ObjectStore store;

  /** Present in a site and with file I/O, unless something else ends its run. */
  private @Nullable Settling settling;

  /** Present on one wire, with the same exception. */
  @NotHashed("a search runs on into it once it has met a loop")
  private @Nullable Watchdog watchdog;

  @NotHashed("it follows from the time")
  private long lastEdge = -1;

  @NotHashed("it follows from the time")
  private long nextEdge;

  @NotHashed("a search compares states right after a fact")
  private long lastFact;

  @Cache private @Nullable Timetable timetable;

  public FaultScheduler(Scenario scenario, Engine engine) {
    this.scenario = scenario;
    this.engine = engine;
    lookahead = scenario.fabric().links().leastLatency();
    namedTimes = scenario.namedTimes();
    triggers = new PendingTriggers(scenario.triggers());
    inForce = new FaultsInForce(engine);
    settling = scenario.settles() && end() == Time.NEVER ? new Settling() : null;
    watchdog = !scenario.settles() && end() == Time.NEVER ? new Watchdog(scenario.settle()) : null;
  }

  /** A live cluster runs until it is stopped. */
  public void neverSettle() {
    settling = null;
    watchdog = null;
  }

  /** Keeps a site from settling before this time. A search knows a fault's end only later. */
  public void settleFrom(long time) {
    if (settling != null) {
      settling.restart(time);
    }
  }

  public Scenario scenario() {
    return scenario;
  }

  public NamedTimes namedTimes() {
    return namedTimes;
  }

  public long lookahead() {
    return lookahead;
  }

  /** When {@link #advance} is next needed. */
  public long nextEdge() {
    return Math.min(
        nextEdge,
        settling != null
            ? settling.nextEdge()
            : watchdog != null ? watchdog.nextEdge() : Time.NEVER);
  }

  /** When the run is cut short although it has more to do, once that is decided. */
  private long stop() {
    return settling != null ? settling.stop() : watchdog != null ? watchdog.stop() : Time.NEVER;
  }

  /** Before this time, no fault begins or ends, and the run is not cut off. */
  public long undisturbedUntil() {
    return Math.min(Math.min(nextEdge(), end()), stop());
  }

  /** When a run that is over is judged. */
  public long auditTime() {
    return settling == null && stop() == Time.NEVER ? lastFact : stop();
  }

  /** The time of the last thing that happened. */
  public long lastFact() {
    return lastFact;
  }

  /** The scenario's {@code until}, as far as it is known. */
  public long end() {
    return namedTimes.timeOf(TimeSlot.END.of(0));
  }

  public boolean isOn(int node) {
    return inForce.isOn(node);
  }

  public boolean awaitsTriggers() {
    return triggers.any();
  }

  public List<Trigger> unresolvedTriggers() {
    return triggers.unresolved(namedTimes);
  }

  /** Takes on a scenario that has more faults or operations, or more times fixed, than this one. */
  public void replan(Scenario longer) {
    namedTimes = namedTimes.overlaidWith(longer.namedTimes());
    scenario = longer;
    timetable = null;
    triggers.replan(longer.triggers(), namedTimes);
    onTimesChanged();
  }

  public void resolve(int slot, long time) {
    if (!namedTimes.isKnown(slot)) {
      triggers.onKnown(slot);
    }
    namedTimes = namedTimes.with(slot, time);
    onTimesChanged();
  }

  private void onTimesChanged() {
    if (settling != null) {
      settling.resume();
    } else if (watchdog != null) {
      watchdog.resume();
    }
    if (lastEdge >= 0 && !scenario.faults().isEmpty()) {
      nextEdge = Math.min(timetable().nextEdge(), inForce.nextStep(scenario));
    }
    engine.timesChanged();
  }

  /** It has every fault, so that an index is a fault's number. Those with no edges never begin. */
  private Timetable timetable() {
    if (timetable == null) {
      timetable =
          new Timetable(
              scenario.faults().stream()
                  .map(fault -> fault.edges() != Edges.NONE ? fault.span() : Span.NEVER)
                  .toList(),
              namedTimes,
              lastEdge);
    }
    timetable.learn(namedTimes);
    return timetable;
  }

  /** The time of the next edge or event, given the next event's, or never if the run is over. */
  public long nextTime(long nextEvent) {
    long next = Math.min(nextEvent, nextEdge());
    if (settling == null
        && nextEvent == Time.NEVER
        && end() == Time.NEVER
        && !hasEdgeThatMatters()) {
      return Time.NEVER;
    }
    return next < Math.min(end(), stop()) || lastEdge < 0 ? next : Time.NEVER;
  }

  /**
   * A repeating fault would go on for ever, so with nothing else to do only its first round counts.
   */
  private boolean hasEdgeThatMatters() {
    if (lastEdge < 0 || nextEdge == Time.NEVER) {
      return lastEdge < 0;
    }
    return timetable()
        .anyPending(
            fault -> {
              Span span = scenario.faults().get(fault).span();
              return span.every() == 0
                  || inForce.has(fault)
                  || namedTimes.timeOf(span.at()) > lastEdge
                  || namedTimes.isKnown(span.stop());
            });
  }

  /**
   * With nothing else to do, lets go of one thing that waits for a trigger which has not come. A
   * fix often takes that event away, and the wait must not then pass for a hang.
   */
  public boolean abandonTrigger() {
    Trigger trigger = triggers.holding(namedTimes);
    if (trigger == null || end() != Time.NEVER || looping() != null) {
      return false;
    }
    long now = auditTime();
    engine.add(now, History.NO_NODE, new RunFact.TriggerAbandoned(trigger.releases()));
    resolve(trigger.slot(), now + lookahead);
    return true;
  }

  /**
   * Ends the history of a run that is over. It gives whether nothing was left to do, so that what
   * is unfinished is stuck.
   */
  public boolean conclude(long nextEvent) {
    RunFact.Looping looping = looping();
    if (looping != null) {
      engine.add(stop(), History.NO_NODE, looping);
      return false;
    }
    boolean idle =
        settling == null
            ? nextEvent == Time.NEVER && !hasEdgeThatMatters()
            : settling.stop() != Time.NEVER;
    return idle && triggers.holding(namedTimes) == null;
  }

  private RunFact.@Nullable Looping looping() {
    return watchdog == null ? null : watchdog.finding();
  }

  /** Carries out the edges of this instant, which come before all its events. */
  public void advance(long now) {
    if (lastEdge < 0) {
      inForce.bootAll(scenario, now);
    }
    // A live cluster can add a fault at an instant whose other edges are already done.
    int[] changed =
        now == lastEdge
            ? IntStream.range(0, scenario.faults().size()).toArray()
            : timetable().advanceTo(now).intStream().sorted().toArray();
    lastEdge = now;
    // Power comes last, so that a node which boots learns of each active fault exactly once.
    for (boolean powerEdges : new boolean[] {false, true}) {
      for (int number : changed) {
        FaultInfo fault = scenario.faults().get(number);
        if (fault.edges() != Edges.NONE
            && fault.edges().switchesPower() == powerEdges
            && fault.span().activeAt(now, namedTimes) != inForce.has(number)) {
          triggers.onBegunOrEnded(number);
          inForce.flip(fault, scenario, namedTimes, now);
          endByItself(fault, now);
        }
      }
    }
    inForce.takeSteps(scenario, namedTimes, now);
    nextEdge = Math.min(timetable().nextEdge(), inForce.nextStep(scenario));
    if (watchdog != null && watchdog.nextEdge() <= now) {
      watchdog.advance(now, lookahead, namedTimes.latest(), scenario);
    } else if (settling != null
        && settling.nextEdge() <= now
        && settling.advance(conditionsAt(now))) {
      IntStream.range(0, scenario.nodes().size())
          .filter(this::isOn)
          .forEach(
              node ->
                  engine.schedule(
                      Event.onNode(node, now, SURVEY_ORDER, Hold.NONE, new IdleCheck())));
    }
  }

  /** A reboot that states no end is over once its last node has booted. */
  private void endByItself(FaultInfo fault, long now) {
    Rollout rollout = fault.plan().rollout();
    if (rollout != null
        && fault.fault().timing().until() == null
        && !namedTimes.isKnown(fault.span().until())) {
      resolve(fault.span().until(), now + rollout.length());
    }
  }

  /** A port tries a packet again every second, and it may have to cross twice. */
  private Settling.Conditions conditionsAt(long now) {
    long passage =
        Time.SECOND
            + 2
                * (scenario.fabric().links().longestPassage()
                    + scenario.plans().get(0).workDelay());
    return new Settling.Conditions(
        now, lookahead, namedTimes.latest(), hasEdgeThatMatters(), scenario.settle(), passage);
  }

  /** Follows the history, for triggers and for the store. */
  public void observe(long time, int node, Fact fact) {
    if (!(fact instanceof IdleCheck.Answer || fact instanceof FixReached)) {
      onActivity(time);
    }
    if (settling != null) {
      settling.observe(time, fact);
    } else if (watchdog != null) {
      watchdog.observe(time, node, fact, scenario);
    }
    if (fact instanceof FaultFired firing) {
      onFired(time, firing);
    } else if (ObjectStore.concerns(fact)
        || (fact instanceof RunFact.PoweredOff
            && !scenario.plans().get(node).files().targets().isEmpty())) {
      store = store == null ? new ObjectStore() : store;
      store.observe(
          time, node, fact, new ObjectStore.Surroundings(scenario, engine, lookahead, this::isOn));
    }
    if (triggers.any()) {
      OpEvent.Occurrence occurrence = OpEvents.in(fact);
      if (occurrence != null) {
        triggers.forEachMetBy(occurrence, trigger -> onMet(trigger, time));
      }
    }
  }

  /** Something has happened, even if nothing listened for the detail that would have told it. */
  public void onActivity(long time) {
    lastFact = Math.max(lastFact, time);
  }

  private void onFired(long time, FaultFired firing) {
    triggers.onFired(firing.fault());
    FaultInfo fault = scenario.faults().get(firing.fault());
    long hold = fault.plan().hold().by();
    if (settling != null && hold > 0 && (!firing.op().isNone() || fault.holdsOnlySome())) {
      settling.onHold(time, hold, namedTimes.latest(), scenario.settle());
    }
  }

  private void onMet(Trigger trigger, long time) {
    if (!namedTimes.isKnown(trigger.slot())) {
      resolve(trigger.slot(), time + Math.max(trigger.plus(), lookahead));
    }
  }

  @Override
  public void summarise(Hasher hasher) {
    for (int i = 0; i < triggers.all().size(); i++) {
      hasher.addExpiry(namedTimes.timeOf(triggers.all().get(i).slot()));
    }
  }
}
