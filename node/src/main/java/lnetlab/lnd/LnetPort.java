package lnetlab.lnd;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.kernel.Health;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** What a driver tells LNet. But for a report, LNet may call the driver again before it returns. */
public interface LnetPort extends PartPort {
  /**
   * A message that has come from a neighbour.
   *
   * @param context the driver's own name for it, which comes back with LNet's answer
   * @param payload its data, if that came along
   */
  record Incoming(
      int context, Envelope envelope, Nid hop, int endpoint, OpId op, @Nullable Content payload) {}

  /** LNet answers with {@link Lnd#receive}. */
  void arrived(Incoming message);

  /** The driver is done with a message that it was to send. */
  void sent(LnetMessage message, int status, Health health);

  /** The driver is done with a message that it was to receive. */
  void received(LnetMessage message, int status, Health health);

  /**
   * The driver believes that a neighbour is up or down, as {@code lnet_notify} reports it.
   *
   * @param second when it last knew the neighbour to be alive
   */
  void report(Nid peer, boolean alive, long second);
}
