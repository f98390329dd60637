package lnetlab.kfilnd;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import lnetlab.hash.Hasher;
import lnetlab.hash.NotHashed;
import lnetlab.hash.State;
import lnetlab.hash.Summarised;
import lnetlab.nic.ReceiveBuffers;
import lnetlab.time.Time;

/**
 * An endpoint's MR keys, receive buffers and replay queue.
 *
 * <p>The real queue is retried every 100 ms, mostly in vain. After a retry that changes nothing,
 * this one sleeps through the ticks that could change nothing either, and keeps their rhythm.
 */
final class Endpoint implements State, Summarised {
  private static final int MAX_KEY = 65_534;

  /**
   * An event that waits to be handled again.
   *
   * @param changesAt the next time at which it could go differently just because time has passed
   */
  record Replay(
      int transaction,
      TnState state,
      TnEvent event,
      int status,
      @NotHashed("it follows from the transaction and its peer") long changesAt) {}

  @NotHashed("it never changes")
  private final long period;

  private final BitSet keys = new BitSet();

  /** For each receive buffer, the bytes that transactions have let go of. */
  private final int[] released = new int[ReceiveBuffers.COUNT];

  private List<Replay> replays = new ArrayList<>();

  /** The buffers whose repost met -EAGAIN, one bit each. */
  private int waitingBuffers;

  /** The timer is never cancelled, so it can be pending with nothing queued. */
  @NotHashed("the summary has the next tick")
  private long nextTick;

  @NotHashed("the summary has the tick that ends the sleep")
  private long asleepUntil;

  /** What each tick that is slept through adds to the count of {@code fail_loc}. */
  private long hitsPerTick;

  Endpoint(long workDelay) {
    period = 100 * Time.MILLISECOND + workDelay;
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

  /** Lets go of a message. True if that frees its whole buffer, which must then be reposted. */
  boolean release(ReceiveBuffers.Share share, int bufferSize) {
    released[share.buffer()] = (released[share.buffer()] + share.bytes()) % bufferSize;
    return released[share.buffer()] == 0;
  }

  void queue(Replay replay, long now) {
    startTimer(now);
    replays.add(replay);
  }

  void queueBuffer(int buffer, long now) {
    startTimer(now);
    waitingBuffers |= 1 << buffer;
  }

  private void startTimer(long now) {
    if (!hasReplays() && nextTick <= now) {
      nextTick = now + period;
    }
  }

  void forget(int transaction) {
    replays.removeIf(replay -> replay.transaction() == transaction);
  }

  boolean hasReplays() {
    return !replays.isEmpty() || waitingBuffers != 0;
  }

  List<Replay> replays() {
    return replays;
  }

  List<Replay> takeReplays() {
    List<Replay> taken = replays;
    replays = new ArrayList<>();
    return taken;
  }

  int waitingBuffers() {
    return waitingBuffers;
  }

  int takeBuffers() {
    int taken = waitingBuffers;
    waitingBuffers = 0;
    return taken;
  }

  /** When the timer next replays the queue. */
  long dueAt() {
    return !hasReplays() || asleepUntil == Time.NEVER ? Time.NEVER : firstTickFrom(asleepUntil);
  }

  void sleepUntil(long time, long hits) {
    asleepUntil = time;
    hitsPerTick = hits;
  }

  /** Goes on with the first tick from now on, and gives the hits of those that it slept through. */
  long wake(long now) {
    if (asleepUntil == 0) {
      return 0;
    }
    long next = firstTickFrom(Math.min(now, asleepUntil));
    long hits = (next - nextTick) / period * hitsPerTick;
    nextTick = next;
    sleepUntil(0, 0);
    return hits;
  }

  /** The timer has fired, so whatever is queued from now on starts it again. */
  void onTick() {
    nextTick = 0;
  }

  private long firstTickFrom(long time) {
    return time <= nextTick
        ? nextTick
        : nextTick + (time - nextTick + period - 1) / period * period;
  }

  @Override
  public void summarise(Hasher hasher) {
    hasher
        .addExpiry(asleepUntil == 0 ? nextTick : firstTickFrom(hasher.origin()))
        .addExpiry(dueAt());
  }
}
