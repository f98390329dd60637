package lnetlab.kfilnd;

import lnetlab.kernel.Health;
import lnetlab.lnd.InterfaceEvent;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.NodeEvent;
import org.jspecify.annotations.Nullable;

/** What endpoints and transactions tell their interface, and what it leaves itself for later. */
sealed interface ToInterface extends InterfaceEvent {
  /** The second half of an allocation, with the MR key if the first half took it. */
  record Allocate(int tn, LnetMessage message, int mrKey) implements ToInterface {}

  /** The transaction needs a hello to go first, and then takes this event. */
  record Greet(int tn, TnEvent then) implements ToInterface {}

  /** Its thread has found the hello in flight overdue. */
  record ReplaceHello(int tn, TnEvent then) implements ToInterface {}

  /** Gives a transaction an event, with its peer as that then is. */
  record Deliver(int tn, TnEvent event, int status, boolean fresh) implements ToInterface {}

  /** The transaction's peer has shown that it is alive. */
  record Heard(int tn) implements ToInterface {}

  /** It has sent a hello. */
  record TakeHello(int tn, WireMessage hello) implements ToInterface {}

  /** Our hello to it is no longer in flight. */
  record HelloOver(int tn) implements ToInterface {}

  /** The transaction's failure counts against it, and with {@code purge} deletes its entry. */
  record Blame(int tn, int status, boolean purge) implements ToInterface {}

  /**
   * The transaction has ended, and LNet has been told.
   *
   * @param afterwards what LNet is told only once the transaction is freed
   */
  record End(int tn, int status, Health health, int mrKey, NodeEvent.@Nullable Received afterwards)
      implements ToInterface {}

  /**
   * Its thread has claimed a deleted peer, and must remove that before it frees the transaction.
   */
  record RemovePeer(End end) implements ToInterface {}

  /** An endpoint's tick changed nothing and it sleeps, or else changed what others wait for. */
  record Ticked(boolean asleep) implements ToInterface {}
}
