package lnetlab.host;

import lnetlab.app.workload.OpFact;
import lnetlab.core.history.Fact;
import lnetlab.lnd.DriverFact;
import lnetlab.lnd.OpEvent;
import lnetlab.lnet.LnetFact;
import lnetlab.rpc.RpcFact;
import org.jspecify.annotations.Nullable;

/** Finds the events that triggers wait for, in the facts of every layer. */
public final class OpEvents {
  private OpEvents() {}

  public static OpEvent.@Nullable Occurrence in(Fact fact) {
    if (fact instanceof DriverFact driver) {
      return driver.occurrence();
    } else if (fact instanceof OpFact.OpStarted started) {
      return OpEvent.STARTED.of(started.op());
    } else if (fact instanceof OpFact.OpEnded ended) {
      return OpEvent.ENDED.of(ended.op());
    } else if (fact instanceof LnetFact.ResponseTimedOut timedOut) {
      return OpEvent.TIMED_OUT.of(timedOut.op());
    }
    return fact instanceof RpcFact.Expired expired && !expired.op().isNone()
        ? OpEvent.TIMED_OUT.of(expired.op())
        : null;
  }
}
