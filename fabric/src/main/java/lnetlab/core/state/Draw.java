package lnetlab.core.state;

/**
 * Randomness as a pure function of (seed, purpose, link, ordinal). No generator is shared, so
 * removing one fault changes no other draw.
 */
public final class Draw {
  private Draw() {}

  public static long bits(long seed, long purpose, long link, long ordinal) {
    return mix(mix(mix(mix(seed) + purpose) + link) + ordinal);
  }

  /** Maps drawn bits to a number from 0 up to, and without, the bound. */
  public static long below(long bound, long bits) {
    return Long.remainderUnsigned(bits, bound);
  }

  /** Maps drawn bits to a number from 0 up to, and without, 1. */
  public static double fraction(long bits) {
    return (bits >>> 11) * 0x1.0p-53;
  }

  /** The SplitMix64 finalizer. */
  public static long mix(long value) {
    long z = value + 0x9E3779B97F4A7C15L;
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }
}
