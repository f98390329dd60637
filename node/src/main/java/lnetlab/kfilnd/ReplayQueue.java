package lnetlab.kfilnd;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Time;

/**
 * The events and receive buffers that an endpoint must try again, and its timer.
 *
 * <p>The real queue is retried every 100 ms, mostly in vain. After a retry that changes nothing,
 * this one sleeps through the ticks that could change nothing either, and keeps their rhythm.
 */
final class ReplayQueue implements State, Summarised {
  private final Setup setup;
  private final List<EndpointPort.Replay> replays = new ArrayList<>();

  /** The buffers whose repost met -EAGAIN, one bit each. */
  private int buffers;

  /** The timer is never cancelled, so it can be pending with nothing queued. */
  @NotHashed("the summary has the next tick")
  private long nextTick;

  @NotHashed("the summary has the tick that ends the sleep")
  private long asleepUntil;

  /** What each tick that is slept through adds to the count of {@code fail_loc}. */
  private long hitsPerTick;

  ReplayQueue(Setup setup) {
    this.setup = setup;
  }

  void add(EndpointPort.Replay replay, long now) {
    startTimer(now);
    replays.add(replay);
  }

  void addBuffer(int buffer, long now) {
    startTimer(now);
    buffers |= 1 << buffer;
  }

  private void startTimer(long now) {
    if (isEmpty() && nextTick <= now) {
      nextTick = now + period();
    }
  }

  void forget(int tn) {
    replays.removeIf(replay -> replay.tn() == tn);
  }

  void clear() {
    replays.clear();
    buffers = 0;
  }

  boolean isEmpty() {
    return replays.isEmpty() && buffers == 0;
  }

  List<EndpointPort.Replay> replays() {
    return replays;
  }

  int buffers() {
    return buffers;
  }

  /** When the timer next replays the queue. */
  long dueAt() {
    return isEmpty() || asleepUntil == Time.NEVER ? Time.NEVER : firstTickFrom(asleepUntil);
  }

  void sleep(long hits) {
    asleepUntil =
        replays.stream().mapToLong(EndpointPort.Replay::changesAt).min().orElse(Time.NEVER);
    hitsPerTick = hits;
  }

  /** Goes on with the first tick from now on, and gives the hits of those that it slept through. */
  long wake(long now) {
    if (asleepUntil == 0) {
      return 0;
    }
    long next = firstTickFrom(Math.min(now, asleepUntil));
    long hits = (next - nextTick) / period() * hitsPerTick;
    nextTick = next;
    asleepUntil = 0;
    hitsPerTick = 0;
    return hits;
  }

  /** The timer has fired, so whatever is queued from now on starts it again. */
  void onTick() {
    nextTick = 0;
  }

  private long period() {
    return 100 * Time.MILLISECOND + setup.plan().workDelay();
  }

  private long firstTickFrom(long time) {
    return time <= nextTick
        ? nextTick
        : nextTick + (time - nextTick + period() - 1) / period() * period();
  }

  @Override
  public void summarise(Hasher hasher) {
    hasher
        .addExpiry(asleepUntil == 0 ? nextTick : firstTickFrom(hasher.origin()))
        .addExpiry(dueAt());
  }
}
