package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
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
import lnetlab.lnd.Header;
import lnetlab.lnd.Lnd;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Tunables;
import lnetlab.lnd.Work;
import lnetlab.net.Content;
import lnetlab.net.Packet;
import org.jspecify.annotations.Nullable;

/**
 * kfilnd on one interface. It owns the peer cache, and takes each transaction through the life
 * around its state machine: allocation, the hello that goes before it, and its end. The driver's
 * races between threads are here, each at a {@link KfilndPreemptPoint}.
 */
final class KfilndInterface implements Lnd, InterfacePort {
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

  private final Ports ports;
  private Setup setup;
  private final PeerCache peers;
  private final Slots<Use> transactions = new Slots<>();

  @NotHashed("it follows from the endpoints")
  private boolean anyAsleep;

  /** How many endpoints have something to replay. Most have none, and are spared the question. */
  @NotHashed("it follows from the endpoints")
  private int filledQueues;

  /** Whether LNet has removed the interface. */
  private boolean removed;

  KfilndInterface(Setup setup, Ports ports) {
    this.setup = setup;
    this.ports = ports;
    peers = new PeerCache(setup, ports);
  }

  @Override
  public void start() {
    if (removed) {
      removed = false;
      peers.restart();
      return;
    }
    for (int endpoint = 0; endpoint < setup.plan().endpoints(); endpoint++) {
      ports.parts().openEndpoint(endpoint, new EndpointPort.Opening(setup, endpoint));
      endpoint(endpoint).start();
    }
  }

  /** The real removal waits for the transactions that are under way, so they go on. */
  @Override
  public void shutDown() {
    removed = true;
  }

  @Override
  public void tune(Tunables tunables) {
    setup = new Setup(setup.plan().with(tunables), setup.fixes());
    peers.tune(setup);
  }

