package lnetlab.lnet;

/** The driver beneath LNet. It calls {@link Lnet#finalizeSend} once for each message. */
public interface Lnd {
  /** Whether a GET of this size gets its data in the same transfer, with no REPLY message. */
  boolean isBulk(int size);

  void send(LnetMessage message);
}
