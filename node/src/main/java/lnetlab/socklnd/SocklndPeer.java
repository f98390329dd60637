package lnetlab.socklnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.PointInTime;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.connected.LndContext;
import lnetlab.lnd.connected.PeerConnection;
import lnetlab.net.Packet;
import lnetlab.net.Segment;
import org.jspecify.annotations.Nullable;

/**
 * One peer NI of socklnd: how its connections come and go. {@link Sockets} carries the messages.
 */
final class SocklndPeer implements PeerConnection {
  private static final int LONGEST_BACK_OFF = 60;
  private static final long ARP_TIMEOUT = 3 * Time.SECOND;
  private static final long KEEPALIVE = 30 * Time.SECOND;

  // TCP's own keepalives, as the driver sets them: after the same silence, so many, and so far
  // apart.
  private static final int PROBES = 5;
  private static final long PROBE_INTERVAL = 5 * Time.SECOND;

  private final Nid nid;
  private final InterfaceId remote;
  private final ArrayDeque<Outgoing> waiting = new ArrayDeque<>(0);
  private long channel = LndContext.NO_CHANNEL;
  private @Nullable Sockets sockets;
  private long incarnation;
  private int backOffSeconds;

  @PointInTime(expires = true)
  private long backOffUntil;

  /**
   * When the connect that is under way gives up, or with no channel when a refused one is tried
   * again.
   */
  @PointInTime private long connectDue = Time.NEVER;

  @PointInTime private long keepaliveDue = Time.NEVER;

  @PointInTime private long probeDue = Time.NEVER;
  private int probesLost;

  /** The connection for incoming bulk never has data to send, so TCP probes it from then on. */
  @NotHashed("it only dates reports and keepalives")
  private long lastBulk;

  @NotHashed("it only dates reports and keepalives")
  private long lastAlive;

  @NotHashed("it follows from the deadlines")
  private long plannedCheck = Time.NEVER;

  SocklndPeer(Nid nid, InterfaceId remote) {
    this.nid = nid;
    this.remote = remote;
  }

  @Override
  public long channel() {
    return channel;
  }

  @Override
  public InterfaceId remote() {
    return remote;
  }

  @Override
  public void send(LnetMessage message, LndContext context) {
    int tn =
        context.beginSend(
            message,
            remote,
            message.header().type().name(),
            Outgoing.isZeroCopy(message.envelope()));
    Outgoing outgoing = new Outgoing(tn, message, context.deadline());
    if (sockets != null) {
      sockets.send(outgoing, context);
      closeIfStruck(context);
    } else if (connectDue != Time.NEVER) {
      waiting.add(outgoing);
    } else if (context.now() < backOffUntil) {
      context.note(new SocklndFact.BackingOff(context.ni(), tn, nid));
      context.end(tn, message, Errno.EIO.status(), Health.REMOTE_ERROR);
    } else {
      waiting.add(outgoing);
      connect(context);
    }
  }

  private void closeIfStruck(LndContext context) {
    if (requireNonNull(sockets).isStruck()) {
      close(Errno.EINVAL.status(), false, context);
    }
  }

  private void connect(LndContext context) {
    channel = context.open(nid, remote, ARP_TIMEOUT);
    connectDue = context.now() + context.tunables().timeoutSeconds() * Time.SECOND;
    Packet hello = hello(SocklndPacket.HELLO_REQUEST, 0, waiting.element().message().op(), context);
    context.nic().transmit(channel, Sockets.CONTROL, hello, null);
  }

  private Packet hello(SocklndPacket kind, int status, OpId op, LndContext context) {
    return context.control(
        kind, remote, status, op, new SocklndPacket.Hello(context.incarnation()));
  }

  private static long incarnationIn(Packet hello) {
    return ((SocklndPacket.Hello) requireNonNull(hello.message())).incarnation();
  }

  @Override
  public void greeted(long offered, Packet greeting, LndContext context) {
    SocklndFact.Refusal refusal = refusalOf(greeting, context);
    if (refusal == null) {
      // Its own connect has lost the race, if it had one.
      dropChannel(false, context);
      channel = offered;
      establish(greeting, hello(SocklndPacket.HELLO_RESPONSE, 0, greeting.op(), context), context);
      return;
    }
    context.note(new SocklndFact.Refused(context.ni(), nid, refusal));
    Packet answer =
        hello(SocklndPacket.HELLO_RESPONSE, Errno.EBUSY.status(), greeting.op(), context);
    context.nic().transmit(offered, Sockets.CONTROL, answer, null);
    if (refusal == SocklndFact.Refusal.REBOOTED) {
      close(0, false, context);
    } else if (sockets != null) {
      // The peer may have closed its end while no reset could get through.
      sockets.keepAlive(context);
    }
  }

