package lnetlab.engine.sim;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.core.state.Copier;
import lnetlab.core.state.CopyOnWrite;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.State;
import lnetlab.core.time.Agenda;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Engine;
import lnetlab.engine.run.FaultScheduler;
import lnetlab.host.Node;
import lnetlab.host.NodePlan;
import lnetlab.host.Stepper;
import lnetlab.kernel.Alarm;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostChooser;
import lnetlab.lnd.DriverView;
import lnetlab.net.Delivery;
import lnetlab.net.FabricPlan;
import lnetlab.net.PacketChooser;
import lnetlab.net.Port;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** Every node and port of a scenario, on one agenda. */
public final class World implements Environment, Engine {
  /** The world between two steps. Parts are shared with it until they are next stepped. */
  public static final class Snapshot {
    private final Place[] places;
    private final Agenda.Contents agenda;
    private final FaultScheduler scheduler;

    private Snapshot(World world) {
      places = new Place[world.places.length];
      world.share(world.places, places);
      agenda = world.agenda.contents();
      scheduler = world.copier.copy(world.scheduler);
    }
  }

  /**
   * A node and its port.
   *
   * @param host absent while the power is off
   * @param durable what the next boot starts from, or null while the host has it
   */
  private record Place(
      @Nullable CopyOnWrite<Node> host, @Nullable Durable durable, CopyOnWrite<Port> port) {
    Place share(Copier copier) {
      return new Place(host == null ? null : host.share(copier), durable, port.share(copier));
    }
  }

  private final HostChooser chooser;
  private final Place[] places;
  private final History history;
  private final Agenda agenda = new Agenda();
  private final Stepper stepper = new Stepper();
  private final Copier copier = new Copier();
  private final boolean detailed;

  /**
   * Present if nothing can ever strike a packet, so that most need not wait for their port's turn.
   */
  private final @Nullable FabricPlan plainFabric;

  private FaultScheduler scheduler;

  public World(Scenario scenario, History history) {
    this(scenario, history, PacketChooser.NONE, HostChooser.NONE);
  }

  public World(
      Scenario scenario, History history, PacketChooser packetChooser, HostChooser hostChooser) {
    int nodes = scenario.nodes().size();
    this.history = history;
    chooser = hostChooser;
    plainFabric =
        packetChooser.equals(PacketChooser.NONE) && scenario.fabric().isPlain()
            ? scenario.fabric()
            : null;
    places = new Place[nodes];
    scheduler = new FaultScheduler(scenario, this);
    detailed = history.wantsDetail() || scheduler.awaitsTriggers();
    Arrays.setAll(
        places,
        node ->
            new Place(
                null,
                new Durable(Durable.Saved.NOTHING),
                new CopyOnWrite<>(new Port(node, scenario.fabric(), this, packetChooser))));
  }

  public FaultScheduler scheduler() {
    return scheduler;
  }

  public Agenda agenda() {
    return agenda;
  }

  /** A node to look at between two steps, or null while it is off. */
  public @Nullable Node host(int node) {
    return ownHost(node);
  }

  /** What the drivers of a node that is on hold now. */
  public DriverView view(Node host) {
    stepper.describe(host);
    return host.view();
  }

  /** The time of the next step, or never if there is none. */
  public long nextTime() {
    return scheduler.nextTime(agenda.nextTime());
  }

  /** The node on which the next step fires a timer, if that is at this time. */
  public int nodeWithTimerAt(long time) {
    Event next = agenda.peek();
    if (next == null || next.time() != time || !(next.action() instanceof Alarm)) {
      return History.NO_NODE;
    }
    CopyOnWrite<Node> host = places[next.node()].host();
    return host != null && host.read().nextTimer() <= time ? next.node() : History.NO_NODE;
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

  /** Runs for up to this many steps, and gives whether that reached the end. */
  public boolean endsWithin(long steps) {
    for (long left = steps; left > 0; left -= Integer.MAX_VALUE) {
      if (!run((int) Math.min(left, Integer.MAX_VALUE))) {
        return true;
      }
    }
    return false;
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
    Node host = ownHost(node);
    if (host != null) {
      stepper.step(host, event);
      return;
    }
    Event bounced = Port.bounce(event);
    if (bounced != null) {
      schedule(bounced);
    }
  }

  /** Has the nodes account for what they hold, if the run ended for want of things to do. */
  public void finish() {
    if (scheduler.conclude(agenda.nextTime())) {
      long time = scheduler.auditTime();
      for (int node = 0; node < places.length; node++) {
        Node host = ownHost(node);
        if (host != null) {
          stepper.audit(host, time);
        }
      }
    }
  }

  /** Takes on a scenario with more faults than the one that is running. */
  public void replan(Scenario longer) {
    for (int node = 0; node < places.length; node++) {
      ownPort(node).replan(longer.fabric());
      Node host = ownHost(node);
      if (host != null) {
        host.replan(longer.plans().get(node));
      }
    }
    scheduler.replan(longer);
  }

  public Snapshot save() {
    return new Snapshot(this);
  }

  public void restore(Snapshot snapshot) {
    share(snapshot.places, places);
    agenda.restore(snapshot.agenda);
    scheduler = copier.copy(snapshot.scheduler);
  }

  private void share(Place[] from, Place[] to) {
    for (int node = 0; node < from.length; node++) {
      to[node] = from[node].share(copier);
    }
  }

  /** All of the world's state but the agenda. */
  public List<State> parts() {
    return Stream.concat(
            Stream.of(places)
                .flatMap(
                    place ->
                        Stream.<@Nullable State>of(place.host(), place.durable(), place.port())),
            Stream.of(scheduler))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Hashes the nodes, the ports and the scheduler. The agenda is the caller's to hash. */
  public void hashParts(Hasher hasher) {
    for (Place place : places) {
      if (place.host() == null) {
        hasher.addWhole(place.durable());
      } else {
        place.host().summarise(hasher);
      }
      place.port().summarise(hasher);
    }
    hasher.addWhole(scheduler);
  }

  private @Nullable Node ownHost(int node) {
    CopyOnWrite<Node> host = places[node].host();
    return host == null ? null : host.own();
  }

  private Port ownPort(int node) {
    return places[node].port().own();
  }

  @Override
  public void add(long time, int node, Fact fact) {
    history.add(time, node, fact);
    scheduler.observe(time, node, fact);
  }

  @Override
  public boolean wantsDetail(long time) {
    scheduler.onActivity(time);
    return detailed;
  }

  @Override
  public void schedule(Event event) {
    if (event.isOnPort() && plainFabric != null && Port.passesFreely(event, plainFabric)) {
      ownPort(event.node()).step(event);
    } else {
      agenda.add(event, scheduler.namedTimes());
    }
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
    Place off = places[plan.node()];
    Durable durable = copier.copy(requireNonNull(off.durable()));
    Node host = new Node(plan, boot, now, durable, this, chooser, stepper);
    stepper.boot(host);
    places[plan.node()] = new Place(new CopyOnWrite<>(host), null, off.port());
  }

  @Override
  public void powerOff(int node) {
    Place on = places[node];
    places[node] = new Place(null, requireNonNull(on.host()).read().durable(), on.port());
    agenda.removeIf(event -> Delivery.diesWith(node, event));
  }
}
