package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.hash.State;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.kernel.Kernel;
import lnetlab.nic.Completion;
import lnetlab.packet.Content;
import lnetlab.packet.Errno;
import lnetlab.time.Time;

/**
 * The transaction state machine: one method for each state, and one case for each event that {@link
 * StateTable} allows there. A bulk transfer that goes well runs:
 *
 * <pre>
 * initiator  IDLE, TAGGED_RECV_POSTED, WAIT_COMP, WAIT_TAG_COMP or WAIT_SEND_COMP
 * target     IDLE, IMM_RECV, WAIT_TAG_RMA_COMP or, with no buffer, WAIT_TAG_COMP
 * </pre>
 */
final class Transitions implements State {
  private static final int EIO = Errno.EIO.status();
  private static final int ETIMEDOUT = Errno.ETIMEDOUT.status();

  private final Kfilnd lnd;
  private final Kernel kernel;
  private final Driver driver;
  private final PeerCache peers;
  private final Poster poster;

  Transitions(Kfilnd lnd) {
    this.lnd = lnd;
    kernel = lnd.kernel;
    driver = lnd.driver;
    peers = lnd.peers;
    poster = new Poster(kernel, driver, lnd.nic, lnd.memory, lnd.failLoc);
  }

  void take(Job job) {
    Transaction tn = job.transaction();
    switch (tn.state) {
      case IDLE -> idle(tn, job);
      case IMM_SEND -> immSend(tn, job);
      case TAGGED_RECV_POSTED -> taggedRecvPosted(tn, job);
      case SEND_FAILED -> sendFailed(tn, job);
      case WAIT_COMP -> waitComp(tn, job);
      case WAIT_SEND_COMP -> endSend(tn, job, Health.NETWORK_TIMEOUT);
      case WAIT_TAG_COMP -> waitTagComp(tn, job);
      case WAIT_TIMEOUT_COMP -> end(tn);
      case WAIT_TIMEOUT_TAG_COMP -> waitTimeoutTagComp(tn, job);
      case FAIL -> fail(tn, job);
      case IMM_RECV -> immRecv(tn, job);
      case WAIT_TAG_RMA_COMP -> endSend(tn, job, healthOfFailedSend(job.status()));
    }
  }

  private void idle(Transaction tn, Job job) {
    boolean fresh = job.phase() == Job.Phase.FRESH;
    if (fresh && !mayLeaveIdle(tn, job)) {
      return;
    }
    switch (job.event()) {
      case INIT_IMMEDIATE -> posted(tn, job, poster.send(tn, request(tn)), TnState.IMM_SEND);
      case TX_HELLO ->
          posted(
              tn,
              job,
              poster.send(tn, lnd.handshake.hello(MessageType.HELLO_REQ, tn.peer())),
              TnState.IMM_SEND);
      case INIT_BULK -> {
        if (posted(tn, job, poster.taggedReceive(tn), TnState.TAGGED_RECV_POSTED)) {
          kernel.note(new DriverFact.Handling(tn.number, tn.type, tn.state, job.event(), 0, tn.op));
          taggedRecvPosted(tn, job);
        }
      }
      case RX_OK -> {
        if (!fresh) {
          receive(tn, job);
        } else if (lnd.lifecycle.greet(tn)) {
          lnd.then(() -> receive(tn, job));
        }
      }
      case RX_HELLO -> receiveHello(tn, job);
      default -> throw unlisted(job);
    }
  }

  /** Holds back or fails a message whose peer is not ready, or whose time has run out. */
  private boolean mayLeaveIdle(Transaction tn, Job job) {
    boolean sending = job.event() == TnEvent.INIT_IMMEDIATE || job.event() == TnEvent.INIT_BULK;
    if ((sending || tn.receivedEarly) && !tn.peer().state.isUsable()) {
      waitForHello(tn, job);
    } else if (sending && kernel.seconds() > lnd.replayDeadline(tn)) {
      endWith(tn, ETIMEDOUT, Health.NETWORK_TIMEOUT);
    } else if (lnd.failLoc.firesFor(FailLoc.REPLAY_IDLE_EVENT, job.event().number(), tn.op)) {
      lnd.replayLater(job, false);
    } else {
      return true;
    }
    return false;
  }

