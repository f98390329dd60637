package lnetlab.net;

import lnetlab.core.state.Draw;

/**
 * Which of the things that a fault matches it strikes.
 *
 * @param nth only the match with this number, from 1, or 0 for any
 * @param count at most this many, or 0 for no limit
 * @param salt tells this fault's draws from others', whatever its place in the scenario
 */
public record Sampling(double probability, int nth, int count, long salt) {
  private static final long ONE_STRIKE = 1L << 40;

  /** Whether the next match is struck. The tally starts at 0, and {@link #tally} advances it. */
  public boolean strikes(long tally, long seed, long link) {
    long ordinal = tally % ONE_STRIKE + 1;
    return (nth == 0 || nth == ordinal)
        && (count == 0 || tally / ONE_STRIKE < count)
        && (probability >= 1 || Draw.fraction(Draw.bits(seed, salt, link, ordinal)) < probability);
  }

  public long tally(long tally, boolean struck) {
    return tally + 1 + (struck && count > 0 ? ONE_STRIKE : 0);
  }

  /** Whether nothing more will be struck. */
  public boolean isSpent(long tally) {
    return (nth > 0 && tally % ONE_STRIKE >= nth) || (count > 0 && tally / ONE_STRIKE >= count);
  }
}
