package lnetlab.lnd.connected;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FixReached;
import lnetlab.core.state.Cache;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.kernel.Slots;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.LnetPort;
import lnetlab.lnd.NicPort;
import lnetlab.lnd.NodePort;
import lnetlab.lnd.Ports;
import lnetlab.lnd.TransferFact;
import lnetlab.lnd.Tunables;
import lnetlab.net.Body;
import lnetlab.net.Packet;
import lnetlab.net.PacketKind;
import lnetlab.net.Segment;
import lnetlab.release.Fix;
import org.jspecify.annotations.Nullable;

/** What the neighbours of one interface share, and their way to its NIC and to LNet. */
public final class LndContext implements State {
  public static final long NO_CHANNEL = -1;

  private static final int SCANS_IN_A_TIMEOUT = 4;

  /**
   * A message that is not over.
   *
   * @param neighbour the key of the neighbour that has it
   * @param channel the one that brought it, or {@link #NO_CHANNEL} if it is being sent
   * @param cookie its sender's name for one that was brought
   */
  private record Transfer(
      long neighbour, Nid peer, long channel, int cookie, String title, OpId op) {
    boolean initiator() {
      return channel == NO_CHANNEL;
    }
  }

  private final InterfacePlan plan;
  private final Nid nid;
  private final Slots<Transfer> transfers = new Slots<>();

  private final Ports ports;

  /**
   * What LNet is to hear. It can answer at once, so it hears only when the driver has done the
   * rest.
   */
  @Cache private @Nullable List<Consumer<LnetPort>> news;

  private Tunables tunables;
  private int starts;
  private int connects;

  LndContext(InterfacePlan plan, Ports ports) {
    this.ports = ports;
    this.plan = plan;
    nid = plan.nid();
    tunables = plan.tunables();
  }

  /** A connection to oneself has both ends here, so its accepting end is a neighbour of its own. */
  long keyOf(Nid peer, long channel) {
    return peer.address() << 1
        | (channel != NO_CHANNEL && Segment.isAccepting(channel) && peer.equals(nid()) ? 1 : 0);
  }

  void restart() {
    starts++;
  }

  void tune(Tunables changed) {
    tunables = changed;
  }

  public long now() {
    return ports.now();
  }

  public void note(Fact fact) {
    ports.note(fact);
  }

  /** The other NIC has the request of this transfer. */
  public void noteAcknowledged(int tn, OpId op) {
    if (ports.wantsDetail()) {
      ports.note(new TransferFact.Acknowledged(ni(), tn, op));
    }
  }

  public NicPort nic() {
    return ports.nic();
  }

  NodePort node() {
    return ports.node();
  }

  public InterfacePlan plan() {
    return plan;
  }

  public Nid nid() {
    return nid;
  }

  public int ni() {
    return plan.ni();
  }

  public Tunables tunables() {
    return tunables;
  }

  /** It differs after each boot and each time that the interface is added, and is never 0. */
  public long incarnation() {
    return (long) plan.boot() << 32 | starts;
  }

  /** The real drivers count from the whole second. */
  public long secondsFromNow(long seconds) {
    return (ports.seconds() + seconds) * Time.SECOND;
  }

  public long deadline() {
    return secondsFromNow(tunables.timeoutSeconds());
  }

  public long scanInterval() {
    return Math.max(1, tunables.timeoutSeconds() / SCANS_IN_A_TIMEOUT) * Time.SECOND;
  }

  /** The first time, from this one on, at which the scan for timeouts comes to this peer. */
  public long scanAfter(long time, Nid peer) {
    if (time == Time.NEVER) {
      return time;
    }
    long interval = scanInterval() / Time.SECOND;
    long second = (time + Time.SECOND - 1) / Time.SECOND;
    return (second + Math.floorMod(peer.address() + nid.address() - second, interval))
        * Time.SECOND;
  }

  /**
   * When the first keepalive from now on is due, if each one since the last traffic was answered.
   */
  public long nextKeepalive(long lastTraffic, long silence, Nid peer) {
    long first = scanAfter(lastTraffic + silence, peer);
    long period = silence + Math.floorMod(-silence, scanInterval());
    return first >= ports.now() ? first : ports.now() + Math.floorMod(first - ports.now(), period);
  }

  /** Asks at a branch. If the answer matters there, a fix that was switched by hand is counted. */
  public boolean has(Fix fix, boolean matters) {
    countIf(matters, fix);
    return plan.build().has(fix);
  }

  /** For a fix whose effect shows only some time after it was asked for. */
  public void countIf(boolean matters, Fix fix) {
    if (matters && plan.build().switched().contains(fix)) {
      note(new FixReached(fix.toString()));
    }
  }

