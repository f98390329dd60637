package lnetlab.kernel;

import java.util.List;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Hold;
import lnetlab.core.time.Span;
import lnetlab.net.Sampling;
import lnetlab.net.Selective;
import lnetlab.net.Side;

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

  /** Takes the links of these interfaces down. A {@code Partition} cuts their packets. */
  record LinkDown(int number, Side links) implements HostFault {}

  /**
   * Limits the bytes a second that leave these interfaces. A {@code Partition} slows what comes to
   * them.
   */
  record SlowLink(int number, Side links, long bandwidth) implements HostFault {}

  /**
   * Shuts the node down cleanly, as {@link RebootStep}s tell it to.
   *
   * @param before the command lines that prepare for that
   * @param grace how long it has from the start of its shutdown until its power goes
   */
  record Reboot(int number, List<String> before, long grace) implements HostFault {}

  /** Resets the connections between two sides when it begins. Each end hears of it at once. */
  record ConnectionReset(int number, Side first, Side second) implements HostFault {}

  /** Sets Lustre's {@code fail_loc}, flags included, and {@code fail_val}. */
  record SetFailLoc(int number, int failLoc, int failVal) implements HostFault {}
}
