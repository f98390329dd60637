package lnetlab.lnet;

import lnetlab.hash.Hasher;
import lnetlab.history.Fact;
import lnetlab.packet.OpId;

/** What LNet did, where that is more than passing a message on. */
public sealed interface LnetFact extends Fact {
  /** No posted buffer matched the message. */
  record Unmatched(Header header, int from, OpId op) implements LnetFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(header).add(from).add(op);
    }
  }

  /** The message queued for a credit. */
  record CreditWait(int to, OpId op) implements LnetFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(to).add(op);
    }
  }

  /** The ACK or the REPLY did not come in time. */
  record ResponseTimedOut(OpId op) implements LnetFact {
    @Override
    public void hashInto(Hasher hasher) {
      hasher.add(op);
    }
  }
}
