package lnetlab.core.state;

import java.util.List;

/** A seeded sequence of draws, for code that owns its whole sequence. */
public final class Dice {
  private long position;

  public Dice(long seed) {
    position = Draw.mix(seed);
  }

  public long bits() {
    position += 0x9E3779B97F4A7C15L;
    return Draw.mix(position);
  }

  public int below(int bound) {
    return (int) Draw.below(bound, bits());
  }

  /** A number from {@code low} to {@code high}, both included. */
  public long between(long low, long high) {
    return low + Draw.below(high - low + 1, bits());
  }

  public boolean chance(double probability) {
    return Draw.fraction(bits()) < probability;
  }

  public <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }
}
