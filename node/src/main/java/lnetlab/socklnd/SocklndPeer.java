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
import lnetlab.lnd.ChannelCommand;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Effects;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.connected.Neighbour;
import lnetlab.lnd.connected.Station;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/**
 * One peer NI of socklnd: how its connections come and go. {@link Sockets} carries the messages.
 */
final class SocklndPeer implements Neighbour {
  private static final int LONGEST_BACK_OFF = 60;
  private static final long KEEPALIVE = 30 * Time.SECOND;

  private final Nid nid;
  private final InterfaceId remote;
  private final ArrayDeque<Outgoing> waiting = new ArrayDeque<>(0);
  private long channel = Station.NO_CHANNEL;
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

  @NotHashed("it only dates reports and keepalives")
  private long lastAlive;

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
  public void send(LnetMessage message, Station station, Effects out) {
    int tn =
        station.beginSend(
            message,
            remote,
            message.header().type().name(),
            Outgoing.isZeroCopy(message.envelope()),
            out);
    Outgoing outgoing = new Outgoing(tn, message, station.deadline(out));
    if (sockets != null) {
      sockets.send(outgoing, station, out);
    } else if (connectDue != Time.NEVER) {
      waiting.add(outgoing);
    } else if (out.now() < backOffUntil) {
      out.note(new SocklndFact.BackingOff(station.ni(), tn, nid));
      station.end(tn, message, Errno.EIO.status(), Health.REMOTE_ERROR, out);
    } else {
      waiting.add(outgoing);
      connect(station, out);
    }
  }

  private void connect(Station station, Effects out) {
    channel = station.open(nid, remote, out);
    connectDue = out.now() + station.tunables().timeoutSeconds() * Time.SECOND;
    Packet hello =
        hello(SocklndPacket.HELLO_REQUEST, 0, waiting.element().message().op(), station, out);
    out.toNode(new ChannelCommand.Transmit(channel, Sockets.CONTROL, hello, null));
  }

  private Packet hello(SocklndPacket kind, int status, OpId op, Station station, Effects out) {
    return station.control(
        kind, remote, status, op, new SocklndPacket.Hello(station.incarnation()), out);
  }

  private static long incarnationIn(Packet hello) {
    return ((SocklndPacket.Hello) requireNonNull(hello.message())).incarnation();
  }

  @Override
  public void greeted(long offered, Packet greeting, Station station, Effects out) {
    SocklndFact.Refusal refusal = refusalOf(greeting, station);
    if (refusal == null) {
      // Its own connect has lost the race, if it had one.
      dropChannel(false, station, out);
      channel = offered;
      establish(
          greeting,
          hello(SocklndPacket.HELLO_RESPONSE, 0, greeting.op(), station, out),
          station,
          out);
      return;
    }
    out.note(new SocklndFact.Refused(station.ni(), nid, refusal));
    Packet answer =
        hello(SocklndPacket.HELLO_RESPONSE, Errno.EBUSY.status(), greeting.op(), station, out);
    out.toNode(new ChannelCommand.Transmit(offered, Sockets.CONTROL, answer, null));
    if (refusal == SocklndFact.Refusal.REBOOTED) {
      close(0, false, station, out);
    } else if (sockets != null) {
      // The peer may have closed its end while no reset could get through.
      sockets.keepAlive(station, out);
    }
  }

  private SocklndFact.@Nullable Refusal refusalOf(Packet greeting, Station station) {
    if (sockets != null) {
      return incarnationIn(greeting) == incarnation
          ? SocklndFact.Refusal.DUPLICATE
          : SocklndFact.Refusal.REBOOTED;
    }
    return channel != Station.NO_CHANNEL && nid.compareTo(station.nid()) < 0
        ? SocklndFact.Refusal.RACE
        : null;
  }

  private void establish(Packet hello, @Nullable Packet answer, Station station, Effects out) {
    Sockets opened = new Sockets(channel, nid, remote);
    sockets = opened;
    incarnation = incarnationIn(hello);
    connectDue = Time.NEVER;
    backOffSeconds = 0;
    backOffUntil = 0;
    lastAlive = out.now();
    out.note(new SocklndFact.Connected(station.ni(), nid, answer == null, incarnation));
    if (answer != null) {
      opened.write(Sockets.CONTROL, answer, null, station, out);
    }
    while (!waiting.isEmpty()) {
      opened.send(waiting.remove(), station, out);
    }
  }

  @Override
  public void take(ChannelEvent event, Station station, Effects out) {
    if (event instanceof ChannelEvent.Broken broken) {
      onBroken(broken.status(), station, out);
    } else if (event instanceof ChannelEvent.Acknowledged acknowledged) {
      lastAlive = out.now();
      requireNonNull(sockets).onAcknowledged(acknowledged, station, out);
    } else if (event instanceof ChannelEvent.Delivered delivered) {
      if (sockets != null) {
        lastAlive = out.now();
        sockets.onDelivered(delivered, station, out);
      } else if (delivered.packet().status() == 0) {
        establish(delivered.packet(), null, station, out);
      } else if (delivered.packet().status() == Errno.ECONNREFUSED.status()) {
        failConnect(delivered.packet().status(), station, out);
      } else {
        dropChannel(false, station, out);
        backOffSeconds = 1;
        connectDue = Station.secondsFromNow(backOffSeconds, out);
      }
    }
  }

