package lnetlab.nic;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.history.FaultFired;
import lnetlab.core.state.Constant;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Action;
import lnetlab.core.time.Hold;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.lnd.Completion;
import lnetlab.lnd.Driver;
import lnetlab.lnd.DriverWork;
import lnetlab.lnd.NicPort;
import lnetlab.lnd.TaggedReceive;
import lnetlab.lnd.Transport;
import lnetlab.net.Content;
import lnetlab.net.Delivery;
import lnetlab.net.Link;
import lnetlab.net.Links;
import lnetlab.net.Packet;
import lnetlab.net.Transit;
import org.jspecify.annotations.Nullable;

/**
 * The NIC of one interface. If its driver offloads, it goes on working while the host is paused.
 */
public final class Nic implements State, NicPort {
  /** The host's buffers, as the NIC reads and writes them. */
  public interface Memory extends Constant {
    Content read(Buffer buffer);

    void write(Buffer buffer, Content content);
  }

  /** Something that the NIC at this position has put off. */
  public sealed interface Due extends Action {
    int ni();
  }

  /** A cancel takes effect. */
  public record CancelDue(int ni, int context) implements Due {}

  /** A lane of a connection tries again. */
  public record RetryDue(int ni, long channel, int lane) implements Due {}

  /** A fault lets go of a connection's packet, which the NIC has already acknowledged. */
  public record Held(int ni, Packet packet) implements Due {}

  /** The host gets to the next event of the connections of the NIC at this position. */
  public record Poll(int ni) implements Action {}

  /** What a NIC needs to know of a scenario. */
  public record Plan(InterfaceId id, Links links, long cancelDelay, int endpoints, Driver driver)
      implements Constant {}

  private record Read(int context, Buffer sink) {}

  private final Plan plan;
  private final Kernel kernel;
  private final Memory memory;

  // Responses come roughly in the order of their posts, so a scan ends near the front.
  private final List<TaggedReceive> receives = new ArrayList<>();
  private final List<Read> reads = new ArrayList<>();
  private final @Nullable ReceiveBuffers[] buffers;

  @PointInTime(expires = true)
  private long busyUntil;

  /** The bandwidth that a fault has left its link, or 0. */
  private long limit;

  private @Nullable Channels channels;

  /** The packets outside any connection whose fate it has yet to hear. */
  private int unanswered;

  public Nic(Plan plan, Kernel kernel, Memory memory) {
    this.plan = plan;
    this.kernel = kernel;
    this.memory = memory;
    buffers = new ReceiveBuffers[plan.endpoints()];
  }

  @Override
  public void provideBuffers(int endpoint, int size) {
    buffers[endpoint] = new ReceiveBuffers(size);
  }

  @Override
  public void repostBuffer(int endpoint, int buffer) {
    requireNonNull(buffers[endpoint]).post(buffer);
  }

  @Override
  public void listen(Transport transport, boolean on) {
    channels = channels == null ? new Channels(plan, transport, kernel, memory) : channels;
    channels.listen(on);
  }

  @Override
  public void open(long channel, Nid peer, InterfaceId remote, long addressTimeout) {
    channels().open(channel, peer, remote, addressTimeout);
  }

  @Override
  public void transmit(long channel, int lane, Packet packet, @Nullable Buffer buffer) {
    channels().transmit(channel, lane, packet, buffer, this);
  }

  @Override
  public void register(long channel, int context, int key, Buffer buffer) {
    channels().register(channel, new Channel.Region(context, key, buffer));
  }

  @Override
  public void withdraw(long channel, int key) {
    channels().withdraw(channel, key);
  }

  @Override
  public void close(long channel, @Nullable Packet farewell) {
    channels().close(channel, farewell, this);
  }

  private Channels channels() {
    return requireNonNull(channels);
  }

  @Override
  public void post(Packet given, @Nullable Buffer buffer) {
    Packet packet = given;
    if (buffer != null && given.kind().isRead()) {
      reads.add(new Read(given.context(), buffer));
    } else if (buffer != null) {
      packet = given.withData(memory.read(buffer));
    }
    unanswered++;
    notePosted(packet);
    send(packet);
  }

