package lnetlab.scenario;

import lnetlab.files.FileFact;
import lnetlab.history.Fact;
import lnetlab.kfilnd.DriverFact;
import lnetlab.lnet.LnetFact;
import lnetlab.nic.NicFact;
import lnetlab.packet.OpId;
import lnetlab.workload.OpFact;
import org.jspecify.annotations.Nullable;

/** The events in an operation's life that a trigger can wait for. It takes the first of each. */
public enum OpEvent {
  /** The initiator began it. */
  STARTED,
  /** A hello went out on its behalf. */
  GREETED,
  /** Its request was posted. */
  POSTED,
  /** The initiator handled TX_OK for the request. */
  ACKNOWLEDGED,
  /** The target's driver took the request. */
  RECEIVED,
  /** The target posted its write, read or tagged send. */
  ANSWERED,
  /** A response used up its tagged receive. */
  MATCHED,
  /** Its timer's work ran, or LNet or a file client gave up waiting. */
  TIMED_OUT,
  /** One of its transactions handled a failed post or receive. */
  FAILED,
  /** Its tagged receive was cancelled, or failed. */
  WITHDRAWN,
  /** The initiator learnt its outcome. */
  ENDED;

  /** An event that happened to an operation. */
  public record Occurrence(OpId op, OpEvent event) {}

  public static @Nullable Occurrence in(Fact fact) {
    if (fact instanceof DriverFact.Handling handling) {
      OpEvent event =
          switch (handling.event()) {
            case TX_OK -> handling.type().isHello() ? null : ACKNOWLEDGED;
            case RX_OK -> RECEIVED;
            case TIMEOUT -> TIMED_OUT;
            case TX_FAIL, TAG_RX_FAIL, TAG_TX_FAIL -> FAILED;
            default -> null;
          };
      return event == null ? null : new Occurrence(handling.op(), event);
    } else if (fact instanceof NicFact.PacketPosted posted) {
      return new Occurrence(
          posted.op(),
          switch (posted.packet()) {
            case HELLO_REQUEST, HELLO_RESPONSE -> GREETED;
            case IMMEDIATE, GET_REQUEST, PUT_REQUEST -> POSTED;
            case WRITE, READ, TAGGED_SEND -> ANSWERED;
          });
    } else if (fact instanceof OpFact.OpStarted started) {
      return new Occurrence(started.op(), STARTED);
    } else if (fact instanceof OpFact.OpEnded ended) {
      return new Occurrence(ended.op(), ENDED);
    } else if (fact instanceof NicFact.ReceiveMatched matched) {
      return new Occurrence(matched.op(), MATCHED);
    } else if (fact instanceof NicFact.ReceiveWithdrawn withdrawn) {
      return new Occurrence(withdrawn.op(), WITHDRAWN);
    } else if (fact instanceof LnetFact.ResponseTimedOut timedOut) {
      return new Occurrence(timedOut.op(), TIMED_OUT);
    }
    return fact instanceof FileFact.Resent resent && !resent.badChecksum()
        ? new Occurrence(resent.op(), TIMED_OUT)
        : null;
  }
}
