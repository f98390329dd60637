package lnetlab.rpc;

/** What a request asks for, with Lustre's number and name for it, and its two portals. */
public enum Opcode {
  READ(3, "ost_read", 6, 4),
  WRITE(4, "ost_write", 6, 4),
  CONNECT(8, "ost_connect", 28, 4),
  DISCONNECT(9, "ost_disconnect", 28, 4),
  SYNC(16, "ost_sync", 28, 4),
  ENQUEUE(101, "ldlm_enqueue", 28, 4),
  CANCEL(103, "ldlm_cancel", 17, 18),
  CALLBACK(104, "ldlm_bl_callback", 15, 16),
  PING(400, "obd_ping", 28, 4),
  /** The ping that ends a client's replay. Here it also brings the client's locks. */
  REPLAY_DONE(400, "obd_ping", 28, 4);

  public final int number;
  public final String realName;
  public final int portal;
  public final int replyPortal;

  Opcode(int number, String realName, int portal, int replyPortal) {
    this.number = number;
    this.realName = realName;
    this.portal = portal;
    this.replyPortal = replyPortal;
  }

  boolean hasBulk() {
    return this == READ || this == WRITE;
  }

  /** Bulk I/O has an estimate of its own, and all else shares the other. */
  int service() {
    return hasBulk() ? 1 : 0;
  }
}