  void notePosted(Packet packet) {
    kernel.note(
        new NicFact.PacketPosted(
            ni(),
            packet.context(),
            packet.kind(),
            packet.to(),
            packet.tag(),
            packet.size(),
            packet.status(),
            packet.op()));
  }

  void noteArrived(Packet packet) {
    if (kernel.wantsDetail()) {
      kernel.note(
          new NicFact.PacketArrived(
              ni(), packet.kind(), packet.from(), packet.posted(), packet.op()));
    }
  }

  void send(Packet packet) {
    // The sender's own port gives up on a packet for a NID that nobody has.
    kernel.toPort(
        packet.to().exists() ? packet.to().node() : kernel.node(),
        departure(packet.to(), packet.bytesOut(), kernel.now()),
        new Transit.Send(packet));
  }

  @Override
  public void postReceive(TaggedReceive receive) {
    receives.add(receive);
    if (kernel.wantsDetail()) {
      kernel.note(
          new NicFact.ReceivePosted(
              ni(),
              receive.context(),
              receive.from(),
              receive.endpoint(),
              receive.tag(),
              receive.buffer().op()));
    }
  }

  @Override
  public void cancel(int context) {
    kernel.note(new NicFact.CancelRequested(ni(), context));
    for (int i = 0; i < receives.size(); i++) {
      if (receives.get(i).context() == context) {
        receives.set(i, receives.get(i).cancelledAt(kernel.now() + plan.cancelDelay()));
        kernel.after(plan.cancelDelay(), Hold.NONE, new CancelDue(ni(), context));
        return;
      }
    }
  }

  /** Whether this event is for a NIC that stops with its host. */
  public static boolean needsHost(Action action, Nic[] nics) {
    int ni =
        action instanceof Delivery.Arrival arrival
            ? arrival.packet().to().index()
            : action instanceof Delivery.Receipt receipt
                ? receipt.ni()
                : action instanceof Due due ? due.ni() : -1;
    return ni >= 0 && !nics[ni].plan.driver().offloads();
  }

  public void onDue(Due due) {
    if (due instanceof CancelDue cancel) {
      onCancelDue(cancel);
    } else if (due instanceof RetryDue retry) {
      channels().onRetryDue(retry, this);
    } else if (due instanceof Held held) {
      channels().admit(held.packet(), this);
    }
  }

  public boolean keepsAlive() {
    return plan.driver().keepsAlive();
  }

  public Completion poll() {
    return channels().poll();
  }

  /**
   * If a packet beat the cancel, a new receive may have the same context, but not the same mark.
   */
  private void onCancelDue(CancelDue cancel) {
    for (int i = 0; i < receives.size(); i++) {
      if (receives.get(i).context() == cancel.context()
          && receives.get(i).cancelAt() == kernel.now()) {
        takeBack(receives.remove(i), Errno.ECANCELED.status());
        return;
      }
    }
  }

  public void failReceives(HostFault.ReceiveError fault) {
    if (channels != null) {
      channels.failRegions(fault);
    }
    for (TaggedReceive receive : List.copyOf(receives)) {
      if (fault.op().selects(receive.buffer().op())) {
        receives.remove(receive);
        kernel.note(new FaultFired(fault.number(), receive.buffer().op()));
        takeBack(receive, fault.status());
      }
    }
  }

  private void takeBack(TaggedReceive receive, int status) {
    kernel.note(
        new NicFact.ReceiveWithdrawn(
            ni(), receive.context(), receive.tag(), status, receive.buffer().op()));
    boolean cancelled = status == Errno.ECANCELED.status();
    Completion.Kind kind =
        cancelled ? Completion.Kind.RECEIVE_CANCELLED : Completion.Kind.RECEIVE_FAILED;
    raise(new Completion.Done(kind, receive.context(), cancelled ? 0 : status, false), Hold.NONE);
  }

