package lnetlab.kfilnd;

import java.util.Set;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FixReached;
import lnetlab.core.state.Constant;
import lnetlab.lnd.InterfacePlan;
import lnetlab.lnd.Ports;
import lnetlab.lnd.Tag;
import lnetlab.nic.ReceiveBuffers;
import lnetlab.release.Change;

/**
 * What all the parts of one interface know, and none changes. {@code ni} and {@code timeout} repeat
 * the plan's, since nearly every event reads them.
 */
record Setup(InterfacePlan plan, Set<KfilndFix> fixes, int ni, int timeout) implements Constant {
  Setup(InterfacePlan plan, Set<KfilndFix> fixes) {
    this(plan, fixes, plan.ni(), plan.tunables().timeoutSeconds());
  }

  boolean has(KfilndFix fix) {
    return fixes.contains(fix);
  }

  /** Asks at a branch. If the answer matters there, a fix that was switched by hand is counted. */
  boolean has(KfilndFix fix, boolean matters, Ports ports) {
    count(fix, matters, ports);
    return has(fix);
  }

  void count(KfilndFix fix, boolean matters, Ports ports) {
    if (matters && plan.build().switched().contains(fix)) {
      ports.note(new FixReached(fix.toString()));
    }
  }

  int lastMrKey() {
    return lastMrKey(plan.tunables().mrKeyBits());
  }

  /**
   * The last of the MR keys, which count from 1. The driver leaves out the one that is all ones.
   */
  static int lastMrKey(int bits) {
    return Math.max(1, (1 << bits) - 2);
  }

  /** At the full width the count runs on, and only the tag cuts it short. */
  int sessionKeyAfter(int key) {
    int bits = plan.tunables().sessionKeyBits();
    return bits < Tag.KEY_BITS ? (key + 1) % (1 << bits) : key + 1;
  }

  boolean has(Change change) {
    return change.isIn(plan.build().release());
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
  boolean fires(KfilndFailPoint point, OpId op, Ports ports) {
    return isArmedAt(point, ports) && ports.fires(point, true, op);
  }

  boolean firesFor(KfilndFailPoint point, int number, OpId op, Ports ports) {
    return isArmedAt(point, ports) && ports.fires(point, ports.failLoc().selects(number), op);
  }

  private boolean isArmedAt(KfilndFailPoint point, Ports ports) {
    return ports.failLoc().isArmedAt(point.code()) && point.existsIn(plan.build().release());
  }
}
