package lnetlab.o2iblnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.Header;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.connected.LndContext;
import lnetlab.net.Body;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/** An established connection: its credits, and the transfers that are queued or under way on it. */
final class Connection implements State {
  private final long channel;
  private final Nid peer;
  private final InterfaceId remote;
  private final int depth;

  /** In the order of their deadlines, and so mostly of their ends. */
  private final List<Tx> txs = new ArrayList<>(2);

  /** How many of them wait for a credit. */
  private int queued;

  private int lastCookie;
  private int credits;
  private int owed;

  @NotHashed("it only dates keepalives")
  private long lastSend;

  Connection(long channel, Nid peer, InterfaceId remote, int depth, long now) {
    this.channel = channel;
    this.peer = peer;
    this.remote = remote;
    this.depth = depth;
    credits = depth;
    lastSend = now;
  }

  long lastSend() {
    return lastSend;
  }

  /** Queues a request, which {@link #flush} then posts. */
  void enqueue(Tx tx, LndContext context) {
    tx.queued = true;
    queued++;
    add(tx, context);
  }

  private void add(Tx tx, LndContext context) {
    tx.cookie = ++lastCookie;
    track(tx, context);
  }

  /** Each step of a transfer has the whole timeout. */
  private void track(Tx tx, LndContext context) {
    tx.deadline = context.now() + context.tunables().timeoutSeconds() * Time.SECOND;
    txs.add(tx);
  }

  private Tx firstQueued() {
    int index = txs.size();
    for (int left = queued; left > 0; ) {
      left -= txs.get(--index).queued ? 1 : 0;
    }
    return txs.get(index);
  }

  /** Posts what the credits allow, and gives the error with which a post failed, or 0. */
  int flush(LndContext context) {
    while (credits > 0 && queued > 0) {
      Tx tx = firstQueued();
      queued--;
      Health simulated = requireNonNull(tx.message).simulated();
      if (simulated != null) {
        txs.remove(tx);
        context.note(new O2iblndFact.PostFailed(context.ni(), tx.tn, peer));
        tx.end(Errno.EINVAL.status(), simulated, context);
        return Errno.EINVAL.status();
      }
      credits--;
      tx.queued = false;
      post(tx, context);
    }
    if (owed >= Math.max(1, depth / 2)) {
      sendNoop(context);
    }
    return 0;
  }

  void sendNoop(LndContext context) {
    answer(new Tx(O2iblndPacket.NOOP, 0, OpId.NONE), 0, context);
  }

  /** Posts a message that needs no credit. */
  private void answer(Tx tx, int answers, LndContext context) {
    tx.answers = answers;
    add(tx, context);
    post(tx, context);
  }

  private void post(Tx tx, LndContext context) {
    LnetMessage message = tx.message;
    Body body =
        new O2iblndPacket.Message(
            owed,
            tx.cookie,
            tx.answers,
            tx.takesCredit() ? requireNonNull(message).envelope() : null);
    owed = 0;
    lastSend = context.now();
    tx.sending++;
    tx.waiting = tx.offersKey() || tx.kind == O2iblndPacket.PUT_REQUEST;
    if (message == null) {
      transmit(context.control(tx.kind, remote, tx.status, tx.op, body), null, context);
      return;
    }
    int size = message.envelope().payloadSize();
    if (tx.offersKey()) {
      context.nic().register(channel, tx.tn, tx.cookie, requireNonNull(message.buffer()));
    } else if (tx.kind == O2iblndPacket.PUT_DONE || tx.kind == O2iblndPacket.GET_DONE) {
      transmit(
          context.packet(O2iblndPacket.WRITE, remote, tx.tn, tx.answers, size, null),
          message.buffer(),
          context);
    }
    boolean inline =
        tx.kind == O2iblndPacket.IMMEDIATE && message.header().type() != Header.Type.GET;
    transmit(
        context.packet(tx.kind, remote, tx.tn, 0, inline ? size : 0, body),
        inline ? message.buffer() : null,
        context);
  }

  private void transmit(Packet packet, @Nullable Buffer buffer, LndContext context) {
    context.nic().transmit(channel, 0, packet, buffer);
  }

  /** A write has no completion of its own, since the message behind it stands for both. */
  void onAcknowledged(Packet packet, LndContext context) {
    if (packet.message() instanceof O2iblndPacket.Message message) {
      Tx tx = tx(message.cookie());
      tx.sending--;
      if (message.envelope() != null) {
        context.noteAcknowledged(tx.tn, tx.op);
      }
      endIfIdle(tx, context);
    }
  }

