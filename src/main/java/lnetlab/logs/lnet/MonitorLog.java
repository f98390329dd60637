package lnetlab.logs.lnet;

import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnet.LnetFact;
import lnetlab.logs.DriverLog;

/** The summaries that LNet's monitor prints, a minute apart at first and five minutes at most. */
final class MonitorLog {
  private static final int MOST_MINUTES = 5;
  private static final int MOST_NIDS = 20;
  private static final String FILE = "lib-move.c";

  /** The interfaces of one side that are in recovery. */
  private static final class Queue {
    private final String side;
    private final Set<Nid> nids = new LinkedHashSet<>();
    private long due = Time.NEVER;
    private int minutes;

    Queue(String side) {
      this.side = side;
    }

    void set(long time, Nid nid, boolean queued) {
      if (!queued) {
        nids.remove(nid);
      } else if (nids.add(nid) && due == Time.NEVER) {
        due = time - time % Time.SECOND + Time.SECOND;
      }
    }

    void print(DriverLog.Lines out) {
      minutes = nids.isEmpty() ? 0 : Math.min(MOST_MINUTES, minutes + 1);
      due = nids.isEmpty() ? Time.NEVER : due + minutes * Time.MINUTE;
      if (!nids.isEmpty()) {
        out.add(
            DriverLog.Level.CONSOLE_SUMMARY,
            FILE,
            "lnet_print_recovery_list",
            nids.size()
                + " "
                + side
                + " NIs in recovery (showing "
                + Math.min(MOST_NIDS, nids.size())
                + "): "
                + nids.stream()
                    .limit(MOST_NIDS)
                    .map(Nid::toString)
                    .collect(Collectors.joining(", ")));
      }
    }
  }

  private final Queue local = new Queue("local");
  private final Queue peers = new Queue("peer");
  private long lateDue;
  private int lateMinutes = 1;
  private int lateCount;
  private long lateBy;

  MonitorLog(long bootTime) {
    lateDue = bootTime - bootTime % Time.SECOND + Time.MINUTE;
  }

  void add(long time, LnetFact fact) {
    if (fact instanceof LnetFact.HealthChanged health && health.local()) {
      local.set(time, health.nid(), !health.isWell());
    } else if (fact instanceof LnetFact.InterfaceChanged changed) {
      local.set(time, changed.nid(), false);
    } else if (fact instanceof LnetFact.PeerRecovery peer) {
      peers.set(time, peer.nid(), peer.queued());
    } else if (fact instanceof LnetFact.Late late) {
      lateCount++;
      lateBy += late.by();
    }
  }

  void catchUp(long time, LongFunction<DriverLog.Lines> out) {
    for (long due = nextDue(); due < time; due = nextDue()) {
      if (due == local.due) {
        local.print(out.apply(due));
      } else if (due == peers.due) {
        peers.print(out.apply(due));
      } else {
        printLate(out.apply(due));
      }
    }
  }

  private long nextDue() {
    return Math.min(lateDue, Math.min(local.due, peers.due));
  }

  /**
   * Messages that were late by a second or less are forgotten, and it looks again at the next tick.
   */
  private void printLate(DriverLog.Lines out) {
    if (lateCount == 0) {
      lateMinutes = 1;
      lateDue += Time.MINUTE;
    } else if (lateBy / lateCount <= Time.SECOND) {
      lateDue += Time.SECOND;
    } else {
      out.add(
          DriverLog.Level.CONSOLE_INFO,
          FILE,
          "lnet_health_update_console",
          lateCount
              + " messages in past "
              + 60 * lateMinutes
              + "s over their deadline by avg "
              + BigDecimal.valueOf(lateBy / lateCount / Time.MILLISECOND, 3).toPlainString()
              + "s");
      lateMinutes = Math.min(MOST_MINUTES, lateMinutes + 1);
      lateDue += lateMinutes * Time.MINUTE;
    }
    lateCount = 0;
    lateBy = 0;
  }
}
