package lnetlab.core.time;

import lnetlab.core.state.NotHashed;
import lnetlab.core.state.PointInTime;

/**
 * An action that is due at a time, on one node or on that node's port in the fabric.
 *
 * <p>A part takes its events by (time, source, the source's sequence number). Parts cannot affect
 * each other within an instant, except that a node hands packets to ports. So the lane, which puts
 * all nodes before all ports, only fixes how their histories interleave.
 *
 * @param order the source and its sequence number, from {@link #orderOf}
 * @param slot a named time that the event must also wait for, or {@link NamedTimes#NONE}
 */
public record Event(
    @PointInTime(expires = true) long time,
    int lane,
    @NotHashed("only its place among other events matters") long order,
    int slot,
    Action action)
    implements Comparable<Event> {
  public static final int MAX_NODES = 60_000;

  private static final int FIRST_PORT_LANE = 1 << 16;
  private static final int SOURCE_SHIFT = 46;
  private static final int BOOT_SHIFT = 36;
  private static final int BOOT_MASK = (1 << (SOURCE_SHIFT - BOOT_SHIFT)) - 1;

  /** An event that waited for a named time comes after all others of its instant. */
  private static final long WAITED = 1L << 62;

  /** The order of a node's event. Smaller numbers than these are the conductor's. */
  public static long orderOf(int node, int boot, long sequence) {
    return (node + 1L) << SOURCE_SHIFT | (long) (boot & BOOT_MASK) << BOOT_SHIFT | sequence;
  }

  public static Event onNode(int node, long time, long order, Hold hold, Action action) {
    long rank = hold.slot() == NamedTimes.NONE ? order & ~WAITED : order | WAITED;
    return new Event(time + hold.by(), node, rank, hold.slot(), action);
  }

  public static Event onPort(int node, long time, long order, Action action) {
    return new Event(time, FIRST_PORT_LANE + node, order, NamedTimes.NONE, action);
  }

  public int node() {
    return lane & (FIRST_PORT_LANE - 1);
  }

  public boolean isOnPort() {
    return lane >= FIRST_PORT_LANE;
  }

  /** The order without the sequence number, which says nothing about the future. */
  public int source() {
    return (int) (order >>> BOOT_SHIFT);
  }

  /** A named time that has passed holds nothing, so a node's event then keeps its place. */
  Event dueAt(long due) {
    boolean fromNode = (order & ~WAITED) >>> SOURCE_SHIFT != 0;
    return new Event(
        Math.max(time, due),
        lane,
        due < time && fromNode ? order & ~WAITED : order,
        NamedTimes.NONE,
        action);
  }

  @Override
  public int compareTo(Event other) {
    if (time != other.time) {
      return time < other.time ? -1 : 1;
    }
    return lane != other.lane ? lane - other.lane : Long.compare(order, other.order);
  }
}
