package lnetlab.lnet;

import java.util.Deque;
import lnetlab.core.time.Time;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;

/** Learns the NIDs of a peer by a ping, and tells it ours by a push. It has no timer of its own. */
record Discovery(Lnet lnet) {
  boolean isOff() {
    return !lnet.features().discovery()
        || lnet.settings().isOn(Parameter.LNET_PEER_DISCOVERY_DISABLED);
  }

  boolean isOffFor(Peer peer) {
    return isOff() || !peer.is(PeerFlag.MULTI_RAIL) || peer.is(PeerFlag.NO_DISCOVERY);
  }

  /** Whether the message must wait for the peer's discovery. If so, it now does. */
  boolean holds(Peer peer, Message message) {
    if (!lnet.features().discovery()
        || message.isResponse()
        || message.isReserved()
        || peer.is(PeerFlag.RTR_DISCOVERY)
        || isUpToDate(peer)) {
      return false;
    }
    peer.round().messages.add(message.number);
    message.held = true;
    // A round that awaits the ACK of its push goes on only with that.
    if (!peer.is(PeerFlag.DISCOVERING) || !peer.is(PeerFlag.PUSH_SENT)) {
      queue(peer);
    }
    lnet.forwarding().onDiscoveryWait(message, true);
    lnet.kernel().noteOf(message.op, new LnetFact.DiscoveryWait(message.op, peer.primary));
    return true;
  }

  boolean isUpToDate(Peer peer) {
    return peer.is(PeerFlag.DISCOVERED)
        && !peer.is(PeerFlag.DISCOVERING)
        && !peer.is(PeerFlag.REDISCOVER)
        && !needsPing(peer)
        && !needsPush(peer);
  }

  private static boolean needsPing(Peer peer) {
    return peer.is(PeerFlag.FORCE_PING) || !peer.is(PeerFlag.NIDS_UPTODATE);
  }

  private boolean needsPush(Peer peer) {
    return peer.is(PeerFlag.MULTI_RAIL)
        && !peer.is(PeerFlag.PUSH_SENT)
        && (peer.is(PeerFlag.FORCE_PUSH)
            || (!isOffFor(peer) && peer.acknowledged < lnet.site().sequence));
  }

  /** Pings the peer whatever is known of it. With {@code push}, a push follows for certain. */
  void force(Peer peer, boolean push) {
    peer.set(PeerFlag.NIDS_UPTODATE, false);
    peer.set(PeerFlag.FORCE_PUSH, push || peer.is(PeerFlag.FORCE_PUSH));
    queue(peer);
  }

  /** Our list of interfaces has changed. */
  void announce() {
    lnet.site().sequence++;
    pushToPeers(false);
  }

  void pushToPeers(boolean force) {
    for (Peer peer : lnet.peers().all()) {
      if (force && !isOff() && peer.is(PeerFlag.MULTI_RAIL)) {
        peer.set(PeerFlag.FORCE_PUSH, true);
      }
      if (needsPush(peer)) {
        queue(peer);
      }
    }
  }

  void queue(Peer peer) {
    peer.set(PeerFlag.DISCOVERING, true);
    Round round = peer.round();
    if (!round.queued) {
      round.queued = true;
      if (lnet.site().toDiscover.isEmpty()) {
        lnet.drivers().later(this::run);
      }
      lnet.site().toDiscover.add(peer);
    }
  }

  /** Those who wait for one entry now wait for the one that replaces it. */
  void transfer(Peer from, Peer to) {
    if (from.round != null) {
      to.round().messages.addAll(from.round.messages);
      to.round().callers.addAll(from.round.callers);
      from.round.messages.clear();
      from.round.callers.clear();
      queue(to);
    }
  }

  void run() {
    Deque<Peer> queue = lnet.site().toDiscover;
    while (!queue.isEmpty()) {
      Peer peer = queue.element();
      Round round = peer.round();
      round.queued = false;
      advance(peer, round);
      queue.remove();
    }
  }

  private void advance(Peer peer, Round round) {
    if (peer.is(PeerFlag.MARK_DELETION) && !peer.is(PeerFlag.MARK_DELETED)) {
      lnet.peers().delete(peer);
    } else if (round.data != null && !peer.is(PeerFlag.MARK_DELETED)) {
      PingInfo data = round.data;
      round.data = null;
      int status = new PeerMerge(lnet, data).into(peer);
      round.error = status != 0 ? status : round.error;
    }
    if (round.queued) {
      return;
    }
    if (peer.is(PeerFlag.MARK_DELETED) || round.error != 0) {
      finish(peer, round);
    } else if (peer.is(PeerFlag.PING_SENT)) {
      return;
    } else if (needsPing(peer)) {
      peer.set(PeerFlag.FORCE_PING, false);
      peer.set(PeerFlag.PING_SENT, true);
      lnet.begin(
          Header.Type.GET,
          PingInfo.at(peer.primary, null),
          new OwnBuffer.Ping(ticketFor(peer)),
          true,
          Time.NEVER);
    } else if (needsPush(peer)) {
      push(peer, round);
    } else {
      finish(peer, round);
    }
  }

