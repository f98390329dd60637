package lnetlab.check;

import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;

/** A sink holds only its own operation's data, and a success that promises data has it. */
final class Corruption {
  private Corruption() {}

  static void check(OpFact.DataLanded landed, Operations operations, ViolationLog log) {
    boolean right = landed.sink() && landed.owner().equals(landed.op());
    if (landed.sink()) {
      operations.fill(landed.op(), right ? SinkData.RIGHT : SinkData.WRONG, !right);
    }
    if (!right) {
      String data =
          landed.owner().isNone()
              ? "data that nobody sent"
              : "the data of " + log.name(landed.owner());
      log.violation(
          ViolationKind.CORRUPTION,
          landed.op(),
          landed.owner(),
          "the "
              + (landed.sink() ? "sink" : "source buffer")
              + " of "
              + log.name(landed.op())
              + " holds "
              + data);
    }
  }

  static void check(OpFact.OpEnded ended, Operations.Entry state, ViolationLog log) {
    if (ended.status() == 0
        && state.promisesData()
        && state.data() != SinkData.RIGHT
        && !state.explained()) {
      log.violation(
          ViolationKind.CORRUPTION,
          ended.op(),
          OpId.NONE,
          log.name(ended.op()) + " reported success without its data");
    }
  }
}