  private void waitForHello(Transaction tn, Job job) {
    Peer peer = tn.peer();
    if (peer.isDeleted()) {
      endWith(tn, Errno.ESTALE.status(), Health.NETWORK_TIMEOUT);
    } else if (!peer.helloInFlight || lnd.handshake.isOverdue(peer)) {
      peer.helloInFlight = false;
      endWith(tn, Errno.ECANCELED.status(), Health.NETWORK_TIMEOUT);
    } else if (kernel.seconds() >= lnd.replayDeadline(tn)) {
      endWith(tn, ETIMEDOUT, Health.NETWORK_TIMEOUT);
    } else {
      lnd.replayLater(job, true);
    }
  }

  private void receive(Transaction tn, Job job) {
    WireMessage received = tn.received();
    if (tn.peer().state != PeerState.NEW) {
      peers.heardFrom(tn.peer());
      enter(tn, TnState.IMM_RECV);
      handToLnet(tn, received);
    } else if (driver.has(Fix.REPLAY_EARLY_RX)
        && (tn.type == MessageType.IMMEDIATE || received.version() == 2)) {
      tn.receivedEarly = true;
      lnd.replayLater(job, true);
    } else {
      kernel.note(new DriverFact.MessageDropped(tn.remote, tn.type, tn.op));
      endWith(tn, Errno.EPROTO.status(), Health.LOCAL_DROPPED);
    }
  }

  private void handToLnet(Transaction tn, WireMessage received) {
    tn.message = lnd.lnet().parse(requireNonNull(received.header()), tn.remote, tn.endpoint, tn.op);
    Buffer buffer = tn.message.buffer();
    if (!tn.type.isBulk()) {
      Content payload = requireNonNull(tn.request).data();
      if (buffer != null && payload != null) {
        lnd.memory.write(buffer, payload);
      }
      lnd.enqueue(Job.of(tn, TnEvent.RX_OK, 0));
      return;
    }
    tn.responseSessionKey =
        received.version() == 2 ? received.sessionKey() : tn.peer().remoteSessionKey;
    kernel.note(
        new DriverFact.Answering(
            tn.number,
            received.endpoint(),
            tn.responseSessionKey,
            received.mrKey(),
            buffer != null));
    if (buffer != null) {
      lnd.enqueue(Job.of(tn, TnEvent.INIT_TAG_RMA, 0));
    } else {
      lnd.enqueue(
          Job.of(
              tn,
              TnEvent.SKIP_TAG_RMA,
              tn.type == MessageType.BULK_GET_REQ ? Errno.ENODATA.status() : 0));
    }
  }

  private void receiveHello(Transaction tn, Job job) {
    Peer peer = tn.peer();
    peers.heardFrom(peer);
    boolean fresh = job.phase() == Job.Phase.FRESH;
    if (tn.type == MessageType.HELLO_RSP) {
      lnd.handshake.take(peer, tn.received());
      end(tn);
    } else if (fresh && lnd.failLoc.fires(FailLoc.REPLAY_RX_HELLO_REQ, tn.op)) {
      lnd.replayLater(job, false);
    } else if (fresh
        && driver.has(Fix.WAIT_HELLO_RESPONSE)
        && peer.state == PeerState.NEW
        && !peer.helloInFlight) {
      lnd.lifecycle.beginHello(tn);
      lnd.enqueue(new Job(tn, job.event(), 0, Job.Phase.AFTER_HELLO));
    } else {
      lnd.handshake.take(peer, tn.received());
      posted(
          tn,
          job,
          poster.send(tn, lnd.handshake.hello(MessageType.HELLO_RSP, peer)),
          TnState.IMM_SEND);
    }
  }

  private void immSend(Transaction tn, Job job) {
    // From 2.16.0 a response has its request's type, so its failure passes for that of our own
    // hello.
    if (job.event() == TnEvent.TX_FAIL
        && tn.type == MessageType.HELLO_REQ
        && (tn.isInitiator() || driver.release().isAtLeast(Release.V2_16_0))) {
      tn.peer().helloInFlight = false;
    }
    endSend(
        tn, job, job.status() == EIO ? Health.NETWORK_TIMEOUT : healthOfFailedSend(job.status()));
  }

  private void taggedRecvPosted(Transaction tn, Job job) {
    if (job.event() == TnEvent.TAG_RX_FAIL) {
      endUnsent(tn, job.status());
      return;
    }
    int result = poster.send(tn, request(tn));
    if (result == 0 || result == Poster.EAGAIN) {
      posted(tn, job, result, TnState.WAIT_COMP);
    } else {
      keepFirst(tn, result, Health.LOCAL_ERROR);
      enter(tn, TnState.SEND_FAILED);
      kernel.note(
          new DriverFact.Handling(tn.number, tn.type, tn.state, job.event(), result, tn.op));
      cancelThenEnter(tn, job, TnState.FAIL);
    }
  }

