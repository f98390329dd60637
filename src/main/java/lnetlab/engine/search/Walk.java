package lnetlab.engine.search;

import static java.util.Objects.requireNonNull;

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
import lnetlab.core.state.CopyOnWrite;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.engine.search.AddedFaults.Taken;
import lnetlab.engine.sim.World;
import lnetlab.host.IdleCheck;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.PreemptPoint;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.FactClass;
import lnetlab.net.NodeSet;
import lnetlab.net.Packet;
import lnetlab.net.PacketChooser;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.scenario.fault.Searching;
import lnetlab.scenario.plan.TimeSlot;
import org.jspecify.annotations.Nullable;

/**
 * One run of the timed model under a {@link Decider}.
 *
 * <p>To hold a packet, a completion or a thread, or to begin an outage, costs one fault. This asks
 * where faults begin, and {@link AddedFaults} asks when they end.
 */
public final class Walk implements History, PacketChooser, HostChooser {

  private static final long SILENCE = Time.MILLISECOND;
  private static final int STAGES = Stage.values().length;
  private static final int FIRST_THREAD_SUBJECT = Drivers.packets().size() * STAGES;

  /** The subjects of all questions are below this. */
  static final int SUBJECTS =
      FIRST_THREAD_SUBJECT + Drivers.preemptPoints().size() + FaultKind.values().length;

  /** The walk between two moves. */
  record Saved(
      World.Snapshot world,
      CopyOnWrite<Checker> checker,
      List<Taken> taken,
      PostedReceives receives,
      long[] trail,
      @Nullable VisitCounts passes,
      long now,
      long length) {}

  /** Sees each fact, with the class that the walk has looked up anyway. */
  @FunctionalInterface
  public interface Listener {
    void add(long time, int node, Fact fact, FactClass type);
  }

  private record Numbered(Fault fault, int number) {}

  private final SearchSpace space;
  private final World world;
  private final AddedFaults faults;
  private final Copier copier = new Copier();
  private final TransitionMarks trail = new TransitionMarks();
  private final Map<Numbered, FaultInfo> planned = new HashMap<>();
  private final Listener listener;
  private final boolean followsReceives;

  /** How often each place has been passed. Only a walk that is being written down counts. */
  private @Nullable VisitCounts passes;

  private Decider decider;
  private CopyOnWrite<Checker> checker;
  private PostedReceives receives = PostedReceives.NONE;
  private boolean justBegun;

  /** When the last move began. */
  private long before;

  private int budget;
  private long now = -1;
  private long stepTime;
  private int news;
  private long steps;
  private long cutShort;

  /** The steps of the present run. */
  private long length;

  private boolean uncompared;
  private @Nullable Violation regression;

  public Walk(SearchSpace space, Decider decider, Listener listener, boolean writtenDown) {
    this.space = space;
    this.decider = decider;
    this.listener = listener;
    passes = writtenDown || space.baseline() != null ? new VisitCounts() : null;
    budget = space.chaos().maxFaults();
    followsReceives = !space.onReceives().isEmpty();
    checker = new CopyOnWrite<>(new Checker(space.scenario(), false));
    world = new World(space.scenario(), this, this, this);
    faults = new AddedFaults(space, world);
  }

  /** Goes on to the end of the next instant in which something happens. False at the run's end. */
  public boolean move() {
    justBegun = false;
    before = now;
    intervene();
    news = 0;
    while (true) {
      long time = world.nextTime();
      if (news > 0 && time != stepTime) {
        now = stepTime;
        return true;
      }
      if (faults.releaseBetween(stepTime, time, decider)) {
        continue;
      }
      if (space.mostSteps().isPassedBy(length)) {
        cutShort++;
        return false;
      }
      if (time != Time.NEVER) {
        stepTime = time;
        steps++;
        length++;
        world.step();
      } else if (!faults.releaseAtLast(now, decider) && !world.scheduler().abandonTrigger()) {
        world.finish();
        uncompared = true;
        return false;
      }
    }
  }

