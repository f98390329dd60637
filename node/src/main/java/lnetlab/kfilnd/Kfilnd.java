package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.stream.Stream;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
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
import lnetlab.packet.OpId;
import lnetlab.packet.Packet;
import lnetlab.time.Time;
import org.jspecify.annotations.Nullable;

/**
 * One node's driver. An input turns into {@link Job}s, which the engine takes with {@link #nextJob}
 * and runs one at a time, on whichever thread or actor it likes.
 */
public final class Kfilnd implements Lnd, Hashable {
  /** The largest payload of an IMMEDIATE message. */
  public static final int MAX_IMMEDIATE = 3_996;

  private static final int NO_ENDPOINT = -1;

  final Kernel kernel;
  final Driver driver;
  final Nic nic;
  final BufferOwner memory;
  final PeerCache peers;
  final Endpoint[] endpoints;
  final Slots<Transaction> transactions;
  final FailLocSwitch failLoc;
  final Handshake handshake;
  final Lifecycle lifecycle;
  private final Transitions transitions;
  private @Nullable Lnet lnet;
  private boolean halted;
  private boolean anyReplays;

  // The rest lives only within one step.
  private final ArrayDeque<Job> jobs = new ArrayDeque<>(4);
  private int replayAfterJobs = NO_ENDPOINT;
  private boolean stepping;
  private boolean onlyTicked;

  /** Counts what replays achieve, to tell a futile round from a useful one. */
  int changes;

  public Kfilnd(Kernel kernel, Driver driver, int endpointCount, Nic nic, BufferOwner memory) {
    this(
        kernel,
        driver,
        nic,
        memory,
        new PeerCache(kernel, driver),
        new Slots<>(),
        new FailLocSwitch(kernel, driver.release()),
        new Endpoint[endpointCount]);
    Arrays.setAll(endpoints, unused -> new Endpoint(kernel.workDelay()));
  }

  private Kfilnd(
      Kernel kernel,
      Driver driver,
      Nic nic,
      BufferOwner memory,
      PeerCache peers,
      Slots<Transaction> transactions,
      FailLocSwitch failLoc,
      Endpoint[] endpoints) {
    this.kernel = kernel;
    this.driver = driver;
    this.nic = nic;
    this.memory = memory;
    this.peers = peers;
    this.transactions = transactions;
    this.failLoc = failLoc;
    this.endpoints = endpoints;
    handshake = new Handshake(kernel, driver, peers, endpoints.length);
    lifecycle = new Lifecycle(this);
    transitions = new Transitions(this);
  }

  /** A copy between steps, on the copies of its neighbours. */
  public Kfilnd copy(Kernel newKernel, Nic newNic, BufferOwner newMemory) {
    PeerCache newPeers = new PeerCache(peers, newKernel);
    Kfilnd copy =
        new Kfilnd(
            newKernel,
            driver,
            newNic,
            newMemory,
            newPeers,
            transactions.copy(tn -> tn.copy(newPeers)),
            new FailLocSwitch(failLoc, newKernel),
            new Endpoint[endpoints.length]);
    Arrays.setAll(copy.endpoints, i -> new Endpoint(endpoints[i]));
    copy.halted = halted;
    copy.anyReplays = anyReplays;
    return copy;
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
    stepping = true;
    Header header = message.header();
    MessageType bulk =
        header.type() == Header.Type.GET ? MessageType.BULK_GET_REQ : MessageType.BULK_PUT_REQ;
    lifecycle.beginSend(message, isBulk(header.size()) ? bulk : MessageType.IMMEDIATE);
  }

