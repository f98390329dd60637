package lnetlab.sim;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.conduct.Director;
import lnetlab.conduct.Machinery;
import lnetlab.hash.Copier;
import lnetlab.hash.Hasher;
import lnetlab.hash.State;
import lnetlab.history.Fact;
import lnetlab.history.History;
import lnetlab.host.Host;
import lnetlab.host.NodePlan;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostChooser;
import lnetlab.kernel.HostFact;
import lnetlab.link.Delivery;
import lnetlab.link.PacketChooser;
import lnetlab.link.Port;
import lnetlab.scenario.Scenario;
import lnetlab.time.Agenda;
import lnetlab.time.Environment;
import lnetlab.time.Event;
import lnetlab.time.Moments;
import lnetlab.time.Time;
import org.jspecify.annotations.Nullable;

/** Every node and port of a scenario, on one agenda. */
public final class World implements Environment, Machinery {
  /** The world between two steps. Parts are shared with it until they are next stepped. */
  public static final class Snapshot {
    private final @Nullable Host[] hosts;
    private final Durable[] durables;
    private final Port[] ports;
    private final Agenda.Contents agenda;
    private final Director director;

    private Snapshot(World world) {
      hosts = world.hosts.clone();
      durables = world.durables.clone();
      ports = world.ports.clone();
      agenda = world.agenda.contents();
      director = world.copier.copy(world.director);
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
  private final Copier copier = new Copier();
  private Director director;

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
    director = new Director(scenario, this);
    Arrays.setAll(durables, node -> new Durable(new long[0]));
    Arrays.setAll(ports, node -> new Port(node, scenario.fabric(), this, packetChooser));
  }

  public Director director() {
    return director;
  }

  public Agenda agenda() {
    return agenda;
  }

  /** The time of the next step, or never if there is none. */
  public long nextTime() {
    return director.nextTime(agenda.nextTime());
  }

  /** Takes up to this many steps, and gives false once the run is over. */
  public boolean run(int steps) {
    for (int taken = 0; taken < steps; taken++) {
      if (nextTime() != Time.NEVER) {
        step();
      } else if (!director.abandonTrigger()) {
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
    if (director.nextEdge() <= agenda.nextTime()) {
      director.advance(director.nextEdge());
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
      host.step(event);
      return;
    }
    Event bounced = Port.bounce(event);
    if (bounced != null) {
      schedule(bounced);
    }
  }

  /** Has the nodes account for what they hold, if the run ended for want of things to do. */
  public void finish() {
    if (director.isSettled(agenda.nextTime())) {
      for (int node = 0; node < hosts.length; node++) {
        Host host = hosts[node];
        HostFact.Audited audit = host == null ? null : host.audit().orElse(null);
        if (audit != null) {
          add(director.lastFact(), node, audit);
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
    director.replan(longer);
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
    director = copier.copy(snapshot.director);
  }

  /** All of the world's state but the agenda. */
  public List<State> parts() {
    return Stream.<State[]>of(hosts, durables, ports, new State[] {director})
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
    hasher.addWhole(director);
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
    director.observe(time, node, fact);
  }

  @Override
  public void schedule(Event event) {
    agenda.add(event, director.moments());
  }

  @Override
  public Moments moments() {
    return director.moments();
  }

  @Override
  public void momentsChanged() {
    agenda.unpark(director.moments());
  }

  @Override
  public void powerOn(NodePlan plan, int boot, long now) {
    ownHost(plan.node());
    hosts[plan.node()] = new Host(plan, boot, now, durables[plan.node()], this, chooser);
  }

  @Override
  public void powerOff(int node) {
    hosts[node] = null;
    agenda.removeIf(event -> Delivery.diesWith(node, event));
  }
}