  private SocklndFact.@Nullable Refusal refusalOf(Packet greeting, LndContext context) {
    if (sockets != null) {
      return incarnationIn(greeting) == incarnation
          ? SocklndFact.Refusal.DUPLICATE
          : SocklndFact.Refusal.REBOOTED;
    }
    return channel != LndContext.NO_CHANNEL && nid.compareTo(context.nid()) < 0
        ? SocklndFact.Refusal.RACE
        : null;
  }

  private void establish(Packet hello, @Nullable Packet answer, LndContext context) {
    Sockets opened = new Sockets(channel, nid, remote);
    sockets = opened;
    incarnation = incarnationIn(hello);
    connectDue = Time.NEVER;
    backOffSeconds = 0;
    backOffUntil = 0;
    lastBulk = context.now();
    lastAlive = context.now();
    context.note(new SocklndFact.Connected(context.ni(), nid, answer == null, incarnation));
    if (answer != null) {
      opened.write(Sockets.CONTROL, answer, null, context);
    }
    while (!waiting.isEmpty()) {
      opened.send(waiting.remove(), context);
    }
    closeIfStruck(context);
  }

  @Override
  public void take(ChannelEvent event, LndContext context) {
    if (event instanceof ChannelEvent.Broken broken) {
      onBroken(broken.status(), context);
    } else if (event instanceof ChannelEvent.Acknowledged acknowledged) {
      lastAlive = context.now();
      requireNonNull(sockets).onAcknowledged(acknowledged, context);
      closeIfStruck(context);
    } else if (event instanceof ChannelEvent.Probed) {
      stopProbing();
    } else if (event instanceof ChannelEvent.Delivered delivered) {
      if (sockets != null) {
        lastBulk = delivered.lane() == Sockets.BULK ? context.now() : lastBulk;
        lastAlive = context.now();
        sockets.onDelivered(delivered, context);
      } else if (delivered.packet().status() == 0) {
        establish(delivered.packet(), null, context);
      } else if (delivered.packet().status() == Errno.ECONNREFUSED.status()) {
        failConnect(delivered.packet().status(), context);
      } else {
        dropChannel(false, context);
        backOffSeconds = 1;
        connectDue = context.secondsFromNow(backOffSeconds);
      }
    }
  }

  private void onBroken(int status, LndContext context) {
    if (sockets == null) {
      failConnect(status, context);
    } else {
      close(status, true, context);
    }
  }

  private void failConnect(int status, LndContext context) {
    dropChannel(status == Errno.ETIMEDOUT.status(), context);
    connectDue = Time.NEVER;
    backOffSeconds = Math.max(1, Math.min(LONGEST_BACK_OFF, 2 * backOffSeconds));
    backOffUntil = context.secondsFromNow(backOffSeconds);
    context.note(
        new SocklndFact.ConnectFailed(
            context.ni(),
            nid,
            status,
            waiting.isEmpty() ? OpId.NONE : waiting.element().message().op()));
    context.reportDown(nid, lastAlive);
    failWaiting(Time.NEVER, status, context);
  }

  /** Fails the messages that wait for a connection and are due by this time. */
  private void failWaiting(long due, int status, LndContext context) {
    while (!waiting.isEmpty() && waiting.element().deadline() <= due) {
      Outgoing each = waiting.remove();
      context.note(
          new SocklndFact.Deleted(
              context.ni(),
              each.tn(),
              each.message().header().type(),
              each.size(),
              each.message().envelope().destination()));
      context.end(each.tn(), each.message(), status, healthOfConnect(status, context));
    }
  }

  private static Health healthOfConnect(int status, LndContext context) {
    if (status == Errno.ETIMEDOUT.status()) {
      return context.has(SocklndFix.CONNECT_TIMEOUT_BLAMES_BOTH, true)
          ? Health.NETWORK_TIMEOUT
          : Health.LOCAL_TIMEOUT;
    }
    return Stream.of(
                Errno.ECONNREFUSED,
                Errno.ECONNRESET,
                Errno.EHOSTUNREACH,
                Errno.ENETUNREACH,
                Errno.ENETDOWN)
            .anyMatch(errno -> errno.status() == status)
        ? Health.REMOTE_DROPPED
        : Health.LOCAL_ERROR;
  }

