package lnetlab.engine.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import lnetlab.check.Checker;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.FaultHidden;
import lnetlab.core.history.FixReached;
import lnetlab.core.history.History;
import lnetlab.core.state.Copier;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.World;
import lnetlab.fault.Fault;
import lnetlab.fault.FaultKind;
import lnetlab.fault.Searching;
import lnetlab.host.RunFact;
import lnetlab.host.Survey;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.PreemptPoint;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.FactClass;
import lnetlab.lnd.NicFact;
import lnetlab.net.NodeSet;
import lnetlab.net.Packet;
import lnetlab.net.PacketChooser;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import lnetlab.plan.TimeSlot;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * One run of the timed model under a {@link Decider}.
 *
 * <p>To hold a packet, a completion or a thread, or to begin an outage, costs one fault. The held
 * thing waits for a named time, just as under a trigger. After any instant in which something
 * happened, the decider may set that named time to a nanosecond later. With nothing else left, it
 * lets go after the longest delay. So every walk is a schedule that a scenario file can state.
 *
 * <p>A site always has something left, since its routers are checked. There a fault lets go once it
 * has lasted the longest delay, and the site begins to settle when the last one has.
 */
final class Walk implements History, PacketChooser, HostChooser {

  private static final int STAGES = Stage.values().length;
  private static final int FIRST_THREAD_SUBJECT = Drivers.packets().size() * STAGES;

  /** The subjects of all questions are below this. */
  static final int SUBJECTS =
      FIRST_THREAD_SUBJECT + Drivers.preemptPoints().size() + FaultKind.values().length;

  /** A fault that was added, and the named time that ends it. */
  record Taken(Injection injection, long at, int slot) {
    boolean lasts() {
      return !(injection instanceof Injection.Outage outage) || outage.lasts();
    }
  }

  /** A tagged receive that is posted. */
  record Receive(int node, int tn, OpId op) {}

  /** A place that packets or threads pass. With no operation, it stands for those of all. */
  private record Passage(Object what, int from, int to, @Nullable Stage stage, OpId op) {}

  /** The walk between two moves. */
  record Saved(
      World.Snapshot world,
      Checker checker,
      List<Taken> taken,
      List<Receive> receives,
      long[] trail,
      @Nullable Map<Passage, Integer> passes,
      long now) {}

  private final SearchSpace space;
  private final World world;
  private final Copier copier = new Copier();
  private final TransitionMarks trail = new TransitionMarks();
  private final History listener;
  private final boolean followsReceives;

  /** How often each place has been passed. Only a walk that is being written down counts. */
  private @Nullable Map<Passage, Integer> passes;

  private Decider decider;
  private Checker checker;
  private boolean checkerShared;
  private List<Taken> taken = List.of();

  private List<Receive> receives = List.of();

  private int budget;
  private long now = -1;
  private long stepTime;
  private int news;
  private long steps;
  private boolean uncompared;
  private @Nullable Violation regression;

  Walk(SearchSpace space, Decider decider, History listener, boolean writtenDown) {
    this.space = space;
    this.decider = decider;
    this.listener = listener;
    passes = writtenDown || space.baseline() != null ? new HashMap<>() : null;
    budget = space.chaos().maxFaults();
    followsReceives = !space.onReceives().isEmpty();
    checker = new Checker(space.scenario(), false);
    world = new World(space.scenario(), this, this, this);
  }

  /** Goes on to the end of the next instant in which something happens. False at the run's end. */
  boolean move() {
    intervene();
    news = 0;
    while (true) {
      long time = world.nextTime();
      if (news > 0 && time != stepTime) {
        now = stepTime;
        return true;
      }
      if (space.longestHold() != Time.NEVER && releaseOverdue(time)) {
        continue;
      }
      if (time != Time.NEVER) {
        stepTime = time;
        steps++;
        world.step();
      } else if (!releaseAtLast() && !world.scheduler().abandonTrigger()) {
        world.finish();
        uncompared = true;
        return false;
      }
    }
  }

  private void intervene() {
    boolean holds = !space.outages().isEmpty() || !world.agenda().parked().isEmpty();
    for (int number = 0; holds && number < taken.size(); number++) {
      if (isHolding(taken.get(number), now)
          && decider.decide(Decider.Topic.RELEASE, number, 2, now) == 1) {
        release(taken.get(number), now + 1);
        return;
      }
    }
    if ((space.outages().isEmpty() && receives.isEmpty()) || !mayStrike(now + 1)) {
      return;
    }
    for (Map.Entry<FaultKind, List<Injection.Outage>> kind : space.outages().entrySet()) {
      int answer = offer(kind.getKey(), kind.getValue().size());
      if (answer > 0) {
        begin(kind.getValue().get(answer - 1));
        return;
      }
    }
    for (Map.Entry<FaultKind, Function<String, Fault>> kind : space.onReceives().entrySet()) {
      int answer = offer(kind.getKey(), receives.size());
      if (answer > 0) {
        begin(
            new Injection.Outage(
                kind.getValue().apply(space.scenario().ops().name(receives.get(answer - 1).op())),
                false,
                0));
        return;
      }
    }
  }

