package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Errno;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Completion;
import lnetlab.lnd.LnetPort;
import lnetlab.lnd.Ports;
import lnetlab.release.Change;

/**
 * A transaction taking one event: one method for each state, and one case for each event that
 * {@link StateTable} allows there. A bulk transfer that goes well runs:
 *
 * <pre>
 * initiator  IDLE, TAGGED_RECV_POSTED, WAIT_COMP, WAIT_TAG_COMP or WAIT_SEND_COMP
 * target     IDLE, IMM_RECV, WAIT_TAG_RMA_COMP or, with no buffer, WAIT_TAG_COMP
 * </pre>
 */
final class Transitions {
  private static final int EIO = Errno.EIO.status();
  private static final int ETIMEDOUT = Errno.ETIMEDOUT.status();

  private final Transaction tn;
  private final boolean fresh;
  private final TnEvent event;
  private final int status;
  private final PeerEntry peer;
  private final Ports ports;

  Transitions(Transaction tn, TnEvent event, int status, boolean fresh, PeerEntry peer) {
    this.tn = tn;
    this.event = event;
    this.status = status;
    this.fresh = fresh;
    this.peer = peer;
    ports = tn.ports;
  }

  void take() {
    switch (tn.state) {
      case IDLE -> idle();
      case IMM_SEND -> immSend();
      case TAGGED_RECV_POSTED -> taggedRecvPosted();
      case SEND_FAILED -> sendFailed();
      case WAIT_COMP -> waitComp();
      case WAIT_SEND_COMP -> endSend(Health.NETWORK_TIMEOUT);
      case WAIT_TAG_COMP -> waitTagComp();
      case WAIT_TIMEOUT_COMP -> tn.end();
      case WAIT_TIMEOUT_TAG_COMP -> waitTimeoutTagComp();
      case FAIL -> fail();
      case IMM_RECV -> immRecv();
      case WAIT_TAG_RMA_COMP -> endSend(healthOfFailedSend());
    }
  }

  private void idle() {
    if (fresh && !mayLeaveIdle()) {
      return;
    }
    switch (event) {
      case INIT_IMMEDIATE -> posted(post().request(), TnState.IMM_SEND);
      case TX_HELLO -> posted(post().hello(MessageType.HELLO_REQ), TnState.IMM_SEND);
      case INIT_BULK -> {
        if (posted(post().taggedReceive(), TnState.TAGGED_RECV_POSTED)) {
          tn.noteHandling(event, 0);
          taggedRecvPosted();
        }
      }
      case RX_OK -> receive();
      case RX_HELLO -> receiveHello();
      default -> throw unlisted();
    }
  }

  /** Holds back or fails a message whose peer is not ready, or whose time has run out. */
  private boolean mayLeaveIdle() {
    if ((event.isSend() || tn.receivedEarly) && !peer.state().isUsable()) {
      waitForHello();
    } else if (event.isSend() && ports.seconds() > tn.replayDeadline()) {
      endWith(ETIMEDOUT, Health.NETWORK_TIMEOUT);
    } else if (tn.setup.firesFor(KfilndFailPoint.REPLAY_IDLE_EVENT, event.number(), tn.op, ports)) {
      tn.replayLater(event, status, peer, false);
    } else {
      return true;
    }
    return false;
  }

  private void waitForHello() {
    if (peer.isDeleted()) {
      endWith(Errno.ESTALE.status(), Health.NETWORK_TIMEOUT);
    } else if (!peer.hello().inFlight() || peer.isHelloOverdue(ports.seconds())) {
      tn.driver().helloOver(tn.number);
      endWith(Errno.ECANCELED.status(), Health.NETWORK_TIMEOUT);
    } else if (ports.seconds() >= tn.replayDeadline()) {
      endWith(ETIMEDOUT, Health.NETWORK_TIMEOUT);
    } else {
      tn.replayLater(event, status, peer, true);
    }
  }

  private void receive() {
    if (fresh
        && (peer.isHelloOverdue(ports.seconds()) || peer.needsHello(false, ports.seconds()))) {
      tn.driver().greet(tn.number, event);
    } else if (peer.state() != PeerState.NEW) {
      heard();
      tn.enter(TnState.IMM_RECV);
      ports
          .lnet()
          .arrived(
              new LnetPort.Incoming(
                  tn.number,
                  requireNonNull(tn.request().envelope()),
                  peer.nid(),
                  tn.endpoint,
                  tn.op,
                  tn.payload));
    } else if ((tn.type == MessageType.IMMEDIATE || tn.request().version() == 2)
        && has(KfilndFix.REPLAY_EARLY_RX, true)) {
      tn.receivedEarly = true;
      tn.replayLater(event, status, peer, true);
    } else {
      ports.note(new KfilndFact.MessageDropped(tn.setup.ni(), peer.remote(), tn.type, tn.op));
      endWith(Errno.EPROTO.status(), Health.LOCAL_DROPPED);
    }
  }

