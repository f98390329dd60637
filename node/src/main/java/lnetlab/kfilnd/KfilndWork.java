package lnetlab.kfilnd;

import lnetlab.lnd.LnetMessage;
import lnetlab.lnd.Work;

/**
 * What is left to do for a thread that may be preempted, one kind for each {@link
 * KfilndPreemptPoint}.
 */
sealed interface KfilndWork extends Work {
  /** The second half of an allocation, with the MR key if the first half took it. */
  record Allocate(int tn, LnetMessage message, int mrKey) implements KfilndWork {}

  /** It has found the hello in flight overdue. */
  record ReplaceHello(int tn, TnEvent then) implements KfilndWork {}

  /** It has claimed a deleted peer, and must remove that before it frees the transaction. */
  record RemovePeer(InterfacePort.End end) implements KfilndWork {}

  /** The transaction's timer has fired. */
  record Timeout(int tn) implements KfilndWork {}
}