  private void intervene() {
    if (faults.releaseAfter(now, decider)) {
      return;
    }
    if ((space.outages().isEmpty() && receives.all().isEmpty()) || !mayStrike(now + 1)) {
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
      int answer = offer(kind.getKey(), receives.all().size());
      if (answer > 0) {
        begin(
            new Injection.Outage(
                kind.getValue()
                    .apply(space.scenario().ops().name(receives.all().get(answer - 1).op())),
                false,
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
    justBegun = true;
    int slot = TimeSlot.FAULT_UNTIL.of(scenario.faults().size());
    FaultInfo added =
        planned.computeIfAbsent(
            new Numbered(outage.fault(), scenario.faults().size()),
            key -> scenario.planAsNext(key.fault()));
    Scenario longer = scenario.plus(added, now + 1);
    world.replan(longer);
    checker.own().replan(longer);
    faults.add(new Taken(outage, now + 1, slot, outage.latent()));
  }

  private boolean mayStrike(long time) {
    return taken().size() < budget && isOpenToFaults(time);
  }

  private boolean isOpenToFaults(long time) {
    return time >= space.chaos().at()
        && time < space.chaos().until()
        && (time < space.quietFrom() || checker.read().operations().anyOpen());
  }

  @Override
  public @Nullable Strike choose(Packet packet, Stage stage, boolean free) {
    int from = packet.from().node();
    int to = packet.to().node();
    int nth =
        passes == null ? 0 : passes.pass(packet.kind().toString(), from, to, stage, packet.op());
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

  @Override
  public boolean mayStall() {
    return !space.onThreads().isEmpty() && (passes != null || mayStrike(stepTime));
  }

  @Override
  public Hold stall(int node, PreemptPoint point, OpId op, boolean free) {
    int nth = passes == null ? 0 : passes.pass(point, node, node, null, op);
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
    int slot = TimeSlot.FAULT_RELEASE.of(space.scenario().faults().size() + taken().size());
    faults.add(new Taken(injection, stepTime, slot, false));
    return slot;
  }

  @Override
  public int next(int options) {
    return options == 1 ? 0 : decider.decide(Decider.Topic.PICK, 0, options, stepTime);
  }

  @Override
  public void add(long time, int node, Fact fact) {
    FactClass type = FactClass.of(fact);
    listener.add(time, node, fact, type);
    if (fact instanceof FixReached) {
      return;
    }
    // An event that only goes back into the replay queue is no news, so idle replays collapse.
    news +=
        type.counted(fact) == DriverFact.Counted.REPLAY
            ? -1
            : fact instanceof FaultFired
                    || fact instanceof FaultHidden
                    || fact instanceof IdleCheck.Answer
                ? 0
                : 1;
    if (fact instanceof FaultFired fired) {
      faults.onFired(fired.fault());
    }
    if (type.transition()) {
      trail.add((DriverFact.Transition) fact);
    }
    if (Checker.reads(fact, type)) {
      checker.own().add(time, node, fact);
    }
    if (followsReceives && space.chaos().nodes().contains(node)) {
      receives = receives.after(node, fact);
    }
  }

  /** Whether the last move did no more than begin an outage that has yet to strike anything. */
  boolean hasJustBegun() {
    return justBegun && taken().get(taken().size() - 1).unfelt();
  }

  /**
   * Whether the last move did not feel an outage. The two are then independent, and another
   * schedule has them in the other order. Across a silence that would not do, as timers count from
   * the start.
   */
  boolean beganTooEarly() {
    return faults.anyUnfelt() && !justBegun && now - before < SILENCE && isOpenToFaults(now + 1);
  }

  boolean isAtSilence() {
    return world.nextTime() - now >= SILENCE;
  }

  public void limitFaults(int most) {
    budget = most;
  }

  void follow(Decider other) {
    decider = other;
  }

  int faultsLeft() {
    return budget - taken().size();
  }

  /** Whether any fault that was added has yet to let go. */
  boolean isPending() {
    return faults.oldestInForce() != null;
  }

  /** The first violation. Against a baseline, only a regression counts, and only at the end. */
  public @Nullable Violation violation() {
    Baseline baseline = space.baseline();
    if (baseline == null) {
      List<Violation> violations = checker.read().violations();
      return violations.isEmpty() ? null : violations.get(0);
    }
    if (uncompared) {
      uncompared = false;
      regression = baseline.regressionIn(ScheduleWriter.withFaultsOf(this, space.scenario()));
    }
    return regression;
  }

  public Candidate candidate(long rank, int[] answers) {
    return new Candidate(
        trail.signatureOf(requireNonNull(violation())),
        taken().stream().map(fault -> fault.injection().sort()).sorted().toList(),
        budget,
        rank,
        answers);
  }

  List<Taken> taken() {
    return faults.all();
  }

  boolean isInForce(Taken fault) {
    return faults.isInForce(fault);
  }

  World world() {
    return world;
  }

  long now() {
    return now;
  }

  /** How many runs it gave up because they went on too long. */
  long cutShort() {
    return cutShort;
  }

  long steps() {
    return steps;
  }

  CopyOnWrite<Checker> checker() {
    return checker;
  }

  Saved save() {
    return new Saved(
        world.save(),
        checker.share(copier),
        taken(),
        receives,
        trail.save(),
        passes == null ? null : passes.copy(),
        now,
        length);
  }

  void restore(Saved saved) {
    world.restore(saved.world());
    checker = saved.checker().share(copier);
    faults.restore(saved.taken());
    receives = saved.receives();
    trail.restore(saved.trail());
    passes = saved.passes() == null ? null : saved.passes().copy();
    now = saved.now();
    length = saved.length();
    stepTime = Math.max(0, now);
    uncompared = false;
    regression = null;
  }
}
