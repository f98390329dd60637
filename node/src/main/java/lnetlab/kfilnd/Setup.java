package lnetlab.kfilnd;

import java.util.Set;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Constant;
import lnetlab.lnd.Effects;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.ReceiveBuffers;
import lnetlab.lnd.Release;

/** What all the parts of one interface know, and none changes. */
record Setup(InterfacePlan plan, Set<KfilndFix> fixes) implements Constant {
  boolean has(KfilndFix fix) {
    return fixes.contains(fix);
  }

  boolean isAtLeast(Release release) {
    return plan.build().release().isAtLeast(release);
  }

  int ni() {
    return plan.ni();
  }

  int timeout() {
    return plan.tunables().timeoutSeconds();
  }

  int protocolVersion() {
    return has(KfilndFix.SESSION_KEY_IN_REQUEST) ? 2 : 1;
  }

  int bufferSize() {
    return ReceiveBuffers.sizeFor(plan.tunables().credits());
  }

  /** The first timers are the endpoints', and the rest the transactions'. */
  int timerOf(int transaction) {
    return plan.endpoints() + transaction;
  }

  /** Passes an injection point, if this release has it. */
  boolean fires(KfilndFailPoint point, OpId op, Effects out) {
    return isArmedAt(point, out) && out.fires(point, op);
  }

  boolean firesFor(KfilndFailPoint point, int number, OpId op, Effects out) {
    return isArmedAt(point, out) && out.firesFor(point, number, op);
  }

  private boolean isArmedAt(KfilndFailPoint point, Effects out) {
    return out.failLoc().isArmedAt(point.code()) && isAtLeast(point.since());
  }
}