  private void receiveHello() {
    heard();
    if (tn.type == MessageType.HELLO_RSP) {
      tn.driver().takeHello(tn.number, tn.request());
      tn.end();
    } else if (fresh && fires(KfilndFailPoint.REPLAY_RX_HELLO_REQ)) {
      tn.replayLater(event, status, peer, false);
    } else if (fresh
        && peer.state() == PeerState.NEW
        && !peer.hello().inFlight()
        && has(KfilndFix.WAIT_HELLO_RESPONSE, true)) {
      tn.driver().greet(tn.number, event);
    } else {
      tn.driver().takeHello(tn.number, tn.request());
      posted(
          new Poster(tn, peer.told(tn.request()), ports).hello(MessageType.HELLO_RSP),
          TnState.IMM_SEND);
    }
  }

  private void immSend() {
    // Where a response has its request's type, its failure passes for that of our own hello.
    if (event == TnEvent.TX_FAIL
        && tn.type == MessageType.HELLO_REQ
        && (tn.isInitiator() || tn.setup.has(Change.KEYED_TN_LINES))) {
      tn.driver().helloOver(tn.number);
    }
    endSend(status == EIO ? Health.NETWORK_TIMEOUT : healthOfFailedSend());
  }

  private void taggedRecvPosted() {
    if (event == TnEvent.TAG_RX_FAIL) {
      endUnsent();
      return;
    }
    int result = post().request();
    if (result == 0 || result == Poster.EAGAIN) {
      posted(result, TnState.WAIT_COMP);
    } else {
      keepFirst(result, Health.LOCAL_ERROR);
      tn.enter(TnState.SEND_FAILED);
      tn.noteHandling(event, result);
      cancelThenEnter(TnState.FAIL);
    }
  }

  private void sendFailed() {
    if (event == TnEvent.TAG_RX_FAIL) {
      endUnsent();
    } else {
      cancelThenEnter(TnState.FAIL);
    }
  }

  /** The receive is gone and no request went out, so only the queued replay is left to undo. */
  private void endUnsent() {
    tn.endpoint().forget(tn.number);
    endWith(status, Health.LOCAL_ERROR);
  }

  private void waitComp() {
    switch (event) {
      case TX_OK -> requestAcknowledged();
      case TX_FAIL -> {
        keepFirst(status, healthOfFailedSend());
        blame(status, has(KfilndFix.PURGE_PEER, outlastsBlame(status)));
        cancelThenEnter(TnState.FAIL);
      }
      case TAG_RX_OK -> {
        if (has(KfilndFix.EARLY_STATUS, status != 0 && tn.status == 0)) {
          keepFirst(status, Health.OK);
        }
        tn.enter(TnState.WAIT_SEND_COMP);
        if (tn.type == MessageType.BULK_PUT_REQ && fires(KfilndFailPoint.FAIL_WAIT_SEND_COMP2)) {
          post().failLater(Completion.Kind.SEND);
        }
      }
      case TAG_RX_FAIL -> {
        receiveFailed(KfilndFix.PURGE_PEER);
        tn.enter(TnState.FAIL);
      }
      default -> throw unlisted();
    }
  }

  private void requestAcknowledged() {
    if (tn.type == MessageType.BULK_PUT_REQ && fires(KfilndFailPoint.FAIL_WAIT_SEND_COMP1)) {
      ports.setFailLoc(ports.failLoc().rearmedOnce(KfilndFailPoint.FAIL_WAIT_SEND_COMP2.code()));
    } else if (fires(KfilndFailPoint.FAIL_WAIT_SEND_COMP3)) {
      keepFirst(EIO, Health.REMOTE_ERROR);
      blame(EIO, false);
      tn.enter(TnState.FAIL);
    } else {
      heard();
      long secondsLeft =
          fires(KfilndFailPoint.FAIL_BULK_TIMEOUT)
              ? 0
              : Math.max(0, tn.deadlineSecond - ports.seconds());
      tn.enter(TnState.WAIT_TAG_COMP);
      tn.setTimer(ports.now() + secondsLeft * Time.SECOND);
    }
  }

  private void waitTagComp() {
    switch (event) {
      case TAG_RX_OK -> {
        keepFirst(status, Health.OK);
        endUnlessTimerFired();
      }
      case TAG_RX_FAIL -> {
        receiveFailed(KfilndFix.PURGE_ON_RECEIVE_ERROR);
        endUnlessTimerFired();
      }
      case TIMEOUT -> cancelThenEnter(TnState.WAIT_TIMEOUT_TAG_COMP);
      case TAG_TX_OK, TAG_TX_FAIL -> endSend(healthOfFailedSend());
      default -> throw unlisted();
    }
  }