  private void push(Peer peer, Round round) {
    Envelope reply = round.reply;
    round.reply = null;
    peer.set(PeerFlag.FORCE_PUSH, false);
    peer.set(PeerFlag.PUSH_SENT, true);
    Destination to =
        reply == null
            ? PingInfo.at(peer.primary, null)
            : PingInfo.at(reply.source(), reply.destination());
    lnet.begin(
        Header.Type.PUT,
        to,
        new OwnBuffer.Push(ticketFor(peer), lnet.pingInfo()),
        true,
        Time.NEVER);
  }

  private int ticketFor(Peer peer) {
    int ticket = lnet.site().asked.nextNumber();
    lnet.site().asked.add(peer);
    return ticket;
  }

  private void finish(Peer peer, Round round) {
    boolean deleted = peer.is(PeerFlag.MARK_DELETED);
    int error = deleted ? 0 : round.error;
    if (!deleted && (error != 0 || !peer.is(PeerFlag.DISCOVERED) || peer.is(PeerFlag.REDISCOVER))) {
      lnet.note(new LnetFact.Discovered(peer.primary, peer.nis.size(), error));
    }
    peer.round = null;
    peer.set(PeerFlag.DISCOVERING, false);
    peer.set(PeerFlag.REDISCOVER, error != 0);
    peer.set(PeerFlag.DISCOVERED, error == 0 || peer.is(PeerFlag.DISCOVERED));
    peer.set(PeerFlag.FORCE_PUSH, peer.is(PeerFlag.FORCE_PUSH) && peer.is(PeerFlag.MULTI_RAIL));
    new RouterCheck(lnet).onDiscoveryEnded(peer, error == 0);
    Sender sender = lnet.sender();
    round.messages.forEach(
        number -> lnet.forwarding().onDiscoveryWait(lnet.messages().get(number), false));
    for (int number : round.messages) {
      if (error == 0) {
        sender.send(lnet.messages().get(number));
      } else {
        sender.finish(lnet.messages().get(number), error, round.health);
      }
    }
    round.callers.forEach(caller -> lnet.ended(caller, error, round.health));
  }

  /** The reply to our ping has come, or a push. */
  void onData(Buffer buffer, Envelope envelope, PingInfo info) {
    PeerNi sender = lnet.peers().find(envelope.source());
    Peer peer =
        buffer instanceof OwnBuffer.Ping ping
            ? lnet.site().asked.get(ping.ticket())
            : sender == null ? null : sender.peer;
    if (peer == null || !lnet.features().discovery()) {
      return;
    }
    boolean reply = buffer instanceof OwnBuffer.Ping;
    boolean off = !info.discovery() || (reply && isOff());
    boolean wasInUse =
        reply
            ? !peer.is(PeerFlag.CONFIGURED)
                && (peer.is(PeerFlag.DISCOVERED) || peer.is(PeerFlag.MULTI_RAIL))
            : peer.is(PeerFlag.DISCOVERED) && !peer.is(PeerFlag.DISCOVERING);
    if (off && wasInUse && !peer.is(PeerFlag.NO_DISCOVERY)) {
      peer.set(PeerFlag.MARK_DELETION, true);
    }
    peer.set(PeerFlag.NO_DISCOVERY, off);
    if (!peer.is(PeerFlag.CONFIGURED) && !info.multiRail()) {
      peer.set(PeerFlag.MULTI_RAIL, false);
    } else if (!peer.is(PeerFlag.CONFIGURED) && !off && !isOff()) {
      peer.makeMultiRail();
    }
    peer.round().data = info;
    peer.round().reply = reply ? envelope : peer.round().reply;
    queue(peer);
  }

  void onPingEnded(OwnBuffer.Ping ping, int status, Health health) {
    Peer peer = ended(ping.ticket(), PeerFlag.PING_SENT, status, health);
    peer.set(PeerFlag.FORCE_PING, status != 0 || peer.is(PeerFlag.FORCE_PING));
  }

  void onPushEnded(OwnBuffer.Push push, int status, Health health) {
    Peer peer = ended(push.ticket(), PeerFlag.PUSH_SENT, status, health);
    peer.acknowledged = status == 0 ? push.info().sequence() : peer.acknowledged;
  }

  private Peer ended(int ticket, PeerFlag inFlight, int status, Health health) {
    Peer peer = lnet.site().asked.get(ticket);
    lnet.site().asked.remove(ticket);
    peer.set(inFlight, false);
    if (status != 0) {
      peer.round().error = status;
      peer.round().health = health;
    }
    queue(peer);
    return peer;
  }
}
