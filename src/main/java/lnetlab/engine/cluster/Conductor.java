package lnetlab.engine.cluster;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import lnetlab.core.history.Fact;
import lnetlab.core.time.Agenda;
import lnetlab.core.time.Event;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Engine;
import lnetlab.engine.run.FaultScheduler;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.ResultCollector;
import lnetlab.fabric.wire.JvmControl;
import lnetlab.fabric.wire.Role;
import lnetlab.fabric.wire.Window;
import lnetlab.host.NodeMessage;
import lnetlab.host.NodePlan;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Progress;
import lnetlab.lnd.DriverView;
import lnetlab.net.Delivery;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Runs a scenario on a {@link ClusterJvms}. It finds the earliest pending event, grants a window as
 * long as the least latency, and waits for every fabric member to close it.
 */
public final class Conductor implements Engine {
  /** Says how the scenario goes on when a node's JVM is lost in mid-window. */
  public interface Losses {
    /** The scenario with a power-off of the node at this time. */
    Scenario withPowerOff(int node, long at);
  }

  private final ClusterJvms jvms;
  private final ResultCollector collector;
  private final FaultScheduler scheduler;
  private final List<String> members = new ArrayList<>();

  /** Events for nodes that began here or on a member other than the node's own. */
  private final Agenda mail = new Agenda();

  private final UnreadReports unread = new UnreadReports();
  private final boolean hasFileIo;
  private final boolean detailed;

  // What the next grant must say.
  private final Map<Integer, NodeMessage.Boot> boots = new TreeMap<>();
  private final List<Window.Power> power = new ArrayList<>();
  private final List<Window.Instruction> instructions = new ArrayList<>();
  private boolean timesChanged = true;
  private boolean planChanged;
  private long fabricNext = Time.NEVER;
  private @Nullable Losses losses;

  public Conductor(Scenario scenario, ClusterJvms jvms, ResultCollector collector) {
    this.jvms = jvms;
    this.collector = collector;
    scheduler = new FaultScheduler(scenario, this);
    detailed = collector.wantsDetail() || scheduler.awaitsTriggers();
    hasFileIo = scenario.hasFileIo();
  }

  /** Gets every JVM started, and the fabric's cluster formed. */
  public void assemble(Progress progress) {
    Scenario scenario = scheduler.scenario();
    List<Launcher.Participant> participants = jvms.allParticipants();
    participants.forEach(jvms::provide);
    for (int i = 0; i < participants.size(); i++) {
      progress.report("Starting JVMs", i, participants.size());
      String address = jvms.awaitAddress(participants.get(i));
      if (i < scenario.members()) {
        members.add(address);
      }
    }
    for (int member = 0; member < members.size(); member++) {
      jvms.send(
          members.get(member),
          new JvmControl.FabricSetup(members, member, scenario.nodes().size(), scenario.fabric()));
    }
    for (int ready = 0; ready < members.size(); ready++) {
      progress.report("Forming the fabric", ready, members.size());
      jvms.awaitFabricReady();
    }
  }

  public Outcome runToEnd(Progress progress) {
    do {
      for (long start = nextTime(); start != Time.NEVER; start = nextTime()) {
        runWindow(start, Time.NEVER);
        collector.report(progress);
      }
    } while (scheduler.abandonTrigger());
    return conclude();
  }

  /** Ends the run where it stands. */
  public Outcome conclude() {
    spreadNews();
    readReports();
    if (scheduler.conclude(nextEvent())) {
      instructEveryNode(node -> new NodeMessage.Audit(scheduler.auditTime()));
      exchange(0, 0);
      readReports();
      if (!jvms.lostNodes().isEmpty()) {
        throw new EmulatorFailure("a node's JVM was lost while the run was ending");
      }
    }
    return collector.conclude(scheduler, "cluster", jvms.processes());
  }

  public FaultScheduler scheduler() {
    return scheduler;
  }

  /** From now on, losing a node's JVM is a power-off, and not a failure. */
  public void outliveNodes(Losses handler) {
    losses = handler;
    scheduler.neverSettle();
    jvms.outliveNodes();
  }

  /** Takes on a scenario that differs only from the end of the last window on. */
  public void replan(Scenario longer) {
    planChanged = true;
    collector.replan(longer);
    scheduler.replan(longer);
  }

  /** The driver of a node between two windows, or null if the node is off or lost. */
  public @Nullable DriverView inspect(int node) {
    spreadNews();
    instructions.add(new Window.Instruction(node, new NodeMessage.Inspect()));
    exchange(0, 0);
    return unread.view();
  }

  /** The time of the next edge or event, even if a scripted run would be over before it. */
  public long nextStart() {
    spreadNews();
    return Math.min(nextEvent(), scheduler.nextEdge());
  }

  private long nextTime() {
    spreadNews();
    return scheduler.nextTime(nextEvent());
  }

