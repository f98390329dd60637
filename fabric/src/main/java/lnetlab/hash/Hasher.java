package lnetlab.hash;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fast 64-bit hash over binary fields, the same on every JVM. It is not cryptographic.
 *
 * <p>Times are taken relative to an origin, so that a search can merge states which differ only in
 * when they happen.
 */
public final class Hasher {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private long state;
  private long origin;

  /** Goes on from an earlier {@link #value()}. */
  public Hasher resume(long value) {
    state = value;
    return this;
  }

  public Hasher relativeTo(long time) {
    origin = time;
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

  /** Adds two narrow fields for the price of one. */
  public Hasher add(int high, int low) {
    return add((long) high << 32 | Integer.toUnsignedLong(low));
  }

  public Hasher add(boolean field) {
    return add(field ? 1 : 0);
  }

  public Hasher add(@Nullable Enum<?> field) {
    return add(field == null ? -1 : field.ordinal());
  }

  public Hasher add(int[] fields) {
    for (int field : fields) {
      add(field);
    }
    return add(fields.length);
  }

  public Hasher add(@Nullable Hashable part) {
    if (part == null) {
      return add(-1);
    }
    part.hashInto(this);
    return this;
  }

  public Hasher addAll(List<? extends Hashable> parts) {
    for (int i = 0; i < parts.size(); i++) {
      addWithType(parts.get(i));
    }
    return add(parts.size());
  }

  public Hasher addWithType(@Nullable Hashable part) {
    return add(part == null ? 0 : part.getClass().getName().hashCode()).add(part);
  }

  public Hasher addText(String text) {
    text.chars().forEach(this::add);
    return add(text.length());
  }

  /** Adds a point in time. {@link Long#MAX_VALUE} is never, from any origin. */
  public Hasher addTime(long time) {
    return add(time == Long.MAX_VALUE ? time : time - origin);
  }

  public long value() {
    return state;
  }
}
