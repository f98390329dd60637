package lnetlab.kfilnd;

import static java.util.Objects.requireNonNull;

import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.lnd.Completion;
import lnetlab.lnd.Envelope;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.PartPort;
import lnetlab.lnd.PartsPort;
import lnetlab.lnd.Ports;
import lnetlab.net.Content;
import org.jspecify.annotations.Nullable;

/** What a transaction is told. Its peer comes along as a view. */
interface TransactionPort extends PartPort {
  /**
   * Makes a transaction, which has its peer and, if it is a bulk initiator, its key.
   *
   * @param second when it was allocated
   * @param message what an initiator sends, unless that is a hello
   * @param request what began a target's transaction
   */
  record Opening(
      int number,
      int endpoint,
      MessageType type,
      OpId op,
      PeerEntry peer,
      int mrKey,
      long second,
      @Nullable LnetMessage message,
      Completion.@Nullable Received request)
      implements PartsPort.Maker {
    Opening withKey(int key) {
      return new Opening(number, endpoint, type, op, peer, key, second, message, request);
    }

    void carryOut(Ports ports) {
      ports.parts().openTransaction(number, this);
      if (ports.wantsDetail()) {
        Envelope envelope =
            message != null
                ? message.envelope()
                : request == null
                    ? null
                    : ((WireMessage) requireNonNull(request.packet().message())).envelope();
        ports.note(
            new KfilndFact.Allocated(
                peer.setup().ni(),
                number,
                endpoint,
                peer.remote(),
                request == null,
                type,
                peer.sessionKey(),
                mrKey,
                envelope == null ? 0 : envelope.header().size(),
                op));
      }
    }

    @Override
    public State make(Ports ports) {
      return new Transaction(this, ports);
    }
  }

  /** An event of the state machine, as {@link InterfacePort#deliver} has it. */
  void handle(TnEvent event, int status, boolean fresh, PeerEntry peer);

  /** An immediate message's payload has been copied, so it can be sent. */
  void submit(Content content, PeerEntry peer);

  /** LNet has found a buffer for the request, or has not. */
  void matched(LnetMessage matched, PeerEntry peer);

  void timerFired();

  void describe(PeerEntry peer);
}
