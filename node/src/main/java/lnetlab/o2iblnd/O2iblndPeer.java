package lnetlab.o2iblnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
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
import lnetlab.lnd.Release;
import lnetlab.lnd.connected.Neighbour;
import lnetlab.lnd.connected.Station;
import lnetlab.net.Body;
import lnetlab.net.Packet;
import lnetlab.net.Segment;
import org.jspecify.annotations.Nullable;

/**
 * One peer NI of o2iblnd: how its connection comes and goes. {@link Connection} carries the
 * messages.
 */
final class O2iblndPeer implements Neighbour {
  private static final int MOST_RACES = 20;
  private static final int NET_TYPE = 5;
  private static final long SHORTEST_REQUEST = 5 * Time.SECOND;
  private static final long TO_RESOLVE = 10 * Time.SECOND;
  private static final long KEEPALIVE = 100 * Time.SECOND;

  /** After this many refusals in a row, it waits a second before each new request. */
  private static final int PROMPT_RECONNECTS = 10;

  private final Nid nid;
  private final InterfaceId remote;
  private final ArrayDeque<Tx> waiting = new ArrayDeque<>(0);
  private long channel = Station.NO_CHANNEL;
  private long lastAccepted = Station.NO_CHANNEL;
  private @Nullable Connection connection;
  private long incarnation;
  private int racesWon;
  private int reconnects;
  @PointInTime private long requestDeadline = Time.NEVER;
  @PointInTime private long reconnectDue = Time.NEVER;
  @PointInTime private long keepaliveDue = Time.NEVER;

  @NotHashed("it only dates reports")
  private long lastAlive;

  O2iblndPeer(Nid nid, InterfaceId remote) {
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
    O2iblndPacket kind = O2iblndPacket.requestFor(message.envelope());
    Tx tx =
        new Tx(
            kind,
            station.beginSend(message, remote, kind.name(), kind != O2iblndPacket.IMMEDIATE, out),
            message);
    if (connection != null) {
      connection.enqueue(tx, station, out);
      flush(station, out);
      return;
    }
    tx.deadline = out.now() + requestTimeout(station) + TO_RESOLVE;
    waiting.add(tx);
    if (channel == Station.NO_CHANNEL && reconnectDue == Time.NEVER) {
      connect(station, out);
    }
  }

  private static long requestTimeout(Station station) {
    return Math.max(SHORTEST_REQUEST, station.tunables().timeoutSeconds() * Time.SECOND / 4);
  }

  private void flush(Station station, Effects out) {
    int error = requireNonNull(connection).flush(station, out);
    if (error != 0) {
      close(error, true, station, out);
    }
  }

  private void connect(Station station, Effects out) {
    channel = station.open(nid, remote, out);
    requestDeadline = out.now() + requestTimeout(station);
    sendHello(channel, O2iblndPacket.HELLO_REQUEST, 0, waiting.element().op, station, out);
  }

  private void sendHello(
      long on, O2iblndPacket kind, int status, OpId op, Station station, Effects out) {
    Body hello =
        new O2iblndPacket.Hello(
            station.incarnation(), station.tunables().peerCredits(), lastAccepted);
    out.toNode(
        new ChannelCommand.Transmit(
            on, 0, station.control(kind, remote, status, op, hello, out), null));
  }

  private static O2iblndPacket.Hello helloIn(Packet packet) {
    return (O2iblndPacket.Hello) requireNonNull(packet.message());
  }

  @Override
  public void greeted(long offered, Packet greeting, Station station, Effects out) {
    O2iblndPacket.Hello hello = helloIn(greeting);
    if (connection != null && hello.incarnation() != incarnation) {
      out.note(new O2iblndFact.Stale(station.ni(), nid, incarnation, hello.incarnation()));
      close(Errno.ESTALE.status(), true, station, out);
      sendHello(
          offered,
          O2iblndPacket.HELLO_RESPONSE,
          Errno.ESTALE.status(),
          greeting.op(),
          station,
          out);
      return;
    }
    boolean racing = connection == null && channel != Station.NO_CHANNEL && outranksPeer(station);
    if ((racing && racesWon < MOST_RACES) || (connection != null && !supersedes(offered, hello))) {
      racesWon += racing ? 1 : 0;
      out.note(new O2iblndFact.Raced(station.ni(), nid, false));
      sendHello(
          offered, O2iblndPacket.HELLO_RESPONSE, Errno.EBUSY.status(), greeting.op(), station, out);
      return;
    }
    if (racing) {
      out.note(new O2iblndFact.Raced(station.ni(), nid, true));
    } else if (connection != null) {
      close(0, false, station, out);
    }
    dropChannel(false, station, out);
    channel = offered;
    lastAccepted = Math.max(lastAccepted, offered);
    sendHello(offered, O2iblndPacket.HELLO_RESPONSE, 0, greeting.op(), station, out);
    establish(hello, station, out);
  }

