package lnetlab.lnd;

/** A bulk transfer's tag: the session key above the MR key, in 32 bits. */
public final class Tag {
  public static final int KEY_BITS = 16;

  private Tag() {}

  public static int of(int sessionKey, int mrKey) {
    return sessionKey << KEY_BITS | mrKey;
  }

  public static int sessionKey(int tag) {
    return tag >>> KEY_BITS;
  }

  public static int mrKey(int tag) {
    return tag & ((1 << KEY_BITS) - 1);
  }

  public static String format(int tag) {
    return "0x" + Integer.toHexString(tag);
  }
}
