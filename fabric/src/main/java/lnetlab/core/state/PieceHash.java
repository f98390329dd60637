package lnetlab.core.state;

/**
 * The hash of a piece of state, in a form that outlasts the moment at which it was taken.
 *
 * <p>Times count relative to now, so a plain hash would change as the clock moves. Here each time
 * has a weight that is drawn from its place in the piece, and the weighted sum falls in a straight
 * line as the clock moves.
 *
 * @param shape the hash of all but the times
 * @param times the weighted sum of the times, relative to {@code from}
 * @param weights the sum of the weights, by which that falls in each nanosecond
 * @param until the last time for which this holds, as something expires after it
 */
record PieceHash(long shape, long times, long weights, long from, long until) {
  long timesAt(long now) {
    return times - weights * (now - from);
  }
}
