package lnetlab.lnd;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import org.jspecify.annotations.Nullable;

/**
 * A message that LNet has handed to a driver, on its way out or in.
 *
 * @param number LNet's own name for it
 * @param hop the interface at the other end of this net: its destination, its source, or a router
 * @param endpoint the local endpoint that carries it
 * @param buffer its data's source or sink; null for an ACK, and for a message that matched nothing
 * @param simulated the failure that a drop rule wants, just before the message would be transmitted
 */
public record LnetMessage(
    int number,
    Envelope envelope,
    Nid hop,
    int endpoint,
    OpId op,
    @Nullable Buffer buffer,
    @Nullable Health simulated) {
  public LnetMessage(
      int number, Envelope envelope, Nid hop, int endpoint, OpId op, @Nullable Buffer buffer) {
    this(number, envelope, hop, endpoint, op, buffer, null);
  }

  public Header header() {
    return envelope.header();
  }
}