  private void onBroken(int status, Station station, Effects out) {
    if (sockets == null) {
      failConnect(status, station, out);
    } else {
      close(status, true, station, out);
    }
  }

  private void failConnect(int status, Station station, Effects out) {
    dropChannel(status == Errno.ETIMEDOUT.status(), station, out);
    connectDue = Time.NEVER;
    backOffSeconds = Math.max(1, Math.min(LONGEST_BACK_OFF, 2 * backOffSeconds));
    backOffUntil = Station.secondsFromNow(backOffSeconds, out);
    out.note(
        new SocklndFact.ConnectFailed(
            station.ni(),
            nid,
            status,
            waiting.isEmpty() ? OpId.NONE : waiting.element().message().op()));
    station.reportDown(nid, lastAlive);
    failWaiting(Time.NEVER, status, station, out);
  }

  /** Fails the messages that wait for a connection and are due by this time. */
  private void failWaiting(long due, int status, Station station, Effects out) {
    while (!waiting.isEmpty() && waiting.element().deadline() <= due) {
      Outgoing each = waiting.remove();
      out.note(
          new SocklndFact.Deleted(
              station.ni(),
              each.tn(),
              each.message().header().type(),
              each.size(),
              each.message().envelope().destination()));
      station.end(each.tn(), each.message(), status, healthOfConnect(status), out);
    }
  }

  private static Health healthOfConnect(int status) {
    if (status == Errno.ETIMEDOUT.status()) {
      return Health.NETWORK_TIMEOUT;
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

  private void close(int error, boolean fromTcp, Station station, Effects out) {
    Sockets closed = requireNonNull(sockets);
    sockets = null;
    keepaliveDue = Time.NEVER;
    out.note(new SocklndFact.Closed(station.ni(), nid, error, fromTcp));
    dropChannel(!fromTcp, station, out);
    if (error != 0) {
      station.reportDown(nid, lastAlive);
    }
    closed.abort(fromTcp ? error : 0, station, out);
  }

  private void dropChannel(boolean tellPeer, Station station, Effects out) {
    if (channel != Station.NO_CHANNEL) {
      out.toNode(
          new ChannelCommand.Close(
              channel,
              tellPeer
                  ? station.control(SocklndPacket.DISCONNECT, remote, 0, OpId.NONE, null, out)
                  : null));
      channel = Station.NO_CHANNEL;
    }
  }

  @Override
  public void receive(int tn, LnetMessage message, Station station, Effects out) {
    if (sockets != null && sockets.receive(tn, message, station, out)) {
      return;
    }
    int size = message.envelope().payloadSize();
    if (size == 0) {
      station.end(tn, message, 0, Health.OK, out);
    } else {
      out.note(
          new SocklndFact.PartlyReceived(
              station.ni(), tn, nid, size, (int) ((out.now() - lastAlive) / Time.SECOND)));
      station.end(tn, message, Errno.EIO.status(), Health.REMOTE_ERROR, out);
    }
  }

  @Override
  public long nextCheck(Station station) {
    return Math.min(Math.min(connectDue, keepaliveDue), nextTimeout(station));
  }

  private long nextTimeout(Station station) {
    return station.scanAfter(
        sockets != null
            ? sockets.deadline()
            : waiting.isEmpty() ? Time.NEVER : waiting.element().deadline(),
        nid);
  }

  @Override
  public void check(Station station, Effects out) {
    if (nextTimeout(station) <= out.now()) {
      if (sockets == null) {
        failWaiting(out.now(), Errno.ETIMEDOUT.status(), station, out);
      } else {
        out.note(sockets.timeout(station, out));
        close(Errno.ETIMEDOUT.status(), false, station, out);
      }
    }
    if (connectDue <= out.now()) {
      connectDue = Time.NEVER;
      if (channel != Station.NO_CHANNEL) {
        failConnect(Errno.ETIMEDOUT.status(), station, out);
      } else if (!waiting.isEmpty()) {
        connect(station, out);
      }
    }
    if (sockets != null && keepaliveDue <= out.now()) {
      keepaliveDue = station.scanAfter(lastAlive + KEEPALIVE, nid);
      if (keepaliveDue <= out.now()) {
        keepaliveDue = Time.NEVER;
        sockets.keepAlive(station, out);
      }
    }
  }

  @Override
  public void suspect(Station station, Effects out) {
    if (sockets != null && keepaliveDue == Time.NEVER) {
      keepaliveDue = station.nextKeepalive(lastAlive, KEEPALIVE, nid, out);
    }
  }

  @Override
  public boolean reset(Station station, Effects out) {
    boolean connected = sockets != null;
    if (connected) {
      close(Errno.ECONNRESET.status(), true, station, out);
    }
    return connected;
  }

  @Override
  public void shutDown(Station station, Effects out) {
    if (sockets != null) {
      close(0, false, station, out);
    }
    dropChannel(true, station, out);
    connectDue = Time.NEVER;
    backOffSeconds = 0;
    backOffUntil = 0;
    failWaiting(Time.NEVER, Errno.ENETDOWN.status(), station, out);
  }

  @Override
  public DriverView.PeerView view() {
    return new DriverView.PeerView(
        nid, 0, 0, 3, sockets == null ? "CONNECTING" : "CONNECTED", false, sockets == null);
  }
}
