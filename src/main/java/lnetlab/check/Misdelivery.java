package lnetlab.check;

import lnetlab.core.address.Errno;
import lnetlab.lnd.Tag;
import lnetlab.nic.NicFact;
import lnetlab.result.ViolationKind;

/** A response may match only the receive of its own operation. */
final class Misdelivery {
  private Misdelivery() {}

  static void check(NicFact.ReceiveMatched matched, ViolationLog log) {
    if (!matched.op().equals(matched.cause())) {
      String response =
          matched.status() == 0
              ? matched.packet().toString()
              : "status " + Errno.describe(matched.status());
      log.violation(
          ViolationKind.MISDELIVERY,
          matched.op(),
          matched.cause(),
          "the "
              + response
              + " for "
              + log.name(matched.cause())
              + " matched the receive of "
              + log.name(matched.op())
              + " (tag "
              + Tag.format(matched.tag())
              + ")");
    }
  }
}
