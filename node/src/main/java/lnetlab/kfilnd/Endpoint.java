package lnetlab.kfilnd;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;
import lnetlab.lnd.Completion;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.Ports;
import lnetlab.nic.ReceiveBuffers;

/** An endpoint. It owns MR keys, receive buffers and the replay queue. */
final class Endpoint implements EndpointPort, State {
  private final Setup setup;
  private final int number;
  private final Ports ports;
  private final BitSet keys = new BitSet();

  /** For each receive buffer, the bytes that transactions have let go of. */
  private final int[] released = new int[ReceiveBuffers.COUNT];

  private final ReplayQueue queue;

  /** It stays 0 unless keys are taken in turn, so that other searches get no more states. */
  private int lastKey;

  Endpoint(Setup setup, int number, Ports ports) {
    this.setup = setup;
    this.number = number;
    this.ports = ports;
    queue = new ReplayQueue(setup);
  }

  @Override
  public void start() {
    ports.nic().provideBuffers(number, setup.bufferSize());
  }

  @Override
  public void reserveKey(int tn, LnetMessage message) {
    ports
        .node()
        .pass(
            KfilndPreemptPoint.ALLOCATE,
            message.op(),
            new KfilndWork.Allocate(tn, message, takeKey()));
  }

  @Override
  public void openWithKey(TransactionPort.Opening opening) {
    opening.withKey(takeKey()).carryOut(ports);
  }

  /** The lowest free key, or the next in turn. The interface has made sure that there is one. */
  private int takeKey() {
    int key = keys.nextClearBit(1);
    if (setup.has(KfilndFix.ROTATE_MR_KEYS)) {
      int next = keys.nextClearBit(lastKey + 1);
      lastKey = next <= setup.lastMrKey() ? next : key;
      setup.count(KfilndFix.ROTATE_MR_KEYS, lastKey != key, ports);
      key = lastKey;
    }
    keys.set(key);
    return key;
  }

  @Override
  public void freeKey(int mrKey) {
    keys.clear(mrKey);
  }

  /** The last message to leave a full buffer posts it again. */
  @Override
  public void release(Completion.Share share, OpId op) {
    released[share.buffer()] += share.bytes();
    if (released[share.buffer()] == setup.bufferSize()) {
      released[share.buffer()] = 0;
      changeQueue(() -> postAgain(share.buffer(), op));
    }
  }

  @Override
  public void repost(int buffers) {
    changeQueue(
        () ->
            IntStream.range(0, ReceiveBuffers.COUNT)
                .filter(buffer -> (buffers >> buffer & 1) == 1)
                .forEach(buffer -> postAgain(buffer, OpId.NONE)));
  }

  private void postAgain(int buffer, OpId op) {
    if (setup.fires(KfilndFailPoint.FAIL_RECV_EAGAIN, op, ports)) {
      queue.addBuffer(buffer, ports.now());
    } else if (!setup.fires(KfilndFailPoint.FAIL_RECV, op, ports)) {
      ports.nic().repostBuffer(number, buffer);
    }
  }

  @Override
  public void replayLater(Replay replay) {
    changeQueue(() -> queue.add(replay, ports.now()));
  }

  @Override
  public void forget(int tn) {
    changeQueue(() -> queue.forget(tn));
  }

  /** Keeps the timer, and what the interface knows, in step with the queue. */
  private void changeQueue(Runnable change) {
    long due = queue.dueAt();
    boolean wasEmpty = queue.isEmpty();
    change.run();
    if (queue.isEmpty() != wasEmpty) {
      driver().onQueue(wasEmpty);
    }
    if (queue.dueAt() != due) {
      ports.node().setTimer(number, queue.dueAt());
    }
  }

  @Override
  public void flush() {
    if (queue.isEmpty()) {
      return;
    }
    List<Replay> replays = List.copyOf(queue.replays());
    int buffers = queue.buffers();
    queue.clear();
    driver().onQueue(false);
    ports.node().setTimer(number, Time.NEVER);
    for (Replay replay : replays) {
      driver().deliver(replay.tn(), replay.event(), replay.status(), true);
    }
    if (buffers != 0) {
      self().repost(buffers);
    }
  }

  @Override
  public void tick() {
    countHitsOfSleep();
    queue.onTick();
    BeforeTick before =
        new BeforeTick(List.copyOf(queue.replays()), queue.buffers(), ports.failLoc());
    flush();
    self().endTick(before);
  }

  @Override
  public void endTick(BeforeTick before) {
    boolean futile =
        !queue.isEmpty()
            && before.replays().equals(queue.replays())
            && before.buffers() == queue.buffers()
            && (before.failLoc().isSteady() || before.failLoc().equals(ports.failLoc()));
    if (futile) {
      changeQueue(() -> queue.sleep(ports.failLoc().hits() - before.failLoc().hits()));
    }
    driver().onTick(futile);
  }

  @Override
  public void wake() {
    changeQueue(this::countHitsOfSleep);
  }

  private void countHitsOfSleep() {
    long hits = queue.wake(ports.now());
    if (hits != 0) {
      ports.setFailLoc(ports.failLoc().withHits(ports.failLoc().hits() + hits));
    }
  }

  @Override
  public void describe() {
    ports.node().show(new DriverView.KeysView(number, keys.stream().toArray()));
  }

  private InterfacePort driver() {
    return ports.driver(InterfacePort.class);
  }

  private EndpointPort self() {
    return ports.endpoint(number, EndpointPort.class);
  }
}
