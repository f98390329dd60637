package lnetlab.o2iblnd;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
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
import lnetlab.lnd.connected.TransferFact;
import lnetlab.net.Body;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/** An established connection: its credits, and the transfers that are queued or under way on it. */
final class Connection implements State {
  private final long channel;
  private final Nid peer;
  private final InterfaceId remote;
  private final int depth;

  /** By cookie, and in the order of their deadlines. */
  private final LinkedHashMap<Integer, Tx> txs = new LinkedHashMap<>(2);

  /** The cookies of those that wait for a credit. */
  private final ArrayDeque<Integer> queue = new ArrayDeque<>(0);

  /** The sender's cookie of each message that LNet has yet to take, by its number here. */
  private final Int2IntOpenHashMap offered = new Int2IntOpenHashMap(2);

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
    queue.add(add(tx, context));
  }

  private int add(Tx tx, LndContext context) {
    track(++lastCookie, tx, context);
    return lastCookie;
  }

  /** Each step of a transfer has the whole timeout. */
  private void track(int cookie, Tx tx, LndContext context) {
    tx.deadline = context.now() + context.tunables().timeoutSeconds() * Time.SECOND;
    txs.remove(cookie);
    txs.put(cookie, tx);
  }

  /** Posts what the credits allow, and gives the error with which a post failed, or 0. */
  int flush(LndContext context) {
    while (credits > 0 && !queue.isEmpty()) {
      int cookie = queue.remove();
      Tx tx = tx(cookie);
      Health simulated = requireNonNull(tx.message).simulated();
      if (simulated != null) {
        txs.remove(cookie);
        context.note(new O2iblndFact.PostFailed(context.ni(), tx.tn, peer));
        tx.end(Errno.EINVAL.status(), simulated, context);
        return Errno.EINVAL.status();
      }
      credits--;
      tx.queued = false;
      post(cookie, tx, context);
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
    post(add(tx, context), tx, context);
  }

  private void post(int cookie, Tx tx, LndContext context) {
    LnetMessage message = tx.message;
    Body body =
        new O2iblndPacket.Message(
            owed, cookie, tx.answers, tx.takesCredit() ? requireNonNull(message).envelope() : null);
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
      context.nic().register(channel, tx.tn, cookie, requireNonNull(message.buffer()));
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
        context.note(new TransferFact.Acknowledged(context.ni(), tx.tn, tx.op));
      }
      endIfIdle(message.cookie(), tx, context);
    }
  }

  void onDelivered(ChannelEvent.Delivered event, LndContext context) {
    Packet packet = event.packet();
    O2iblndPacket kind = (O2iblndPacket) packet.kind();
    O2iblndPacket.Message message = (O2iblndPacket.Message) requireNonNull(packet.message());
    credits += message.credits();
    if (message.envelope() != null) {
      offered.put(
          context.beginReceive(
              event, message.envelope(), kind.name(), kind != O2iblndPacket.IMMEDIATE),
          message.cookie());
    } else if (kind == O2iblndPacket.PUT_ACK) {
      Tx tx = tx(message.answers());
      tx.kind = O2iblndPacket.PUT_DONE;
      tx.answers = message.cookie();
      track(message.answers(), tx, context);
      post(message.answers(), tx, context);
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
      endIfIdle(message.answers(), tx, context);
    }
  }

  private void endIfIdle(int cookie, Tx tx, LndContext context) {
    if (tx.sending == 0 && !tx.waiting) {
      txs.remove(cookie);
      tx.end(tx.status, tx.status == 0 ? Health.OK : Health.REMOTE_ERROR, context);
    }
  }

  private Tx tx(int cookie) {
    return requireNonNull(
        txs.get(cookie), "a reliable connection has named a cookie that is not in use");
  }

  /**
   * Goes on with a message that LNet has taken or dropped, and says whether it came by this
   * connection.
   */
  boolean receive(int tn, LnetMessage message, LndContext context) {
    if (!offered.containsKey(tn)) {
      return false;
    }
    int cookie = offered.remove(tn);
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
    return txs.values().iterator().next();
  }

  /**
   * Describes the stall, given that a deadline has passed. The real scan looks at the queues first.
   */
  O2iblndFact timeout(int silentSeconds, LndContext context) {
    Tx tx =
        !queue.isEmpty() && tx(queue.element()).deadline <= context.now()
            ? tx(queue.element())
            : oldest();
    int reserved =
        (int)
            txs.values().stream()
                .filter(each -> each.isReserved() && (each.queued || each.waiting))
                .count();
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
    return new O2iblndFact.Closed(
        context.ni(), peer, error, !queue.isEmpty(), txs.size() > queue.size());
  }

  /** Fails every transfer. The NIC must have dropped the channel first, and its keys with it. */
  void abort(boolean timedOut, LndContext context) {
    for (Tx tx : txs.values()) {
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
