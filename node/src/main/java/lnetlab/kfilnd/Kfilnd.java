package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.hash.NotHashed;
import lnetlab.hash.Shared;
import lnetlab.kernel.BufferOwner;
import lnetlab.kernel.FaultEdge;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.PreemptPoint;
import lnetlab.kernel.Slots;
import lnetlab.lnet.Header;
import lnetlab.lnet.Lnd;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LnetMessage;
import lnetlab.nic.Completion;
import lnetlab.nic.Nic;
import lnetlab.nic.ReceiveBuffers;
import lnetlab.packet.OpId;
import lnetlab.packet.Packet;
import lnetlab.time.Time;
import org.jspecify.annotations.Nullable;

/**
 * One node's driver. An input turns into {@link Job}s, which the engine takes with {@link #nextJob}
 * and runs one at a time, on whichever thread or actor it likes.
 */
public final class Kfilnd implements Lnd, Shared {
  /** The largest payload of an IMMEDIATE message. */
  public static final int MAX_IMMEDIATE = 3_996;

  final Kernel kernel;
  final Driver driver;
  final Nic nic;
  final BufferOwner memory;
  final PeerCache peers;
  final Endpoint[] endpoints;
  final Slots<Transaction> transactions = new Slots<>();
  final FailLocSwitch failLoc;
  final Handshake handshake;
  final Lifecycle lifecycle;
  private final Transitions transitions;
  private @Nullable Lnet lnet;
  private boolean halted;

  @NotHashed("it follows from the endpoints")
  private boolean anyAsleep;

  /** Jobs and other pieces of this step, the next one last. It is empty between steps. */
  private final List<Object> pieces = new ArrayList<>();

  /** How many of them were there before the piece that is running. */
  private int older;

  public Kfilnd(Kernel kernel, Driver driver, int endpointCount, Nic nic, BufferOwner memory) {
    this.kernel = kernel;
    this.driver = driver;
    this.nic = nic;
    this.memory = memory;
    peers = new PeerCache(kernel, driver);
    failLoc = new FailLocSwitch(kernel, driver.release());
    endpoints = new Endpoint[endpointCount];
    Arrays.setAll(endpoints, unused -> new Endpoint(kernel.workDelay()));
    handshake = new Handshake(kernel, driver, peers, endpoints.length);
    lifecycle = new Lifecycle(this);
    transitions = new Transitions(this);
  }

  public void register(Lnet above) {
    lnet = above;
  }

  Lnet lnet() {
    return requireNonNull(lnet);
  }

  @Override
  public boolean isBulk(int size) {
    return size > MAX_IMMEDIATE;
  }

  @Override
  public void send(LnetMessage message) {
    Header header = message.header();
    MessageType bulk =
        header.type() == Header.Type.GET ? MessageType.BULK_GET_REQ : MessageType.BULK_PUT_REQ;
    then(
        () -> {
          wake();
          lifecycle.beginSend(message, isBulk(header.size()) ? bulk : MessageType.IMMEDIATE);
        });
  }

  public void onDone(Completion.Done done) {
    wake();
    boolean ok = done.status() == 0;
    TnEvent event =
        switch (done.kind()) {
          case SEND -> ok ? TnEvent.TX_OK : TnEvent.TX_FAIL;
          case TAGGED_SEND -> ok ? TnEvent.TAG_TX_OK : TnEvent.TAG_TX_FAIL;
          case TAGGED_RECEIVE -> TnEvent.TAG_RX_OK;
          case RECEIVE_FAILED -> TnEvent.TAG_RX_FAIL;
          case RECEIVE_CANCELLED -> TnEvent.TAG_RX_CANCEL;
        };
    Transaction tn = findOrHalt(done.context(), event);
    if (tn != null) {
      enqueue(Job.of(tn, event, done.status()));
      // An injected error does not come from the completion queue, which is what replays.
      if (!done.injected()) {
        then(() -> replay(tn.endpoint));
      }
    }
  }

