package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Time;
import lnetlab.kernel.Health;
import lnetlab.lnd.Completion;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Header;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.Ports;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/**
 * One side of one transfer: its record, and the few things that it does besides {@link
 * Transitions}.
 */
final class Transaction implements TransactionPort, State, Summarised {
  final Ports ports;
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
  private Completion.@Nullable Share share;

  Transaction(Opening start, Ports ports) {
    this.ports = ports;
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
    deadlineSecond = start.second() + setup.timeout();
  }

  @Override
  public void handle(TnEvent event, int eventStatus, boolean fresh, PeerEntry peer) {
    if (fresh) {
      noteHandling(event, eventStatus);
    }
    KfilndFix needed = StateTable.fixThatAllows(state, event);
    if (needed != null) {
      setup.count(needed, true, ports);
    }
    if (StateTable.allows(setup.fixes(), state, event)) {
      new Transitions(this, event, eventStatus, fresh, peer).take();
    } else {
      ports.node().halt(new KfilndFact.Lbug(setup.ni(), number, state, event, op));
    }
  }

  @Override
  public void submit(Content content, PeerEntry peer) {
    payload = content;
    handle(TnEvent.INIT_IMMEDIATE, 0, true, peer);
  }

  @Override
  public void timerFired() {
    timerPending = false;
    ports.note(new KfilndFact.TimerFired(setup.ni(), number));
    ports.node().queue(KfilndPreemptPoint.TIMEOUT, op, new KfilndWork.Timeout(number));
  }

  @Override
  public void describe(PeerEntry peer) {
    ports
        .node()
        .show(
            new DriverView.TransactionView(
                number,
                endpoint,
                peer.nid(),
                isInitiator(),
                type.name(),
                state.name(),
                status,
                mrKey,
                op));
  }

  @Override
  public void matched(LnetMessage matched, PeerEntry peer) {
    message = matched;
    if (!type.isBulk()) {
      handle(TnEvent.RX_OK, 0, true, peer);
      return;
    }
    WireMessage asked = request();
    boolean found = matched.buffer() != null;
    responseSessionKey = asked.version() == 2 ? asked.sessionKey() : peer.hello().sessionKey();
    if (ports.wantsDetail()) {
      ports.note(
          new KfilndFact.Answering(
              setup.ni(), number, asked.endpoint(), responseSessionKey, asked.mrKey(), found));
    }
    int outcome = !found && type == MessageType.BULK_GET_REQ ? Errno.ENODATA.status() : 0;
    handle(found ? TnEvent.INIT_TAG_RMA : TnEvent.SKIP_TAG_RMA, outcome, true, peer);
  }

  void noteHandling(TnEvent event, int eventStatus) {
    if (ports.wantsDetail()) {
      ports.note(new KfilndFact.Handling(setup.ni(), number, type, state, event, eventStatus, op));
    }
  }

  void enter(TnState next) {
    if (!StateTable.leadsTo(state, next)) {
      throw new IllegalStateException("the state table has no way from " + state + " to " + next);
    }
    state = next;
    if (ports.wantsDetail()) {
      ports.note(new KfilndFact.Entered(setup.ni(), number, next));
    }
    if (next == TnState.WAIT_TIMEOUT_TAG_COMP) {
      ports.note(new KfilndFact.TimedOut(setup.ni(), number));
    }
  }

  void setOutcome(int newStatus, Health newHealth) {
    if (newStatus != status || newHealth != health) {
      status = newStatus;
      health = newHealth;
      ports.note(new KfilndFact.StatusChanged(setup.ni(), number, status, health));
    }
  }

  void setTimer(long time) {
    timerPending = time != Time.NEVER;
    ports.node().setTimer(setup.timerOf(number), time);
  }

  void replayLater(TnEvent event, int eventStatus, PeerEntry peer, boolean forHello) {
    long[] seconds =
        state == TnState.IDLE
            ? new long[] {replayDeadline(), replayDeadline() + 1, peer.overdueSecond()}
            : new long[] {peer.purgeSecond()};
    long changesAt = Time.NEVER;
    for (long second : seconds) {
      changesAt = second > ports.seconds() ? Math.min(changesAt, second * Time.SECOND) : changesAt;
    }
    ports.note(new KfilndFact.ReplayQueued(setup.ni(), number, state, event, forHello));
    endpoint().replayLater(new EndpointPort.Replay(number, state, event, eventStatus, changesAt));
  }

  long replayDeadline() {
    return deadlineSecond - setup.timeout() / 2;
  }

  void releaseRequest() {
    if (share != null) {
      endpoint().release(share, op);
      share = null;
    }
  }

  /** Tells LNet, releases the peer, and frees the key, in that order. */
  void end() {
    releaseRequest();
    // LNet lets the driver finish with a small GET before it sends the REPLY.
    boolean replies =
        message != null
            && !isInitiator()
            && type == MessageType.IMMEDIATE
            && message.header().type() == Header.Type.GET;
    if (message != null && isInitiator()) {
      ports.lnet().sent(message, status, health);
    } else if (message != null && !replies) {
      ports.lnet().received(message, status, health);
    }
    driver().end(new InterfacePort.End(number, status, health, mrKey, replies ? message : null));
  }

  InterfacePort driver() {
    return ports.driver(InterfacePort.class);
  }

  EndpointPort endpoint() {
    return ports.endpoint(endpoint, EndpointPort.class);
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