  private int offer(FaultKind kind, int options) {
    return options == 0
        ? 0
        : decider.decide(Decider.Topic.OUTAGE, kind.ordinal(), options + 1, now);
  }

  private void begin(Injection.Outage outage) {
    Scenario scenario = world.scheduler().scenario();
    taken =
        Injection.plus(
            taken, new Taken(outage, now + 1, TimeSlot.FAULT_UNTIL.of(scenario.faults().size())));
    Scenario longer = scenario.plus(outage.fault(), now + 1);
    world.replan(longer);
    ownChecker().replan(longer);
    settleFrom(now + 1);
  }

  private void release(Taken fault, long time) {
    world.scheduler().resolve(fault.slot(), time);
    settleFrom(time);
  }

  /** A site settles just as it would if its file had stated all these times. */
  private void settleFrom(long time) {
    world.scheduler().settleFrom(oldestInForce() == null ? time : Time.NEVER);
  }

  private @Nullable Taken oldestInForce() {
    for (int i = 0; i < taken.size(); i++) {
      if (isInForce(taken.get(i))) {
        return taken.get(i);
      }
    }
    return null;
  }

  /** Whether the fault has an end that is still to be chosen. */
  boolean isInForce(Taken fault) {
    return fault.lasts() && !world.namedTimes().isKnown(fault.slot());
  }

  /** Ends a fault that would have lasted too long by this time, if there is one. */
  private boolean releaseOverdue(long time) {
    Taken oldest = oldestInForce();
    if (oldest == null || time - oldest.at() < space.longestHold()) {
      return false;
    }
    release(oldest, oldest.at() + space.longestHold());
    return true;
  }

  private Checker ownChecker() {
    checker = checkerShared ? copier.afresh().copy(checker) : checker;
    checkerShared = false;
    return checker;
  }

  private boolean releaseAtLast() {
    List<Taken> holding = new ArrayList<>(taken);
    holding.removeIf(fault -> !isHolding(fault, Time.NEVER));
    if (holding.isEmpty()) {
      return false;
    }
    long time = Math.max(now, world.scheduler().auditTime()) + space.chaos().maxDelay();
    release(holding.get(next(holding.size())), time);
    return true;
  }

  /** Whether the fault holds something that would otherwise have happened by this time. */
  private boolean isHolding(Taken fault, long time) {
    if (fault.injection() instanceof Injection.Outage) {
      return fault.at() <= time && isInForce(fault);
    }
    List<Event> parked = world.agenda().parked();
    for (int i = 0; i < parked.size(); i++) {
      if (parked.get(i).slot() == fault.slot()) {
        return parked.get(i).time() <= time;
      }
    }
    return false;
  }

  private boolean mayStrike(long time) {
    return taken.size() < budget
        && time >= space.chaos().at()
        && time < space.chaos().until()
        && (time < space.quietFrom() || checker.operations().anyOpen());
  }

  @Override
  public @Nullable Strike choose(Packet packet, Stage stage, boolean free) {
    int from = packet.from().node();
    int to = packet.to().node();
    int nth =
        passes == null ? 0 : pass(passes, packet.kind().toString(), from, to, stage, packet.op());
    List<Searching.PacketChoice> choices = requireNonNull(space.onPackets().get(stage));
    int options = choices.size();
    NodeSet nodes = space.chaos().nodes();
    if (!free
        || options == 0
        || !mayStrike(stepTime)
        || !(nodes.contains(from) || nodes.contains(to))) {
      return null;
    }
    int answer =
        decider.decide(
            Decider.Topic.STRIKE,
            packet.kind().ordinal() * STAGES + stage.ordinal(),
            options + 1,
            stepTime);
    if (answer == 0) {
      return null;
    }
    Searching.PacketChoice choice = choices.get(answer - 1);
    return choice
        .strike()
        .apply(
            take(new Injection.OnPacket(choice, packet.op(), packet.kind(), from, to, stage, nth)));
  }

  /** Counts a pass, and gives its number as the {@code nth} of a fault would count it. */
  private static int pass(
      Map<Passage, Integer> passes, Object what, int from, int to, @Nullable Stage stage, OpId op) {
    int ofAll = passes.merge(new Passage(what, from, to, stage, OpId.NONE), 1, Integer::sum);
    return op.isNone()
        ? ofAll
        : passes.merge(new Passage(what, from, to, stage, op), 1, Integer::sum);
  }

