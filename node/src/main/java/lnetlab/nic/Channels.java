package lnetlab.nic;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.State;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.Transport;
import lnetlab.net.Delivery;
import lnetlab.net.Packet;
import lnetlab.net.PacketFact;
import lnetlab.net.PacketKind;
import lnetlab.net.Segment;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one NIC, which it keeps ordered and reliable over a fabric that is neither.
 */
final class Channels implements State {
  /**
   * Each address lookup that fails takes this long, and undoes one doubling of the wait (RFC 6069).
   */
  private static final long LOOKUP = 3 * Time.SECOND;

  private final Nic.Plan plan;
  private final Kernel kernel;
  private final Nic.Memory memory;
  private final Long2ObjectOpenHashMap<Channel> open = new Long2ObjectOpenHashMap<>(2);

  /** A queue, since a pause can change the order of the events that poll it. */
  private final ArrayDeque<ChannelEvent> completions = new ArrayDeque<>(2);

  private final Transport transport;
  private final Nic.Poll poll;
  private boolean listening;

  Channels(Nic.Plan plan, Transport transport, Kernel kernel, Nic.Memory memory) {
    this.kernel = kernel;
    this.memory = memory;
    this.plan = plan;
    this.transport = transport;
    poll = new Nic.Poll(ni());
  }

  void listen(boolean on) {
    listening = on;
  }

  void open(long id, Nid peer, InterfaceId remote, long addressTimeout) {
    open.put(id, new Channel(id, peer, remote, addressTimeout));
  }

  void register(long id, Channel.Region region) {
    Channel channel = open.get(id);
    if (channel != null) {
      channel.regions.add(region);
      if (kernel.wantsDetail()) {
        kernel.note(
            new NicFact.ReceivePosted(
                ni(), region.context(), channel.remote, 0, region.key(), region.buffer().op()));
      }
    }
  }

  void withdraw(long id, int key) {
    Channel channel = open.get(id);
    Channel.Region region = channel == null ? null : channel.takeRegion(key);
    if (region != null) {
      noteWithdrawn(region, Errno.ECANCELED.status());
    }
  }

  void transmit(long id, int number, Packet given, @Nullable Buffer buffer, Nic nic) {
    Channel channel = open.get(id);
    if (channel == null) {
      return;
    }
    if (number == Segment.PROBES) {
      Packet probe = given.in(new Segment(Segment.otherEnd(id), number, 0), null);
      nic.notePosted(probe);
      nic.send(probe);
      return;
    }
    Lane lane = channel.lane(number);
    int sequence = lane.nextOut++;
    Packet packet =
        given.in(
            new Segment(Segment.otherEnd(id), number, sequence),
            buffer == null ? null : memory.read(buffer));
    nic.notePosted(packet);
    if (lane.isInOrder() || lane.disorder().stalled.isEmpty()) {
      lane.flying.add(packet);
      nic.send(packet);
    } else {
      lane.disorder().stalled.put(sequence, packet);
    }
  }

  void close(long id, @Nullable Packet farewell, Nic nic) {
    Channel channel = open.get(id);
    if (channel == null) {
      return;
    }
    remove(channel, Errno.ECANCELED.status());
    if (farewell != null) {
      Packet packet =
          farewell.in(new Segment(Segment.otherEnd(channel.id), 0, Segment.RESET), null);
      nic.notePosted(packet);
      nic.send(packet);
    }
  }

  void onArrival(Delivery.Arrival arrival, Segment segment, Nic nic) {
    if (segment.sequence() != Segment.RESET) {
      answer(arrival, segment, nic);
    }
    if (arrival.completion().isNone()) {
      admit(arrival.packet(), nic);
    } else {
      kernel.after(0, arrival.completion(), new Nic.Held(ni(), arrival.packet()));
    }
  }

  private void answer(Delivery.Arrival arrival, Segment segment, Nic nic) {
    Packet packet = arrival.packet();
    PacketKind.Purpose purpose = packet.kind().purpose();
    if (purpose == PacketKind.Purpose.GREETING) {
      // With no acknowledgement to lose, a greeting never comes twice.
      if (listening) {
        open.put(
            segment.channel(),
            new Channel(
                segment.channel(), kernel.directory().nidOf(packet.from()), packet.from(), 0));
      } else {
        nic.acknowledge(packet, Errno.ECONNREFUSED.status(), null);
      }
    } else if (open.containsKey(segment.channel())) {
      nic.acknowledge(packet, 0, null);
    } else if (transport.resetsStrangers() || purpose == PacketKind.Purpose.GREETING_ANSWER) {
      nic.acknowledge(packet, Errno.ECONNRESET.status(), null);
    } else {
      Nic.refuse(arrival, false, kernel);
    }
  }

