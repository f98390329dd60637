package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.NotHashed;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.kernel.Slots;
import lnetlab.lnd.Completion;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Effects;
import lnetlab.lnd.Header;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.NodeEvent;
import lnetlab.lnd.Tunables;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/**
 * kfilnd on one interface. It owns the peer cache, and takes each transaction through the life
 * around its state machine: allocation, the hello that goes before it, and its end. The driver's
 * races between threads are here, each at a {@link KfilndPreemptPoint}.
 */
final class KfilndInterface implements Lnd {
  private static final int NO_PEER = -1;

  /**
   * Where a transaction lives, and the peer entry that it holds.
   *
   * @param payload the buffer that an immediate message is copied from
   * @param keyed whether it takes an MR key
   * @param open false while its thread is preempted in the middle of its allocation
   */
  private record Use(
      int endpoint,
      MessageType type,
      OpId op,
      Nid nid,
      int peer,
      @Nullable Buffer payload,
      boolean keyed,
      boolean open) {}

  private Setup setup;
  private final PeerCache peers;
  private final Slots<Use> transactions = new Slots<>();

  @NotHashed("it follows from the endpoints")
  private boolean anyAsleep;

  /** Whether LNet has removed the interface. */
  private boolean removed;

  KfilndInterface(Setup setup) {
    this.setup = setup;
    peers = new PeerCache(setup);
  }

  @Override
  public void start(Effects out) {
    if (removed) {
      removed = false;
      peers.restart(out);
      return;
    }
    for (int endpoint = 0; endpoint < setup.plan().endpoints(); endpoint++) {
      out.toEndpoint(endpoint, new ToEndpoint.Start(setup, endpoint));
    }
  }

  /** The real removal waits for the transactions that are under way, so they go on. */
  @Override
  public void shutDown(Effects out) {
    removed = true;
  }

  @Override
  public void tune(Tunables tunables, Effects out) {
    setup = new Setup(setup.plan().with(tunables), setup.fixes());
    peers.tune(setup);
  }

  @Override
  public void send(LnetMessage message, Effects out) {
    disturb(out);
    if (lacksKeyFor(message)) {
      out.toNode(new NodeEvent.Sent(message, Errno.ENOSPC.status(), Health.OK));
      return;
    }
    int tn = transactions.nextNumber();
    if (!out.mayStall()) {
      finishAllocation(tn, message, peers.acquire(message.hop(), out), 0, out);
      return;
    }
    MessageType type = MessageType.of(message.envelope());
    boolean keyFirst = setup.has(KfilndFix.KEY_BEFORE_PEER);
    int peer = keyFirst ? NO_PEER : peers.acquire(message.hop(), out).number();
    transactions.add(
        new Use(
            message.endpoint(),
            type,
            message.op(),
            message.hop(),
            peer,
            null,
            type.isBulk(),
            false));
    if (keyFirst && type.isBulk()) {
      out.toEndpoint(message.endpoint(), new ToEndpoint.ReserveKey(tn, message));
    } else {
      out.pass(KfilndPreemptPoint.ALLOCATE, message.op(), new ToInterface.Allocate(tn, message, 0));
    }
  }

  /** Credits are limited so that only narrowed keys can run out. */
  private boolean lacksKeyFor(LnetMessage message) {
    return transactions.limit() >= setup.lastMrKey()
        && MessageType.of(message.envelope()).isBulk()
        && transactions.toList().stream()
                .filter(use -> use.keyed() && use.endpoint() == message.endpoint())
                .count()
            >= setup.lastMrKey();
  }

  private void finishAllocation(int tn, LnetMessage message, Peer peer, int mrKey, Effects out) {
    MessageType type = MessageType.of(message.envelope());
    open(
        new ToTransaction.Start(
            tn, message.endpoint(), type, message.op(), peer, mrKey, message, null),
        out);
    greet(tn, type.isBulk() ? TnEvent.INIT_BULK : TnEvent.INIT_IMMEDIATE, out);
  }

  private void open(ToTransaction.Start start, Effects out) {
    LnetMessage message = start.message();
    Buffer payload =
        message == null || start.type().isBulk() || message.header().type() == Header.Type.GET
            ? null
            : message.buffer();
    Peer peer = start.peer();
    transactions.put(
        start.number(),
        new Use(
            start.endpoint(),
            start.type(),
            start.op(),
            peer.nid(),
            peer.number(),
            payload,
            message != null && start.type().isBulk(),
            true));
    out.toEndpoint(start.endpoint(), new ToEndpoint.Open(start));
  }

