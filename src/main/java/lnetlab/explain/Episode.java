package lnetlab.explain;

/**
 * A time in which a fault was in force. For one that strikes packets, posts or threads, it runs
 * from a strike until what was struck is let go.
 *
 * @param until never, while it lasts
 */
public record Episode(int fault, long from, long until) {
  /** Below zero, it is the gap between this and the other span. */
  public long overlap(long start, long end) {
    return Math.min(until, end) - Math.max(from, start);
  }
}
