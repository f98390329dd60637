package lnetlab.lnet;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import org.jspecify.annotations.Nullable;

/** What LNet did. A node with one {@code nid} records only the first three. */
public sealed interface LnetFact extends Fact {
  /** Something that befell a message on its way. LNet's own messages have no operation. */
  sealed interface OfMessage extends LnetFact {
    OpId op();
  }

  /** A change in what the node knows of an interface, a peer or a route, or in its forwarding. */
  sealed interface Change extends LnetFact {
    /** The interface, the peer or the gateway. */
    @Nullable Nid subject();

    /** Whether all is now well with it. */
    boolean isWell();
  }

  /** No posted buffer matched a message. */
  @Id("unmatched")
  record Unmatched(Header header, InterfaceId from, OpId op) implements OfMessage {}

  /** A message queued for a credit. */
  @Id("credit-wait")
  record CreditWait(InterfaceId to, OpId op) implements OfMessage {}

  /** The ACK or the REPLY did not come in time. */
  @Id("response-timed-out")
  record ResponseTimedOut(OpId op) implements LnetFact {}

  /** A path was chosen for a message of an operation, at its origin or at a router. */
  @Id("dispatched")
  record Dispatched(
      OpId op,
      Header.Type type,
      Nid from,
      Nid hop,
      Nid destination,
      boolean forwarded,
      int resends,
      int bytes)
      implements OfMessage {}

  /** A message of an operation reached the node that it was addressed to. */
  @Id("delivered")
  record Delivered(OpId op, Envelope envelope) implements LnetFact {}

  /** An attempt through the neighbour {@code hop} failed, and another follows. */
  @Id("lnet-resent")
  record Resent(OpId op, Header.Type type, Nid hop, int status, Health health)
      implements OfMessage {}

  /** Selection found no path. With {@code hasRoutes}, there are routes, but none is alive. */
  @Id("no-path")
  record NoPath(OpId op, @Nullable Nid source, Nid destination, boolean hasRoutes)
      implements OfMessage {}

  /** Why LNet dropped a message. */
  enum Reason {
    PAST_DEADLINE,
    PEER_NOT_ALIVE,
    BAD_DESTINATION,
    NOT_ROUTING,
    ASYMMETRIC_ROUTE,
    RULE
  }

  /** LNet dropped a message on its way to or from {@code hop}. */
  @Id("lnet-dropped")
  record Dropped(OpId op, Envelope envelope, Nid hop, Reason reason) implements OfMessage {}

  /** A delay rule holds a message. */
  @Id("lnet-delayed")
  record Delayed(OpId op, Header.Type type, int seconds) implements OfMessage {}

  /** A router gave a message up. Its origin is not told. */
  @Id("forward-failed")
  record ForwardFailed(OpId op, Header.Type type, Nid destination, int status)
      implements OfMessage {}

  /** A message waited for one of a router's buffers. */
  @Id("buffer-wait")
  record BufferWait(OpId op, Nid from) implements OfMessage {}

  /**
   * Messages that wait for the discovery of {@code peer} hold all the buffer credits of the
   * neighbour {@code from} or, with none, a whole pool. With {@code held: false}, they no longer
   * do.
   */
  @Id("buffers-held")
  record BuffersHeld(@Nullable Nid from, Nid peer, boolean held) implements LnetFact {}

  /** A message waited for a peer's discovery. */
  @Id("discovery-wait")
  record DiscoveryWait(OpId op, Nid peer) implements OfMessage {}

  /** A peer's discovery failed, or succeeded for the first time or after a failure. */
  @Id("discovered")
  record Discovered(Nid peer, int nids, int status) implements Change {
    @Override
    public Nid subject() {
      return peer;
    }

    @Override
    public boolean isWell() {
      return status == 0;
    }
  }

  /** Discovery could not add a NID to a peer, or could not remove one. */
  @Id("nid-kept")
  record NidKept(Nid peer, Nid nid, boolean adding, int status) implements Change {
    @Override
    public Nid subject() {
      return nid;
    }

    @Override
    public boolean isWell() {
      return false;
    }
  }

  /** A buffer fits a message, but names another NID than the primary one of its sender. */
  @Id("nid-mismatch")
  record NidMismatch(
      OpId op, Nid named, Nid primary, long matchBits, boolean samePeer, boolean accepted)
      implements OfMessage {}

  /** An interface of the node ({@code local}) or of a peer has a new health. */
  @Id("health-changed")
  record HealthChanged(Nid nid, boolean local, int value) implements Change {
    @Override
    public Nid subject() {
      return nid;
    }

    @Override
    public boolean isWell() {
      return value == HealthValue.FULL;
    }
  }

  /** An interface, the node's own or a peer's, has turned UP or DOWN. */
  @Id("ni-status-changed")
  record StatusChanged(Nid nid, boolean local, boolean up) implements Change {
    @Override
    public Nid subject() {
      return nid;
    }

    @Override
    public boolean isWell() {
      return up;
    }
  }

  /** A recovery ping failed. */
  @Id("recovery-failed")
  record RecoveryFailed(Nid nid, boolean local, int status) implements LnetFact {}

  /** The link of one of the node's interfaces has failed, or has come back. */
  @Id("link-changed")
  record LinkChanged(Nid nid, boolean up) implements Change {
    @Override
    public Nid subject() {
      return nid;
    }

    @Override
    public boolean isWell() {
      return up;
    }
  }

  /** An interface was added to LNet, or removed. */
  @Id("interface-changed")
  record InterfaceChanged(Nid nid, boolean added) implements Change {
    @Override
    public Nid subject() {
      return nid;
    }

    @Override
    public boolean isWell() {
      return added;
    }
  }

  /** A route has come up or gone down. */
  @Id("route-changed")
  record RouteChanged(Net net, Nid gateway, boolean up) implements Change {
    @Override
    public Nid subject() {
      return gateway;
    }

    @Override
    public boolean isWell() {
      return up;
    }
  }

  /** The node's forwarding has entered this mode. */
  @Id("routing-changed")
  record RoutingChanged(Forwarding.Mode mode) implements Change {
    @Override
    public @Nullable Nid subject() {
      return null;
    }

    @Override
    public boolean isWell() {
      return mode == Forwarding.Mode.ENABLED;
    }
  }

  /** The stored flag of a route has changed. It decides only where discovery cannot. */
  @Id("route-flagged")
  record RouteFlagged(Net net, Nid gateway, boolean up) implements LnetFact {}

  /** A peer's interface has joined the queue for recovery pings, or has left it. */
  @Id("peer-recovery")
  record PeerRecovery(Nid nid, boolean queued) implements LnetFact {}

  /** A request's response has expired, and the neighbour that took the request is blamed. */
  @Id("response-overdue")
  record ResponseOverdue(OpId op, long cookie, Nid hop) implements OfMessage {}

  /** A message ended {@code by} nanoseconds after its deadline. */
  @Id("finished-late")
  record Late(long by) implements LnetFact {}
}
