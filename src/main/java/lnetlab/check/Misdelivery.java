package lnetlab.check;

import lnetlab.input.Names;
import lnetlab.nic.NicFact;
import lnetlab.nic.Tag;
import lnetlab.packet.Errno;
import lnetlab.result.ViolationKind;

/** A response may match only the receive of its own operation. */
final class Misdelivery {
  private Misdelivery() {}

  static void check(NicFact.ReceiveMatched matched, Inquest inquest) {
    if (!matched.op().equals(matched.cause())) {
      String response =
          matched.status() == 0
              ? Names.of(matched.packet())
              : "status " + Errno.describe(matched.status());
      inquest.violation(
          ViolationKind.MISDELIVERY,
          matched.op(),
          matched.cause(),
          "the "
              + response
              + " for "
              + inquest.name(matched.cause())
              + " matched the receive of "
              + inquest.name(matched.op())
              + " (tag "
              + Tag.format(matched.tag())
              + ")");
    }
  }
}