  /**
   * Whether the peer asked after it had given up the present connection, and not before it was
   * made.
   */
  private boolean supersedes(long offered, O2iblndPacket.Hello hello) {
    return Segment.isAccepting(channel)
        ? offered > channel
        : hello.lastAccepted() >= Segment.otherEnd(channel);
  }

  private boolean outranksPeer(Station station) {
    Release release = station.plan().build().release();
    return rank(station.nid(), release) > rank(nid, release);
  }

  /** The hash takes the address in network order, as a little-endian host reads that. */
  private static long rank(Nid nid, Release release) {
    return release.isAtLeast(Release.V2_16_0)
        ? Integer.toUnsignedLong(
            Integer.reverseBytes((int) nid.address()) ^ (NET_TYPE << 16 | nid.net().number()))
        : nid.address();
  }

  private void establish(O2iblndPacket.Hello hello, Station station, Effects out) {
    Connection opened =
        new Connection(
            channel,
            nid,
            remote,
            Math.min(hello.queueDepth(), station.tunables().peerCredits()),
            out.now());
    connection = opened;
    incarnation = hello.incarnation();
    lastAlive = out.now();
    stopConnecting();
    out.note(new O2iblndFact.Connected(station.ni(), nid, !Segment.isAccepting(channel)));
    while (!waiting.isEmpty()) {
      opened.enqueue(waiting.remove(), station, out);
    }
    flush(station, out);
  }

  private void stopConnecting() {
    racesWon = 0;
    reconnects = 0;
    requestDeadline = Time.NEVER;
    reconnectDue = Time.NEVER;
  }

  @Override
  public void take(ChannelEvent event, Station station, Effects out) {
    if (event instanceof ChannelEvent.Broken broken) {
      onBroken(broken.status(), station, out);
    } else if (event instanceof ChannelEvent.Acknowledged acknowledged) {
      lastAlive = out.now();
      requireNonNull(connection).onAcknowledged(acknowledged.packet(), station, out);
    } else if (event instanceof ChannelEvent.Delivered delivered) {
      if (connection == null) {
        onAnswer(delivered.packet(), station, out);
      } else {
        lastAlive = out.now();
        connection.onDelivered(delivered, station, out);
        flush(station, out);
      }
    }
  }

  private void onAnswer(Packet answer, Station station, Effects out) {
    if (answer.status() == 0) {
      establish(helloIn(answer), station, out);
      return;
    }
    if (answer.status() == Errno.ECONNREFUSED.status()) {
      failConnect(O2iblndFact.Failure.REJECTED, station, out);
      return;
    }
    dropChannel(false, station, out);
    requestDeadline = Time.NEVER;
    out.note(
        new O2iblndFact.Refused(
            station.ni(),
            nid,
            answer.status() == Errno.ESTALE.status(),
            !waiting.isEmpty(),
            station.tunables().peerCredits()));
    if (waiting.isEmpty()) {
      stopConnecting();
    } else if (++reconnects <= PROMPT_RECONNECTS) {
      connect(station, out);
    } else {
      reconnectDue = Station.secondsFromNow(1, out);
    }
  }

  private void onBroken(int status, Station station, Effects out) {
    if (connection == null) {
      failConnect(O2iblndFact.Failure.of(status), station, out);
    } else if (status == Errno.ECONNRESET.status()) {
      // The peer has disconnected, which is no error.
      close(0, false, station, out);
    } else {
      out.note(new O2iblndFact.QueuePairFailed(station.ni(), nid));
      close(Errno.EIO.status(), true, station, out);
    }
  }

  private void failConnect(O2iblndFact.Failure failure, Station station, Effects out) {
    out.note(
        new O2iblndFact.ConnectFailed(
            station.ni(),
            nid,
            failure,
            waiting.size(),
            waiting.isEmpty() ? OpId.NONE : waiting.element().op));
    dropChannel(failure == O2iblndFact.Failure.UNANSWERED, station, out);
    stopConnecting();
    station.reportDown(nid, lastAlive);
    failWaiting(failure.errno, failure.health, station, out);
  }

