package lnetlab.lnd.connected;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.NotHashed;
import lnetlab.kernel.Health;
import lnetlab.lnd.ChannelCommand;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.Completion;
import lnetlab.lnd.Effects;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.Outage;
import lnetlab.lnd.Tunables;
import lnetlab.net.Packet;
import lnetlab.net.PacketKind;
import lnetlab.net.Segment;
import lnetlab.net.Side;

/** A driver on one interface that hands each event to the neighbour that it concerns. */
public final class ConnectedLnd implements Lnd {
  private final ConnectedDriver driver;
  private final Station station;
  private final Long2ObjectOpenHashMap<Neighbour> neighbours = new Long2ObjectOpenHashMap<>(2);

  @NotHashed("it follows from the neighbours' deadlines")
  private final Checks checks = new Checks();

  private boolean running;

  ConnectedLnd(ConnectedDriver driver, InterfacePlan plan) {
    this.driver = driver;
    station = new Station(plan);
  }

  @Override
  public void start(Effects out) {
    if (!running) {
      running = true;
      station.restart();
      out.toNode(new ChannelCommand.Listen(driver.transport(), true));
    }
  }

  @Override
  public void shutDown(Effects out) {
    running = false;
    out.toNode(new ChannelCommand.Listen(driver.transport(), false));
    forEach(neighbour -> neighbour.shutDown(station, out), out);
  }

  @Override
  public void send(LnetMessage message, Effects out) {
    if (!running) {
      out.toNode(new NodeEvent.Sent(message, Errno.ESHUTDOWN.status(), Health.LOCAL_ERROR));
      return;
    }
    long key = station.keyOf(message.hop(), Station.NO_CHANNEL);
    Neighbour neighbour = neighbour(key, message.hop());
    neighbour.send(message, station, out);
    checks.set(key, neighbour.nextCheck(station), out);
    station.tellLnet(out);
  }

  @Override
  public void receive(int context, LnetMessage message, Effects out) {
    long key = station.neighbourOf(context);
    Neighbour neighbour = neighbours.get(key);
    neighbour.receive(context, message, station, out);
    checks.set(key, neighbour.nextCheck(station), out);
    station.tellLnet(out);
  }

  @Override
  public void complete(Completion completion, Effects out) {
    ChannelEvent event = (ChannelEvent) completion;
    long key = station.keyOf(event.peer(), event.channel());
    Neighbour neighbour = neighbour(key, event.peer());
    if (event instanceof ChannelEvent.Delivered delivered
        && delivered.packet().kind().purpose() == PacketKind.Purpose.GREETING) {
      if (running) {
        neighbour.greeted(event.channel(), delivered.packet(), station, out);
      } else {
        Packet greeting = delivered.packet();
        Packet refusal =
            station.control(
                driver.answer(),
                greeting.from(),
                Errno.ECONNREFUSED.status(),
                greeting.op(),
                null,
                out);
        out.toNode(new ChannelCommand.Transmit(event.channel(), 0, refusal, null));
      }
    } else if (event.channel() == neighbour.channel()) {
      neighbour.take(event, station, out);
    }
    checks.set(key, neighbour.nextCheck(station), out);
    station.tellLnet(out);
  }

  private Neighbour neighbour(long key, Nid nid) {
    Neighbour neighbour = neighbours.get(key);
    if (neighbour == null) {
      neighbour =
          driver.neighbour(
              nid,
              nid.sharesNetWith(station.nid())
                  ? station.plan().directory().find(nid)
                  : InterfaceId.NOWHERE);
      neighbours.put(key, neighbour);
    }
    return neighbour;
  }

  @Override
  public void fire(int[] timers, Effects out) {
    for (long key : checks.due(out.now())) {
      Neighbour neighbour = neighbours.get(key);
      neighbour.check(station, out);
      checks.set(key, neighbour.nextCheck(station), out);
    }
    checks.arm(out);
    station.tellLnet(out);
  }

  @Override
  public void linkChanged(boolean up, Effects out) {
    if (!up) {
      forEach(neighbour -> neighbour.suspect(station, out), out);
    }
  }

  @Override
  public void take(InterfaceEvent event, Effects out) {
    Outage outage = (Outage) event;
    forEach(
        neighbour -> {
          if (outage.touches(neighbour.remote())) {
            neighbour.suspect(station, out);
          }
        },
        out);
  }

  @Override
  public void reset(int fault, Side peers, Effects out) {
    forEach(
        neighbour -> {
          if (neighbour.remote().exists()
              && peers.contains(neighbour.remote())
              && neighbour.reset(station, out)) {
            out.note(new FaultFired(fault, OpId.NONE));
          }
        },
        out);
  }

  @Override
  public void tune(Tunables tunables, Effects out) {
    station.tune(tunables);
    forEach(neighbour -> {}, out);
  }

  @Override
  public void describe(Effects out) {
    LongStream.of(keys())
        .mapToObj(neighbours::get)
        .filter(each -> each.channel() != Station.NO_CHANNEL && !isSecondEnd(each.channel()))
        .forEach(each -> out.toNode(each.view()));
    station.describe(out);
  }

  /** A connection to oneself has both its ends here, and is still one connection. */
  private boolean isSecondEnd(long channel) {
    Neighbour first = neighbours.get(station.keyOf(station.nid(), Station.NO_CHANNEL));
    return Segment.isAccepting(channel)
        && first != null
        && first.channel() == Segment.otherEnd(channel);
  }

  /** Does something to every neighbour, and then sets its timer afresh. */
  private void forEach(Consumer<Neighbour> action, Effects out) {
    for (long key : keys()) {
      Neighbour neighbour = neighbours.get(key);
      action.accept(neighbour);
      checks.set(key, neighbour.nextCheck(station), out);
    }
    station.tellLnet(out);
  }

  private long[] keys() {
    return neighbours.keySet().longStream().sorted().toArray();
  }
}
