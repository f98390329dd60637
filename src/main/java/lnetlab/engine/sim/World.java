package lnetlab.engine.sim;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.state.Copier;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.State;
import lnetlab.core.time.Agenda;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Engine;
import lnetlab.engine.run.FaultScheduler;
import lnetlab.host.Host;
import lnetlab.host.NodePlan;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostChooser;
import lnetlab.lnd.Effects;
import lnetlab.net.Delivery;
import lnetlab.net.PacketChooser;
import lnetlab.net.Port;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Every node and port of a scenario, on one agenda. */
public final class World implements Environment, Engine {
  /** The world between two steps. Parts are shared with it until they are next stepped. */
  public static final class Snapshot {
    private final @Nullable Host[] hosts;
    private final Durable[] durables;
    private final Port[] ports;
    private final Agenda.Contents agenda;
    private final FaultScheduler scheduler;

    private Snapshot(World world) {
      hosts = world.hosts.clone();
      durables = world.durables.clone();
      ports = world.ports.clone();
      agenda = world.agenda.contents();
      scheduler = world.copier.copy(world.scheduler);
    }
  }

  private final HostChooser chooser;
  private final @Nullable Host[] hosts;
  private final Durable[] durables;
  private final Port[] ports;
  private final boolean[] hostShared;
  private final boolean[] portShared;
  private final History history;
  private final Agenda agenda = new Agenda();
  private final Effects effects = new Effects();
  private final Copier copier = new Copier();
  private FaultScheduler scheduler;

  public World(Scenario scenario, History history) {
    this(scenario, history, PacketChooser.NONE, HostChooser.NONE);
  }

  public World(
      Scenario scenario, History history, PacketChooser packetChooser, HostChooser hostChooser) {
    int nodes = scenario.nodes().size();
    this.history = history;
    chooser = hostChooser;
    hosts = new Host[nodes];
    durables = new Durable[nodes];
    ports = new Port[nodes];
    hostShared = new boolean[nodes];
    portShared = new boolean[nodes];
    scheduler = new FaultScheduler(scenario, this);
    Arrays.setAll(durables, node -> new Durable(new long[0]));
    Arrays.setAll(ports, node -> new Port(node, scenario.fabric(), this, packetChooser));
  }

  public FaultScheduler scheduler() {
    return scheduler;
  }

  public Agenda agenda() {
    return agenda;
  }

  /** A node to look at between two steps, or null while it is off. */
  public @Nullable Host host(int node) {
    return ownHost(node);
  }

  /** The time of the next step, or never if there is none. */
  public long nextTime() {
    return scheduler.nextTime(agenda.nextTime());
  }

  /** Takes up to this many steps, and gives false once the run is over. */
  public boolean run(int steps) {
    for (int taken = 0; taken < steps; taken++) {
      if (nextTime() != Time.NEVER) {
        step();
      } else if (!scheduler.abandonTrigger()) {
        finish();
        return false;
      }
    }
    return true;
  }

  public void runToEnd() {
    boolean going = true;
    while (going) {
      going = run(Integer.MAX_VALUE);
    }
  }

  public void step() {
    if (scheduler.nextEdge() <= agenda.nextTime()) {
      scheduler.advance(scheduler.nextEdge());
      return;
    }
    Event event = agenda.take();
    int node = event.node();
    if (event.isOnPort()) {
      ownPort(node).step(event);
      return;
    }
    Host host = ownHost(node);
    if (host != null) {
      host.step(event, effects);
      return;
    }
    Event bounced = Port.bounce(event);
    if (bounced != null) {
      schedule(bounced);
    }
  }

  /** Has the nodes account for what they hold, if the run ended for want of things to do. */
  public void finish() {
    if (scheduler.isSettled(agenda.nextTime())) {
      long time = scheduler.auditTime();
      for (int node = 0; node < hosts.length; node++) {
        Host host = ownHost(node);
        if (host != null) {
          host.audit(time, effects);
        }
      }
    }
  }

  /** Takes on a scenario with more faults than the one that is running. */
  public void replan(Scenario longer) {
    for (int node = 0; node < hosts.length; node++) {
      ownPort(node).replan(longer.fabric());
      Host host = ownHost(node);
      if (host != null) {
        host.replan(longer.plans().get(node));
      }
    }
    scheduler.replan(longer);
  }

  public Snapshot save() {
    Arrays.fill(hostShared, true);
    Arrays.fill(portShared, true);
    return new Snapshot(this);
  }

  public void restore(Snapshot snapshot) {
    System.arraycopy(snapshot.hosts, 0, hosts, 0, hosts.length);
    System.arraycopy(snapshot.durables, 0, durables, 0, hosts.length);
    System.arraycopy(snapshot.ports, 0, ports, 0, hosts.length);
    Arrays.fill(hostShared, true);
    Arrays.fill(portShared, true);
    agenda.restore(snapshot.agenda);
    scheduler = copier.copy(snapshot.scheduler);
  }

  /** All of the world's state but the agenda. */
  public List<State> parts() {
    return Stream.<State[]>of(hosts, durables, ports, new State[] {scheduler})
        .flatMap(Stream::of)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Hashes the nodes, the ports and the conductor. The agenda is the caller's to hash. */
  public void hashParts(Hasher hasher) {
    for (int node = 0; node < hosts.length; node++) {
      hasher
          .relativeTo(hasher.origin())
          .addWhole(hosts[node])
          .addWhole(durables[node])
          .addWhole(ports[node]);
    }
    hasher.addWhole(scheduler);
  }

  private @Nullable Host ownHost(int node) {
    if (hostShared[node]) {
      hostShared[node] = false;
      durables[node] = copier.afresh().copy(durables[node]);
      Host shared = hosts[node];
      hosts[node] = shared == null ? null : copier.copy(shared);
    }
    return hosts[node];
  }

  private Port ownPort(int node) {
    if (portShared[node]) {
      portShared[node] = false;
      ports[node] = copier.copy(ports[node]);
    }
    return ports[node];
  }

  @Override
  public void add(long time, int node, Fact fact) {
    history.add(time, node, fact);
    scheduler.observe(time, node, fact);
  }

  @Override
  public void schedule(Event event) {
    agenda.add(event, scheduler.namedTimes());
  }

  @Override
  public NamedTimes namedTimes() {
    return scheduler.namedTimes();
  }

  @Override
  public void timesChanged() {
    agenda.unpark(scheduler.namedTimes());
  }

  @Override
  public void powerOn(NodePlan plan, int boot, long now) {
    ownHost(plan.node());
    hosts[plan.node()] = new Host(plan, boot, now, durables[plan.node()], this, chooser, effects);
  }

  @Override
  public void powerOff(int node) {
    hosts[node] = null;
    agenda.removeIf(event -> Delivery.diesWith(node, event));
  }
}
