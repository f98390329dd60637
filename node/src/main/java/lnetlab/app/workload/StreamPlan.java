package lnetlab.app.workload;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Draw;
import lnetlab.lnet.Destination;
import org.jspecify.annotations.Nullable;

/**
 * One workload entry on one pair of nodes.
 *
 * @param number the stream's part of its operations' ids
 * @param at the named time of the first operation
 * @param offset how long after that it starts
 * @param lasting for how long it starts operations, or 0 if only its count ends it
 * @param every the time between starts, or 0 to keep {@code concurrency} in flight
 * @param salt tells this stream's size draws from others'
 * @param file where file I/O goes
 */
public record StreamPlan(
    int number,
    OpKind kind,
    int target,
    int at,
    long offset,
    long lasting,
    int count,
    long every,
    int concurrency,
    int minSize,
    int maxSize,
    long salt,
    Addressing addressing,
    @Nullable FileTarget file) {
  /**
   * How the operations address the target.
   *
   * @param matchBits fixed match bits, or null for bits of each operation's own
   * @param match whether the target has a buffer for those own bits
   * @param to the NID of the target to use, or null for its primary one
   * @param source the NID to send from, or null to let LNet choose
   */
  public record Addressing(
      int endpoint,
      int portal,
      @Nullable Long matchBits,
      boolean match,
      boolean ack,
      @Nullable Nid to,
      @Nullable Nid source) {
    public static final int BULK_PORTAL = 8;
    public static final Addressing USUAL = at(null);

    public static Addressing at(@Nullable Nid to) {
      return new Addressing(0, BULK_PORTAL, null, true, false, to, null);
    }

    public Destination destination(Nid target, OpId op) {
      long own = (match ? MatchBits.POSTED : MatchBits.NOT_POSTED) | op.bits();
      return new Destination(
          to == null ? target : to, source, portal, matchBits == null ? own : matchBits, endpoint);
    }
  }

  /**
   * The file, and the block of the first operation.
   *
   * @param mounted whether the client has mounted before time 0, and does not do so for this
   */
  public record FileTarget(int file, int firstBlock, boolean buffered, boolean mounted) {
    public int blockOf(OpId op) {
      return firstBlock + op.ordinal() - 1;
    }
  }

  /** How many operations it starts for certain. */
  public int leastCount() {
    return lasting > 0 ? Math.min(count, concurrency) : count;
  }

  /** How long after its named time it starts the last operation whose start is known. */
  public long span() {
    return offset + (lasting > 0 ? lasting : (count - 1) * every);
  }

  /** Whether an operation's success says that its data has arrived. */
  public boolean promisesData() {
    return switch (kind) {
      case GET, READ -> true;
      case PUT -> addressing.ack();
      case WRITE -> !requireNonNull(file).buffered();
      case FSYNC, PING -> false;
    };
  }

  public int sizeOf(OpId op, long seed) {
    return minSize == maxSize
        ? minSize
        : minSize
            + (int) Draw.below(maxSize - minSize + 1L, Draw.bits(seed, salt, target, op.ordinal()));
  }
}
