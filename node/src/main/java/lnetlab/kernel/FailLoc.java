package lnetlab.kernel;

import lnetlab.core.state.Draw;
import lnetlab.core.state.NotHashed;

/**
 * A node's one {@code fail_loc}, as libcfs keeps it. It outlives a power-off, and its one count of
 * hits also outlives a change of the value.
 *
 * @param fault the fault that wrote it
 * @param written the value as it was written
 * @param word the value as it is now, since hits change its flags
 * @param value {@code fail_val}
 * @param draws how often {@link #RAND} has drawn lots
 */
public record FailLoc(
    @NotHashed("it only names the fault in facts") int fault,
    int written,
    int word,
    int value,
    long hits,
    long draws) {
  /** Fires once. */
  public static final int ONCE = 0x8000_0000;

  /** Skips {@code fail_val} hits first. */
  public static final int SKIP = 0x2000_0000;

  /** Fires one time fewer than {@code fail_val}. */
  public static final int SOME = 0x1000_0000;

  /** Fires one time in {@code fail_val}. */
  public static final int RAND = 0x0800_0000;

  public static final int FLAGS = ONCE | SKIP | SOME | RAND;
  public static final int NO_FAULT = -1;
  public static final FailLoc UNSET = new FailLoc(NO_FAULT, 0, 0, 0, 0, 0);

  /** Marks a value that has fired since it was written. */
  private static final int FIRED = 0x4000_0000;

  /** What a thread found when it passed the injection point. */
  public record Hit(boolean fires, FailLoc after) {}

  public FailLoc set(int byFault, int newWord, int newValue) {
    return new FailLoc(byFault, newWord, newWord, newValue, hits, 0);
  }

  /** One injection point hands over to another, which fires once. */
  public FailLoc rearmedOnce(int code) {
    return new FailLoc(fault, written, code | ONCE, value, 0, draws);
  }

  /** It stays the same object if it can, so that most nodes share {@link #UNSET}. */
  public FailLoc withHits(long count) {
    return count == hits ? this : new FailLoc(fault, written, word, value, count, draws);
  }

  public boolean isArmedAt(int code) {
    return (word & 0xFFFF) == code;
  }

  /** Whether a command has set it, to fire more than once. */
  public boolean isLastingCommand() {
    return fault == NO_FAULT && !isOff() && !has(ONCE);
  }

  public boolean isOff() {
    return word == 0;
  }

  /** Whether {@code fail_val} is this number, or is -1, which selects all. */
  public boolean selects(int number) {
    return value == -1 || value == number;
  }

  /** Passes the armed point. A hit that is not selected still uses up a skip. */
  public Hit hit(boolean selected, long seed, int node) {
    if (isSpent()) {
      return new Hit(false, withHits(0));
    }
    FailLoc next = has(RAND) ? new FailLoc(fault, written, word, value, hits, draws + 1) : this;
    if (has(RAND)
        && (limit() < 2 || Draw.below(limit(), Draw.bits(seed, written, node, draws)) != 0)) {
      return new Hit(false, next);
    }
    next = has(SKIP) ? next.withHits(hits + 1) : next;
    if (!selected || (has(SKIP) && next.hits <= limit())) {
      return new Hit(false, next);
    }
    return has(SOME) && (!has(ONCE) || limit() <= 1) ? next.takeRation() : next.fire();
  }

  /** The hit that reaches the limit turns SOME into ONCE, so it fires only if none has before. */
  private Hit takeRation() {
    if (hits + 1 < limit()) {
      return withHits(hits + 1).fire();
    }
    FailLoc last = withFlag(ONCE).withHits(0);
    return hits + 1 == limit() && !last.isSpent() ? last.fire() : new Hit(false, last);
  }

  private Hit fire() {
    return new Hit(true, has(FLAGS) ? withFlag(FIRED) : this);
  }

  /** Whether every further hit will go as the last one did. */
  public boolean isSteady() {
    return isSpent() || value == -1 || !(has(ONCE | SOME | RAND) || (has(SKIP) && hits <= limit()));
  }

  private FailLoc withFlag(int flag) {
    return new FailLoc(fault, written, word | flag, value, hits, draws);
  }

  private boolean isSpent() {
    return has(ONCE) && has(FIRED);
  }

  /** libcfs keeps {@code fail_val} unsigned. */
  private long limit() {
    return Integer.toUnsignedLong(value);
  }

  private boolean has(int flags) {
    return (word & flags) != 0;
  }
}
