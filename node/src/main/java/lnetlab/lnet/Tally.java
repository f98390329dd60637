package lnetlab.lnet;

import java.util.stream.Stream;
import lnetlab.kernel.Health;
import lnetlab.lnd.Header;

/** Counts of messages by type and of failures by health status, for one interface or one node. */
public record Tally(long[] counts) {
  /** What became of a message. */
  public enum Fate {
    SENT,
    RECEIVED,
    DROPPED
  }

  private static final int TYPES = Header.Type.values().length;
  private static final int FIRST_HEALTH = TYPES * Fate.values().length;

  public static long[] empty() {
    return new long[FIRST_HEALTH + Health.values().length];
  }

  void count(Fate fate, Header.Type type) {
    counts[fate.ordinal() * TYPES + type.ordinal()]++;
  }

  void count(Health health) {
    counts[FIRST_HEALTH + health.ordinal()]++;
  }

  public long of(Fate fate, Header.Type type) {
    return counts[fate.ordinal() * TYPES + type.ordinal()];
  }

  public long of(Fate fate) {
    return Stream.of(Header.Type.values()).mapToLong(type -> of(fate, type)).sum();
  }

  public long of(Health health) {
    return counts[FIRST_HEALTH + health.ordinal()];
  }
}
