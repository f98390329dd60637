package lnetlab.socklnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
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

/** The control and bulk connections to one peer NI, which open and close together. */
final class Sockets implements State {
  static final int CONTROL = 0;
  static final int BULK = 1;

  /** The most to which Linux lets a send buffer grow. */
  private static final int SEND_BUFFER = 4 << 20;

  private final long channel;
  private final Nid peer;
  private final InterfaceId remote;
  private final Socket[] sockets = {new Socket(), new Socket()};

  /** The zero-copy sends that wait for their ZC_ACK, oldest first. */
  private final ArrayDeque<Outgoing> lent = new ArrayDeque<>(0);

  private boolean struck;

  Sockets(long channel, Nid peer, InterfaceId remote) {
    this.channel = channel;
    this.peer = peer;
    this.remote = remote;
  }

  void send(Outgoing outgoing, LndContext context) {
    sockets[outgoing.lane()].unsent.add(outgoing);
    flush(outgoing.lane(), context);
  }

  private void flush(int lane, LndContext context) {
    Socket socket = sockets[lane];
    while (!struck && !socket.unsent.isEmpty() && socket.bufferedBytes < SEND_BUFFER) {
      Outgoing next = socket.unsent.remove();
      LnetMessage message = next.message();
      if (message.simulated() != null) {
        context.note(new SocklndFact.WriteFailed(context.ni(), peer, Errno.EINVAL.status()));
        context.end(next.tn(), message, Errno.EIO.status(), message.simulated());
        struck = !context.has(SocklndFix.KEEP_SOCKETS_ON_DROP_RULE, true);
        continue;
      }
      boolean zeroCopy = Outgoing.isZeroCopy(message.envelope());
      Body body = new SocklndPacket.Message(message.envelope(), zeroCopy, zeroCopy ? next.tn() : 0);
      Packet packet =
          context.packet(SocklndPacket.IMMEDIATE, remote, next.tn(), 0, next.size(), body);
      boolean hasData =
          message.header().type() == Header.Type.PUT
              || message.header().type() == Header.Type.REPLY;
      write(lane, packet, hasData ? message.buffer() : null, context);
      if (zeroCopy) {
        lent.add(new Outgoing(next.tn(), message, context.deadline()));
      } else {
        context.end(next.tn(), message, 0, Health.OK);
      }
    }
  }

  /** Whether a drop rule's error has made them unusable. */
  boolean isStruck() {
    return struck;
  }

  void write(int lane, Packet packet, @Nullable Buffer buffer, LndContext context) {
    Socket socket = sockets[lane];
    if (socket.bufferedPackets++ == 0) {
      socket.sendDeadline = context.deadline();
    }
    socket.bufferedBytes += packet.size();
    context.nic().transmit(channel, lane, packet, buffer);
  }

  /** What is already in the buffer tests the connection as well as a keepalive would. */
  void keepAlive(LndContext context) {
    if (sockets[CONTROL].bufferedPackets == 0) {
      write(
          CONTROL, context.control(SocklndPacket.NOOP, remote, 0, OpId.NONE, null), null, context);
    }
  }

  void onAcknowledged(ChannelEvent.Acknowledged event, LndContext context) {
    Socket socket = sockets[event.lane()];
    Packet packet = event.packet();
    if (packet.message() instanceof SocklndPacket.Message message
        && message.zeroCopy()
        && find(message.cookie()) != null) {
      context.noteAcknowledged(message.cookie(), packet.op());
    }
    socket.bufferedBytes -= packet.size();
    socket.sendDeadline = --socket.bufferedPackets == 0 ? Time.NEVER : context.deadline();
    flush(event.lane(), context);
  }

  void onDelivered(ChannelEvent.Delivered event, LndContext context) {
    Body body = event.packet().message();
    if (body instanceof SocklndPacket.Message) {
      sockets[event.lane()].unread.add(event);
      readOn(sockets[event.lane()], context);
    } else if (body instanceof SocklndPacket.Taken taken) {
      Outgoing done = requireNonNull(find(taken.cookie()));
      lent.removeIf(each -> each.tn() == done.tn());
      context.end(done.tn(), done.message(), 0, Health.OK);
    }
  }