  /**
   * A newly known named time can make a parked event the next one, so everyone must hear it first.
   */
  private void spreadNews() {
    if (timesChanged) {
      List<NodePlan> plans = scheduler.scenario().plans();
      instructEveryNode(
          node ->
              new NodeMessage.Update(scheduler.namedTimes(), planChanged ? plans.get(node) : null));
      exchange(0, 0);
    }
  }

  private long nextEvent() {
    return Math.min(fabricNext, mail.nextTime());
  }

  /** Runs one window, which ends no later than the limit, and gives its end. */
  public long runWindow(long start, long limit) {
    if (scheduler.nextEdge() == start) {
      readReports();
      scheduler.advance(start);
    }
    boots.forEach(
        (node, boot) -> {
          power.add(new Window.Power(node, jvms.awaitAddress(jvms.participant(Role.NODE, node))));
          instructions.add(new Window.Instruction(node, boot));
        });
    boots.clear();
    long end =
        Math.min(start + scheduler.lookahead(), Math.min(scheduler.nextEdge(), scheduler.end()));
    exchange(start, Math.min(end, limit));
    return Math.min(end, limit);
  }

  private void instructEveryNode(IntFunction<NodeMessage> message) {
    IntStream.range(0, scheduler.scenario().nodes().size())
        .filter(scheduler::isOn)
        .forEach(node -> instructions.add(new Window.Instruction(node, message.apply(node))));
  }

  /**
   * Grants a window and takes in its history. One that ends at 0 runs nothing, and only informs.
   */
  private void exchange(long start, long end) {
    grant(end);
    readReports();
    List<Integer> lost = new ArrayList<>();
    fabricNext = Time.NEVER;
    for (int left = members.size(); left > 0; left--) {
      Window.Closed closed = awaitClosed();
      fabricNext = Math.min(fabricNext, closed.next());
      unread.add(closed);
      lost.addAll(closed.lost());
      closed.mail().forEach(this::schedule);
    }
    // The fabric ran this window as if these nodes had been off, so the scenario must say so too.
    if (end > 0 && !lost.isEmpty()) {
      lost.forEach(node -> replan(requireNonNull(losses).withPowerOff(node, start)));
      scheduler.advance(start);
    }
    if (historySteers()) {
      readReports();
    }
  }

  /**
   * Whether a window's facts can change the next window, through a trigger, the store or a live
   * cluster's user. If not, they are read while the next one runs.
   */
  private boolean historySteers() {
    return losses != null || hasFileIo || scheduler.awaitsTriggers();
  }

  private void readReports() {
    unread.readInto(this);
    scheduler.onActivity(unread.lastDetail());
  }

  private Window.Closed awaitClosed() {
    while (true) {
      for (int node : jvms.lostNodes()) {
        jvms.send(members.get(node % members.size()), new Window.Lost(node));
      }
      if (jvms.receive() instanceof Window.Closed closed) {
        return closed;
      }
    }
  }

  /**
   * A lone member knows of every event, so it needs the conductor only where the scenario steps in.
   */
  private void grant(long end) {
    List<Event> due = new ArrayList<>();
    while (mail.nextTime() < end) {
      due.add(mail.take());
    }
    long limit =
        end > 0 && members.size() == 1 && !historySteers()
            ? Math.min(scheduler.undisturbedUntil(), mail.nextTime())
            : 0;
    for (int member = 0; member < members.size(); member++) {
      jvms.send(
          members.get(member),
          new Window.Grant(
              end,
              limit,
              timesChanged ? scheduler.namedTimes() : null,
              planChanged ? scheduler.scenario().fabric() : null,
              shareOf(member, power, Window.Power::node),
              shareOf(member, instructions, Window.Instruction::node),
              shareOf(member, due, Event::node)));
    }
    power.clear();
    instructions.clear();
    timesChanged = false;
    planChanged = false;
  }

  private <T> List<T> shareOf(int member, List<T> all, Function<T, Integer> node) {
    return all.isEmpty()
        ? List.of()
        : all.stream().filter(item -> node.apply(item) % members.size() == member).toList();
  }

  @Override
  public void add(long time, int node, Fact fact) {
    collector.add(time, node, fact);
    scheduler.observe(time, node, fact);
  }

  @Override
  public void powerOn(NodePlan plan, int boot, long now) {
    jvms.provide(jvms.participant(Role.NODE, plan.node()));
    boots.put(
        plan.node(),
        new NodeMessage.Boot(
            plan, boot, now, unread.durableOf(plan.node()), scheduler.namedTimes(), detailed));
  }

  @Override
  public void powerOff(int node) {
    jvms.powerOff(jvms.participant(Role.NODE, node));
    boots.remove(node);
    power.add(new Window.Power(node, null));
    mail.removeIf(event -> Delivery.diesWith(node, event));
  }

  @Override
  public void schedule(Event event) {
    mail.add(event, scheduler.namedTimes());
  }

  @Override
  public void timesChanged() {
    timesChanged = true;
    mail.unpark(scheduler.namedTimes());
  }
}