  public void onReceived(Completion.Received received) {
    wake();
    Packet packet = received.packet();
    WireMessage message = (WireMessage) requireNonNull(packet.message());
    boolean unreadable = !message.type().isHello() && message.version() > driver.protocolVersion();
    if (unreadable || failLoc.fires(FailLoc.FAIL_MSG_UNPACK, packet.op())) {
      kernel.note(new DriverFact.MessageDropped(packet.from(), message.type(), packet.op()));
      release(packet.endpoint(), received.share(), packet.op());
    } else {
      lifecycle.beginReceive(packet, message, received.share());
    }
    then(() -> replay(packet.endpoint()));
  }

  /** Lets go of a received message. The last to leave a full buffer posts it again. */
  void release(int endpoint, ReceiveBuffers.Share share, OpId op) {
    if (endpoints[endpoint].release(share, nic.bufferSize())) {
      repostBuffer(endpoint, share.buffer(), op);
    }
  }

  private void repostBuffer(int endpoint, int buffer, OpId op) {
    if (failLoc.fires(FailLoc.FAIL_RECV_EAGAIN, op)) {
      endpoints[endpoint].queueBuffer(buffer, kernel.now());
      kernel.wakeAt(endpoints[endpoint].dueAt());
    } else if (!failLoc.fires(FailLoc.FAIL_RECV, op)) {
      nic.postBuffer(endpoint, buffer);
    }
  }

  public void onTask(DriverTask task) {
    wake();
    Transaction tn =
        task.point() == PreemptPoint.ALLOCATE
            ? transactions.get(task.transaction())
            : findOrHalt(task.transaction(), TnEvent.TIMEOUT);
    if (tn != null) {
      lifecycle.resume(tn, task.point());
    }
  }

  /** Fires the timers that are due, and then lets the layers above fire theirs. */
  public void onAlarm(Runnable above) {
    for (int number = 0; number < transactions.limit(); number++) {
      Transaction tn = transactions.find(number);
      if (tn != null && tn.timerAt <= kernel.now()) {
        tn.timerAt = Time.NEVER;
        kernel.note(new DriverFact.TimerFired(number));
        kernel.queueWork(
            kernel.stallAt(PreemptPoint.TIMEOUT, tn.op),
            new DriverTask(PreemptPoint.TIMEOUT, number));
      }
    }
    for (int number = 0; number < endpoints.length; number++) {
      int endpoint = number;
      if (endpoints[endpoint].dueAt() <= kernel.now()) {
        then(() -> tick(endpoint));
      }
    }
    then(above);
  }

  public long nextTimer() {
    return LongStream.concat(
            transactions.toList().stream().mapToLong(tn -> tn.timerAt),
            Stream.of(endpoints).mapToLong(Endpoint::dueAt))
        .min()
        .orElse(Time.NEVER);
  }

  private void tick(int number) {
    Endpoint endpoint = endpoints[number];
    failLoc.addHits(endpoint.wake(kernel.now()));
    endpoint.onTick();
    List<Endpoint.Replay> before = endpoint.replays();
    int buffers = endpoint.waitingBuffers();
    boolean steady = failLoc.isSteady();
    long hits = failLoc.count();
    List<Long> counters = failLoc.counters();
    replay(number);
    then(
        () -> {
          if ((steady || counters.equals(failLoc.counters()))
              && endpoint.hasReplays()
              && before.equals(endpoint.replays())
              && buffers == endpoint.waitingBuffers()) {
            endpoint.sleepUntil(
                before.stream().mapToLong(Endpoint.Replay::changesAt).min().orElse(Time.NEVER),
                failLoc.count() - hits);
            anyAsleep = true;
          } else {
            wake();
          }
        });
  }

  /** Anything that happens may change what a replay would do. */
  public void wake() {
    for (int number = 0; anyAsleep && number < endpoints.length; number++) {
      failLoc.addHits(endpoints[number].wake(kernel.now()));
      kernel.wakeAt(endpoints[number].dueAt());
    }
    anyAsleep = false;
  }

  public void onFailLoc(HostFault.SetFailLoc fault, FaultEdge edge) {
    if (edge.active()) {
      failLoc.set(fault, !edge.carriedOver());
    } else {
      failLoc.clear(fault);
    }
  }

