package lnetlab.lnet;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import org.jspecify.annotations.Nullable;

/** Takes a message from selection through the credits to a driver, and sees how it ended. */
record Sender(Lnet lnet) {
  /** What a message adds to a neighbour's queue besides its payload. */
  private static final int HEADER_BYTES = 72;

  /** Chooses a path and sends, unless the destination must be discovered first. */
  void send(Message message) {
    PeerNi destination = lnet.peers().obtain(message.destination);
    Discovery discovery = lnet.discovery();
    if (discovery.holds(destination.peer, message)) {
      return;
    }
    Selection.Path path = new Selection(lnet, message).choose(destination);
    if (path == null) {
      boolean unknownSource =
          !message.isForwarded()
              && message.source != null
              && lnet.interfaceOf(message.source) == null;
      fail(message, (unknownSource ? Errno.EINVAL : Errno.EHOSTUNREACH), Health.OK);
    } else if (!path.isRouted()
        || lnet.settings().isOn(Parameter.ALIVE_ROUTER_CHECK_INTERVAL)
        || !discovery.holds(path.hop().peer, message)) {
      commit(message, path);
      post(message);
    }
  }

  private void commit(Message message, Selection.Path path) {
    LocalNi ni = path.ni();
    Header header = message.header;
    boolean direct =
        header.type() == Header.Type.GET
            && !message.isForwarded()
            && !path.isRouted()
            && ni.driver().isBulk(header.size());
    Nid source = message.isForwarded() ? requireNonNull(message.source) : ni.nid();
    message.ni = ni.index();
    message.hop = path.hop();
    message.envelope =
        new Envelope(
            header,
            source,
            path.destination().nid(),
            message.earlierAttempts + message.resends,
            direct);
    if (lnet.features().deadlines()) {
      message.deadline = lnet.deadlineOn(ni);
    }
    if (!lnet.features().routing()) {
      return;
    }
    long choice = ++lnet.site().choices;
    ni.lastChosen = choice;
    path.hop().lastChosen = choice;
    path.destination().lastChosen = choice;
    ni.timesChosen++;
    path.hop().timesChosen++;
    path.destination().timesChosen += path.isRouted() ? 1 : 0;
    if (isTracked(message)) {
      new Requests(lnet).onPathChosen(header.cookie(), path.hop().nid());
    }
    lnet.kernel()
        .noteOf(
            message.op,
            new LnetFact.Dispatched(
                message.op,
                header.type(),
                ni.nid(),
                path.hop().nid(),
                path.destination().nid(),
                message.isForwarded(),
                message.resends,
                message.envelope().movedBytes()));
  }

  private static boolean isTracked(Message message) {
    return !message.isForwarded() && !message.isResponse() && message.header.cookie() != 0;
  }

  /** Goes as far as the credits allow. A message comes here again when it leaves either queue. */
  private void post(Message message) {
    if (lnet.features().deadlines() && isRefused(message)) {
      return;
    }
    boolean fresh = !message.hasPeerCredit;
    if (hasCredits(message)) {
      if (!new FaultRules(lnet).delays(message)) {
        transmit(message);
      }
    } else if (fresh && !PingInfo.isFor(message.header)) {
      lnet.note(
          new LnetFact.CreditWait(lnet.kernel().directory().find(message.hop().nid()), message.op));
    }
  }

  private boolean hasCredits(Message message) {
    if (!message.hasPeerCredit) {
      message.hasPeerCredit = true;
      message.hop().queuedBytes += message.length() + HEADER_BYTES;
      if (!message.hop().credits().take(message, LowestCredits.Pool.PEER_CREDITS, lnet)) {
        return false;
      }
    }
    if (!message.hasNiCredit) {
      message.hasNiCredit = true;
      return lnet.ni(message.ni).credits().take(message, LowestCredits.Pool.CREDITS, lnet);
    }
    return true;
  }

  private boolean dropsLate(Message message) {
    boolean spared =
        message.isForwarded()
            && lnet.has(LnetFix.FORWARD_PAST_DEADLINE, lnet.has(LnetFix.DROP_PAST_DEADLINE));
    return !spared && lnet.has(LnetFix.DROP_PAST_DEADLINE, true);
  }

  private boolean isRefused(Message message) {
    if (lnet.now() > message.deadline && dropsLate(message)) {
      drop(message, LnetFact.Reason.PAST_DEADLINE);
      refuse(message, Errno.ETIMEDOUT, Health.NETWORK_TIMEOUT);
    } else if (lnet.forwarding().takesForDead(message)) {
      drop(message, LnetFact.Reason.PEER_NOT_ALIVE);
      refuse(message, Errno.EHOSTUNREACH, Health.REMOTE_DROPPED);
    } else if (isTracked(message) && new Requests(lnet).isUnlinked(message.header.cookie())) {
      fail(message, Errno.ECANCELED, Health.OK);
    } else {
      return false;
    }
    return true;
  }