  private void sendFailed(Transaction tn, Job job) {
    if (job.event() == TnEvent.TAG_RX_FAIL) {
      endUnsent(tn, job.status());
    } else {
      cancelThenEnter(tn, job, TnState.FAIL);
    }
  }

  /** The receive is gone and no request went out, so only the queued replay is left to undo. */
  private void endUnsent(Transaction tn, int status) {
    lnd.endpoints[tn.endpoint].forget(tn.number);
    endWith(tn, status, Health.LOCAL_ERROR);
  }

  private void waitComp(Transaction tn, Job job) {
    switch (job.event()) {
      case TX_OK -> requestAcknowledged(tn);
      case TX_FAIL -> {
        keepFirst(tn, job.status(), healthOfFailedSend(job.status()));
        peers.blame(tn.peer(), job.status());
        if (driver.has(Fix.PURGE_PEER)) {
          peers.delete(tn.peer());
        }
        cancelThenEnter(tn, job, TnState.FAIL);
      }
      case TAG_RX_OK -> {
        if (driver.has(Fix.EARLY_STATUS)) {
          keepFirst(tn, job.status(), Health.OK);
        }
        enter(tn, TnState.WAIT_SEND_COMP);
        if (tn.type == MessageType.BULK_PUT_REQ
            && lnd.failLoc.fires(FailLoc.FAIL_WAIT_SEND_COMP2, tn.op)) {
          poster.failLater(tn, Completion.Kind.SEND);
        }
      }
      case TAG_RX_FAIL -> {
        receiveFailed(tn, job.status(), driver.has(Fix.PURGE_PEER));
        enter(tn, TnState.FAIL);
      }
      default -> throw unlisted(job);
    }
  }

  private void requestAcknowledged(Transaction tn) {
    if (tn.type == MessageType.BULK_PUT_REQ
        && lnd.failLoc.fires(FailLoc.FAIL_WAIT_SEND_COMP1, tn.op)) {
      lnd.failLoc.rearmOnce(FailLoc.FAIL_WAIT_SEND_COMP2);
    } else if (lnd.failLoc.fires(FailLoc.FAIL_WAIT_SEND_COMP3, tn.op)) {
      keepFirst(tn, EIO, Health.REMOTE_ERROR);
      peers.blame(tn.peer(), EIO);
      enter(tn, TnState.FAIL);
    } else {
      peers.heardFrom(tn.peer());
      long secondsLeft =
          lnd.failLoc.fires(FailLoc.FAIL_BULK_TIMEOUT, tn.op)
              ? 0
              : Math.max(0, tn.deadlineSecond - kernel.seconds());
      tn.timerAt = kernel.now() + secondsLeft * Time.SECOND;
      kernel.wakeAt(tn.timerAt);
      enter(tn, TnState.WAIT_TAG_COMP);
    }
  }

  private void waitTagComp(Transaction tn, Job job) {
    switch (job.event()) {
      case TAG_RX_OK -> {
        keepFirst(tn, job.status(), Health.OK);
        endUnlessTimerFired(tn);
      }
      case TAG_RX_FAIL -> {
        receiveFailed(tn, job.status(), driver.has(Fix.PURGE_ON_RECEIVE_ERROR));
        endUnlessTimerFired(tn);
      }
      case TIMEOUT -> cancelThenEnter(tn, job, TnState.WAIT_TIMEOUT_TAG_COMP);
      case TAG_TX_OK, TAG_TX_FAIL -> endSend(tn, job, healthOfFailedSend(job.status()));
      default -> throw unlisted(job);
    }
  }

  /** A timer that has fired has work on its way, which must find the transaction still there. */
  private void endUnlessTimerFired(Transaction tn) {
    if (tn.timerAt == Time.NEVER) {
      enter(tn, TnState.WAIT_TIMEOUT_COMP);
    } else {
      tn.timerAt = Time.NEVER;
      end(tn);
    }
  }

