package lnetlab.check;

import lnetlab.kfilnd.DriverFact;
import lnetlab.packet.OpId;
import lnetlab.result.ViolationKind;

/** The driver meets only events that its state allows. */
final class Lbugs {
  private Lbugs() {}

  static void check(DriverFact.Lbug lbug, Inquest inquest) {
    String where =
        lbug.state() == null
            ? "a transaction that was already freed"
            : "the transaction of " + inquest.name(lbug.op()) + " in " + lbug.state();
    inquest.violation(
        ViolationKind.LBUG,
        lbug.op(),
        OpId.NONE,
        inquest.nodeName() + " halted: " + lbug.event() + " reached " + where);
  }
}