  void enqueue(Job job) {
    pieces.add(job);
  }

  /** Does this after the jobs that the running piece has queued so far, and all that they cause. */
  void then(Runnable piece) {
    pieces.add(piece);
  }

  /** The next job of this step, or null once the step is over. Asking again changes nothing. */
  public @Nullable Job nextJob() {
    while (!halted && !pieces.isEmpty()) {
      // What a piece asks for comes first, as nested calls do in the real driver.
      Collections.reverse(pieces.subList(older, pieces.size()));
      older = pieces.size() - 1;
      Object piece = pieces.remove(older);
      if (piece instanceof Job job) {
        return job;
      }
      ((Runnable) piece).run();
    }
    pieces.clear();
    older = 0;
    return null;
  }

  public void run(Job job) {
    Transaction tn = job.transaction();
    if (job.phase() == Job.Phase.FRESH) {
      kernel.note(
          new DriverFact.Handling(tn.number, tn.type, tn.state, job.event(), job.status(), tn.op));
    }
    if (!tn.freed && StateTable.allows(driver, tn.state, job.event())) {
      transitions.take(job);
    } else {
      halt(new DriverFact.Lbug(tn.number, tn.freed ? null : tn.state, job.event(), tn.op));
    }
  }

  void replayLater(Job job, boolean forHello) {
    Transaction tn = job.transaction();
    Endpoint endpoint = endpoints[tn.endpoint];
    endpoint.queue(
        new Endpoint.Replay(tn.number, tn.state, job.event(), job.status(), nextDeadline(tn)),
        kernel.now());
    kernel.wakeAt(endpoint.dueAt());
    kernel.note(new DriverFact.ReplayQueued(tn.number, forHello));
  }

  long replayDeadline(Transaction tn) {
    return tn.deadlineSecond - driver.timeoutSeconds() / 2;
  }

  private void replay(int endpoint) {
    if (!endpoints[endpoint].hasReplays()) {
      return;
    }
    for (Endpoint.Replay replay : endpoints[endpoint].takeReplays()) {
      then(
          () -> {
            Transaction tn = findOrHalt(replay.transaction(), replay.event());
            if (tn != null) {
              enqueue(Job.of(tn, replay.event(), replay.status()));
            }
          });
    }
    int waiting = endpoints[endpoint].takeBuffers();
    then(
        () ->
            IntStream.range(0, ReceiveBuffers.COUNT)
                .filter(buffer -> (waiting >> buffer & 1) == 1)
                .forEach(buffer -> repostBuffer(endpoint, buffer, OpId.NONE)));
  }

  /** The next time at which a replay could go differently just because time has passed. */
  private long nextDeadline(Transaction tn) {
    LongStream seconds =
        tn.state == TnState.IDLE
            ? LongStream.of(
                replayDeadline(tn), replayDeadline(tn) + 1, handshake.overdueSecond(tn.peer()))
            : LongStream.of(
                tn.peer().heardSecond + PeerCache.SILENT_TIMEOUTS * driver.timeoutSeconds() + 1);
    return seconds
        .filter(second -> second > kernel.seconds())
        .map(second -> second * Time.SECOND)
        .min()
        .orElse(Time.NEVER);
  }

  /** An event for a freed transaction is a use after free, which the model takes as an LBUG. */
  private @Nullable Transaction findOrHalt(int number, TnEvent event) {
    Transaction tn = transactions.find(number);
    if (tn == null || tn.deadlineSecond == 0) {
      halt(new DriverFact.Lbug(number, null, event, OpId.NONE));
      return null;
    }
    return tn;
  }

  private void halt(DriverFact.Lbug lbug) {
    kernel.note(lbug);
    halted = true;
  }

  public boolean isHalted() {
    return halted;
  }

  public int liveTransactions() {
    return transactions.size();
  }

  public int keysTaken() {
    return Stream.of(endpoints).mapToInt(endpoint -> endpoint.keys().cardinality()).sum();
  }

  public DriverView view() {
    return DriverView.of(this);
  }
}
