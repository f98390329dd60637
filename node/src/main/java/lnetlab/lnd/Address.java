package lnetlab.lnd;

/** Names a part of a node in one number, since every effect has one. */
public final class Address {
  /** The kinds of part, from the top down. */
  public enum Level {
    NODE,
    INTERFACE,
    ENDPOINT,
    TRANSACTION
  }

  private static final Level[] LEVELS = Level.values();

  private Address() {}

  /** For the node, the interface is the one that the event comes from. */
  public static long of(Level level, int ni, int endpoint, int transaction) {
    return (long) transaction << 32 | endpoint << 16 | ni << 2 | level.ordinal();
  }

  public static Level level(long address) {
    return LEVELS[(int) address & 3];
  }

  /** One bit for each level, of which the node's is the lowest. */
  static int levelBit(long address) {
    return 1 << (address & 3);
  }

  public static int ni(long address) {
    return (int) address >> 2 & 0x3FFF;
  }

  public static int endpoint(long address) {
    return (int) address >>> 16;
  }

  public static int transaction(long address) {
    return (int) (address >> 32);
  }
}
