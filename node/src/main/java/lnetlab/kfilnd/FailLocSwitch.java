package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.hash.Draw;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
import lnetlab.history.FaultFired;
import lnetlab.kernel.Durable;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.Kernel;
import lnetlab.packet.OpId;
import org.jspecify.annotations.Nullable;

/** A node's one {@code fail_loc}, and the count of its hits, which outlives a power-off. */
final class FailLocSwitch implements Hashable {
  private static final long ONE_FIRING = 1L << 40;

  private final Kernel kernel;
  private final Release release;
  private HostFault.@Nullable SetFailLoc fault;
  private @Nullable FailLoc armed;
  private int flags;
  private int tallyPlace;
  private int countedHits;

  FailLocSwitch(Kernel kernel, Release release) {
    this.kernel = kernel;
    this.release = release;
  }

  FailLocSwitch(FailLocSwitch original, Kernel kernel) {
    this(kernel, original.release);
    fault = original.fault;
    armed = original.armed;
    flags = original.flags;
    tallyPlace = original.tallyPlace;
  }

  void set(HostFault.SetFailLoc replacement, boolean afresh) {
    fault = replacement;
    armed =
        FailLoc.of(replacement.failLoc())
            .filter(point -> release.isAtLeast(point.since()))
            .orElse(null);
    flags = replacement.failLoc() & FailLoc.FLAGS;
    tallyPlace = Durable.faultTally(kernel.faults().indexOf(replacement));
    if (afresh) {
      kernel.durable().set(tallyPlace, 0);
    }
  }

  void clear(HostFault.SetFailLoc ended) {
    if (ended.equals(fault)) {
      fault = null;
      armed = null;
    }
  }

  /** One injection point hands over to another, which fires once. */
  void rearmOnce(FailLoc next) {
    armed = next;
    flags = FailLoc.ONCE;
    kernel.durable().set(tallyPlace, 0);
  }

  /** As {@link #fires}, where {@code fail_val} selects by a number or, with -1, selects all. */
  boolean firesFor(FailLoc point, int number, OpId op) {
    return armed == point && (value() == -1 || value() == number) && fires(point, op);
  }

  boolean fires(FailLoc point, OpId op) {
    if (armed != point || (flags != 0 && !flagsAllow())) {
      return false;
    }
    kernel.note(new FaultFired(requireNonNull(fault).number(), op));
    return true;
  }

  private boolean flagsAllow() {
    long tally = kernel.durable().get(tallyPlace);
    long hits = tally % ONE_FIRING;
    long firings = tally / ONE_FIRING;
    int value = value();
    if ((has(FailLoc.ONCE) && firings > 0)
        || (has(FailLoc.SOME) && firings >= (value == 1 ? 1 : value - 1))
        || (has(FailLoc.RAND) && value < 2)) {
      return false;
    }
    boolean fires =
        (!has(FailLoc.SKIP) || hits >= value)
            && (!has(FailLoc.RAND)
                || Draw.below(
                        value,
                        Draw.bits(
                            kernel.seed(), requireNonNull(fault).failLoc(), kernel.node(), hits))
                    == 0);
    // Once it has skipped its hits, a plain SKIP fires for good, and there is nothing left to
    // count.
    if (flags != FailLoc.SKIP || !fires) {
      kernel.durable().set(tallyPlace, tally + 1 + (fires ? ONE_FIRING : 0));
      countedHits++;
    }
    return fires;
  }

  /** Changes whenever a hit may have altered what the next one does. */
  int countedHits() {
    return countedHits;
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }

  private int value() {
    return requireNonNull(fault).failVal();
  }

  @Override
  public void hashInto(Hasher hasher) {
    hasher.add(armed).add(armed == null ? 0 : flags, armed == null ? 0 : value());
  }
}