  private void close(int error, boolean fromTcp, LndContext context) {
    Sockets closed = requireNonNull(sockets);
    sockets = null;
    keepaliveDue = Time.NEVER;
    stopProbing();
    context.note(new SocklndFact.Closed(context.ni(), nid, error, fromTcp));
    dropChannel(!fromTcp, context);
    if (error != 0) {
      context.reportDown(nid, lastAlive);
    }
    closed.abort(fromTcp ? error : 0, context);
  }

  private void dropChannel(boolean tellPeer, LndContext context) {
    if (channel != LndContext.NO_CHANNEL) {
      context
          .nic()
          .close(
              channel,
              tellPeer
                  ? context.control(SocklndPacket.DISCONNECT, remote, 0, OpId.NONE, null)
                  : null);
      channel = LndContext.NO_CHANNEL;
    }
  }

  @Override
  public void receive(int tn, LnetMessage message, LndContext context) {
    if (sockets != null && sockets.receive(tn, message, context)) {
      return;
    }
    int size = message.envelope().payloadSize();
    if (size == 0) {
      context.end(tn, message, 0, Health.OK);
    } else {
      context.note(
          new SocklndFact.PartlyReceived(
              context.ni(), tn, nid, size, (int) ((context.now() - lastAlive) / Time.SECOND)));
      context.end(tn, message, Errno.EIO.status(), Health.REMOTE_ERROR);
    }
  }

  @Override
  public long planCheck(LndContext context) {
    plannedCheck =
        Math.min(Math.min(connectDue, keepaliveDue), Math.min(probeDue, nextTimeout(context)));
    return plannedCheck;
  }

  @Override
  public long plannedCheck() {
    return plannedCheck;
  }

  private long nextTimeout(LndContext context) {
    return context.scanAfter(
        sockets != null
            ? sockets.deadline()
            : waiting.isEmpty() ? Time.NEVER : waiting.element().deadline(),
        nid);
  }

  @Override
  public void check(LndContext context) {
    if (nextTimeout(context) <= context.now()) {
      if (sockets == null) {
        failWaiting(context.now(), Errno.ETIMEDOUT.status(), context);
      } else {
        context.note(sockets.timeout(context));
        close(Errno.ETIMEDOUT.status(), false, context);
      }
    }
    if (connectDue <= context.now()) {
      connectDue = Time.NEVER;
      if (channel != LndContext.NO_CHANNEL) {
        failConnect(Errno.ETIMEDOUT.status(), context);
      } else if (!waiting.isEmpty()) {
        connect(context);
      }
    }
    if (probeDue <= context.now()) {
      probe(context);
    }
    if (sockets != null && keepaliveDue <= context.now()) {
      keepaliveDue = context.scanAfter(lastAlive + KEEPALIVE, nid);
      if (keepaliveDue <= context.now()) {
        keepaliveDue = Time.NEVER;
        sockets.keepAlive(context);
      }
    }
  }

  @Override
  public void suspect(LndContext context) {
    if (sockets != null && keepaliveDue == Time.NEVER) {
      keepaliveDue = context.nextKeepalive(lastAlive, KEEPALIVE, nid);
    }
    if (sockets != null && probeDue == Time.NEVER) {
      probeDue = context.now() + KEEPALIVE - (context.now() - lastBulk) % KEEPALIVE;
    }
  }

  /** An idle connection that dies takes the others to that peer with it. */
  private void probe(LndContext context) {
    if (probesLost++ == PROBES) {
      close(Errno.ETIMEDOUT.status(), true, context);
    } else {
      probeDue = context.now() + PROBE_INTERVAL;
      context
          .nic()
          .transmit(
              channel,
              Segment.PROBES,
              context.control(SocklndPacket.NOOP, remote, 0, OpId.NONE, null),
              null);
    }
  }

  private void stopProbing() {
    probeDue = Time.NEVER;
    probesLost = 0;
  }

  @Override
  public void peerDown(LndContext context) {
    if (sockets != null) {
      close(0, false, context);
    }
  }

  @Override
  public boolean reset(LndContext context) {
    boolean connected = sockets != null;
    if (connected) {
      close(Errno.ECONNRESET.status(), true, context);
    }
    return connected;
  }

  @Override
  public void shutDown(LndContext context) {
    if (sockets != null) {
      close(0, false, context);
    }
    dropChannel(true, context);
    connectDue = Time.NEVER;
    backOffSeconds = 0;
    backOffUntil = 0;
    failWaiting(Time.NEVER, Errno.ENETDOWN.status(), context);
  }

  @Override
  public DriverView.PeerView view() {
    return new DriverView.PeerView(
        nid, 0, 0, 3, sockets == null ? "CONNECTING" : "CONNECTED", false, sockets == null);
  }
}
