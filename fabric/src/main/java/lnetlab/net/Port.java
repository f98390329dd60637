package lnetlab.net;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.Arrays;
import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.Draw;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Action;
import lnetlab.core.time.Environment;
import lnetlab.core.time.Event;
import lnetlab.core.time.Hold;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/**
 * The fabric's end of one node's links. All that goes to the node passes through here: it queues,
 * takes its latency, meets its faults, and is retried.
 */
public final class Port implements State, Summarised {
  private static final long JITTER = -1;
  private static final long SHORTEST_RETRY = 100 * Time.MICROSECOND;
  private static final long MATCH_RETRY = 20 * Time.MICROSECOND;

  private final int node;
  private final Environment environment;
  private final PacketChooser chooser;
  private FabricPlan plan;
  private final PortFaults faults;

  /** When each interface will have taken in what is queued for it. */
  @NotHashed("the summary has them relative to now")
  private long[] busyUntil = {};

  /** How many draws of jitter each other node has had. Most ports never need one. */
  private @Nullable Long2LongOpenHashMap draws;

  public Port(int node, FabricPlan plan, Environment environment, PacketChooser chooser) {
    this.node = node;
    this.plan = plan;
    this.environment = environment;
    this.chooser = chooser;
    faults = new PortFaults(node, plan, environment);
  }

  /** What becomes of a delivery to a node that is off, or null if it just vanishes. */
  public static @Nullable Event bounce(Event event) {
    return event.action() instanceof Delivery.Arrival arrival
        ? Event.onPort(
            event.node(), event.time(), event.order(), new Transit.Refusal(arrival, false))
        : null;
  }

  public void replan(FabricPlan replacement) {
    plan = replacement;
    faults.replan(replacement);
  }

  /**
   * Whether to take this event ahead of its turn would give the same, since no fault, queue or draw
   * has a part in it.
   */
  public static boolean passesFreely(Event event, FabricPlan plan) {
    Packet packet;
    int bytes;
    if (event.action() instanceof Transit.Ack ack) {
      packet = ack.packet();
      bytes = ack.data() == null ? 0 : ack.data().size();
    } else if (event.action() instanceof Transit.Send send) {
      packet = send.packet();
      bytes = packet.bytesOut();
    } else {
      return false;
    }
    Link link = plan.links().usual();
    return packet.to().exists() && link.jitter() == 0 && (bytes == 0 || link.bandwidth() == 0);
  }

  public void step(Event event) {
    Action action = event.action();
    if (action instanceof Transit.Send send) {
      carry(event, send);
    } else if (action instanceof Transit.Ack ack) {
      acknowledge(event, ack);
    } else if (action instanceof Transit.Refusal refusal) {
      onRefusal(event, refusal);
    } else {
      resend(event, (Transit.Retry) action);
    }
  }

  private void carry(Event event, Transit.Send send) {
    Packet packet = send.packet();
    long now = event.time();
    if (!packet.to().exists() || faults.cut(packet.from(), packet.to(), packet.op(), now)) {
      retryOrAbandon(event, send);
      return;
    }
    List<Degradation> worse = faults.degrading(packet.from(), packet.to(), packet.op(), now);
    if (faults.loses(worse, packet.from().node())) {
      sendAgain(event, send);
      return;
    }
    Strike strike = strike(packet, Stage.WIRE, now);
    if (strike instanceof Strike.Drop drop) {
      lose(event, packet, drop);
      return;
    }
    Delivery arrival =
        new Delivery.Arrival(packet, strike != null, holdOf(strike(packet, Stage.RECEIVE, now)));
    long due = cross(packet.from(), packet.to(), packet.bytesOut(), now, worse);
    environment.schedule(Event.onNode(node, due, event.order(), holdOf(strike), arrival));
  }

  private void acknowledge(Event event, Transit.Ack ack) {
    Packet packet = ack.packet();
    long now = event.time();
    if (faults.cut(packet.to(), packet.from(), packet.op(), now)) {
      retryOrAbandon(event, ack);
      return;
    }
    List<Degradation> worse = faults.degrading(packet.to(), packet.from(), packet.op(), now);
    if (faults.loses(worse, packet.to().node())) {
      sendAgain(event, ack);
      return;
    }
    Strike strike = strike(packet, Stage.ACK, now);
    if (strike instanceof Strike.Drop drop) {
      lose(event, packet, drop);
      return;
    }
    Content data = ack.data();
    Delivery receipt =
        new Delivery.Receipt(
            packet.kind(),
            packet.from().index(),
            packet.boot(),
            packet.context(),
            ack.status(),
            data,
            holdOf(strike),
            packet.segment());
    long due = cross(packet.to(), packet.from(), data == null ? 0 : data.size(), now, worse);
    environment.schedule(
        Event.onNode(
            node,
            due,
            event.order(),
            packet.segment() == null ? Hold.NONE : holdOf(strike),
            receipt));
  }

  private void onRefusal(Event event, Transit.Refusal refusal) {
    Transit retry = new Transit.Retry(refusal.arrival());
    if (!refusal.unmatched()) {
      retryOrAbandon(event, retry);
      return;
    }
    Packet packet = refusal.packet();
    Link link = linkOf(packet);
    long again = event.time() + Math.max(link.latency(), MATCH_RETRY - link.latency());
    long limit = packet.posted() + link.matchTimeout();
    if (refusal.arrival().delayed() || event.time() >= limit) {
      abandon(event, packet, Errno.EREMOTEIO);
    } else {
      long due = Math.max(event.time(), Math.min(again, limit - link.latency()));
      environment.schedule(Event.onPort(node, due, event.order(), retry));
    }
  }

