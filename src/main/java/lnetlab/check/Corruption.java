package lnetlab.check;

import lnetlab.packet.OpId;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.workload.OpFact;

/** A sink holds only its own operation's data, and a success that promises data has it. */
final class Corruption {
  private Corruption() {}

  static void check(OpFact.DataLanded landed, Operations operations, Inquest inquest) {
    boolean right = landed.sink() && landed.owner().equals(landed.op());
    if (landed.sink()) {
      operations.fill(landed.op(), right ? SinkData.RIGHT : SinkData.WRONG, !right);
    }
    if (!right) {
      String data =
          landed.owner().isNone()
              ? "data that nobody sent"
              : "the data of " + inquest.name(landed.owner());
      inquest.violation(
          ViolationKind.CORRUPTION,
          landed.op(),
          landed.owner(),
          "the "
              + (landed.sink() ? "sink" : "source buffer")
              + " of "
              + inquest.name(landed.op())
              + " holds "
              + data);
    }
  }

  static void check(OpFact.OpEnded ended, Operations.Entry state, Inquest inquest) {
    if (ended.status() == 0
        && state.promisesData()
        && state.data() != SinkData.RIGHT
        && !state.explained()) {
      inquest.violation(
          ViolationKind.CORRUPTION,
          ended.op(),
          OpId.NONE,
          inquest.name(ended.op()) + " reported success without its data");
    }
  }
}
