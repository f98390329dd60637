package lnetlab.kfilnd;

import lnetlab.core.address.OpId;
import lnetlab.lnd.Completion;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.TransactionPart;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** What a transaction is told. Its peer comes along as a view. */
sealed interface ToTransaction extends TransactionPart.Event {
  /**
   * Makes the transaction, which now has its peer and, if it is a bulk initiator, its key.
   *
   * @param message what an initiator sends, unless that is a hello
   * @param request what began a target's transaction
   */
  record Start(
      int number,
      int endpoint,
      MessageType type,
      OpId op,
      Peer peer,
      int mrKey,
      @Nullable LnetMessage message,
      Completion.@Nullable Received request)
      implements ToTransaction, TransactionPart.Opening {
    Start withKey(int key) {
      return new Start(number, endpoint, type, op, peer, key, message, request);
    }

    @Override
    public TransactionPart open() {
      return new Transaction(this);
    }
  }

  /**
   * An event of the state machine.
   *
   * @param fresh false if the event has been seen, and had to let a hello go first
   */
  record Handle(TnEvent event, int status, boolean fresh, Peer peer) implements ToTransaction {}

  /** An immediate message's payload has been copied, so it can be sent. */
  record Submit(Content payload, Peer peer) implements ToTransaction {}

  /** LNet has found a buffer for the request, or has not. */
  record Matched(LnetMessage message, Peer peer) implements ToTransaction {}

  /** Its timer has fired. */
  record TimerFired() implements ToTransaction {}

  /** Asks for its row of a view. */
  record Describe(Peer peer) implements ToTransaction {}
}