  /** Opens a channel that no interface has had before. */
  public long open(Nid peer, InterfaceId remote, long addressTimeout) {
    long channel =
        ((long) plan.id().bits() << 40 | (plan.boot() & 0xFFFFL) << 24 | (connects++ & 0xFF_FFFF))
            << 1;
    ports.nic().open(channel, peer, remote, addressTimeout);
    return channel;
  }

  /** A packet that belongs to no transfer and carries no data. */
  public Packet control(PacketKind kind, InterfaceId to, int status, OpId op, @Nullable Body body) {
    return new Packet(
        kind,
        plan.id(),
        to,
        0,
        0,
        plan.boot(),
        DriverFact.NO_TRANSACTION,
        ports.now(),
        0,
        status,
        op,
        body,
        null);
  }

  /** A packet of a transfer, with this many bytes of data. */
  public Packet packet(
      PacketKind kind, InterfaceId to, int tn, int key, int size, @Nullable Body body) {
    return new Packet(
        kind,
        plan.id(),
        to,
        0,
        key,
        plan.boot(),
        tn,
        ports.now(),
        size,
        0,
        transfers.get(tn).op(),
        body,
        null);
  }

  /** Gives a number to a message that LNet wants sent. */
  public int beginSend(LnetMessage message, InterfaceId remote, String title, boolean bulk) {
    Transfer transfer =
        new Transfer(
            keyOf(message.hop(), NO_CHANNEL), message.hop(), NO_CHANNEL, 0, title, message.op());
    return begin(transfer, remote, message.envelope(), bulk);
  }

  /** Gives a number to a message that has come, and hands it to LNet. */
  public int beginReceive(
      ChannelEvent.Delivered from, Envelope envelope, int cookie, String title, boolean bulk) {
    Packet packet = from.packet();
    Transfer transfer =
        new Transfer(
            keyOf(from.peer(), from.channel()),
            from.peer(),
            from.channel(),
            cookie,
            title,
            packet.op());
    int tn = begin(transfer, packet.from(), envelope, bulk);
    LnetPort.Incoming message =
        new LnetPort.Incoming(tn, envelope, from.peer(), 0, packet.op(), packet.data());
    later(lnet -> lnet.arrived(message));
    return tn;
  }

  private int begin(Transfer transfer, InterfaceId remote, Envelope envelope, boolean bulk) {
    int tn = transfers.nextNumber();
    transfers.add(transfer);
    if (ports.wantsDetail()) {
      ports.note(
          new TransferFact.Began(
              ni(),
              tn,
              transfer.peer(),
              remote,
              transfer.initiator(),
              transfer.title(),
              envelope.payloadSize(),
              bulk,
              transfer.op()));
    }
    return tn;
  }

  /** Gives a message back to LNet, whichever way it was going. */
  public void end(int tn, LnetMessage message, int status, Health health) {
    Transfer transfer = transfers.get(tn);
    transfers.remove(tn);
    if (ports.wantsDetail()) {
      ports.note(new TransferFact.Finished(ni(), tn, status, health, transfer.op()));
    }
    later(
        transfer.initiator()
            ? lnet -> lnet.sent(message, status, health)
            : lnet -> lnet.received(message, status, health));
  }

  /** Gives back at once a message that came after the interface was removed. */
  void refuse(LnetMessage message) {
    ports.lnet().sent(message, Errno.ESHUTDOWN.status(), Health.LOCAL_ERROR);
  }

  /** Tells LNet that a peer is down, as {@code lnet_notify} does. */
  public void reportDown(Nid peer, long lastAlive) {
    later(lnet -> lnet.report(peer, false, lastAlive / Time.SECOND));
  }

  private void later(Consumer<LnetPort> telling) {
    news = news == null ? new ArrayList<>(2) : news;
    news.add(telling);
  }

  void tellLnet() {
    List<Consumer<LnetPort>> due = news;
    if (due != null) {
      news = null;
      for (int i = 0; i < due.size(); i++) {
        due.get(i).accept(ports.lnet());
      }
    }
  }

  /** Whether this message came by that channel, and not by an earlier one. */
  public boolean cameBy(int tn, long channel) {
    return transfers.get(tn).channel() == channel;
  }

  /** Its sender's name for a message that has come. */
  public int cookieOf(int tn) {
    return transfers.get(tn).cookie();
  }

  long neighbourOf(int tn) {
    return transfers.get(tn).neighbour();
  }

  void describe() {
    for (int tn = 0; tn < transfers.limit(); tn++) {
      Transfer each = transfers.find(tn);
      if (each != null) {
        String state = each.initiator() ? "SENDING" : "RECEIVING";
        node()
            .show(
                new DriverView.TransactionView(
                    tn, 0, each.peer(), each.initiator(), each.title(), state, 0, 0, each.op()));
      }
    }
  }
}
