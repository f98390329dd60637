package lnetlab.logs.kfilnd;

import lnetlab.core.address.Nid;
import lnetlab.kfilnd.KfilndPacket;
import lnetlab.kfilnd.MessageType;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;
import org.jspecify.annotations.Nullable;

/**
 * What one kfilnd line says. A number that the line lacks is {@link #UNKNOWN}.
 *
 * @param subject the transaction that it is about, if it names one
 */
public record Statement(String function, @Nullable Subject subject, Detail detail) {
  public static final int UNKNOWN = -1;

  /** The interface that logged it, if it says. */
  @Nullable Nid node() {
    return subject != null
        ? subject.local()
        : detail instanceof Allocated made ? made.local() : null;
  }

  /**
   * A transaction, as one line names it.
   *
   * @param peer null on an endpoint's line, where {@code initiator} means nothing
   * @param keyed whether it has the {@code TN} prefix of 2.16.0 and later
   * @param mrKey the key of the transfer: an initiator's own, or the one that a target answers
   * @param responseEndpoint the initiator's endpoint, where the response goes
   */
  public record Subject(
      Nid local,
      int endpoint,
      String id,
      @Nullable Nid peer,
      boolean initiator,
      @Nullable MessageType type,
      boolean keyed,
      int sessionKey,
      int mrKey,
      int responseEndpoint) {}

  /** The message after the prefix. */
  public sealed interface Detail {}

  /** The transaction is about to take an event. */
  public record Handling(TnState state, TnEvent event, int status) implements Detail {}

  /** The driver found that the state does not allow the event. */
  public record Invalid(TnState state, TnEvent event) implements Detail {}

  /** It changed state. */
  public record Moved(TnState from, TnState to) implements Detail {}

  /** Its status is now this. */
  public record StatusSet(int status) implements Detail {}

  /** Its health is now the one with this number. */
  public record HealthSet(int health) implements Detail {}

  /** LNet handed it a message or a buffer. */
  public record Sized(MessageType type, int bytes) implements Detail {}

  /** It posted its tagged receive. */
  public record ReceivePosted(int tag) implements Detail {}

  /** It posted its response. Before 2.16.0 the tag is only the MR key. */
  public record ResponsePosted(KfilndPacket packet, int tag, int endpoint) implements Detail {}

  /** It posted an untagged message. From 2.17.0 the line names the peer's NID. */
  public record SendPosted(boolean namesPeer) implements Detail {}

  /** A node made a transaction. Before 2.16.0 the line does not say which. */
  public record Allocated(Nid local) implements Detail {}

  /** The lines that need no more than a name. */
  public enum Plain implements Detail {
    TIMED_OUT,
    FREED,

    OTHER
  }
}
