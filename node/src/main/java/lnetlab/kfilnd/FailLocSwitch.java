package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.List;
import lnetlab.hash.Draw;
import lnetlab.hash.NotHashed;
import lnetlab.hash.Shared;
import lnetlab.history.FaultFired;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.packet.OpId;
import org.jspecify.annotations.Nullable;

/**
 * A node's one {@code fail_loc}, as libcfs keeps it. Its value and its one count of hits outlive a
 * power-off, and the count also outlives a change of the value.
 */
final class FailLocSwitch implements Shared {
  /** Marks a value that has fired since it was written. */
  private static final int FIRED = 0x4000_0000;

  private final Kernel kernel;

  @NotHashed("it follows from the boot")
  private final Release release;

  @NotHashed("its number only names it in facts, and the rest is in value and durable")
  private HostFault.@Nullable SetFailLoc fault;

  private @Nullable FailLoc armed;
  private int value;

  FailLocSwitch(Kernel kernel, Release release) {
    this.kernel = kernel;
    this.release = release;
  }

  /** Writes the fault's value or, after a boot, goes on from what had become of it. */
  void set(HostFault.SetFailLoc replacement, boolean afresh) {
    fault = replacement;
    value = replacement.failVal();
    if (afresh) {
      kernel.durable().set(Durable.FAIL_LOC_DRAWS, 0);
    }
    write(afresh ? replacement.failLoc() : word());
  }

  void clear(HostFault.SetFailLoc ended) {
    if (ended.equals(fault)) {
      fault = null;
      value = 0;
      write(0);
    }
  }

  /** One injection point hands over to another, which fires once. */
  void rearmOnce(FailLoc next) {
    write(next.code() | FailLoc.ONCE);
    setCount(0);
  }

  boolean fires(FailLoc point, OpId op) {
    return armed == point && hit(true, op);
  }

  /** As {@link #fires}, where {@code fail_val} selects by a number or, with -1, selects all. */
  boolean firesFor(FailLoc point, int number, OpId op) {
    return armed == point && hit(value == -1 || value == number, op);
  }

  /** A hit that is not selected still uses up a skip. */
  private boolean hit(boolean selected, OpId op) {
    if (isSpent()) {
      setCount(0);
      return false;
    }
    boolean fires =
        (!has(FailLoc.RAND) || isLucky())
            && (!has(FailLoc.SKIP) || countHit() > limit())
            && selected
            && (!isRationed() || takeRation())
            && !isSpent();
    if (fires) {
      write(word() | (has(FailLoc.FLAGS) ? FIRED : 0));
      kernel.note(new FaultFired(requireNonNull(fault).number(), op));
    }
    return fires;
  }

  private boolean isSpent() {
    return has(FailLoc.ONCE) && has(FIRED);
  }

  private boolean isLucky() {
    long draws = kernel.durable().get(Durable.FAIL_LOC_DRAWS);
    kernel.durable().set(Durable.FAIL_LOC_DRAWS, draws + 1);
    long bits = Draw.bits(kernel.seed(), requireNonNull(fault).failLoc(), kernel.node(), draws);
    return limit() > 1 && Draw.below(limit(), bits) == 0;
  }

  private boolean isRationed() {
    return has(FailLoc.SOME) && (!has(FailLoc.ONCE) || limit() <= 1);
  }

  /** The hit that reaches the limit turns SOME into ONCE, so it fires only if none has before. */
  private boolean takeRation() {
    long hits = countHit();
    if (hits >= limit()) {
      write(word() | FailLoc.ONCE);
      setCount(0);
    }
    return hits <= limit();
  }

  /** Whether every further hit will go as the last one did. */
  boolean isSteady() {
    return armed == null
        || isSpent()
        || value == -1
        || !(has(FailLoc.ONCE | FailLoc.SOME | FailLoc.RAND)
            || (has(FailLoc.SKIP) && count() <= limit()));
  }

  List<Long> counters() {
    return List.of((long) word(), count(), kernel.durable().get(Durable.FAIL_LOC_DRAWS));
  }

  long count() {
    return kernel.durable().get(Durable.FAIL_LOC_HITS);
  }

  /** Counts the hits of replays that were left out because they could change nothing else. */
  void addHits(long hits) {
    setCount(count() + hits);
  }

  private long countHit() {
    addHits(1);
    return count();
  }

  private void setCount(long hits) {
    kernel.durable().set(Durable.FAIL_LOC_HITS, hits);
  }

  /** libcfs keeps {@code fail_val} unsigned. */
  private long limit() {
    return Integer.toUnsignedLong(value);
  }

  private boolean has(int flags) {
    return (word() & flags) != 0;
  }

  private int word() {
    return (int) kernel.durable().get(Durable.FAIL_LOC);
  }

  private void write(int word) {
    kernel.durable().set(Durable.FAIL_LOC, word);
    armed =
        FailLoc.of(word & ~FIRED).filter(point -> release.isAtLeast(point.since())).orElse(null);
  }
}