  /** Starts a hello if the transaction's peer needs one, and then goes on with the event. */
  private void greet(int tn, TnEvent then, Effects out) {
    Peer peer = peerOf(tn);
    if (peer.isHelloOverdue(out.seconds())) {
      out.pass(
          KfilndPreemptPoint.HELLO,
          transactions.get(tn).op(),
          new ToInterface.ReplaceHello(tn, then));
    } else {
      goOn(tn, then, peer.needsHello(then.isSend(), out.seconds()), out);
    }
  }

  /** Without the fix, a thread acts on what it saw before it stalled. */
  private void replaceHello(int tn, TnEvent then, Effects out) {
    Peer peer = peerOf(tn);
    boolean replaced = peer.hello().inFlight() && !peer.isHelloOverdue(out.seconds());
    goOn(tn, then, !(replaced && setup.has(KfilndFix.SINGLE_HELLO, true, out)), out);
  }

  private void goOn(int tn, TnEvent then, boolean helloFirst, Effects out) {
    Use use = transactions.get(tn);
    if (helloFirst) {
      int hello = transactions.nextNumber();
      Peer peer = peers.beginHello(peerOf(tn), out.seconds());
      open(
          new ToTransaction.Start(
              hello, use.endpoint(), MessageType.HELLO_REQ, use.op(), peer, 0, null, null),
          out);
      deliver(hello, TnEvent.TX_HELLO, 0, true, out);
    }
    if (use.payload() != null) {
      out.toNode(new NodeEvent.ReadPayload(tn, use.payload()));
    } else if (helloFirst) {
      out.toInterface(new ToInterface.Deliver(tn, then, 0, then.isSend()));
    } else {
      deliver(tn, then, 0, then.isSend(), out);
    }
  }

  @Override
  public void complete(Completion completion, Effects out) {
    disturb(out);
    if (completion instanceof Completion.Done done) {
      Use use = deliver(done.context(), TnEvent.of(done), done.status(), true, out);
      // An injected error does not come from the completion queue, which is what replays.
      if (use != null && !done.injected()) {
        out.toEndpoint(use.endpoint(), ToEndpoint.Signal.FLUSH);
      }
    } else if (completion instanceof Completion.Received received) {
      unpack(received, out);
      out.toEndpoint(received.packet().endpoint(), ToEndpoint.Signal.FLUSH);
    }
  }

  private void unpack(Completion.Received received, Effects out) {
    Packet packet = received.packet();
    WireMessage message = (WireMessage) requireNonNull(packet.message());
    boolean unreadable = !message.type().isHello() && message.version() > setup.protocolVersion();
    if (unreadable
        || (removed && !message.type().isHello())
        || setup.fires(KfilndFailPoint.FAIL_MSG_UNPACK, packet.op(), out)) {
      out.note(
          new KfilndFact.MessageDropped(setup.ni(), packet.from(), message.type(), packet.op()));
      out.toEndpoint(
          packet.endpoint(), new ToEndpoint.Release(requireNonNull(received.share()), packet.op()));
      return;
    }
    int tn = transactions.nextNumber();
    Peer peer = peers.acquire(setup.plan().directory().nidOf(packet.from()), out);
    open(
        new ToTransaction.Start(
            tn, packet.endpoint(), message.type(), packet.op(), peer, 0, null, received),
        out);
    deliver(tn, message.type().isHello() ? TnEvent.RX_HELLO : TnEvent.RX_OK, 0, true, out);
  }

  @Override
  public void receive(int tn, LnetMessage message, Effects out) {
    tell(tn, new ToTransaction.Matched(message, peerOf(tn)), out);
  }

  /** An event for a freed transaction is a use after free, which the model takes as an LBUG. */
  private @Nullable Use deliver(int tn, TnEvent event, int status, boolean fresh, Effects out) {
    Use use = transactions.find(tn);
    if (use == null || !use.open()) {
      out.halt(new KfilndFact.Lbug(setup.ni(), tn, null, event, OpId.NONE));
      return null;
    }
    out.toTransaction(
        use.endpoint(), tn, new ToTransaction.Handle(event, status, fresh, peers.get(use.peer())));
    return use;
  }

