package lnetlab.check;

import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.OpKind;
import lnetlab.core.address.OpId;
import lnetlab.core.history.History;
import lnetlab.lnd.Header;
import lnetlab.lnet.LnetFact;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.plan.OpTable;

/** A PUT or a GET may reach only a node that takes part in its operation. */
final class Strays {
  private Strays() {}

  /** A ping moves no data, so it does no harm wherever it arrives. */
  private static boolean isStray(LnetFact.Delivered delivered, ViolationLog log) {
    Header.Type type = delivered.envelope().header().type();
    return (type == Header.Type.PUT || type == Header.Type.GET)
        && !takesPart(delivered.op(), log)
        && log.scenario.ops().sourceOf(delivered.op()).plan().kind() != OpKind.PING;
  }

  private static boolean takesPart(OpId op, ViolationLog log) {
    OpTable.Source source = log.scenario.ops().sourceOf(op);
    return log.node == source.plan().target()
        || log.node == source.initiator()
        || log.scenario.ops().serversOf(source.plan()).contains(log.node);
  }

  static void check(LnetFact.Delivered delivered, Operations operations, ViolationLog log) {
    if (!isStray(delivered, log)) {
      return;
    }
    Header.Type type = delivered.envelope().header().type();
    if (type == Header.Type.GET) {
      operations.answerFrom(delivered.op(), log.node);
    }
    log.violation(
        ViolationKind.MISDELIVERY,
        delivered.op(),
        OpId.NONE,
        "the "
            + type
            + " of "
            + log.name(delivered.op())
            + " reached "
            + log.nodeName()
            + " at "
            + delivered.envelope().destination()
            + ", but was meant for "
            + log.scenario
                .nodes()
                .name(log.scenario.ops().sourceOf(delivered.op()).plan().target()));
  }

  /** Whether the data went to the wrong node or came from it, and so is not the operation's own. */
  static boolean accountsFor(OpFact.DataLanded landed, Operations operations, ViolationLog log) {
    if (!log.scenario.nodes().hasSites() || landed.op().isNone()) {
      return false;
    }
    Operations.Entry state = operations.find(landed.op());
    if (state == null || state.stranger() == History.NO_NODE || !landed.sink()) {
      return !takesPart(landed.op(), log);
    }
    operations.fill(landed.op(), SinkData.WRONG, true);
    log.violation(
        ViolationKind.CORRUPTION,
        landed.op(),
        OpId.NONE,
        "the sink of "
            + log.name(landed.op())
            + " holds data from "
            + log.scenario.nodes().name(state.stranger()));
    return true;
  }
}
