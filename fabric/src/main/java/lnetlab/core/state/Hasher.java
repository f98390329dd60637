package lnetlab.core.state;

import org.jspecify.annotations.Nullable;

/**
 * A fast 64-bit hash of facts and states, the same on every JVM. It is not cryptographic.
 *
 * <p>Times are taken relative to an origin, so that a search can merge states which differ only in
 * when they happen.
 */
public final class Hasher {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long ABSENT = 0x5BD1E9955BD1E995L;

  private final Visited visited = new Visited();
  private long state;
  private long origin;

  /** Goes on from an earlier {@link #value()}. */
  public Hasher resume(long value) {
    state = value;
    return this;
  }

  /** Starts on another state of the model, whose present is this time. */
  public Hasher relativeTo(long time) {
    origin = time;
    visited.clear();
    return this;
  }

  public long origin() {
    return origin;
  }

  public Hasher add(long field) {
    long mixed = (state ^ field) * MULTIPLIER + 1;
    state = mixed ^ (mixed >>> 29);
    return this;
  }

  public Hasher add(boolean field) {
    return add(field ? 1 : 0);
  }

  /** Adds a record, a {@link State} or a collection of them, with its type and all its fields. */
  public Hasher addWhole(@Nullable Object value) {
    if (value == null) {
      return addAbsent();
    }
    DerivedHash.addTo(this, value);
    return this;
  }

  public Hasher addText(String text) {
    text.chars().forEach(this::add);
    return add(text.length());
  }

  /** Adds a point in time. {@link Long#MAX_VALUE} is never, from any origin. */
  public Hasher addTime(long time) {
    return add(time == Long.MAX_VALUE ? time : time - origin);
  }

  /** As {@link #addTime}, where any time in the past is as good as now. */
  public Hasher addExpiry(long time) {
    return addTime(Math.max(time, origin));
  }

  Hasher addAbsent() {
    return add(ABSENT);
  }

  /** Whether this shared object is new. If not, its number stands for it. */
  boolean enter(Object shared) {
    int number = visited.visit(shared);
    add(number);
    return number < 0;
  }

  public long value() {
    return state;
  }
}
