package lnetlab.lnd;

import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.kernel.Buffer;
import lnetlab.kernel.PreemptPoint;
import org.jspecify.annotations.Nullable;

/** What a driver asks of its node's kernel. */
public interface NodePort extends PartPort {
  void note(Fact fact);

  /** Keys are small numbers of the interface's own choosing. {@link Time#NEVER} clears a timer. */
  void setTimer(int key, long time);

  /**
   * Queues work for {@link Lnd#resume}. With a point, its thread can be preempted before it starts.
   */
  void queue(@Nullable PreemptPoint point, OpId op, Work work);

  /** A thread passes a preempt point. Its work goes on at once, or resumes after a stall. */
  void pass(PreemptPoint point, OpId op, Work work);

  /** Copies a buffer for a packet, and gives that to {@link Lnd#onPayload}. */
  void readPayload(int context, Buffer buffer);

  /** Answers {@link Lnd#describe}. */
  void show(DriverView.Row row);

  /** Records why, and stops the node for good. Nothing that its callers go on to do counts. */
  void halt(Fact why);
}