  public void onDone(Completion.Done done) {
    stepping = true;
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
      replayAfterJobs = tn.endpoint;
    }
  }

  public void onReceived(Packet packet) {
    stepping = true;
    WireMessage message = (WireMessage) requireNonNull(packet.message());
    boolean unreadable = !message.type().isHello() && message.version() > driver.protocolVersion();
    if (unreadable || failLoc.fires(FailLoc.FAIL_MSG_UNPACK, packet.op())) {
      kernel.note(new DriverFact.MessageDropped(packet.from(), message.type(), packet.op()));
    } else {
      lifecycle.beginReceive(packet, message);
    }
    repostBuffer(packet.endpoint(), packet.op());
    replayAfterJobs = packet.endpoint();
  }

  private void repostBuffer(int endpoint, OpId op) {
    if (failLoc.fires(FailLoc.FAIL_RECV, op)) {
      nic.addMissingBuffers(endpoint, 1);
    } else if (failLoc.fires(FailLoc.FAIL_RECV_EAGAIN, op)) {
      nic.addMissingBuffers(endpoint, 1);
      endpoints[endpoint].queueBuffer();
      anyReplays = true;
    }
  }

  public void onTask(DriverTask task) {
    stepping = true;
    Transaction tn = findOrHalt(task.transaction(), TnEvent.TIMEOUT);
    if (tn != null) {
      lifecycle.resume(tn, task.point());
    }
  }

  /** Fires the timers that are due. An alarm that another has overtaken does nothing. */
  public void onAlarm(boolean due) {
    stepping = true;
    onlyTicked = true;
    changes = -failLoc.countedHits();
    if (!due) {
      return;
    }
    long now = kernel.now();
    for (int number = 0; number < transactions.limit(); number++) {
      Transaction tn = transactions.find(number);
      if (tn != null && tn.timerAt <= now) {
        tn.timerAt = Time.NEVER;
        kernel.note(new DriverFact.TimerFired(number));
        kernel.queueWork(
            kernel.stallAt(PreemptPoint.TIMEOUT, tn.op),
            new DriverTask(PreemptPoint.TIMEOUT, number));
      } else if (tn != null) {
        kernel.wakeAt(tn.timerAt);
      }
    }
    for (int endpoint = 0; endpoint < endpoints.length; endpoint++) {
      if (endpoints[endpoint].dueAt() <= now) {
        endpoints[endpoint].onTick(now);
        replay(endpoint);
      }
    }
  }

  public void onFailLoc(HostFault.SetFailLoc fault, FaultEdge edge) {
    stepping = true;
    if (edge.active()) {
      failLoc.set(fault, !edge.carriedOver());
    } else {
      failLoc.clear(fault);
    }
  }

  void enqueue(Job job) {
    jobs.add(job);
  }

  /** The next job of this step, or null once the step is over. Asking again changes nothing. */
  public @Nullable Job nextJob() {
    if (halted || !stepping) {
      return null;
    }
    if (jobs.isEmpty() && anyReplays && replayAfterJobs != NO_ENDPOINT) {
      replay(replayAfterJobs);
      replayAfterJobs = NO_ENDPOINT;
    }
    Job job = jobs.poll();
    if (job == null) {
      if (anyReplays) {
        setReplayTimers();
      }
      replayAfterJobs = NO_ENDPOINT;
      onlyTicked = false;
      stepping = false;
    }
    return job;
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
    endpoints[tn.endpoint].queue(new Endpoint.Replay(tn.number, job.event(), job.status()));
    anyReplays = true;
    kernel.note(new DriverFact.ReplayQueued(tn.number, forHello));
  }

  long replayDeadline(Transaction tn) {
    return tn.deadlineSecond - driver.timeoutSeconds() / 2;
  }

  private void replay(int endpoint) {
    for (Endpoint.Replay replay : endpoints[endpoint].takeReplays()) {
      Transaction tn = findOrHalt(replay.transaction(), replay.event());
      if (tn != null) {
        enqueue(Job.of(tn, replay.event(), replay.status()));
      }
    }
    for (int buffers = endpoints[endpoint].takeBuffers(); buffers > 0; buffers--) {
      nic.addMissingBuffers(endpoint, -1);
      repostBuffer(endpoint, OpId.NONE);
    }
  }

  private void setReplayTimers() {
    boolean futile = onlyTicked && changes + failLoc.countedHits() == 0;
    anyReplays = false;
    for (Endpoint endpoint : endpoints) {
      if (!futile || !endpoint.hasReplays()) {
        endpoint.keepTime(kernel.now());
      } else if (endpoint.hasJustTicked(kernel.now())) {
        endpoint.sleepUntil(nextDeadline(endpoint));
      }
      anyReplays |= endpoint.hasReplays();
      kernel.wakeAt(endpoint.dueAt());
    }
  }

  /** The next time at which a replay could go differently just because time has passed. */
  private long nextDeadline(Endpoint endpoint) {
    long second = Long.MAX_VALUE;
    for (Endpoint.Replay replay : endpoint.replays()) {
      Transaction tn = transactions.find(replay.transaction());
      if (tn != null && tn.state == TnState.IDLE) {
        for (long deadline :
            new long[] {
              replayDeadline(tn), replayDeadline(tn) + 1, handshake.overdueSecond(tn.peer())
            }) {
          second = deadline > kernel.seconds() ? Math.min(second, deadline) : second;
        }
      }
    }
    return second == Long.MAX_VALUE ? Time.NEVER : second * Time.SECOND;
  }

  /** An event for a freed transaction is a use after free, which the model takes as an LBUG. */
  private @Nullable Transaction findOrHalt(int number, TnEvent event) {
    Transaction tn = transactions.find(number);
    if (tn == null || (tn.peer == null && event != TnEvent.TIMEOUT)) {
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

  @Override
  public void hashInto(Hasher hasher) {
    hasher.add(peers).add(failLoc).add(halted);
    transactions.hashInto(hasher);
    for (Endpoint endpoint : endpoints) {
      hasher.add(endpoint);
    }
  }
}