  public void onArrival(Delivery.Arrival arrival) {
    Packet packet = arrival.packet();
    if (packet.segment() != null) {
      if (channels == null) {
        refuse(arrival, false, kernel);
      } else {
        channels.onArrival(arrival, packet.segment(), this);
      }
      return;
    }
    if (packet.kind().isTagged()) {
      match(arrival);
      return;
    }
    ReceiveBuffers posted = buffers[packet.endpoint()];
    Completion.Share share = posted == null ? null : posted.take(packet.size());
    if (posted != null && share == null) {
      refuse(arrival, false, kernel);
    } else {
      noteArrived(packet);
      raise(new Completion.Received(packet, share), arrival.completion());
      acknowledge(packet, 0, null);
    }
  }

  private void match(Delivery.Arrival arrival) {
    for (int i = 0; i < receives.size(); i++) {
      if (receives.get(i).matches(arrival.packet())) {
        serve(receives.remove(i), arrival);
        return;
      }
    }
    refuse(arrival, true, kernel);
  }

  private void serve(TaggedReceive receive, Delivery.Arrival arrival) {
    Packet packet = arrival.packet();
    Buffer buffer = receive.buffer();
    kernel.note(
        new NicFact.ReceiveMatched(
            ni(),
            receive.context(),
            packet.kind(),
            packet.from(),
            packet.tag(),
            packet.posted(),
            packet.status(),
            buffer.op(),
            packet.op()));
    if (packet.data() != null) {
      memory.write(buffer, packet.data());
    }
    raise(
        new Completion.Done(
            Completion.Kind.TAGGED_RECEIVE, receive.context(), packet.status(), false),
        arrival.completion());
    acknowledge(packet, 0, packet.kind().isRead() ? memory.read(buffer) : null);
  }

  public static void refuse(Delivery.Arrival arrival, boolean unmatched, Kernel kernel) {
    kernel.toPort(kernel.node(), kernel.now(), new Transit.Refusal(arrival, unmatched));
  }

  void acknowledge(Packet packet, int status, @Nullable Content data) {
    long departure = departure(packet.from(), data == null ? 0 : data.size(), kernel.now());
    kernel.toPort(
        packet.from().node(), departure, new Transit.Ack(packet.withData(null), status, data));
  }

  public void onReceipt(Delivery.Receipt receipt) {
    if (receipt.boot() != kernel.boot()) {
      return;
    }
    if (receipt.segment() != null) {
      channels().onReceipt(receipt.segment(), receipt.status(), this);
      return;
    }
    unanswered--;
    if (receipt.kind().isRead()) {
      finishRead(receipt);
    }
    Completion.Kind kind =
        receipt.kind().isTagged() ? Completion.Kind.TAGGED_SEND : Completion.Kind.SEND;
    raise(
        new Completion.Done(kind, receipt.context(), receipt.status(), false),
        receipt.completion());
  }

  private void finishRead(Delivery.Receipt receipt) {
    int index = 0;
    while (reads.get(index).context() != receipt.context()) {
      index++;
    }
    Buffer sink = reads.remove(index).sink();
    if (receipt.data() != null) {
      memory.write(sink, receipt.data());
    }
  }

  private void raise(Completion completion, Hold hold) {
    kernel.queueWork(hold, new DriverWork(ni(), completion));
  }

  /** When bytes that are posted now start to leave, behind those already queued. */
  private long departure(InterfaceId to, int bytes, long now) {
    long bandwidth =
        Link.lesser(limit, plan.links().between(plan.id().node(), to.node()).bandwidth());
    if (bandwidth == 0 || bytes == 0) {
      return now;
    }
    long start = Math.max(now, busyUntil);
    busyUntil = start + Link.transmission(bytes, bandwidth);
    return start;
  }

  public void limitTo(long bandwidth) {
    limit = bandwidth;
  }

  public boolean awaitsReceipts() {
    return unanswered > 0;
  }

  /** Whether a connection has such a packet on its way, or waiting to be sent again. */
  public boolean holds(Predicate<Packet> which) {
    return channels != null && channels.packets().anyMatch(which);
  }

  public int postedReceives() {
    return receives.size() + (channels == null ? 0 : channels.regions());
  }

  private int ni() {
    return plan.id().index();
  }
}
