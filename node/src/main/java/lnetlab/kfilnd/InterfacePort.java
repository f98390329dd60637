package lnetlab.kfilnd;

import lnetlab.kernel.Health;
import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.PartPort;
import org.jspecify.annotations.Nullable;

/** What endpoints and transactions tell their interface, and what it leaves itself for later. */
interface InterfacePort extends PartPort {
  /**
   * How a transaction ended.
   *
   * @param replied a small GET, of which LNet hears only once the transaction is freed
   */
  record End(int tn, int status, Health health, int mrKey, @Nullable LnetMessage replied) {}

  /** Starts a hello if the transaction's peer needs one, and then goes on with the event. */
  void greet(int tn, TnEvent then);

  /**
   * Gives a transaction an event, with its peer as that then is.
   *
   * @param fresh false if the event has been seen, and had to let a hello go first
   */
  void deliver(int tn, TnEvent event, int status, boolean fresh);

  /** A completion on this endpoint has been handled, so its queue is replayed. */
  void flush(int endpoint);

  /** The transaction's peer has shown that it is alive. */
  void heard(int tn);

  /** It has sent a hello. */
  void takeHello(int tn, WireMessage hello);

  /** Our hello to it is no longer in flight. */
  void helloOver(int tn);

  /** The transaction's failure counts against it, and with {@code purge} deletes its entry. */
  void blame(int tn, int status, boolean purge);

  /** The transaction has ended, and LNet has been told. */
  void end(End end);

  /** An endpoint's replay queue is no longer empty, or is so again. */
  void onQueue(boolean filled);

  /** An endpoint's tick changed nothing and it sleeps, or else changed what others wait for. */
  void onTick(boolean asleep);
}
