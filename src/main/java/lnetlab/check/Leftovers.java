package lnetlab.check;

import lnetlab.input.Names;
import lnetlab.kernel.HostFact;
import lnetlab.packet.OpId;
import lnetlab.result.ViolationKind;

/** With nothing left to do, a running node has finished everything and holds nothing. */
final class Leftovers {
  private Leftovers() {}

  static void check(HostFact.Audited audit, Operations operations, Inquest inquest) {
    for (Operations.Entry state : operations.openOn(inquest.node)) {
      inquest.violation(
          ViolationKind.HANG,
          state.op(),
          OpId.NONE,
          inquest.name(state.op()) + " never ended, and nothing is left that could end it");
    }
    if (audit.threads() > 0) {
      inquest.violation(
          ViolationKind.HANG,
          OpId.NONE,
          OpId.NONE,
          inquest.nodeName()
              + " has "
              + Names.count(audit.threads(), "thread")
              + " blocked for good");
    }
    if (audit.transactions() + audit.keys() + audit.receives() + audit.credits() > 0) {
      inquest.violation(
          ViolationKind.LEAK,
          OpId.NONE,
          OpId.NONE,
          inquest.nodeName()
              + " still holds "
              + Names.count(audit.transactions(), "transaction")
              + ", "
              + Names.count(audit.keys(), "key")
              + ", "
              + Names.count(audit.receives(), "receive")
              + " and "
              + Names.count(audit.credits(), "credit"));
    }
  }
}
