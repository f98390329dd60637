package lnetlab.lnd.connected;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.NotHashed;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.Completion;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.Outage;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Tunables;
import lnetlab.net.Packet;
import lnetlab.net.PacketKind;
import lnetlab.net.Segment;
import lnetlab.net.Side;

/** A driver on one interface that hands each event to the neighbour that it concerns. */
public final class ConnectedLnd implements Lnd {
  private final ConnectedDriver driver;
  private final LndContext context;
  private final Long2ObjectOpenHashMap<PeerConnection> neighbours = new Long2ObjectOpenHashMap<>(2);

  @NotHashed("it follows from the neighbours' deadlines")
  private final Checks checks = new Checks();

  private boolean running;

  ConnectedLnd(ConnectedDriver driver, InterfacePlan plan, Ports ports) {
    this.driver = driver;
    context = new LndContext(plan, ports);
  }

  @Override
  public void start() {
    if (!running) {
      running = true;
      context.restart();
      context.nic().listen(driver.transport(context.tunables()), true);
    }
  }

  @Override
  public void shutDown() {
    running = false;
    context.nic().listen(driver.transport(context.tunables()), false);
    forEach(neighbour -> neighbour.shutDown(context));
  }

  @Override
  public void send(LnetMessage message) {
    if (!running) {
      context.refuse(message);
      return;
    }
    long key = context.keyOf(message.hop(), LndContext.NO_CHANNEL);
    PeerConnection neighbour = neighbour(key, message.hop());
    neighbour.send(message, context);
    checks.update(neighbour, context);
    context.tellLnet();
  }

  @Override
  public void receive(int tn, LnetMessage message) {
    PeerConnection neighbour = neighbours.get(context.neighbourOf(tn));
    neighbour.receive(tn, message, context);
    checks.update(neighbour, context);
    context.tellLnet();
  }

  @Override
  public void complete(Completion completion) {
    ChannelEvent event = (ChannelEvent) completion;
    Packet greeting =
        event instanceof ChannelEvent.Delivered delivered
                && delivered.packet().kind().purpose() == PacketKind.Purpose.GREETING
            ? delivered.packet()
            : null;
    boolean foreign = !event.peer().sharesNetWith(context.nid());
    if (greeting != null && (foreign || !running)) {
      Packet refusal =
          context.control(
              driver.answer(), greeting.from(), Errno.ECONNREFUSED.status(), greeting.op(), null);
      context.nic().transmit(event.channel(), 0, refusal, null);
      return;
    } else if (foreign) {
      return;
    }
    PeerConnection neighbour =
        neighbour(context.keyOf(event.peer(), event.channel()), event.peer());
    if (greeting != null) {
      neighbour.greeted(event.channel(), greeting, context);
    } else if (event.channel() == neighbour.channel()) {
      neighbour.take(event, context);
    }
    checks.update(neighbour, context);
    context.tellLnet();
  }

  private PeerConnection neighbour(long key, Nid nid) {
    PeerConnection neighbour = neighbours.get(key);
    if (neighbour == null) {
      neighbour = driver.neighbour(nid, context.plan().directory().findAddress(nid));
      neighbours.put(key, neighbour);
    }
    return neighbour;
  }

  @Override
  public void fire(int[] timers) {
    List<PeerConnection> due =
        LongStream.of(keys())
            .mapToObj(neighbours::get)
            .filter(each -> each.plannedCheck() <= context.now())
            .sorted(Comparator.comparingLong(PeerConnection::plannedCheck))
            .toList();
    for (PeerConnection neighbour : due) {
      neighbour.check(context);
      checks.update(neighbour, context);
    }
    checks.arm(context);
    context.tellLnet();
  }

  @Override
  public void linkChanged(boolean up) {
    if (!up) {
      forEach(neighbour -> neighbour.suspect(context));
    }
  }

  @Override
  public void suspect(Outage outage) {
    forEach(
        neighbour -> {
          if (outage.touches(neighbour.remote())) {
            neighbour.suspect(context);
          }
        });
  }

  @Override
  public void reset(int fault, Side peers) {
    forEach(
        neighbour -> {
          if (neighbour.remote().exists()
              && peers.contains(neighbour.remote())
              && neighbour.reset(context)) {
            context.note(new FaultFired(fault, OpId.NONE));
          }
        });
  }

  @Override
  public void peerDown(Nid peer) {
    PeerConnection neighbour = neighbours.get(context.keyOf(peer, LndContext.NO_CHANNEL));
    if (neighbour != null) {
      neighbour.peerDown(context);
      checks.update(neighbour, context);
      context.tellLnet();
    }
  }

  @Override
  public List<Nid> connections() {
    return LongStream.of(keys())
        .mapToObj(key -> neighbours.get(key).view())
        .filter(view -> view.state().equals("CONNECTED"))
        .map(DriverView.PeerView::remote)
        .distinct()
        .toList();
  }

  @Override
  public void tune(Tunables tunables) {
    context.tune(tunables);
    forEach(neighbour -> {});
  }

  @Override
  public void describe() {
    LongStream.of(keys())
        .mapToObj(neighbours::get)
        .filter(each -> each.channel() != LndContext.NO_CHANNEL && !isSecondEnd(each.channel()))
        .forEach(each -> context.node().show(each.view()));
    context.describe();
  }

  /** A connection to oneself has both its ends here, and is still one connection. */
  private boolean isSecondEnd(long channel) {
    PeerConnection first = neighbours.get(context.keyOf(context.nid(), LndContext.NO_CHANNEL));
    return Segment.isAccepting(channel)
        && first != null
        && first.channel() == Segment.otherEnd(channel);
  }

  /** Does something to every neighbour, and then sets its timer afresh. */
  private void forEach(Consumer<PeerConnection> action) {
    for (long key : keys()) {
      PeerConnection neighbour = neighbours.get(key);
      action.accept(neighbour);
      checks.update(neighbour, context);
    }
    context.tellLnet();
  }

  private long[] keys() {
    return neighbours.keySet().longStream().sorted().toArray();
  }
}
