package lnetlab.lnet;

import java.util.List;
import lnetlab.core.time.Time;

/**
 * LNet's monitor thread. The real one wakes each second. This one wakes only in the seconds in
 * which it has work, so that an idle node costs nothing.
 */
record Monitor(Lnet lnet) {
  long nextTimer() {
    long next = new Requests(lnet).nextTimer();
    if (lnet.hasSiteState()) {
      next =
          Math.min(
              next, Math.min(new RouterCheck(lnet).nextTimer(), lnet.forwarding().nextTimer()));
      next =
          Math.min(next, Math.min(lnet.recovery().nextTimer(), new FaultRules(lnet).nextTimer()));
    }
    return Math.max(next, lnet.now());
  }

  void run() {
    if (lnet.hasSiteState()) {
      lnet.forwarding().onAlarm();
      new RouterCheck(lnet).checkWhatIsDue();
    }
    new Requests(lnet).expire();
    if (lnet.hasSiteState()) {
      lnet.recovery().pingWhatIsDue();
      List.copyOf(lnet.site().rules)
          .forEach(rule -> new FaultRules(lnet).release(rule, lnet.now()));
    }
  }

  /** It looks for overdue responses only once in each half of the transaction timeout. */
  long firstScanFrom(long time) {
    long period =
        Math.max(1, lnet.settings().get(Parameter.LNET_TRANSACTION_TIMEOUT) / 2) * Time.SECOND;
    Site site = lnet.site();
    site.nextScan = firstFrom(lnet.now(), site.nextScan, period);
    return firstFrom(time, site.nextScan, period);
  }

  private static long firstFrom(long time, long start, long period) {
    return time <= start ? start : time + Math.floorMod(start - time, period);
  }
}