  private void resend(Event event, Transit.Retry retry) {
    Packet packet = retry.packet();
    if (faults.cut(packet.from(), packet.to(), packet.op(), event.time())) {
      retryOrAbandon(event, retry);
    } else {
      long due = event.time() + linkOf(packet).latency();
      environment.schedule(Event.onNode(node, due, event.order(), Hold.NONE, retry.arrival()));
    }
  }

  /** A degraded link has lost it. A connection sees to that by itself. */
  private void sendAgain(Event event, Transit transit) {
    if (transit.packet().segment() != null) {
      fail(event, transit.packet(), Segment.LOST, 0, Hold.NONE);
    } else {
      retryOrAbandon(event, transit);
    }
  }

  private void retryOrAbandon(Event event, Transit transit) {
    Packet packet = transit.packet();
    long limit = packet.posted() + linkOf(packet).retryTimeout();
    if (packet.segment() != null) {
      boolean partitioned = faults.onlyPartitioned(packet, event.time());
      fail(event, packet, partitioned ? Segment.LOST : Segment.UNREACHABLE, 0, Hold.NONE);
    } else if (event.time() >= limit) {
      abandon(event, packet, Errno.EHOSTUNREACH);
    } else {
      long due = Math.min(limit, event.time() + backoff(event.time() - packet.posted()));
      environment.schedule(Event.onPort(node, due, event.order(), transit));
    }
  }

  /** Doubles at first, and then keeps to tenths of a second and to seconds. */
  private static long backoff(long age) {
    long tenth = Time.SECOND / 10;
    return age >= Time.SECOND ? Time.SECOND : Math.min(tenth, Math.max(age, SHORTEST_RETRY));
  }

  private void abandon(Event event, Packet packet, Errno errno) {
    environment.add(
        event.time(),
        node,
        new PacketFact.PacketAbandoned(
            packet.kind(), packet.from(), packet.to(), packet.op(), errno.status()));
    fail(event, packet, errno.status(), 0, Hold.NONE);
  }

  private void lose(Event event, Packet packet, Strike.Drop drop) {
    if (packet.segment() != null && drop.failAt() == NamedTimes.NONE) {
      fail(event, packet, Segment.LOST, 0, Hold.NONE);
      return;
    }
    long notBefore =
        drop.failAt() == NamedTimes.NONE ? packet.posted() + linkOf(packet).retryTimeout() : 0;
    fail(event, packet, drop.status(), notBefore, Hold.until(drop.failAt()));
  }

  private void fail(Event event, Packet packet, int status, long notBefore, Hold hold) {
    long back =
        event.time() + plan.links().between(packet.to().node(), packet.from().node()).latency();
    Delivery receipt =
        new Delivery.Receipt(
            packet.kind(),
            packet.from().index(),
            packet.boot(),
            packet.context(),
            status,
            null,
            Hold.NONE,
            packet.segment());
    environment.schedule(
        Event.onNode(
            packet.from().node(), Math.max(back, notBefore), event.order(), hold, receipt));
  }

  /** The time at which bytes that leave the other interface now have all reached this one. */
  private long cross(
      InterfaceId other, InterfaceId own, int bytes, long now, List<Degradation> worse) {
    Link link = plan.links().between(other.node(), node);
    long bandwidth = link.bandwidth();
    long latency = link.latency();
    long through = now;
    for (int i = 0; i < worse.size(); i++) {
      Degradation fault = worse.get(i);
      latency = Math.max(latency, fault.latency());
      // A slow sender is late, but leaves this link free for others meanwhile.
      through = Math.max(through, now + Link.transmission(bytes, fault.bandwidth()));
      bandwidth =
          fault.links().contains(own) ? Link.lesser(bandwidth, fault.bandwidth()) : bandwidth;
    }
    if (bandwidth > 0 && bytes > 0) {
      busyUntil =
          own.index() < busyUntil.length ? busyUntil : Arrays.copyOf(busyUntil, own.index() + 1);
      busyUntil[own.index()] =
          Math.max(now, busyUntil[own.index()]) + Link.transmission(bytes, bandwidth);
      through = Math.max(through, busyUntil[own.index()]);
    }
    if (link.jitter() > 0) {
      draws = draws == null ? new Long2LongOpenHashMap(2) : draws;
      long between = key(other.bits(), own.bits());
      through +=
          Draw.below(
              link.jitter() + 1, Draw.bits(plan.seed(), JITTER, between, draws.addTo(between, 1)));
    }
    return through + latency;
  }

  private @Nullable Strike strike(Packet packet, Stage stage, long now) {
    PacketFault fault = faults.strike(packet, stage, now);
    Strike strike = chooser.choose(packet, stage, fault == null);
    if (fault != null && !isOver(fault.strike(), now)) {
      strike = fault.strike();
      environment.add(now, node, new FaultFired(fault.number(), packet.op()));
    }
    if (strike != null) {
      environment.add(
          now,
          node,
          new PacketFact.PacketStruck(
              packet.kind(),
              packet.from(),
              packet.to(),
              packet.op(),
              stage,
              strike instanceof Strike.Drop));
    }
    return strike;
  }

  /** A delay whose time has already come holds nothing. */
  private boolean isOver(Strike strike, long now) {
    return strike instanceof Strike.Delay delay
        && environment.namedTimes().timeOf(delay.hold().slot()) <= now;
  }

  private Link linkOf(Packet packet) {
    return plan.links().between(packet.from().node(), packet.to().node());
  }

  private static Hold holdOf(@Nullable Strike strike) {
    return strike instanceof Strike.Delay delay ? delay.hold() : Hold.NONE;
  }

  static long key(long high, int low) {
    return high << 32 | low;
  }

  @Override
  public void summarise(Hasher hasher) {
    for (long time : busyUntil) {
      hasher.addExpiry(time);
    }
  }
}
