package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.LnetPort;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** A message on its way out, in or through, for as long as LNet holds anything for it. */
final class Message implements State {
  static final int NONE = -1;

  /** Who made it. */
  enum Origin {
    LOCAL,
    RECOVERY,
    ARRIVED,
    FORWARDED
  }

  final int number;
  final OpId op;
  Origin origin;
  Header header;
  int endpoint;
  @Nullable Buffer buffer;

  /** The NID that it must leave from or that it came from. Null leaves the choice to selection. */
  @Nullable Nid source;

  Nid destination;

  /** For a response, the gateway that brought the request. */
  @Nullable Nid gateway;

  /** The interface and the neighbour that it is now using, and what it looks like between them. */
  int ni = NONE;

  @Nullable PeerNi hop;
  @Nullable Envelope envelope;

  /** The driver's handle, until LNet says where the data goes. */
  LnetPort.@Nullable Incoming arrival;

  /** The neighbour whose buffer credit a forwarded message holds. */
  @Nullable PeerNi previousHop;

  /** What a router's buffer holds, or what has come for discovery. */
  @Nullable Content content;

  @PointInTime long deadline = Time.NEVER;
  int resends;

  /** How often it had been sent before it reached this router. */
  int earlierAttempts;

  /** The interface that brought it or, for a REPLY, its GET. */
  int arrivedOn = NONE;

  /** Whether it has waited for a discovery. */
  boolean held;

  /**
   * Whether LNet itself refused it before it had waited for a credit. It is then not sent again.
   */
  boolean refused;

  boolean hasPeerCredit;
  boolean hasNiCredit;

  /** Whether it counts among the {@link Credits#frozen} of its router buffer. */
  boolean frozen;

  /** The next message in the queue in which this one waits. */
  int next = NONE;

  Message(int number, Origin origin, Header header, Nid destination, OpId op) {
    this.number = number;
    this.origin = origin;
    this.header = header;
    this.destination = destination;
    this.op = op;
  }

  boolean isForwarded() {
    return origin == Origin.FORWARDED;
  }

  boolean isResponse() {
    return header.type() == Header.Type.ACK || header.type() == Header.Type.REPLY;
  }

  /** Whether it is a request on the portal of pings and pushes. */
  boolean isReserved() {
    return !isResponse() && header.portal() == PingInfo.PORTAL;
  }

  /** Whether a message from another node is behind it, and so shows that its path works. */
  boolean wasReceived() {
    return origin == Origin.ARRIVED || isForwarded() || header.type() == Header.Type.REPLY;
  }

  /** The bytes that follow its header. */
  int length() {
    return header.type() == Header.Type.GET ? 0 : header.size();
  }

  PeerNi hop() {
    return requireNonNull(hop);
  }

  Envelope envelope() {
    return requireNonNull(envelope);
  }

  LnetMessage forDriver(@Nullable Health simulated) {
    return new LnetMessage(number, envelope(), hop().nid(), endpoint, op, buffer, simulated);
  }
}
