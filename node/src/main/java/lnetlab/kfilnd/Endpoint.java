package lnetlab.kfilnd;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Effects;
import lnetlab.lnd.EndpointPart;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.NicCommand;
import lnetlab.lnd.ReceiveBuffers;
import lnetlab.lnd.TransactionPart;

/**
 * An endpoint. It owns MR keys, receive buffers and the replay queue, and its transactions' lives.
 */
final class Endpoint implements EndpointPart {
  private final Setup setup;
  private final int number;
  private final BitSet keys = new BitSet();

  /** For each receive buffer, the bytes that transactions have let go of. */
  private final int[] released = new int[ReceiveBuffers.COUNT];

  private final ReplayQueue queue;

  /** It stays 0 unless keys are taken in turn, so that other searches get no more states. */
  private int lastKey;

  Endpoint(Setup setup, int number) {
    this.setup = setup;
    this.number = number;
    queue = new ReplayQueue(setup);
  }

  @Override
  public void take(EndpointPart.Event event, Effects out) {
    if (event instanceof ToEndpoint.Open open) {
      ToTransaction.Start start = open.start();
      boolean needsKey = start.message() != null && start.type().isBulk() && start.mrKey() == 0;
      out.toTransaction(number, start.number(), needsKey ? start.withKey(takeKey(out)) : start);
    } else if (event instanceof ToEndpoint.Free free) {
      keys.clear(free.mrKey());
      out.toTransaction(number, free.tn(), new TransactionPart.Close());
    } else if (event instanceof ToEndpoint.ReserveKey reserve) {
      LnetMessage message = reserve.message();
      out.pass(
          KfilndPreemptPoint.ALLOCATE,
          message.op(),
          new ToInterface.Allocate(reserve.tn(), message, takeKey(out)));
    } else if (event == ToEndpoint.Signal.FLUSH) {
      replay(out);
    } else if (event == ToEndpoint.Signal.TICK) {
      tick(out);
    } else {
      long due = queue.dueAt();
      takeForQueue(event, out);
      if (queue.dueAt() != due) {
        out.setTimer(number, queue.dueAt());
      }
    }
  }

  /** The lowest free key, or the next in turn. The interface has made sure that there is one. */
  private int takeKey(Effects out) {
    int key = keys.nextClearBit(1);
    if (setup.has(KfilndFix.ROTATE_MR_KEYS)) {
      int next = keys.nextClearBit(lastKey + 1);
      lastKey = next <= setup.lastMrKey() ? next : key;
      setup.count(KfilndFix.ROTATE_MR_KEYS, lastKey != key, out);
      key = lastKey;
    }
    keys.set(key);
    return key;
  }

  private void takeForQueue(EndpointPart.Event event, Effects out) {
    if (event instanceof ToEndpoint.Release release) {
      release(release.share(), release.op(), out);
    } else if (event instanceof ToEndpoint.Replay replay) {
      queue.add(replay, out.now());
    } else if (event instanceof ToEndpoint.Forget forget) {
      queue.forget(forget.tn());
    } else if (event instanceof ToEndpoint.Repost repost) {
      IntStream.range(0, ReceiveBuffers.COUNT)
          .filter(buffer -> (repost.buffers() >> buffer & 1) == 1)
          .forEach(buffer -> repost(buffer, OpId.NONE, out));
    } else if (event instanceof ToEndpoint.TickEnded tick) {
      endTick(tick, out);
    } else if (event == ToEndpoint.Signal.WAKE) {
      wake(out);
    } else if (event == ToEndpoint.Signal.DESCRIBE) {
      out.toNode(new DriverView.KeysView(number, keys.stream().toArray()));
    } else {
      out.toNode(new NicCommand.ProvideBuffers(number, setup.bufferSize()));
    }
  }

  /** The last message to leave a full buffer posts it again. */
  private void release(ReceiveBuffers.Share share, OpId op, Effects out) {
    released[share.buffer()] += share.bytes();
    if (released[share.buffer()] == setup.bufferSize()) {
      released[share.buffer()] = 0;
      repost(share.buffer(), op, out);
    }
  }

  private void repost(int buffer, OpId op, Effects out) {
    if (setup.fires(KfilndFailPoint.FAIL_RECV_EAGAIN, op, out)) {
      queue.addBuffer(buffer, out.now());
    } else if (!setup.fires(KfilndFailPoint.FAIL_RECV, op, out)) {
      out.toNode(new NicCommand.RepostBuffer(number, buffer));
    }
  }

  private void replay(Effects out) {
    if (queue.isEmpty()) {
      return;
    }
    out.setTimer(number, Time.NEVER);
    for (ToEndpoint.Replay replay : queue.replays()) {
      out.toInterface(new ToInterface.Deliver(replay.tn(), replay.event(), replay.status(), true));
    }
    if (queue.buffers() != 0) {
      out.toEndpoint(number, new ToEndpoint.Repost(queue.buffers()));
    }
    queue.clear();
  }

  private void tick(Effects out) {
    wake(out);
    queue.onTick();
    ToEndpoint.TickEnded before =
        new ToEndpoint.TickEnded(List.copyOf(queue.replays()), queue.buffers(), out.failLoc());
    replay(out);
    out.toEndpoint(number, before);
  }

  private void endTick(ToEndpoint.TickEnded before, Effects out) {
    boolean futile =
        !queue.isEmpty()
            && before.replays().equals(queue.replays())
            && before.buffers() == queue.buffers()
            && (before.failLoc().isSteady() || before.failLoc().equals(out.failLoc()));
    if (futile) {
      queue.sleep(out.failLoc().hits() - before.failLoc().hits());
    }
    out.toInterface(new ToInterface.Ticked(futile));
  }

  private void wake(Effects out) {
    long hits = queue.wake(out.now());
    if (hits != 0) {
      out.setFailLoc(out.failLoc().withHits(out.failLoc().hits() + hits));
    }
  }
}
