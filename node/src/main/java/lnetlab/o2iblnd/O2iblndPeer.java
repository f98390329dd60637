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
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.connected.LndContext;
import lnetlab.lnd.connected.PeerConnection;
import lnetlab.net.Body;
import lnetlab.net.Packet;
import lnetlab.net.Segment;
import lnetlab.release.Change;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * One peer NI of o2iblnd: how its connection comes and goes. {@link Connection} carries the
 * messages.
 */
final class O2iblndPeer implements PeerConnection {
  private static final int MOST_RACES = 20;
  private static final int NET_TYPE = 5;
  private static final int VERSION = 0x12;
  private static final long SHORTEST_REQUEST = 5 * Time.SECOND;

  /** For the address, and again for the route. */
  private static final long TO_RESOLVE = 5 * Time.SECOND;

  /**
   * When the connection manager gives up on a request by itself. LU-17480 reports over four
   * minutes.
   */
  private static final long MANAGER_PATIENCE = 256 * Time.SECOND;

  private static final long KEEPALIVE = 100 * Time.SECOND;

  /** After this many refusals in a row, it waits a second before each new request. */
  private static final int PROMPT_RECONNECTS = 10;

  private final Nid nid;
  private final InterfaceId remote;
  private final ArrayDeque<Tx> waiting = new ArrayDeque<>(0);
  private long channel = LndContext.NO_CHANNEL;
  private long lastAccepted = LndContext.NO_CHANNEL;
  private @Nullable Connection connection;
  private long incarnation;

  /** Whether the host has the peer's address cached, so that a request goes out with no lookup. */
  private boolean addressKnown;

  private int racesWon;
  private int reconnects;
  @PointInTime private long requestDeadline = Time.NEVER;
  @PointInTime private long reconnectDue = Time.NEVER;
  @PointInTime private long keepaliveDue = Time.NEVER;

  @NotHashed("it only dates reports")
  private long lastAlive;

  @NotHashed("it follows from the deadlines")
  private long plannedCheck = Time.NEVER;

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
  public void send(LnetMessage message, LndContext context) {
    O2iblndPacket kind = O2iblndPacket.requestFor(message.envelope());
    Tx tx =
        new Tx(
            kind,
            context.beginSend(message, remote, kind.name(), kind != O2iblndPacket.IMMEDIATE),
            message);
    if (connection != null) {
      connection.enqueue(tx, context);
      flush(context);
      return;
    }
    tx.deadline = context.now() + longestWait(context);
    waiting.add(tx);
    if (channel == LndContext.NO_CHANNEL && reconnectDue == Time.NEVER) {
      connect(context);
    }
  }

  /** A message with no deadline of its own is overdue at the next scan. */
  private static long longestWait(LndContext context) {
    if (timesRequests(context)) {
      return requestTimeout(context) + 2 * TO_RESOLVE;
    }
    return context.has(O2iblndFix.DEADLINE_WHILE_CONNECTING, false)
        ? context.tunables().timeoutSeconds() * Time.SECOND
        : 1;
  }

  private static boolean timesRequests(LndContext context) {
    return context.has(O2iblndFix.TIME_OUT_CONNECT_REQUEST, false);
  }

  private static long requestTimeout(LndContext context) {
    return !timesRequests(context)
        ? MANAGER_PATIENCE
        : Math.max(SHORTEST_REQUEST, context.tunables().timeoutSeconds() * Time.SECOND / 4);
  }

  private void flush(LndContext context) {
    int error = requireNonNull(connection).flush(context);
    if (error != 0) {
      close(error, true, context);
    }
  }

  private void connect(LndContext context) {
    long lookup =
        timesRequests(context) ? TO_RESOLVE : context.tunables().timeoutSeconds() * Time.SECOND;
    channel = context.open(nid, remote, addressKnown ? Time.NEVER : lookup);
    requestDeadline = context.now() + requestTimeout(context);
    sendHello(channel, O2iblndPacket.HELLO_REQUEST, 0, waiting.element().op, context);
  }

  private void sendHello(long on, O2iblndPacket kind, int status, OpId op, LndContext context) {
    Body hello =
        new O2iblndPacket.Hello(
            context.incarnation(), context.tunables().peerCredits(), lastAccepted);
    context.nic().transmit(on, 0, context.control(kind, remote, status, op, hello), null);
  }

  private static O2iblndPacket.Hello helloIn(Packet packet) {
    return (O2iblndPacket.Hello) requireNonNull(packet.message());
  }

