package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Completion;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Effects;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.Header;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.ReceiveBuffers;
import lnetlab.lnd.TransactionPart;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/**
 * One side of one transfer: its record, and the few things that it does besides {@link
 * Transitions}.
 */
final class Transaction implements TransactionPart, Summarised {
  final Setup setup;
  final int number;
  final int endpoint;
  final MessageType type;
  final OpId op;
  final int mrKey;

  /** What began a target's transaction. An initiator has none. */
  final @Nullable WireMessage request;

  TnState state = TnState.IDLE;
  int status;
  Health health = Health.OK;
  @Nullable LnetMessage message;

  /** An immediate message's payload. */
  @Nullable Content payload;

  int responseSessionKey;
  boolean receivedEarly;
  boolean timerPending;

  @NotHashed("the summary has what is left of it")
  long deadlineSecond;

  /** Where the request lies in a receive buffer, until the transaction lets go of it. */
  private ReceiveBuffers.@Nullable Share share;

  Transaction(ToTransaction.Start start) {
    Completion.Received received = start.request();
    setup = start.peer().setup();
    number = start.number();
    endpoint = start.endpoint();
    type = start.type();
    op = start.op();
    mrKey = start.mrKey();
    message = start.message();
    request = received == null ? null : (WireMessage) received.packet().message();
    payload = received == null ? null : received.packet().data();
    share = received == null ? null : received.share();
  }

  @Override
  public void take(TransactionPart.Event event, Effects out) {
    if (event instanceof ToTransaction.Handle next) {
      handle(next, out);
    } else if (event instanceof ToTransaction.Start start) {
      onAllocated(start.peer(), out);
    } else if (event instanceof ToTransaction.Matched matched) {
      onMatched(matched.message(), matched.peer(), out);
    } else if (event instanceof ToTransaction.Submit submit) {
      payload = submit.payload();
      handle(new ToTransaction.Handle(TnEvent.INIT_IMMEDIATE, 0, true, submit.peer()), out);
    } else if (event instanceof ToTransaction.Describe describe) {
      out.toNode(
          new DriverView.TransactionView(
              number,
              endpoint,
              describe.peer().nid(),
              isInitiator(),
              type.name(),
              state.name(),
              status,
              mrKey,
              op));
    } else {
      timerPending = false;
      out.note(new KfilndFact.TimerFired(setup.ni(), number));
      ToInterface timeout = new ToInterface.Deliver(number, TnEvent.TIMEOUT, 0, true);
      out.toNode(
          new NodeEvent.Queue(KfilndPreemptPoint.TIMEOUT, op, new InterfaceEvent.Resumed(timeout)));
    }
  }

  private void onAllocated(Peer peer, Effects out) {
    deadlineSecond = out.seconds() + setup.timeout();
    Envelope envelope =
        message != null ? message.envelope() : request == null ? null : request.envelope();
    out.note(
        new KfilndFact.Allocated(
            setup.ni(),
            number,
            endpoint,
            peer.remote(),
            isInitiator(),
            type,
            peer.sessionKey(),
            mrKey,
            envelope == null ? 0 : envelope.header().size(),
            op));
  }

  private void handle(ToTransaction.Handle next, Effects out) {
    if (next.fresh()) {
      noteHandling(next.event(), next.status(), out);
    }
    KfilndFix needed = StateTable.fixThatAllows(state, next.event());
    if (needed != null) {
      setup.count(needed, true, out);
    }
    if (StateTable.allows(setup.fixes(), state, next.event())) {
      new Transitions(this, next, out).take();
    } else {
      out.halt(new KfilndFact.Lbug(setup.ni(), number, state, next.event(), op));
    }
  }

  private void onMatched(LnetMessage matched, Peer peer, Effects out) {
    message = matched;
    if (!type.isBulk()) {
      handle(new ToTransaction.Handle(TnEvent.RX_OK, 0, true, peer), out);
      return;
    }
    WireMessage asked = request();
    boolean found = matched.buffer() != null;
    responseSessionKey = asked.version() == 2 ? asked.sessionKey() : peer.hello().sessionKey();
    out.note(
        new KfilndFact.Answering(
            setup.ni(), number, asked.endpoint(), responseSessionKey, asked.mrKey(), found));
    int outcome = !found && type == MessageType.BULK_GET_REQ ? Errno.ENODATA.status() : 0;
    handle(
        new ToTransaction.Handle(
            found ? TnEvent.INIT_TAG_RMA : TnEvent.SKIP_TAG_RMA, outcome, true, peer),
        out);
  }

  void noteHandling(TnEvent event, int eventStatus, Effects out) {
    out.note(new KfilndFact.Handling(setup.ni(), number, type, state, event, eventStatus, op));
  }

  void enter(TnState next, Effects out) {
    if (!StateTable.leadsTo(state, next)) {
      throw new IllegalStateException("the state table has no way from " + state + " to " + next);
    }
    state = next;
    out.note(new KfilndFact.Entered(setup.ni(), number, next));
  }

  void setOutcome(int newStatus, Health newHealth, Effects out) {
    if (newStatus != status || newHealth != health) {
      status = newStatus;
      health = newHealth;
      out.note(new KfilndFact.StatusChanged(setup.ni(), number, status, health));
    }
  }

  void setTimer(long time, Effects out) {
    timerPending = time != Time.NEVER;
    out.setTimer(setup.timerOf(number), time);
  }

  void replayLater(ToTransaction.Handle event, boolean forHello, Effects out) {
    Peer peer = event.peer();
    long[] seconds =
        state == TnState.IDLE
            ? new long[] {replayDeadline(), replayDeadline() + 1, peer.overdueSecond()}
            : new long[] {peer.purgeSecond()};
    long changesAt = Time.NEVER;
    for (long second : seconds) {
      changesAt = second > out.seconds() ? Math.min(changesAt, second * Time.SECOND) : changesAt;
    }
    out.note(new KfilndFact.ReplayQueued(setup.ni(), number, forHello));
    out.toEndpoint(
        endpoint, new ToEndpoint.Replay(number, state, event.event(), event.status(), changesAt));
  }

  long replayDeadline() {
    return deadlineSecond - setup.timeout() / 2;
  }

  void releaseRequest(Effects out) {
    if (share != null) {
      out.toEndpoint(endpoint, new ToEndpoint.Release(share, op));
      share = null;
    }
  }

  /** Tells LNet, releases the peer, and frees the key, in that order. */
  void end(Effects out) {
    releaseRequest(out);
    NodeEvent.Received afterwards = null;
    if (message != null && isInitiator()) {
      out.toNode(new NodeEvent.Sent(message, status, health));
    } else if (message != null
        && type == MessageType.IMMEDIATE
        && message.header().type() == Header.Type.GET) {
      // LNet lets the driver finish with a small GET before it sends the REPLY.
      afterwards = new NodeEvent.Received(message, status, health);
    } else if (message != null) {
      out.toNode(new NodeEvent.Received(message, status, health));
    }
    out.toInterface(new ToInterface.End(number, status, health, mrKey, afterwards));
  }

  boolean isInitiator() {
    return request == null;
  }

  LnetMessage message() {
    return requireNonNull(message);
  }

  WireMessage request() {
    return requireNonNull(request);
  }

  /** The deadline is read only until the timer is set, and a past one is as good as any other. */
  @Override
  public void summarise(Hasher hasher) {
    boolean ahead =
        state == TnState.IDLE || state == TnState.TAGGED_RECV_POSTED || state == TnState.WAIT_COMP;
    hasher.add(ahead ? Math.max(-1, deadlineSecond - hasher.second()) : -1);
  }
}
