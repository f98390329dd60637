package lnetlab.lnet;

import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.state.Id;
import lnetlab.lnd.Header;

/** What LNet did, where that is more than passing a message on. */
public sealed interface LnetFact extends Fact {
  /** No posted buffer matched the message. */
  @Id("unmatched")
  record Unmatched(Header header, InterfaceId from, OpId op) implements LnetFact {}

  /** The message queued for a credit. */
  @Id("credit-wait")
  record CreditWait(InterfaceId to, OpId op) implements LnetFact {}

  /** The ACK or the REPLY did not come in time. */
  @Id("response-timed-out")
  record ResponseTimedOut(OpId op) implements LnetFact {}
}