  /** A timer that has fired has work on its way, which must find the transaction still there. */
  private void endUnlessTimerFired() {
    if (tn.timerPending) {
      tn.setTimer(Time.NEVER);
      tn.end();
    } else {
      tn.enter(TnState.WAIT_TIMEOUT_COMP);
    }
  }

  private void waitTimeoutTagComp() {
    switch (event) {
      case TAG_RX_OK -> {
        if (has(KfilndFix.STATUS_AFTER_TIMEOUT, status != 0 && tn.status == 0)) {
          keepFirst(status, Health.OK);
        }
      }
      case TAG_RX_FAIL -> receiveFailed(KfilndFix.PURGE_PEER);
      case TAG_RX_CANCEL -> {
        keepFirst(
            ETIMEDOUT,
            has(KfilndFix.NETWORK_TIMEOUT_ON_CANCEL, tn.health == Health.OK)
                ? Health.NETWORK_TIMEOUT
                : Health.REMOTE_TIMEOUT);
        blame(ETIMEDOUT, has(KfilndFix.PURGE_PEER, outlastsBlame(ETIMEDOUT)));
      }
      default -> throw unlisted();
    }
    tn.end();
  }

  private void fail() {
    switch (event) {
      case TX_OK -> heard();
      case TX_FAIL -> blame(status, false);
      case TAG_RX_OK -> {
        // The response proves that the request got through, so it overrules the failure.
        heard();
        tn.setOutcome(status, Health.OK);
      }
      case TAG_RX_FAIL, TAG_RX_CANCEL -> {}
      default -> throw unlisted();
    }
    tn.end();
  }

  private void immRecv() {
    tn.releaseRequest();
    switch (event) {
      case RX_OK -> tn.end();
      case INIT_TAG_RMA -> posted(post().transfer(), TnState.WAIT_TAG_RMA_COMP);
      case SKIP_TAG_RMA -> {
        keepFirst(status, Health.OK);
        posted(post().taggedSend(), TnState.WAIT_TAG_COMP);
      }
      default -> throw unlisted();
    }
  }

  /** Acts on the result of a post. True if it went out and the transaction moved on. */
  private boolean posted(int result, TnState next) {
    if (result == 0) {
      tn.enter(next);
    } else if (result == Poster.EAGAIN) {
      tn.replayLater(event, status, peer, false);
    } else {
      if (event == TnEvent.TX_HELLO) {
        tn.driver().helloOver(tn.number);
      }
      endWith(result, Health.LOCAL_ERROR);
    }
    return result == 0;
  }

  private void cancelThenEnter(TnState next) {
    posted(post().cancelReceive(), next);
  }

  /** Ends a transaction on the completion of its last post. */
  private void endSend(Health healthIfFailed) {
    if (event == TnEvent.TX_OK || event == TnEvent.TAG_TX_OK) {
      heard();
    } else {
      keepFirst(status, healthIfFailed);
      blame(status, false);
    }
    tn.end();
  }

  private void receiveFailed(KfilndFix purge) {
    keepFirst(status, Health.LOCAL_ERROR);
    if (has(purge, !peer.isDeleted())) {
      blame(status, true);
    }
  }

  private Health healthOfFailedSend() {
    return status == ETIMEDOUT ? Health.NETWORK_TIMEOUT : Health.REMOTE_ERROR;
  }

  /** The first non-zero status and the first bad health stick. */
  private void keepFirst(int newStatus, Health health) {
    tn.setOutcome(
        tn.status == 0 ? newStatus : tn.status, tn.health == Health.OK ? health : tn.health);
  }

  private void endWith(int newStatus, Health health) {
    keepFirst(newStatus, health);
    tn.end();
  }

  private void heard() {
    if (peer.heardSecond() != ports.seconds()) {
      tn.driver().heard(tn.number);
    }
  }

  private void blame(int error, boolean purge) {
    tn.driver().blame(tn.number, error, purge);
  }

  private Poster post() {
    return new Poster(tn, peer, ports);
  }

  /** Whether the peer's entry stays after this failure, unless it is purged. */
  private boolean outlastsBlame(int error) {
    return tn.setup.has(KfilndFix.KEEP_STALE_PEERS) && peer.outlasts(error, ports.seconds());
  }

  private boolean has(KfilndFix fix, boolean matters) {
    return tn.setup.has(fix, matters, ports);
  }

  private boolean fires(KfilndFailPoint point) {
    return tn.setup.fires(point, tn.op, ports);
  }

  private IllegalStateException unlisted() {
    return new IllegalStateException(
        "the state table allows " + event + " in " + tn.state + ", which has no case for it");
  }
}