  @Override
  public void send(LnetMessage message) {
    disturb();
    if (lacksKeyFor(message)) {
      ports.lnet().sent(message, Errno.ENOSPC.status(), Health.OK);
      return;
    }
    int tn = transactions.nextNumber();
    if (!ports.mayStall()) {
      finishAllocation(tn, message, peers.acquire(message.hop()), 0);
      return;
    }
    MessageType type = MessageType.of(message.envelope());
    boolean keyFirst = setup.has(KfilndFix.KEY_BEFORE_PEER);
    int peer = keyFirst ? NO_PEER : peers.acquire(message.hop()).number();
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
      endpoint(message.endpoint()).reserveKey(tn, message);
    } else {
      ports
          .node()
          .pass(KfilndPreemptPoint.ALLOCATE, message.op(), new KfilndWork.Allocate(tn, message, 0));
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

  private void finishAllocation(int tn, LnetMessage message, PeerEntry peer, int mrKey) {
    MessageType type = MessageType.of(message.envelope());
    open(
        new TransactionPort.Opening(
            tn,
            message.endpoint(),
            type,
            message.op(),
            peer,
            mrKey,
            ports.seconds(),
            message,
            null));
    greet(tn, type.isBulk() ? TnEvent.INIT_BULK : TnEvent.INIT_IMMEDIATE);
  }

  private void open(TransactionPort.Opening start) {
    LnetMessage message = start.message();
    Buffer payload =
        message == null || start.type().isBulk() || message.header().type() == Header.Type.GET
            ? null
            : message.buffer();
    PeerEntry peer = start.peer();
    boolean keyed = message != null && start.type().isBulk();
    transactions.put(
        start.number(),
        new Use(
            start.endpoint(),
            start.type(),
            start.op(),
            peer.nid(),
            peer.number(),
            payload,
            keyed,
            true));
    if (keyed && start.mrKey() == 0) {
      endpoint(start.endpoint()).openWithKey(start);
    } else {
      start.carryOut(ports);
    }
  }

  @Override
  public void greet(int tn, TnEvent then) {
    PeerEntry peer = peerOf(tn);
    if (peer.isHelloOverdue(ports.seconds())) {
      ports
          .node()
          .pass(
              KfilndPreemptPoint.HELLO,
              transactions.get(tn).op(),
              new KfilndWork.ReplaceHello(tn, then));
    } else {
      proceed(tn, then, peer.needsHello(then.isSend(), ports.seconds()));
    }
  }

  /** Without the fix, a thread acts on what it saw before it stalled. */
  private void replaceHello(int tn, TnEvent then) {
    PeerEntry peer = peerOf(tn);
    boolean replaced = peer.hello().inFlight() && !peer.isHelloOverdue(ports.seconds());
    proceed(tn, then, !(replaced && setup.has(KfilndFix.SINGLE_HELLO, true, ports)));
  }

  private void proceed(int tn, TnEvent then, boolean helloFirst) {
    Use use = transactions.get(tn);
    if (helloFirst) {
      int hello = transactions.nextNumber();
      PeerEntry peer = peers.beginHello(peerOf(tn), ports.seconds());
      open(
          new TransactionPort.Opening(
              hello,
              use.endpoint(),
              MessageType.HELLO_REQ,
              use.op(),
              peer,
              0,
              ports.seconds(),
              null,
              null));
      deliver(hello, TnEvent.TX_HELLO, 0, true);
    }
    if (use.payload() != null) {
      ports.node().readPayload(tn, use.payload());
    } else if (helloFirst) {
      self().deliver(tn, then, 0, then.isSend());
    } else {
      deliver(tn, then, 0, then.isSend());
    }
  }

  @Override
  public void complete(Completion completion) {
    disturb();
    if (completion instanceof Completion.Done done) {
      Use use = transactions.find(done.context());
      deliver(done.context(), TnEvent.of(done), done.status(), true);
      // An injected error does not come from the completion queue, which is what replays.
      if (use != null && !done.injected()) {
        self().flush(use.endpoint());
      }
    } else {
      Completion.Received received = (Completion.Received) completion;
      unpack(received);
      self().flush(received.packet().endpoint());
    }
  }

  @Override
  public void flush(int endpoint) {
    if (filledQueues > 0) {
      endpoint(endpoint).flush();
    }
  }

  @Override
  public void onQueue(boolean filled) {
    filledQueues += filled ? 1 : -1;
  }

  private void unpack(Completion.Received received) {
    Packet packet = received.packet();
    WireMessage message = (WireMessage) requireNonNull(packet.message());
    boolean unreadable = !message.type().isHello() && message.version() > setup.protocolVersion();
    if (unreadable
        || (removed && !message.type().isHello())
        || setup.fires(KfilndFailPoint.FAIL_MSG_UNPACK, packet.op(), ports)) {
      ports.note(
          new KfilndFact.MessageDropped(setup.ni(), packet.from(), message.type(), packet.op()));
      endpoint(packet.endpoint()).release(requireNonNull(received.share()), packet.op());
      return;
    }
    int tn = transactions.nextNumber();
    PeerEntry peer = peers.acquire(setup.plan().directory().nidOf(packet.from()));
    open(
        new TransactionPort.Opening(
            tn,
            packet.endpoint(),
            message.type(),
            packet.op(),
            peer,
            0,
            ports.seconds(),
            null,
            received));
    deliver(tn, message.type().isHello() ? TnEvent.RX_HELLO : TnEvent.RX_OK, 0, true);
  }

  @Override
  public void receive(int tn, LnetMessage message) {
    transaction(tn).matched(message, peerOf(tn));
  }

  /** An event for a freed transaction is a use after free, which the model takes as an LBUG. */
  @Override
  public void deliver(int tn, TnEvent event, int status, boolean fresh) {
    Use use = transactions.find(tn);
    if (use == null || !use.open()) {
      ports.node().halt(new KfilndFact.Lbug(setup.ni(), tn, null, event, OpId.NONE));
    } else {
      ports
          .transaction(use.endpoint(), tn, TransactionPort.class)
          .handle(event, status, fresh, peers.get(use.peer()));
    }
  }

  @Override
  public void onPayload(int tn, Content content) {
    transaction(tn).submit(content, peerOf(tn));
  }

  @Override
  public void resume(Work work) {
    disturb();
    // The order of key and peer matters only to a thread that stalls between the two.
    setup.count(
        KfilndFix.KEY_BEFORE_PEER,
        work instanceof KfilndWork.Allocate half && transactions.get(half.tn()).keyed(),
        ports);
    goOn(work);
  }

  @Override
  public void goOn(Work work) {
    if (work instanceof KfilndWork.Allocate half) {
      int held = transactions.get(half.tn()).peer();
      PeerEntry peer = held == NO_PEER ? peers.acquire(half.message().hop()) : peers.get(held);
      finishAllocation(half.tn(), half.message(), peer, half.mrKey());
    } else if (work instanceof KfilndWork.Timeout timeout) {
      deliver(timeout.tn(), TnEvent.TIMEOUT, 0, true);
    } else if (work instanceof KfilndWork.ReplaceHello overdue) {
      replaceHello(overdue.tn(), overdue.then());
    } else if (work instanceof KfilndWork.RemovePeer removal) {
      peers.remove(peerOf(removal.end().tn()));
      free(removal.end());
    } else {
      Lnd.super.goOn(work);
    }
  }

  @Override
  public void onTick(boolean asleep) {
    if (asleep) {
      anyAsleep = true;
    } else {
      disturb();
    }
  }

  @Override
  public void heard(int tn) {
    peers.update(peerOf(tn).heardAt(ports.seconds()));
  }

  @Override
  public void takeHello(int tn, WireMessage hello) {
    peers.takeHello(peerOf(tn), hello);
  }

  @Override
  public void helloOver(int tn) {
    peers.update(peerOf(tn).helloOver());
  }

  @Override
  public void blame(int tn, int status, boolean purge) {
    peers.blame(peerOf(tn), status, purge);
  }

  @Override
  public void end(End end) {
    if (peers.claim(peerOf(end.tn()))) {
      ports
          .node()
          .pass(
              KfilndPreemptPoint.PEER_REMOVE,
              transactions.get(end.tn()).op(),
              new KfilndWork.RemovePeer(end));
    } else {
      free(end);
    }
  }

  private void free(End end) {
    Use use = transactions.get(end.tn());
    peers.release(use.peer());
    transactions.remove(end.tn());
    if (ports.wantsDetail()) {
      ports.note(new KfilndFact.Freed(setup.ni(), end.tn(), end.status(), end.health()));
    }
    ports.parts().closeTransaction(end.tn());
    if (end.mrKey() != 0) {
      endpoint(use.endpoint()).freeKey(end.mrKey());
    }
    if (end.replied() != null) {
      ports.lnet().received(end.replied(), end.status(), end.health());
    }
  }

  @Override
  public void fire(int[] timers) {
    int first = setup.timerOf(0);
    IntStream.of(timers)
        .filter(key -> key >= first)
        .forEach(key -> transaction(key - first).timerFired());
    IntStream.of(timers).filter(key -> key < first).forEach(key -> endpoint(key).tick());
  }

  @Override
  public void disturb() {
    if (anyAsleep) {
      anyAsleep = false;
      tellEndpoints(EndpointPort::wake);
    }
  }

  @Override
  public void describe() {
    for (PeerEntry peer : peers.all()) {
      PeerEntry.Hello hello = peer.hello();
      ports
          .node()
          .show(
              new DriverView.PeerView(
                  peer.nid(),
                  peer.sessionKey(),
                  hello.sessionKey(),
                  hello.version(),
                  peer.state().name(),
                  peer.isDeleted(),
                  hello.inFlight()));
    }
    tellEndpoints(EndpointPort::describe);
    for (int tn = 0; tn < transactions.limit(); tn++) {
      Use use = transactions.find(tn);
      if (use != null && use.open()) {
        transaction(tn).describe(peerOf(tn));
      } else if (use != null) {
        ports
            .node()
            .show(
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

  private void tellEndpoints(Consumer<EndpointPort> call) {
    IntStream.range(0, setup.plan().endpoints()).forEach(number -> call.accept(endpoint(number)));
  }

  private InterfacePort self() {
    return ports.driver(InterfacePort.class);
  }

  private EndpointPort endpoint(int number) {
    return ports.endpoint(number, EndpointPort.class);
  }

  private TransactionPort transaction(int tn) {
    return ports.transaction(transactions.get(tn).endpoint(), tn, TransactionPort.class);
  }

  private PeerEntry peerOf(int tn) {
    return peers.get(transactions.get(tn).peer());
  }
}
