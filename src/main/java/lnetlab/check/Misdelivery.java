package lnetlab.check;

import lnetlab.input.Names;
import lnetlab.nic.NicFact;
import lnetlab.nic.Tag;
import lnetlab.packet.Errno;
import lnetlab.result.ViolationKind;

/** A response may match only the receive of its own operation. */
final class Misdelivery {
  private Misdelivery() {}

  static void check(NicFact.ReceiveMatched matched, Findings findings) {
    if (!matched.op().equals(matched.cause())) {
      String response =
          matched.status() == 0
              ? Names.of(matched.packet())
              : "status " + Errno.describe(matched.status());
      findings.violation(
          ViolationKind.MISDELIVERY,
          matched.op(),
          matched.cause(),
          "the "
              + response
              + " for "
              + findings.name(matched.cause())
              + " matched the receive of "
              + findings.name(matched.op())
              + " (tag "
              + Tag.format(matched.tag())
              + ")");
    }
  }
}