  void admit(Packet packet, Nic nic) {
    Segment segment = requireNonNull(packet.segment());
    Channel channel = open.get(segment.channel());
    if (channel == null || segment.lane() == Segment.PROBES) {
      return;
    }
    if (segment.sequence() == Segment.RESET) {
      nic.noteArrived(packet);
      breakOff(channel, Errno.ECONNRESET.status());
      return;
    }
    Lane lane = channel.lane(segment.lane());
    if (segment.sequence() == lane.nextIn && lane.isInOrder() && channel.isAnswered()) {
      lane.nextIn++;
      deliver(channel, segment.lane(), packet, nic);
      return;
    }
    if (segment.sequence() >= lane.nextIn) {
      lane.disorder().early.put(segment.sequence(), packet);
    }
    if (packet.kind().purpose() == PacketKind.Purpose.GREETING_ANSWER && !channel.isAnswered()) {
      lane.takeFlying(0);
      lane.nextAcknowledged = 1;
      resume(lane, nic);
    }
    deliverWhatIsDue(channel, 0, nic);
    // No lane may overtake the handshake.
    if (channel.second != null && channel.isAnswered()) {
      deliverWhatIsDue(channel, 1, nic);
    }
  }

  private void deliverWhatIsDue(Channel channel, int number, Nic nic) {
    Lane lane = channel.lane(number);
    Map<Integer, Packet> early = lane.disorder().early;
    while (early.containsKey(lane.nextIn)) {
      deliver(channel, number, requireNonNull(early.remove(lane.nextIn++)), nic);
    }
    lane.tidy();
  }

  private void deliver(Channel channel, int lane, Packet packet, Nic nic) {
    if (!packet.kind().isTagged()) {
      nic.noteArrived(packet);
      raise(new ChannelEvent.Delivered(channel.id, channel.peer, lane, packet));
      return;
    }
    Channel.Region region =
        requireNonNull(
            channel.takeRegion(packet.tag()), "a write has a key that its connection does not");
    kernel.note(
        new NicFact.ReceiveMatched(
            ni(),
            region.context(),
            packet.kind(),
            packet.from(),
            packet.tag(),
            packet.posted(),
            0,
            region.buffer().op(),
            packet.op()));
    memory.write(region.buffer(), requireNonNull(packet.data()));
  }

  void onReceipt(Segment segment, int status, Nic nic) {
    Channel channel = open.get(Segment.otherEnd(segment.channel()));
    if (channel == null) {
      return;
    }
    if (segment.lane() == Segment.PROBES) {
      onProbed(channel, status);
      return;
    }
    Lane lane = channel.lane(segment.lane());
    Packet packet = requireNonNull(lane.takeFlying(segment.sequence()));
    if (status == Segment.LOST || status == Segment.UNREACHABLE) {
      Lane.Disorder disorder = lane.disorder();
      disorder.stalled.put(segment.sequence(), packet);
      disorder.stalledSince = Math.min(disorder.stalledSince, kernel.now());
      retryLater(channel, segment.lane(), status == Segment.LOST ? Time.NEVER : LOOKUP);
    } else if (packet.kind().purpose() == PacketKind.Purpose.GREETING_ANSWER
        && packet.status() != 0) {
      open.remove(channel.id);
    } else if (status != 0) {
      breakOff(channel, status);
    } else if (lane.isInOrder() && segment.sequence() == lane.nextAcknowledged) {
      lane.nextAcknowledged++;
      raise(new ChannelEvent.Acknowledged(channel.id, channel.peer, segment.lane(), packet));
    } else {
      Map<Integer, Packet> acknowledged = lane.disorder().acknowledged;
      acknowledged.put(segment.sequence(), packet);
      while (acknowledged.containsKey(lane.nextAcknowledged)) {
        Packet next = requireNonNull(acknowledged.remove(lane.nextAcknowledged++));
        raise(new ChannelEvent.Acknowledged(channel.id, channel.peer, segment.lane(), next));
      }
      resume(lane, nic);
    }
  }

