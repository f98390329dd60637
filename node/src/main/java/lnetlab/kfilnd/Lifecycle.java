package lnetlab.kfilnd;

import lnetlab.hash.State;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.PreemptPoint;
import lnetlab.lnet.Header;
import lnetlab.lnet.LnetMessage;
import lnetlab.nic.ReceiveBuffers;
import lnetlab.packet.OpId;
import lnetlab.packet.Packet;
import lnetlab.time.Hold;
import org.jspecify.annotations.Nullable;

/**
 * A transaction's life around its state machine: allocation, the hello that goes before it, and its
 * end. The driver's races between threads are all here, each at a {@link PreemptPoint}.
 */
final class Lifecycle implements State {
  private final Kfilnd lnd;
  private final Kernel kernel;
  private final Driver driver;
  private final PeerCache peers;

  Lifecycle(Kfilnd lnd) {
    this.lnd = lnd;
    kernel = lnd.kernel;
    driver = lnd.driver;
    peers = lnd.peers;
  }

  void beginSend(LnetMessage message, MessageType type) {
    Transaction tn = create(message.endpoint(), message.remote(), type, message.op(), null);
    tn.message = message;
    if (driver.has(Fix.KEY_BEFORE_PEER)) {
      takeKey(tn);
    } else {
      tn.peer = peers.acquire(tn.remote);
    }
    if (!stalls(tn, PreemptPoint.ALLOCATE)) {
      finishAllocation(tn);
    }
  }

  private void finishAllocation(Transaction tn) {
    if (tn.peer == null) {
      tn.peer = peers.acquire(tn.remote);
    } else {
      takeKey(tn);
    }
    allocated(tn, tn.message().header().size());
    if (greet(tn)) {
      lnd.then(() -> submit(tn));
    }
  }

  private void takeKey(Transaction tn) {
    if (tn.type.isBulk()) {
      tn.mrKey = lnd.endpoints[tn.endpoint].takeKey();
    }
  }

  private void submit(Transaction tn) {
    LnetMessage message = tn.message();
    if (!tn.type.isBulk()
        && message.header().type() != Header.Type.GET
        && message.buffer() != null) {
      tn.payload = lnd.memory.read(message.buffer());
    }
    lnd.enqueue(Job.of(tn, tn.type.isBulk() ? TnEvent.INIT_BULK : TnEvent.INIT_IMMEDIATE, 0));
  }

  void beginReceive(Packet packet, WireMessage message, ReceiveBuffers.Share share) {
    Transaction tn = create(packet.endpoint(), packet.from(), message.type(), packet.op(), packet);
    tn.share = share;
    tn.peer = peers.acquire(tn.remote);
    allocated(tn, message.header() == null ? 0 : message.header().size());
    lnd.enqueue(Job.of(tn, tn.type.isHello() ? TnEvent.RX_HELLO : TnEvent.RX_OK, 0));
  }

  /** Starts a hello if the transaction's peer needs one. False if its thread stalled on the way. */
  boolean greet(Transaction tn) {
    if (lnd.handshake.isOverdue(tn.peer())) {
      if (stalls(tn, PreemptPoint.HELLO)) {
        return false;
      }
      beginHello(tn);
    } else if (lnd.handshake.isNeeded(tn.peer(), tn.isInitiator())) {
      beginHello(tn);
    }
    return true;
  }

  void beginHello(Transaction cause) {
    Peer peer = cause.peer();
    peer.helloInFlight = true;
    peer.helloSecond = kernel.seconds();
    peer.references++;
    Transaction hello = create(cause.endpoint, cause.remote, MessageType.HELLO_REQ, cause.op, null);
    hello.peer = peer;
    allocated(hello, 0);
    lnd.enqueue(Job.of(hello, TnEvent.TX_HELLO, 0));
  }

  /** Without the fix, a thread acts on what it saw before it stalled. */
  private void replaceOverdueHello(Transaction tn) {
    if (!driver.has(Fix.SINGLE_HELLO)
        || !tn.peer().helloInFlight
        || lnd.handshake.isOverdue(tn.peer())) {
      beginHello(tn);
    }
    if (tn.isInitiator()) {
      lnd.then(() -> submit(tn));
    } else {
      lnd.enqueue(new Job(tn, TnEvent.RX_OK, 0, Job.Phase.AFTER_HELLO));
    }
  }

  /** Lets go of the message that began a target's transaction. */
  void releaseRequest(Transaction tn) {
    if (tn.share != null) {
      lnd.release(tn.endpoint, tn.share, tn.op);
      tn.share = null;
    }
  }

  /** Tells LNet, releases the peer, and frees the key, in that order. */
  void end(Transaction tn) {
    releaseRequest(tn);
    if (tn.message != null && tn.isInitiator()) {
      lnd.lnet().finalizeSend(tn.message, tn.status, tn.health);
    } else if (tn.message != null && !tn.isSmallGet()) {
      lnd.lnet().finalizeReceive(tn.message, tn.status);
    }
    lnd.then(() -> releasePeer(tn));
  }

  private void releasePeer(Transaction tn) {
    if (!peers.claim(tn.peer())) {
      free(tn);
    } else if (!stalls(tn, PreemptPoint.PEER_REMOVE)) {
      removePeer(tn);
    }
  }

  private void removePeer(Transaction tn) {
    peers.remove(tn.peer());
    free(tn);
  }

  private void free(Transaction tn) {
    peers.release(tn.peer());
    if (tn.mrKey != 0) {
      lnd.endpoints[tn.endpoint].freeKey(tn.mrKey);
    }
    tn.freed = true;
    lnd.transactions.remove(tn.number);
    kernel.note(new DriverFact.Freed(tn.number, tn.status, tn.health));
    // LNet lets the driver finish with a small GET before it sends the REPLY.
    if (tn.isSmallGet()) {
      lnd.lnet().finalizeReceive(tn.message(), tn.status);
    }
  }

  void resume(Transaction tn, PreemptPoint point) {
    switch (point) {
      case ALLOCATE -> finishAllocation(tn);
      case HELLO -> replaceOverdueHello(tn);
      case PEER_REMOVE -> removePeer(tn);
      case TIMEOUT -> lnd.enqueue(Job.of(tn, TnEvent.TIMEOUT, 0));
    }
  }

  private boolean stalls(Transaction tn, PreemptPoint point) {
    Hold hold = kernel.stallAt(point, tn.op);
    if (!hold.isNone()) {
      kernel.after(0, hold, new DriverTask(point, tn.number));
    }
    return !hold.isNone();
  }

  private Transaction create(
      int endpoint, int remote, MessageType type, OpId op, @Nullable Packet request) {
    Transaction tn =
        new Transaction(lnd.transactions.nextNumber(), endpoint, remote, type, op, request);
    lnd.transactions.add(tn);
    return tn;
  }

  private void allocated(Transaction tn, int size) {
    tn.deadlineSecond = kernel.seconds() + driver.timeoutSeconds();
    kernel.note(
        new DriverFact.Allocated(
            tn.number,
            tn.endpoint,
            tn.remote,
            tn.isInitiator(),
            tn.type,
            tn.peer().sessionKey,
            tn.mrKey,
            size,
            tn.op));
  }
}