  @Override
  public boolean mayStall() {
    return !space.onThreads().isEmpty() && (passes != null || mayStrike(stepTime));
  }

  @Override
  public Hold stall(int node, PreemptPoint point, OpId op, boolean free) {
    int nth = passes == null ? 0 : pass(passes, point, node, node, null, op);
    List<Searching.ThreadSpelling> ways = space.onThreads();
    int answer =
        free && !ways.isEmpty() && mayStrike(stepTime) && space.chaos().nodes().contains(node)
            ? decider.decide(
                Decider.Topic.STRIKE,
                FIRST_THREAD_SUBJECT + point.ordinal(),
                ways.size() + 1,
                stepTime)
            : 0;
    return answer == 0
        ? Hold.NONE
        : Hold.until(take(new Injection.OnThread(ways.get(answer - 1), node, point, op, nth)));
  }

  private int take(Injection injection) {
    int slot = TimeSlot.FAULT_RELEASE.of(space.scenario().faults().size() + taken.size());
    taken = Injection.plus(taken, new Taken(injection, stepTime, slot));
    settleFrom(stepTime);
    return slot;
  }

  @Override
  public int next(int options) {
    return options == 1 ? 0 : decider.decide(Decider.Topic.PICK, 0, options, stepTime);
  }

  @Override
  public void add(long time, int node, Fact fact) {
    listener.add(time, node, fact);
    if (fact instanceof FixReached) {
      return;
    }
    // An event that only goes back into the replay queue is no news, so idle replays collapse.
    FactClass type = FactClass.of(fact);
    news +=
        type.counted(fact) == DriverFact.Counted.REPLAY
            ? -1
            : fact instanceof FaultFired
                    || fact instanceof FaultHidden
                    || fact instanceof Survey.Answer
                ? 0
                : 1;
    if (type.transition()) {
      trail.add((DriverFact.Transition) fact);
    } else if (Checker.reads(fact)) {
      ownChecker().add(time, node, fact);
    }
    if (followsReceives) {
      followReceives(node, fact);
    }
  }

  private void followReceives(int node, Fact fact) {
    if (fact instanceof NicFact.ReceivePosted posted
        && !posted.op().isNone()
        && space.chaos().nodes().contains(node)) {
      receives = Injection.plus(receives, new Receive(node, posted.tn(), posted.op()));
    } else if (fact instanceof NicFact.ReceiveMatched
        || fact instanceof NicFact.ReceiveWithdrawn
        || fact instanceof RunFact.PoweredOff) {
      int tn =
          fact instanceof NicFact.ReceiveMatched matched
              ? matched.tn()
              : fact instanceof NicFact.ReceiveWithdrawn withdrawn ? withdrawn.tn() : -1;
      receives =
          receives.stream()
              .filter(receive -> receive.node() != node || (tn >= 0 && receive.tn() != tn))
              .toList();
    }
  }

  void limitFaults(int most) {
    budget = most;
  }

  void follow(Decider other) {
    decider = other;
  }

  int faultsLeft() {
    return budget - taken.size();
  }

  /** Whether any fault that was added has yet to let go. */
  boolean isPending() {
    for (int i = 0; i < taken.size(); i++) {
      if (!world.namedTimes().isKnown(taken.get(i).slot())) {
        return true;
      }
    }
    return false;
  }

  /** The first violation. Against a baseline, only a regression counts, and only at the end. */
  @Nullable Violation violation() {
    Baseline baseline = space.baseline();
    if (baseline == null) {
      return checker.violations().isEmpty() ? null : checker.violations().get(0);
    }
    if (uncompared) {
      uncompared = false;
      regression = baseline.regressionIn(ScheduleWriter.withFaultsOf(this, space.scenario()));
    }
    return regression;
  }

  Candidate candidate(long rank, int[] answers) {
    return new Candidate(
        trail.signatureOf(requireNonNull(violation())),
        taken.stream().map(fault -> fault.injection().sort()).sorted().toList(),
        budget,
        rank,
        answers);
  }

  List<Taken> taken() {
    return taken;
  }

  World world() {
    return world;
  }

  long now() {
    return now;
  }

  long steps() {
    return steps;
  }

  Checker checker() {
    return checker;
  }

  Saved save() {
    checkerShared = true;
    return new Saved(
        world.save(),
        checker,
        taken,
        receives,
        trail.save(),
        passes == null ? null : Map.copyOf(passes),
        now);
  }

  void restore(Saved saved) {
    world.restore(saved.world());
    checker = saved.checker();
    checkerShared = true;
    taken = saved.taken();
    receives = saved.receives();
    trail.restore(saved.trail());
    passes = saved.passes() == null ? null : new HashMap<>(saved.passes());
    now = saved.now();
    uncompared = false;
    regression = null;
  }
}