  /** What a router refuses as soon as it has come has no health check. */
  private void refuse(Message message, Errno errno, Health health) {
    message.refused = !message.hasPeerCredit;
    boolean unchecked =
        message.refused && message.isForwarded() && message.resends == 0 && !message.held;
    fail(message, errno, unchecked ? Health.OK : health);
  }

  private void drop(Message message, LnetFact.Reason reason) {
    message.hop().tally().count(Tally.Fate.DROPPED, message.header.type());
    lnet.countDrop(lnet.ni(message.ni), message.header.type(), message.length());
    lnet.note(new LnetFact.Dropped(message.op, message.envelope(), message.hop().nid(), reason));
  }

  private void fail(Message message, Errno errno, Health health) {
    lnet.drivers().later(() -> finish(message, errno.status(), health));
  }

  void transmit(Message message) {
    LocalNi ni = lnet.ni(message.ni);
    if (ni.isActive()) {
      Health simulated =
          lnet.hasRules() && ni.driver().simulatesErrors()
              ? new FaultRules(lnet).errorOnSend(message.envelope())
              : null;
      lnet.drivers().send(message.ni, message.forDriver(simulated));
    } else {
      fail(message, Errno.ESHUTDOWN, Health.OK);
    }
  }

  /** An attempt is over. The caller hears only of the last one. */
  void finish(Message message, int status, Health health) {
    if (message.hop != null && new HealthCheck(lnet).wantsResend(message, status, health)) {
      lnet.statistics().count(Statistics.Counter.RESEND_COUNT);
      lnet.note(
          new LnetFact.Resent(
              message.op, message.header.type(), message.hop().nid(), status, health));
      returnCredits(message);
      message.resends++;
      send(message);
      return;
    }
    if (status == 0) {
      count(message);
    } else if (message.isForwarded()) {
      lnet.note(
          new LnetFact.ForwardFailed(
              message.op, message.header.type(), message.destination, status));
    }
    tellOwner(message, status, health);
    returnCredits(message);
    if (message.isForwarded()) {
      lnet.forwarding().release(message);
    }
    lnet.messages().remove(message.number);
  }

  private void tellOwner(Message message, int status, Health health) {
    Header header = message.header;
    if (message.isForwarded() || header.type() == Header.Type.ACK) {
      return;
    }
    Buffer buffer = requireNonNull(message.buffer);
    if (header.type() == Header.Type.REPLY) {
      lnet.served(buffer, status);
    } else if (header.cookie() == 0) {
      lnet.ended(buffer, status, health);
    } else {
      if (status == 0 && buffer instanceof OwnBuffer.RecoveryPing ping) {
        lnet.recovery().onPingProgress(ping);
      }
      new Requests(lnet)
          .onSent(header.cookie(), status, health, status == 0 && message.envelope().direct());
    }
  }

  private void count(Message message) {
    // A response is its request turned round, and counts under that type.
    Header.Type type =
        switch (message.header.type()) {
          case REPLY -> message.isForwarded() ? Header.Type.REPLY : Header.Type.GET;
          case ACK -> message.isForwarded() ? Header.Type.ACK : Header.Type.PUT;
          case PUT, GET -> message.header.type();
        };
    if (message.isForwarded() || message.header.type() == Header.Type.REPLY) {
      lnet.receiver().count(message, type, requireNonNull(message.previousHop));
    }
    LocalNi ni = lnet.ni(message.ni);
    ni.tally().count(Tally.Fate.SENT, type);
    message.hop().tally().count(Tally.Fate.SENT, type);
    if (message.isForwarded()) {
      lnet.statistics()
          .count(Statistics.Counter.ROUTE_COUNT, Statistics.Counter.ROUTE_LENGTH, message.length());
    } else {
      lnet.statistics()
          .count(Statistics.Counter.SEND_COUNT, Statistics.Counter.SEND_LENGTH, message.length());
    }
    if (message.envelope().direct()) {
      ni.tally().count(Tally.Fate.RECEIVED, Header.Type.REPLY);
      lnet.statistics()
          .count(
              Statistics.Counter.RECV_COUNT, Statistics.Counter.RECV_LENGTH, message.header.size());
    }
  }

  private void returnCredits(Message message) {
    if (message.hasNiCredit) {
      message.hasNiCredit = false;
      resume(lnet.ni(message.ni).credits().release(lnet.messages()), message);
    }
    if (message.hasPeerCredit) {
      message.hasPeerCredit = false;
      message.hop().queuedBytes -= message.length() + HEADER_BYTES;
      resume(message.hop().credits().release(lnet.messages()), message);
    }
    message.hop = null;
  }

  /** The thread that frees a credit sends what waited for it, and so from its own endpoint. */
  private void resume(@Nullable Message next, Message done) {
    if (next != null) {
      next.endpoint = done.endpoint;
      post(next);
    }
  }
}
