package lnetlab.lnet;

import lnetlab.hash.Id;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;

/** What LNet did, where that is more than passing a message on. */
public sealed interface LnetFact extends Fact {
  /** No posted buffer matched the message. */
  @Id("unmatched")
  record Unmatched(Header header, int from, OpId op) implements LnetFact {}

  /** The message queued for a credit. */
  @Id("credit-wait")
  record CreditWait(int to, OpId op) implements LnetFact {}

  /** The ACK or the REPLY did not come in time. */
  @Id("response-timed-out")
  record ResponseTimedOut(OpId op) implements LnetFact {}
}