  @Override
  public void greeted(long offered, Packet greeting, LndContext context) {
    O2iblndPacket.Hello hello = helloIn(greeting);
    if (connection != null && hello.incarnation() != incarnation) {
      context.note(new O2iblndFact.Stale(context.ni(), nid, incarnation, hello.incarnation()));
      close(Errno.ESTALE.status(), true, context);
      sendHello(
          offered, O2iblndPacket.HELLO_RESPONSE, Errno.ESTALE.status(), greeting.op(), context);
      return;
    }
    boolean racing =
        connection == null && channel != LndContext.NO_CHANNEL && outranksPeer(context);
    if ((racing && racesWon < MOST_RACES) || (connection != null && !supersedes(offered, hello))) {
      racesWon += racing ? 1 : 0;
      context.note(new O2iblndFact.Raced(context.ni(), nid, false));
      sendHello(
          offered, O2iblndPacket.HELLO_RESPONSE, Errno.EBUSY.status(), greeting.op(), context);
      return;
    }
    if (racing) {
      context.note(new O2iblndFact.Raced(context.ni(), nid, true));
    } else if (connection != null) {
      close(0, false, context);
    }
    dropChannel(false, context);
    channel = offered;
    lastAccepted = Math.max(lastAccepted, offered);
    sendHello(offered, O2iblndPacket.HELLO_RESPONSE, 0, greeting.op(), context);
    establish(hello, context);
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

  private boolean outranksPeer(LndContext context) {
    Release release = context.plan().build().release();
    return rank(context.nid(), release) > rank(nid, release);
  }

  /** The hash takes the address in network order, as a little-endian host reads that. */
  private static long rank(Nid nid, Release release) {
    return Change.RACE_BY_NID_HASH.isIn(release)
        ? Integer.toUnsignedLong(
            Integer.reverseBytes((int) nid.address()) ^ (NET_TYPE << 16 | nid.net().number()))
        : nid.address();
  }

  private void establish(O2iblndPacket.Hello hello, LndContext context) {
    Connection opened =
        new Connection(
            channel,
            nid,
            remote,
            Math.min(hello.queueDepth(), context.tunables().peerCredits()),
            context.now());
    connection = opened;
    addressKnown = true;
    incarnation = hello.incarnation();
    lastAlive = context.now();
    stopConnecting();
    context.note(new O2iblndFact.Connected(context.ni(), nid, !Segment.isAccepting(channel)));
    while (!waiting.isEmpty()) {
      long queued = waiting.element().deadline - longestWait(context);
      context.countIf(
          !timesRequests(context) && context.scanAfter(queued + 1, nid) <= context.now(),
          O2iblndFix.DEADLINE_WHILE_CONNECTING);
      opened.enqueue(waiting.remove(), context);
    }
    flush(context);
  }

  private void stopConnecting() {
    racesWon = 0;
    reconnects = 0;
    requestDeadline = Time.NEVER;
    reconnectDue = Time.NEVER;
  }

  @Override
  public void take(ChannelEvent event, LndContext context) {
    if (event instanceof ChannelEvent.Broken broken) {
      onBroken(broken.status(), context);
    } else if (event instanceof ChannelEvent.Acknowledged acknowledged) {
      lastAlive = context.now();
      requireNonNull(connection).onAcknowledged(acknowledged.packet(), context);
    } else if (event instanceof ChannelEvent.Delivered delivered) {
      if (connection == null) {
        onAnswer(delivered.packet(), context);
      } else {
        lastAlive = context.now();
        connection.onDelivered(delivered, context);
        flush(context);
      }
    }
  }

  private void onAnswer(Packet answer, LndContext context) {
    if (answer.status() == 0) {
      establish(helloIn(answer), context);
      return;
    }
    if (answer.status() == Errno.ECONNREFUSED.status()) {
      failConnect(O2iblndFact.Failure.REJECTED, context);
      return;
    }
    dropChannel(false, context);
    requestDeadline = Time.NEVER;
    context.note(
        new O2iblndFact.Refused(
            context.ni(),
            nid,
            answer.status() == Errno.ESTALE.status(),
            !waiting.isEmpty(),
            context.tunables().peerCredits()));
    if (waiting.isEmpty()) {
      stopConnecting();
    } else if (++reconnects <= PROMPT_RECONNECTS) {
      connect(context);
    } else {
      reconnectDue = context.secondsFromNow(1);
    }
  }

  private void onBroken(int status, LndContext context) {
    if (connection == null) {
      failConnect(O2iblndFact.Failure.of(status), context);
    } else if (status == Errno.ECONNRESET.status()) {
      // The peer has disconnected, which is no error.
      close(0, false, context);
    } else {
      context.note(new O2iblndFact.QueuePairFailed(context.ni(), nid));
      close(Errno.EIO.status(), true, context);
    }
  }

  private void failConnect(O2iblndFact.Failure failure, LndContext context) {
    context.note(
        new O2iblndFact.ConnectFailed(
            context.ni(),
            nid,
            failure,
            waiting.size(),
            waiting.isEmpty() ? OpId.NONE : waiting.element().op));
    boolean silent =
        failure == O2iblndFact.Failure.UNANSWERED || failure == O2iblndFact.Failure.NO_ADDRESS;
    context.countIf(silent, O2iblndFix.TIME_OUT_CONNECT_REQUEST);
    addressKnown = !silent;
    dropChannel(failure == O2iblndFact.Failure.UNANSWERED, context);
    stopConnecting();
    context.reportDown(nid, lastAlive);
    failWaiting(failure.errno, failure.health, context);
  }

  private void failWaiting(Errno errno, Health health, LndContext context) {
    while (!waiting.isEmpty()) {
      waiting.remove().end(errno.status(), health, context);
    }
  }

  private void close(int error, boolean tellPeer, LndContext context) {
    Connection closed = requireNonNull(connection);
    connection = null;
    keepaliveDue = Time.NEVER;
    context.note(closed.closing(error, context));
    dropChannel(tellPeer, context);
    if (error != 0) {
      context.reportDown(nid, lastAlive);
    }
    closed.abort(error == Errno.ETIMEDOUT.status(), context);
  }

  private void dropChannel(boolean tellPeer, LndContext context) {
    if (channel != LndContext.NO_CHANNEL) {
      context
          .nic()
          .close(
              channel,
              tellPeer
                  ? context.control(O2iblndPacket.DISCONNECT, remote, 0, OpId.NONE, null)
                  : null);
      channel = LndContext.NO_CHANNEL;
    }
  }

  @Override
  public void receive(int tn, LnetMessage message, LndContext context) {
    if (connection != null && connection.receive(tn, message, context)) {
      flush(context);
    } else {
      boolean lost = message.buffer() != null && O2iblnd.movesByKey(message.envelope());
      context.end(tn, message, lost ? Errno.ECONNABORTED.status() : 0, Health.OK);
    }
  }

  @Override
  public long planCheck(LndContext context) {
    plannedCheck = Math.min(Math.min(reconnectDue, keepaliveDue), nextTimeout(context));
    return plannedCheck;
  }

  @Override
  public long plannedCheck() {
    return plannedCheck;
  }

  private long nextTimeout(LndContext context) {
    return context.scanAfter(
        connection != null
            ? connection.deadline()
            : Math.min(
                requestDeadline, waiting.isEmpty() ? Time.NEVER : waiting.element().deadline),
        nid);
  }

  @Override
  public void check(LndContext context) {
    if (nextTimeout(context) <= context.now()) {
      timeOut(context);
    }
    if (reconnectDue <= context.now()) {
      reconnectDue = Time.NEVER;
      if (waiting.isEmpty()) {
        stopConnecting();
      } else {
        connect(context);
      }
    }
    if (connection != null && keepaliveDue <= context.now()) {
      keepaliveDue = context.scanAfter(connection.lastSend() + KEEPALIVE, nid);
      if (keepaliveDue <= context.now()) {
        keepaliveDue = Time.NEVER;
        connection.sendNoop(context);
      }
    }
  }

  private void timeOut(LndContext context) {
    if (connection != null) {
      context.note(connection.timeout((int) ((context.now() - lastAlive) / Time.SECOND), context));
      close(Errno.ETIMEDOUT.status(), true, context);
      return;
    }
    while (!waiting.isEmpty() && waiting.element().deadline <= context.now()) {
      context.countIf(true, O2iblndFix.TIME_OUT_CONNECT_REQUEST);
      context.countIf(!timesRequests(context), O2iblndFix.DEADLINE_WHILE_CONNECTING);
      Tx tx = waiting.remove();
      context.note(
          new O2iblndFact.WaitedTooLong(
              context.ni(),
              tx.tn,
              nid,
              (int) ((context.now() - tx.deadline) / Time.SECOND),
              tx.op));
      tx.end(Errno.ETIMEDOUT.status(), Health.NETWORK_TIMEOUT, context);
    }
    if (requestDeadline <= context.now()) {
      context.note(
          new O2iblndFact.RequestExpired(
              context.ni(),
              nid,
              (int) ((context.now() - requestDeadline + requestTimeout(context)) / Time.SECOND)));
      failConnect(O2iblndFact.Failure.UNANSWERED, context);
    }
  }

  @Override
  public void suspect(LndContext context) {
    if (connection != null && keepaliveDue == Time.NEVER) {
      keepaliveDue = context.nextKeepalive(connection.lastSend(), KEEPALIVE, nid);
    }
  }

  @Override
  public boolean reset(LndContext context) {
    boolean connected = connection != null;
    if (connected) {
      close(Errno.ECONNRESET.status(), false, context);
    }
    return connected;
  }

  @Override
  public void shutDown(LndContext context) {
    if (connection != null) {
      close(0, true, context);
    }
    dropChannel(true, context);
    stopConnecting();
    failWaiting(Errno.EIO, Health.LOCAL_ERROR, context);
  }

  @Override
  public DriverView.PeerView view() {
    return new DriverView.PeerView(
        nid,
        0,
        0,
        VERSION,
        connection == null ? "CONNECTING" : "CONNECTED",
        false,
        connection == null);
  }
}
