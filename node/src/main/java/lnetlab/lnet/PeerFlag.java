package lnetlab.lnet;

/** The bits of a peer's state, in the places in which {@code lnetctl peer show -v} has them. */
public enum PeerFlag {
  MULTI_RAIL(0),
  NO_DISCOVERY(1),
  ROUTER_ENABLED(2),
  CONFIGURED(3),
  DISCOVERED(4),
  REDISCOVER(5),
  DISCOVERING(6),
  NIDS_UPTODATE(8),
  PING_SENT(9),
  PUSH_SENT(10),
  FORCE_PING(13),
  FORCE_PUSH(14),
  RTR_DISCOVERY(16),
  RTR_DISCOVERED(17),
  MARK_DELETION(18),
  MARK_DELETED(19),
  LOCK_PRIMARY(20),
  BAD_CONFIG(21);

  private final int mask;

  PeerFlag(int bit) {
    mask = 1 << bit;
  }

  public int mask() {
    return mask;
  }
}