  @Override
  public void take(InterfaceEvent event, Effects out) {
    if (event instanceof ToInterface.End end) {
      releasePeer(end, out);
    } else if (event instanceof ToInterface.Deliver next) {
      deliver(next.tn(), next.event(), next.status(), next.fresh(), out);
    } else if (event instanceof InterfaceEvent.Payload payload) {
      tell(
          payload.context(),
          new ToTransaction.Submit(payload.content(), peerOf(payload.context())),
          out);
    } else if (event instanceof ToInterface.Allocate half) {
      int held = transactions.get(half.tn()).peer();
      Peer peer = held == NO_PEER ? peers.acquire(half.message().hop(), out) : peers.get(held);
      finishAllocation(half.tn(), half.message(), peer, half.mrKey(), out);
    } else if (event instanceof ToInterface.Greet greet) {
      greet(greet.tn(), greet.then(), out);
    } else if (event instanceof ToInterface.ReplaceHello overdue) {
      replaceHello(overdue.tn(), overdue.then(), out);
    } else if (event instanceof InterfaceEvent.Resumed resumed) {
      disturb(out);
      // The order of key and peer matters only to a thread that stalls between the two.
      setup.count(
          KfilndFix.KEY_BEFORE_PEER,
          resumed.work() instanceof ToInterface.Allocate half
              && transactions.get(half.tn()).keyed(),
          out);
      take(resumed.work(), out);
    } else if (event instanceof ToInterface.Ticked tick && tick.asleep()) {
      anyAsleep = true;
    } else if (event instanceof ToInterface.Ticked) {
      disturb(out);
    } else {
      changePeer(event, out);
    }
  }

  private void changePeer(InterfaceEvent event, Effects out) {
    if (event instanceof ToInterface.Heard heard) {
      peers.update(peerOf(heard.tn()).heardAt(out.seconds()));
    } else if (event instanceof ToInterface.TakeHello hello) {
      peers.takeHello(peerOf(hello.tn()), hello.hello(), out);
    } else if (event instanceof ToInterface.HelloOver over) {
      peers.update(peerOf(over.tn()).helloOver());
    } else if (event instanceof ToInterface.Blame blame) {
      peers.blame(peerOf(blame.tn()), blame.status(), blame.purge(), out);
    } else {
      ToInterface.End end = ((ToInterface.RemovePeer) event).end();
      peers.remove(peerOf(end.tn()), out);
      free(end, out);
    }
  }

  private void releasePeer(ToInterface.End end, Effects out) {
    if (peers.claim(peerOf(end.tn()))) {
      out.pass(
          KfilndPreemptPoint.PEER_REMOVE,
          transactions.get(end.tn()).op(),
          new ToInterface.RemovePeer(end));
    } else {
      free(end, out);
    }
  }

  private void free(ToInterface.End end, Effects out) {
    Use use = transactions.get(end.tn());
    peers.release(use.peer());
    transactions.remove(end.tn());
    out.note(new KfilndFact.Freed(setup.ni(), end.tn(), end.status(), end.health()));
    out.toEndpoint(use.endpoint(), new ToEndpoint.Free(end.tn(), end.mrKey()));
    if (end.afterwards() != null) {
      out.toNode(end.afterwards());
    }
  }

  @Override
  public void fire(int[] timers, Effects out) {
    int first = setup.timerOf(0);
    IntStream.of(timers)
        .filter(key -> key >= first)
        .forEach(key -> tell(key - first, new ToTransaction.TimerFired(), out));
    IntStream.of(timers)
        .filter(key -> key < first)
        .forEach(key -> out.toEndpoint(key, ToEndpoint.Signal.TICK));
  }

  @Override
  public void disturb(Effects out) {
    if (anyAsleep) {
      anyAsleep = false;
      signalEndpoints(ToEndpoint.Signal.WAKE, out);
    }
  }

  @Override
  public void describe(Effects out) {
    for (Peer peer : peers.all()) {
      Peer.Hello hello = peer.hello();
      out.toNode(
          new DriverView.PeerView(
              peer.nid(),
              peer.sessionKey(),
              hello.sessionKey(),
              hello.version(),
              peer.state().name(),
              peer.isDeleted(),
              hello.inFlight()));
    }
    signalEndpoints(ToEndpoint.Signal.DESCRIBE, out);
    for (int tn = 0; tn < transactions.limit(); tn++) {
      Use use = transactions.find(tn);
      if (use != null && use.open()) {
        tell(tn, new ToTransaction.Describe(peerOf(tn)), out);
      } else if (use != null) {
        out.toNode(
            new DriverView.TransactionView(
                tn,
                use.endpoint(),
                use.nid(),
                true,
                use.type().name(),
                TnState.IDLE.name(),
                0,
                0,
                use.op()));
      }
    }
  }

  private void signalEndpoints(ToEndpoint.Signal signal, Effects out) {
    IntStream.range(0, setup.plan().endpoints())
        .forEach(endpoint -> out.toEndpoint(endpoint, signal));
  }

  private void tell(int tn, ToTransaction event, Effects out) {
    out.toTransaction(transactions.get(tn).endpoint(), tn, event);
  }

  private Peer peerOf(int tn) {
    return peers.get(transactions.get(tn).peer());
  }
}