  private void failWaiting(Errno errno, Health health, Station station, Effects out) {
    while (!waiting.isEmpty()) {
      waiting.remove().end(errno.status(), health, station, out);
    }
  }

  private void close(int error, boolean tellPeer, Station station, Effects out) {
    Connection closed = requireNonNull(connection);
    connection = null;
    keepaliveDue = Time.NEVER;
    out.note(closed.closing(error, station));
    dropChannel(tellPeer, station, out);
    // A peer that has restarted is connecting, so it is not reported down.
    if (error != 0 && error != Errno.ESTALE.status()) {
      station.reportDown(nid, lastAlive);
    }
    closed.abort(error == Errno.ETIMEDOUT.status(), station, out);
  }

  private void dropChannel(boolean tellPeer, Station station, Effects out) {
    if (channel != Station.NO_CHANNEL) {
      out.toNode(
          new ChannelCommand.Close(
              channel,
              tellPeer
                  ? station.control(O2iblndPacket.DISCONNECT, remote, 0, OpId.NONE, null, out)
                  : null));
      channel = Station.NO_CHANNEL;
    }
  }

  @Override
  public void receive(int tn, LnetMessage message, Station station, Effects out) {
    if (connection != null && connection.receive(tn, message, station, out)) {
      flush(station, out);
    } else {
      boolean lost = message.buffer() != null && O2iblnd.movesByKey(message.envelope());
      station.end(tn, message, lost ? Errno.ECONNABORTED.status() : 0, Health.OK, out);
    }
  }

  @Override
  public long nextCheck(Station station) {
    return Math.min(Math.min(reconnectDue, keepaliveDue), nextTimeout(station));
  }

  private long nextTimeout(Station station) {
    return station.scanAfter(
        connection != null
            ? connection.deadline()
            : Math.min(
                requestDeadline, waiting.isEmpty() ? Time.NEVER : waiting.element().deadline),
        nid);
  }

  @Override
  public void check(Station station, Effects out) {
    if (nextTimeout(station) <= out.now()) {
      timeOut(station, out);
    }
    if (reconnectDue <= out.now()) {
      reconnectDue = Time.NEVER;
      if (waiting.isEmpty()) {
        stopConnecting();
      } else {
        connect(station, out);
      }
    }
    if (connection != null && keepaliveDue <= out.now()) {
      keepaliveDue = station.scanAfter(connection.lastSend() + KEEPALIVE, nid);
      if (keepaliveDue <= out.now()) {
        keepaliveDue = Time.NEVER;
        connection.sendNoop(station, out);
      }
    }
  }

  private void timeOut(Station station, Effects out) {
    if (connection != null) {
      out.note(connection.timeout((int) ((out.now() - lastAlive) / Time.SECOND), station, out));
      close(Errno.ETIMEDOUT.status(), true, station, out);
      return;
    }
    while (!waiting.isEmpty() && waiting.element().deadline <= out.now()) {
      Tx tx = waiting.remove();
      out.note(
          new O2iblndFact.WaitedTooLong(
              station.ni(), tx.tn, nid, (int) ((out.now() - tx.deadline) / Time.SECOND), tx.op));
      tx.end(Errno.ETIMEDOUT.status(), Health.NETWORK_TIMEOUT, station, out);
    }
    if (requestDeadline <= out.now()) {
      out.note(
          new O2iblndFact.RequestExpired(
              station.ni(),
              nid,
              (int) ((out.now() - requestDeadline + requestTimeout(station)) / Time.SECOND)));
      failConnect(O2iblndFact.Failure.UNANSWERED, station, out);
    }
  }

  @Override
  public void suspect(Station station, Effects out) {
    if (connection != null && keepaliveDue == Time.NEVER) {
      keepaliveDue = station.nextKeepalive(connection.lastSend(), KEEPALIVE, nid, out);
    }
  }

  @Override
  public boolean reset(Station station, Effects out) {
    boolean connected = connection != null;
    if (connected) {
      close(Errno.ECONNRESET.status(), false, station, out);
    }
    return connected;
  }

  @Override
  public void shutDown(Station station, Effects out) {
    if (connection != null) {
      close(0, true, station, out);
    }
    dropChannel(true, station, out);
    stopConnecting();
    failWaiting(Errno.EIO, Health.LOCAL_ERROR, station, out);
  }

  @Override
  public DriverView.PeerView view() {
    return new DriverView.PeerView(
        nid,
        0,
        0,
        O2iblndLog.VERSION,
        connection == null ? "CONNECTING" : "CONNECTED",
        false,
        connection == null);
  }
}
