package lnetlab.lnet;

import lnetlab.kernel.Health;
import lnetlab.lnd.NodeEvent;

/** What LNet puts off until its caller has returned, so that no caller is entered twice. */
public sealed interface LnetWork extends NodeEvent {
  /** The message with this number could not be sent. */
  record Fail(int message, int status, Health health) implements LnetWork {}

  /** Discovery has peers to attend to. */
  record Discover() implements LnetWork {}
}