  private void onProbed(Channel channel, int status) {
    if (status == 0) {
      raise(new ChannelEvent.Probed(channel.id, channel.peer));
    } else if (status != Segment.LOST && status != Segment.UNREACHABLE) {
      breakOff(channel, status);
    }
  }

  private static void resume(Lane lane, Nic nic) {
    lane.disorder().stalledSince = Time.NEVER;
    while (!lane.disorder().stalled.isEmpty()) {
      sendFirstStalled(lane, nic);
    }
    lane.tidy();
  }

  private static void sendFirstStalled(Lane lane, Nic nic) {
    Packet first = lane.disorder().stalled.pollFirstEntry().getValue();
    lane.flying.add(first);
    nic.send(first);
  }

  private void retryLater(Channel channel, int number, long longest) {
    Lane.Disorder disorder = channel.lane(number).disorder();
    if (!disorder.retrying) {
      disorder.retrying = true;
      long age = kernel.now() - disorder.stalledSince;
      long wait =
          Math.min(Math.min(longest, transport.longestRetry()), age + transport.firstRetry());
      kernel.after(
          Math.max(0, Math.min(wait, patience(channel) - age)),
          Hold.NONE,
          new Nic.RetryDue(ni(), channel.id, number));
    }
  }

  private long patience(Channel channel) {
    if (isGreeting(channel)) {
      return channel.addressTimeout;
    }
    return transport.patienceOn(plan.links().between(plan.id().node(), channel.remote.node()));
  }

  private static boolean isGreeting(Channel channel) {
    return !Segment.isAccepting(channel.id) && !channel.isAnswered();
  }

  void onRetryDue(Nic.RetryDue due, Nic nic) {
    Channel channel = open.get(due.channel());
    if (channel == null) {
      return;
    }
    Lane lane = channel.lane(due.lane());
    Lane.Disorder disorder = lane.disorder();
    disorder.retrying = false;
    if (disorder.stalled.isEmpty()) {
      lane.tidy();
    } else if (kernel.now() - disorder.stalledSince < patience(channel)) {
      sendFirstStalled(lane, nic);
    } else {
      Packet packet = disorder.stalled.firstEntry().getValue();
      int status = (isGreeting(channel) ? Errno.EHOSTUNREACH : Errno.ETIMEDOUT).status();
      kernel.note(
          new PacketFact.PacketAbandoned(
              packet.kind(), packet.from(), packet.to(), packet.op(), status));
      breakOff(channel, status);
    }
  }

  /** An error on a registered buffer takes its whole connection down. */
  void failRegions(HostFault.ReceiveError fault) {
    for (long id : open.keySet().longStream().sorted().toArray()) {
      Channel channel = open.get(id);
      Optional<OpId> struck =
          channel.regions.stream()
              .map(region -> region.buffer().op())
              .filter(fault.op()::selects)
              .findFirst();
      if (struck.isPresent()) {
        kernel.note(new FaultFired(fault.number(), struck.get()));
        breakOff(channel, fault.status());
      }
    }
  }

  private void breakOff(Channel channel, int status) {
    remove(channel, status);
    raise(new ChannelEvent.Broken(channel.id, channel.peer, status));
  }

  private void remove(Channel channel, int status) {
    open.remove(channel.id);
    channel.regions.forEach(region -> noteWithdrawn(region, status));
  }

  private void noteWithdrawn(Channel.Region region, int status) {
    kernel.note(
        new NicFact.ReceiveWithdrawn(
            ni(), region.context(), region.key(), status, region.buffer().op()));
  }

  private void raise(ChannelEvent event) {
    completions.add(event);
    kernel.queueWork(Hold.NONE, poll);
  }

  ChannelEvent poll() {
    return completions.remove();
  }

  /**
   * Those that are not yet acknowledged, and those that have come and that the driver has not seen.
   */
  Stream<Packet> packets() {
    return Stream.concat(
        open.values().stream()
            .flatMap(channel -> Stream.of(channel.first, channel.second))
            .filter(Objects::nonNull)
            .flatMap(Lane::packets),
        completions.stream()
            .filter(ChannelEvent.Delivered.class::isInstance)
            .map(event -> ((ChannelEvent.Delivered) event).packet()));
  }

  int regions() {
    return open.values().stream().mapToInt(channel -> channel.regions.size()).sum();
  }

  private int ni() {
    return plan.id().index();
  }
}