  private @Nullable Outgoing find(int tn) {
    for (Outgoing each : lent) {
      if (each.tn() == tn) {
        return each;
      }
    }
    return null;
  }

  private static void readOn(Socket socket, LndContext context) {
    if (socket.reading == Socket.NOT_READING && !socket.unread.isEmpty()) {
      SocklndPacket.Message message = messageIn(socket.unread.element());
      socket.reading =
          context.beginReceive(
              socket.unread.element(),
              message.envelope(),
              message.cookie(),
              message.envelope().header().type().name(),
              message.zeroCopy());
      socket.receiveDeadline = context.deadline();
    }
  }

  private static SocklndPacket.Message messageIn(ChannelEvent.Delivered event) {
    return (SocklndPacket.Message) requireNonNull(event.packet().message());
  }

  /** Finishes a receive, and says whether it was one of these sockets'. */
  boolean receive(int tn, LnetMessage message, LndContext context) {
    for (Socket socket : sockets) {
      if (socket.reading == tn) {
        ChannelEvent.Delivered event = socket.unread.remove();
        socket.reading = Socket.NOT_READING;
        socket.receiveDeadline = Time.NEVER;
        if (messageIn(event).zeroCopy()) {
          Body taken = new SocklndPacket.Taken(messageIn(event).cookie());
          write(
              CONTROL,
              context.control(SocklndPacket.ZC_ACK, remote, 0, event.packet().op(), taken),
              null,
              context);
        }
        context.end(tn, message, 0, Health.OK);
        readOn(socket, context);
        return true;
      }
    }
    return false;
  }

  long deadline() {
    long earliest = lent.isEmpty() ? Time.NEVER : lent.element().deadline();
    for (Socket socket : sockets) {
      earliest = Math.min(earliest, Math.min(socket.sendDeadline, socket.receiveDeadline));
    }
    return earliest;
  }

  /** Says which deadline has passed, given that one has. */
  SocklndFact timeout(LndContext context) {
    OpId op = lent.isEmpty() ? OpId.NONE : lent.element().message().op();
    for (Socket socket : sockets) {
      if (socket.receiveDeadline <= context.now()) {
        Packet packet = socket.unread.element().packet();
        return new SocklndFact.TimedOut(
            context.ni(), peer, SocklndFact.Stall.RECEIVING, packet.size(), 0, packet.op());
      } else if (socket.sendDeadline <= context.now()) {
        return new SocklndFact.TimedOut(
            context.ni(), peer, SocklndFact.Stall.SENDING, socket.bufferedBytes, 0, op);
      }
    }
    int stale = (int) lent.stream().filter(each -> each.deadline() <= context.now()).count();
    int late = (int) ((context.now() - lent.element().deadline()) / Time.SECOND);
    return new SocklndFact.TimedOut(
        context.ni(), peer, SocklndFact.Stall.ZERO_COPY, stale, late, op);
  }

  /**
   * Fails what is unsent or unacknowledged. What was only copied into a buffer is lost in silence.
   *
   * @param error what TCP reported, or 0 if the driver itself closes them
   */
  void abort(int error, LndContext context) {
    for (Socket socket : sockets) {
      // Only the write that was under way sees the error.
      boolean writing = error != 0;
      for (Outgoing each : socket.unsent) {
        if (writing) {
          context.note(new SocklndFact.WriteFailed(context.ni(), peer, error));
        }
        Health health =
            writing && error == Errno.ETIMEDOUT.status()
                ? Health.REMOTE_TIMEOUT
                : Health.LOCAL_ERROR;
        context.end(each.tn(), each.message(), Errno.EIO.status(), health);
        writing = false;
      }
    }
    lent.forEach(
        each -> context.end(each.tn(), each.message(), Errno.EIO.status(), Health.LOCAL_ERROR));
  }
}
