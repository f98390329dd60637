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
import lnetlab.lnd.ChannelCommand;
import lnetlab.lnd.ChannelEvent;
import lnetlab.lnd.Effects;
import lnetlab.lnd.Header;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.connected.Station;
import lnetlab.lnd.connected.TransferFact;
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

  Sockets(long channel, Nid peer, InterfaceId remote) {
    this.channel = channel;
    this.peer = peer;
    this.remote = remote;
  }

  void send(Outgoing outgoing, Station station, Effects out) {
    sockets[outgoing.lane()].unsent.add(outgoing);
    flush(outgoing.lane(), station, out);
  }

  private void flush(int lane, Station station, Effects out) {
    Socket socket = sockets[lane];
    while (!socket.unsent.isEmpty() && socket.bufferedBytes < SEND_BUFFER) {
      Outgoing next = socket.unsent.remove();
      LnetMessage message = next.message();
      if (message.simulated() != null) {
        out.note(new SocklndFact.WriteFailed(station.ni(), peer, Errno.EINVAL.status()));
        station.end(next.tn(), message, Errno.EIO.status(), message.simulated(), out);
        continue;
      }
      boolean zeroCopy = Outgoing.isZeroCopy(message.envelope());
      Body body = new SocklndPacket.Message(message.envelope(), zeroCopy, zeroCopy ? next.tn() : 0);
      Packet packet =
          station.packet(SocklndPacket.IMMEDIATE, remote, next.tn(), 0, next.size(), body, out);
      boolean hasData =
          message.header().type() == Header.Type.PUT
              || message.header().type() == Header.Type.REPLY;
      write(lane, packet, hasData ? message.buffer() : null, station, out);
      if (zeroCopy) {
        lent.add(new Outgoing(next.tn(), message, station.deadline(out)));
      } else {
        station.end(next.tn(), message, 0, Health.OK, out);
      }
    }
  }

  void write(int lane, Packet packet, @Nullable Buffer buffer, Station station, Effects out) {
    Socket socket = sockets[lane];
    if (socket.bufferedPackets++ == 0) {
      socket.sendDeadline = station.deadline(out);
    }
    socket.bufferedBytes += packet.size();
    out.toNode(new ChannelCommand.Transmit(channel, lane, packet, buffer));
  }

  /** What is already in the buffer tests the connection as well as a keepalive would. */
  void keepAlive(Station station, Effects out) {
    if (sockets[CONTROL].bufferedPackets == 0) {
      write(
          CONTROL,
          station.control(SocklndPacket.NOOP, remote, 0, OpId.NONE, null, out),
          null,
          station,
          out);
    }
  }

  void onAcknowledged(ChannelEvent.Acknowledged event, Station station, Effects out) {
    Socket socket = sockets[event.lane()];
    Packet packet = event.packet();
    if (packet.message() instanceof SocklndPacket.Message message
        && message.zeroCopy()
        && find(message.cookie()) != null) {
      out.note(new TransferFact.Acknowledged(station.ni(), message.cookie(), packet.op()));
    }
    socket.bufferedBytes -= packet.size();
    socket.sendDeadline = --socket.bufferedPackets == 0 ? Time.NEVER : station.deadline(out);
    flush(event.lane(), station, out);
  }

  void onDelivered(ChannelEvent.Delivered event, Station station, Effects out) {
    Body body = event.packet().message();
    if (body instanceof SocklndPacket.Message) {
      sockets[event.lane()].unread.add(event);
      readOn(sockets[event.lane()], station, out);
    } else if (body instanceof SocklndPacket.Taken taken) {
      Outgoing done = requireNonNull(find(taken.cookie()));
      lent.removeIf(each -> each.tn() == done.tn());
      station.end(done.tn(), done.message(), 0, Health.OK, out);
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

  private static void readOn(Socket socket, Station station, Effects out) {
    if (socket.reading == Socket.NOT_READING && !socket.unread.isEmpty()) {
      SocklndPacket.Message message = messageIn(socket.unread.element());
      socket.reading =
          station.beginReceive(
              socket.unread.element(),
              message.envelope(),
              message.envelope().header().type().name(),
              message.zeroCopy(),
              out);
      socket.receiveDeadline = station.deadline(out);
    }
  }

  private static SocklndPacket.Message messageIn(ChannelEvent.Delivered event) {
    return (SocklndPacket.Message) requireNonNull(event.packet().message());
  }

  /** Finishes a receive, and says whether it was one of these sockets'. */
  boolean receive(int tn, LnetMessage message, Station station, Effects out) {
    for (Socket socket : sockets) {
      if (socket.reading == tn) {
        ChannelEvent.Delivered event = socket.unread.remove();
        socket.reading = Socket.NOT_READING;
        socket.receiveDeadline = Time.NEVER;
        if (messageIn(event).zeroCopy()) {
          Body taken = new SocklndPacket.Taken(messageIn(event).cookie());
          write(
              CONTROL,
              station.control(SocklndPacket.ZC_ACK, remote, 0, event.packet().op(), taken, out),
              null,
              station,
              out);
        }
        station.end(tn, message, 0, Health.OK, out);
        readOn(socket, station, out);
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
  SocklndFact timeout(Station station, Effects out) {
    OpId op = lent.isEmpty() ? OpId.NONE : lent.element().message().op();
    for (Socket socket : sockets) {
      if (socket.receiveDeadline <= out.now()) {
        Packet packet = socket.unread.element().packet();
        return new SocklndFact.TimedOut(
            station.ni(), peer, SocklndFact.Stall.RECEIVING, packet.size(), 0, packet.op());
      } else if (socket.sendDeadline <= out.now()) {
        return new SocklndFact.TimedOut(
            station.ni(), peer, SocklndFact.Stall.SENDING, socket.bufferedBytes, 0, op);
      }
    }
    int stale = (int) lent.stream().filter(each -> each.deadline() <= out.now()).count();
    int late = (int) ((out.now() - lent.element().deadline()) / Time.SECOND);
    return new SocklndFact.TimedOut(
        station.ni(), peer, SocklndFact.Stall.ZERO_COPY, stale, late, op);
  }

  /**
   * Fails what is unsent or unacknowledged. What was only copied into a buffer is lost in silence.
   *
   * @param error what TCP reported, or 0 if the driver itself closes them
   */
  void abort(int error, Station station, Effects out) {
    for (Socket socket : sockets) {
      // Only the write that was under way sees the error.
      boolean writing = error != 0;
      for (Outgoing each : socket.unsent) {
        if (writing) {
          out.note(new SocklndFact.WriteFailed(station.ni(), peer, error));
        }
        Health health =
            writing && error == Errno.ETIMEDOUT.status()
                ? Health.REMOTE_TIMEOUT
                : Health.LOCAL_ERROR;
        station.end(each.tn(), each.message(), Errno.EIO.status(), health, out);
        writing = false;
      }
    }
    lent.forEach(
        each ->
            station.end(each.tn(), each.message(), Errno.EIO.status(), Health.LOCAL_ERROR, out));
  }
}
