package lnetlab.kfilnd;

import lnetlab.hash.State;
import lnetlab.kernel.Kernel;

/** The hello: when a peer needs one, what it carries, and what it changes. */
final class Handshake implements State {
  private final Kernel kernel;
  private final Driver driver;
  private final PeerCache peers;
  private final int endpoints;

  Handshake(Kernel kernel, Driver driver, PeerCache peers, int endpoints) {
    this.kernel = kernel;
    this.driver = driver;
    this.peers = peers;
    this.endpoints = endpoints;
  }

  boolean isOverdue(Peer peer) {
    return peer.helloInFlight && kernel.seconds() >= overdueSecond(peer);
  }

  long overdueSecond(Peer peer) {
    return peer.helloSecond + driver.timeoutSeconds() + 1;
  }

  /** Whether to start a hello. A send also does so after two timeouts of silence. */
  boolean isNeeded(Peer peer, boolean sending) {
    return !peer.helloInFlight
        && (peer.state != PeerState.UPTODATE
            || (sending && kernel.seconds() - peer.heardSecond > 2L * driver.timeoutSeconds()));
  }

  WireMessage hello(MessageType type, Peer peer) {
    int version = type == MessageType.HELLO_REQ ? driver.protocolVersion() : peer.version;
    // Peers are spread over the endpoints, as the real driver spreads them by a hash of the NID.
    return new WireMessage(type, version, peer.remote % endpoints, peer.sessionKey, 0, null);
  }

  void take(Peer peer, WireMessage hello) {
    peer.remoteEndpoint = hello.endpoint();
    peer.remoteSessionKey = hello.sessionKey();
    peer.version = Math.min(hello.version(), driver.protocolVersion());
    kernel.note(
        new DriverFact.HelloTaken(
            peer.remote,
            peer.sessionKey,
            peer.remoteSessionKey,
            peer.version,
            peer.remoteEndpoint));
    boolean response = hello.type() == MessageType.HELLO_RSP;
    if (response) {
      peer.helloInFlight = false;
    }
    if (response || !driver.has(Fix.WAIT_HELLO_RESPONSE)) {
      peers.change(peer, PeerState.UPTODATE);
    } else if (peer.state == PeerState.NEW) {
      peers.change(peer, PeerState.WAIT_RSP);
    }
  }
}
