package lnetlab.kernel;

import lnetlab.link.Sampling;
import lnetlab.link.Selective;
import lnetlab.packet.OpSelector;
import lnetlab.time.Hold;
import lnetlab.time.Span;

/** A fault inside one node. */
public sealed interface HostFault {
  /** The fault's place in the scenario. */
  int number();

  /** Stalls the threads that pass a point. */
  record Preempt(
      int number, Span span, OpSelector op, PreemptPoint point, Sampling sampling, Hold hold)
      implements HostFault, Selective {}

  /**
   * Stops the host. Its NIC goes on.
   *
   * @param abandonable whether it ends by a trigger, which a run gives up on if it never comes
   */
  record Pause(int number, boolean abandonable) implements HostFault {}

  /** Fails the tagged receives that the operations have posted when it begins. */
  record ReceiveError(int number, OpSelector op, int status) implements HostFault {}

  /** Sets Lustre's {@code fail_loc}, flags included, and {@code fail_val}. */
  record SetFailLoc(int number, int failLoc, int failVal) implements HostFault {}
}