  void onDelivered(ChannelEvent.Delivered event, LndContext context) {
    Packet packet = event.packet();
    O2iblndPacket kind = (O2iblndPacket) packet.kind();
    O2iblndPacket.Message message = (O2iblndPacket.Message) requireNonNull(packet.message());
    credits += message.credits();
    if (message.envelope() != null) {
      context.beginReceive(
          event,
          message.envelope(),
          message.cookie(),
          kind.name(),
          kind != O2iblndPacket.IMMEDIATE);
    } else if (kind == O2iblndPacket.PUT_ACK) {
      Tx tx = tx(message.answers());
      tx.kind = O2iblndPacket.PUT_DONE;
      tx.answers = message.cookie();
      txs.remove(tx);
      track(tx, context);
      post(tx, context);
    } else if (kind != O2iblndPacket.NOOP) {
      Tx tx = tx(message.answers());
      tx.waiting = false;
      tx.status = packet.status();
      if (kind == O2iblndPacket.PUT_DONE) {
        // The receive buffer of the PUT_REQ was kept for this message.
        owed++;
      } else if (kind == O2iblndPacket.PUT_NAK) {
        context.note(new O2iblndFact.PutRefused(context.ni(), tx.tn, peer, tx.op));
      } else if (tx.status != 0) {
        context.nic().withdraw(channel, message.answers());
      }
      endIfIdle(tx, context);
    }
  }

  private void endIfIdle(Tx tx, LndContext context) {
    if (tx.sending == 0 && !tx.waiting) {
      txs.remove(tx);
      tx.end(tx.status, tx.status == 0 ? Health.OK : Health.REMOTE_ERROR, context);
    }
  }

  private Tx tx(int cookie) {
    for (int i = 0; i < txs.size(); i++) {
      if (txs.get(i).cookie == cookie) {
        return txs.get(i);
      }
    }
    throw new IllegalStateException("a reliable connection has named a cookie that is not in use");
  }

  /**
   * Goes on with a message that LNet has taken or dropped, and says whether it came by this
   * connection.
   */
  boolean receive(int tn, LnetMessage message, LndContext context) {
    if (!context.cameBy(tn, channel)) {
      return false;
    }
    int cookie = context.cookieOf(tn);
    O2iblndPacket kind = O2iblndPacket.requestFor(message.envelope());
    boolean get = kind == O2iblndPacket.GET_REQUEST;
    if (kind == O2iblndPacket.IMMEDIATE || message.buffer() == null) {
      owed++;
      if (kind != O2iblndPacket.IMMEDIATE) {
        answer(
            new Tx(
                get ? O2iblndPacket.GET_DONE : O2iblndPacket.PUT_NAK,
                get ? Errno.ENODATA.status() : 0,
                message.op()),
            cookie,
            context);
      }
      context.end(tn, message, 0, Health.OK);
    } else {
      owed += get ? 1 : 0;
      answer(
          new Tx(get ? O2iblndPacket.GET_DONE : O2iblndPacket.PUT_ACK, tn, message),
          cookie,
          context);
    }
    return true;
  }

  long deadline() {
    return txs.isEmpty() ? Time.NEVER : oldest().deadline;
  }

  private Tx oldest() {
    return txs.get(0);
  }

  /**
   * Describes the stall, given that a deadline has passed. The real scan looks at the queues first.
   */
  O2iblndFact timeout(int silentSeconds, LndContext context) {
    Tx tx = queued > 0 && firstQueued().deadline <= context.now() ? firstQueued() : oldest();
    int reserved =
        (int)
            txs.stream().filter(each -> each.isReserved() && (each.queued || each.waiting)).count();
    int age =
        context.tunables().timeoutSeconds() + (int) ((context.now() - tx.deadline) / Time.SECOND);
    return new O2iblndFact.TimedOut(
        context.ni(),
        tx.tn,
        peer,
        tx.queued,
        tx.sending,
        tx.waiting,
        age,
        silentSeconds,
        credits,
        owed,
        Math.max(0, depth - reserved),
        tx.op);
  }

  O2iblndFact closing(int error, LndContext context) {
    return new O2iblndFact.Closed(context.ni(), peer, error, queued > 0, txs.size() > queued);
  }

  /** Fails every transfer. The NIC must have dropped the channel first, and its keys with it. */
  void abort(boolean timedOut, LndContext context) {
    for (Tx tx : txs) {
      if (tx.sending > 0) {
        tx.end(Errno.EIO.status(), Health.REMOTE_DROPPED, context);
      } else if (tx.queued) {
        tx.end(
            Errno.ECONNABORTED.status(),
            timedOut ? Health.LOCAL_TIMEOUT : Health.LOCAL_ERROR,
            context);
      } else {
        tx.end(Errno.ECONNABORTED.status(), timedOut ? Health.REMOTE_TIMEOUT : Health.OK, context);
      }
    }
  }
}
