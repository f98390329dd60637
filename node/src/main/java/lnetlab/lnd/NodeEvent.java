package lnetlab.lnd;

import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.NotHashed;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.Health;
import lnetlab.kernel.PreemptPoint;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** What a driver's parts ask of their node, or tell it. Each is an immutable record. */
public interface NodeEvent extends PartEvent {
  /** One that the node never answers within the step, so it can wait for the node's next turn. */
  interface OneWay extends NodeEvent {}

  /**
   * A message has come from a neighbour. LNet answers with {@link InterfaceEvent.Receive}.
   *
   * @param context the driver's own name for it, which comes back with the answer
   * @param payload its data, if that came along
   */
  record Arrived(
      int context, Envelope envelope, Nid hop, int endpoint, OpId op, @Nullable Content payload)
      implements NodeEvent {}

  /** The driver is done with a message that it was to send. */
  record Sent(LnetMessage message, int status, Health health) implements NodeEvent {}

  /** The driver is done with a message that it was to receive. */
  record Received(LnetMessage message, int status, Health health) implements NodeEvent {}

  /**
   * The driver believes that a neighbour is up or down, as {@code lnet_notify} reports it.
   *
   * @param second when it last knew the neighbour to be alive
   */
  record Notify(Nid peer, boolean alive, @NotHashed("it is never kept") long second)
      implements NodeEvent {}

  /** Copies a buffer for a packet. The node answers with {@link InterfaceEvent.Payload}. */
  record ReadPayload(int context, Buffer buffer) implements NodeEvent {}

  /** A thread passes a preempt point. Its work goes on at once, or resumes after a stall. */
  record Pass(PreemptPoint point, OpId op, InterfaceEvent work) implements NodeEvent {}

  /** Queues work for the host. With a point, its thread can be preempted before it starts. */
  record Queue(@Nullable PreemptPoint point, OpId op, InterfaceEvent work) implements OneWay {}

  /** Sets one of the interface's timers, or with {@link Time#NEVER} clears it. */
  record SetTimer(int key, long time) implements OneWay {}

  /** Records a fact. */
  record Note(Fact fact) implements OneWay {}

  /** The node stops for good, as at an LBUG. */
  record Halt() implements NodeEvent {}
}
