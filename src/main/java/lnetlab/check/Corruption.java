package lnetlab.check;

import lnetlab.packet.OpId;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.workload.OpFact;

/** A sink holds only its own operation's data, and a success that promises data has it. */
final class Corruption {
  private Corruption() {}

  static void check(OpFact.DataLanded landed, Operations operations, Findings findings) {
    boolean right = landed.sink() && landed.owner().equals(landed.op());
    if (landed.sink()) {
      operations.fill(landed.op(), right ? SinkData.RIGHT : SinkData.WRONG, !right);
    }
    if (!right) {
      String data =
          landed.owner().isNone()
              ? "data that nobody sent"
              : "the data of " + findings.name(landed.owner());
      findings.violation(
          ViolationKind.CORRUPTION,
          landed.op(),
          landed.owner(),
          "the "
              + (landed.sink() ? "sink" : "source buffer")
              + " of "
              + findings.name(landed.op())
              + " holds "
              + data);
    }
  }

  static void check(OpFact.OpEnded ended, Operations.State state, Findings findings) {
    if (ended.status() == 0
        && state.promisesData()
        && state.data() != SinkData.RIGHT
        && !state.explained()) {
      findings.violation(
          ViolationKind.CORRUPTION,
          ended.op(),
          OpId.NONE,
          findings.name(ended.op()) + " reported success without its data");
    }
  }
}
