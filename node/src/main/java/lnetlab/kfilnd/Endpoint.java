package lnetlab.kfilnd;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
import lnetlab.time.Time;

/**
 * An endpoint's MR keys and replay queue.
 *
 * <p>The real queue is retried every 100 ms, mostly in vain. After a retry that changes nothing,
 * this one sleeps through the ticks that could change nothing either, and keeps their rhythm.
 */
final class Endpoint implements Hashable {
  private static final int MAX_KEY = 65_534;

  /** An event that waits to be handled again. */
  record Replay(int transaction, TnEvent event, int status) implements Hashable {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(transaction, status).add(event);
    }
  }

  private final long period;
  private final BitSet keys;
  private List<Replay> replays;
  private int waitingBuffers;
  private long nextTick = Time.NEVER;
  private long asleepUntil;

  Endpoint(long workDelay) {
    period = 100 * Time.MILLISECOND + workDelay;
    keys = new BitSet();
    replays = new ArrayList<>();
  }

  Endpoint(Endpoint original) {
    period = original.period;
    keys = (BitSet) original.keys.clone();
    replays = new ArrayList<>(original.replays);
    waitingBuffers = original.waitingBuffers;
    nextTick = original.nextTick;
    asleepUntil = original.asleepUntil;
  }

  /** The lowest free key. Credits are limited so that there always is one. */
  int takeKey() {
    int key = keys.nextClearBit(1);
    if (key > MAX_KEY) {
      throw new IllegalStateException("more bulk transfers than MR keys");
    }
    keys.set(key);
    return key;
  }

  void freeKey(int key) {
    keys.clear(key);
  }

  BitSet keys() {
    return keys;
  }

  void queue(Replay replay) {
    replays.add(replay);
  }

  void forget(int transaction) {
    replays.removeIf(replay -> replay.transaction() == transaction);
  }

  void queueBuffer() {
    waitingBuffers++;
  }

  boolean hasReplays() {
    return !replays.isEmpty() || waitingBuffers > 0;
  }

  List<Replay> replays() {
    return replays;
  }

  List<Replay> takeReplays() {
    List<Replay> taken = replays;
    replays = new ArrayList<>();
    return taken;
  }

  int takeBuffers() {
    int taken = waitingBuffers;
    waitingBuffers = 0;
    return taken;
  }

  /** When the timer next replays the queue. */
  long dueAt() {
    return asleepUntil == Time.NEVER ? Time.NEVER : firstTickFrom(asleepUntil);
  }

  /** Starts, restarts or stops the timer, as the queue now needs. */
  void keepTime(long now) {
    nextTick =
        !hasReplays() ? Time.NEVER : nextTick == Time.NEVER ? now + period : firstTickFrom(now);
    asleepUntil = 0;
  }

  void onTick(long now) {
    nextTick = now + period;
    asleepUntil = 0;
  }

  boolean hasJustTicked(long now) {
    return nextTick == now + period;
  }

  void sleepUntil(long time) {
    asleepUntil = time;
  }

  private long firstTickFrom(long time) {
    return time <= nextTick
        ? nextTick
        : nextTick + (time - nextTick + period - 1) / period * period;
  }

  @Override
  public void hashInto(Hasher hasher) {
    // The keys follow from the transactions.
    hasher
        .addAll(replays)
        .add(waitingBuffers)
        .addTime(firstTickFrom(hasher.origin()))
        .addTime(dueAt());
  }
}