  private void waitTimeoutTagComp(Transaction tn, Job job) {
    switch (job.event()) {
      case TAG_RX_OK -> {
        if (driver.has(Fix.STATUS_AFTER_TIMEOUT)) {
          keepFirst(tn, job.status(), Health.OK);
        }
      }
      case TAG_RX_FAIL -> receiveFailed(tn, job.status(), driver.has(Fix.PURGE_PEER));
      case TAG_RX_CANCEL -> {
        keepFirst(
            tn,
            ETIMEDOUT,
            driver.has(Fix.NETWORK_TIMEOUT_ON_CANCEL)
                ? Health.NETWORK_TIMEOUT
                : Health.REMOTE_TIMEOUT);
        peers.blame(tn.peer(), ETIMEDOUT);
        if (driver.has(Fix.PURGE_PEER)) {
          peers.delete(tn.peer());
        }
      }
      default -> throw unlisted(job);
    }
    end(tn);
  }

  private void fail(Transaction tn, Job job) {
    switch (job.event()) {
      case TX_OK -> peers.heardFrom(tn.peer());
      case TX_FAIL -> peers.blame(tn.peer(), job.status());
      case TAG_RX_OK -> {
        // The response proves that the request got through, so it overrules the failure.
        peers.heardFrom(tn.peer());
        setOutcome(tn, job.status(), Health.OK);
      }
      case TAG_RX_FAIL, TAG_RX_CANCEL -> {}
      default -> throw unlisted(job);
    }
    end(tn);
  }

  private void immRecv(Transaction tn, Job job) {
    lnd.lifecycle.releaseRequest(tn);
    switch (job.event()) {
      case RX_OK -> end(tn);
      case INIT_TAG_RMA -> posted(tn, job, poster.transfer(tn), TnState.WAIT_TAG_RMA_COMP);
      case SKIP_TAG_RMA -> {
        keepFirst(tn, job.status(), Health.OK);
        posted(tn, job, poster.taggedSend(tn), TnState.WAIT_TAG_COMP);
      }
      default -> throw unlisted(job);
    }
  }

  /** Acts on the result of a post. True if it went out and the transaction moved on. */
  private boolean posted(Transaction tn, Job job, int result, TnState next) {
    if (result == 0) {
      enter(tn, next);
    } else if (result == Poster.EAGAIN) {
      lnd.replayLater(job, false);
    } else {
      if (job.event() == TnEvent.TX_HELLO) {
        tn.peer().helloInFlight = false;
      }
      endWith(tn, result, Health.LOCAL_ERROR);
    }
    return result == 0;
  }

  private void cancelThenEnter(Transaction tn, Job job, TnState next) {
    posted(tn, job, poster.cancelReceive(tn), next);
  }

  /** Ends a transaction on the completion of its last post. */
  private void endSend(Transaction tn, Job job, Health healthIfFailed) {
    if (job.event() == TnEvent.TX_OK || job.event() == TnEvent.TAG_TX_OK) {
      peers.heardFrom(tn.peer());
    } else {
      keepFirst(tn, job.status(), healthIfFailed);
      peers.blame(tn.peer(), job.status());
    }
    end(tn);
  }

  private void receiveFailed(Transaction tn, int status, boolean purge) {
    keepFirst(tn, status, Health.LOCAL_ERROR);
    if (purge) {
      peers.blame(tn.peer(), status);
      peers.delete(tn.peer());
    }
  }

  private static Health healthOfFailedSend(int status) {
    return status == ETIMEDOUT ? Health.NETWORK_TIMEOUT : Health.REMOTE_ERROR;
  }

  private static WireMessage request(Transaction tn) {
    Peer peer = tn.peer();
    return new WireMessage(
        tn.type,
        peer.version,
        tn.endpoint,
        peer.version == 2 ? peer.sessionKey : 0,
        tn.mrKey,
        tn.message().header());
  }

  /** The first non-zero status and the first bad health stick. */
  private void keepFirst(Transaction tn, int status, Health health) {
    setOutcome(
        tn, tn.status == 0 ? status : tn.status, tn.health == Health.OK ? health : tn.health);
  }

  private void setOutcome(Transaction tn, int status, Health health) {
    if (status != tn.status || health != tn.health) {
      tn.status = status;
      tn.health = health;
      kernel.note(new DriverFact.StatusChanged(tn.number, status, health));
    }
  }

  private void enter(Transaction tn, TnState state) {
    tn.state = state;

    kernel.note(new DriverFact.Entered(tn.number, state));
  }

  private void endWith(Transaction tn, int status, Health health) {
    keepFirst(tn, status, health);
    end(tn);
  }

  private void end(Transaction tn) {
    lnd.lifecycle.end(tn);
  }

  private static IllegalStateException unlisted(Job job) {
    return new IllegalStateException(
        "the state table allows "
            + job.event()
            + " in "
            + job.transaction().state
            + ", which has no case for it");
  }
}
