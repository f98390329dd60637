package lnetlab.app.lnetctl;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import lnetlab.core.address.Nid;
import lnetlab.kernel.Health;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LocalNi;
import lnetlab.lnet.PeerNi;
import lnetlab.lnet.Statistics;
import lnetlab.release.Change;

/** Answers {@code lnetctl stats} and {@code lnetctl debug recovery}. */
record CountCommands(Lnet lnet) {
  private static final List<Health> FAILURES =
      List.of(
          Health.LOCAL_INTERRUPT,
          Health.LOCAL_DROPPED,
          Health.LOCAL_ABORTED,
          Health.LOCAL_NO_ROUTE,
          Health.LOCAL_TIMEOUT,
          Health.LOCAL_ERROR,
          Health.REMOTE_DROPPED,
          Health.REMOTE_ERROR,
          Health.REMOTE_TIMEOUT,
          Health.NETWORK_TIMEOUT);

  Answer answer(Request.OfCounts request) {
    if (request instanceof Request.RecoveryShow show) {
      return recovery(show.local());
    }
    if (request instanceof Request.StatsShow) {
      return statistics();
    }
    lnet.control().resetStatistics();
    return Answer.SILENT;
  }

  private Answer statistics() {
    Keys keys = new Keys().put("msgs_alloc", lnet.control().messagesAllocated());
    put(keys, Statistics.Counter.MSGS_MAX);
    keys.put("rst_alloc", lnet.control().responsesTracked()).put("errors", 0);
    put(
        keys,
        Statistics.Counter.SEND_COUNT,
        Statistics.Counter.RESEND_COUNT,
        Statistics.Counter.RESPONSE_TIMEOUT_COUNT);
    FAILURES.forEach(
        health ->
            keys.put(
                health.name().toLowerCase(Locale.ROOT) + "_count", lnet.statistics().of(health)));
    if (lnet.has(Change.RESEND_COUNTERS)) {
      put(keys, Statistics.Counter.FAILED_RESENDS, Statistics.Counter.SUCCESSFUL_RESENDS);
    }
    put(
        keys,
        Statistics.Counter.RECV_COUNT,
        Statistics.Counter.ROUTE_COUNT,
        Statistics.Counter.DROP_COUNT,
        Statistics.Counter.SEND_LENGTH,
        Statistics.Counter.RECV_LENGTH,
        Statistics.Counter.ROUTE_LENGTH,
        Statistics.Counter.DROP_LENGTH);
    return Answer.of(Layout.CLASSIC, new Keys().put("statistics", keys));
  }

  private void put(Keys keys, Statistics.Counter... counters) {
    for (Statistics.Counter counter : counters) {
      keys.put(counter.name().toLowerCase(Locale.ROOT), lnet.statistics().of(counter));
    }
  }

  private Answer recovery(boolean local) {
    List<Nid> nids =
        local
            ? lnet.interfaces().stream()
                .filter(ni -> ni.health().isInRecovery())
                .map(LocalNi::nid)
                .toList()
            : lnet.control().peersInRecovery().stream().map(PeerNi::nid).toList();
    Keys keys = new Keys();
    IntStream.range(0, nids.size()).forEach(index -> keys.put("nid-" + index, nids.get(index)));
    String title = local ? "Local NI recovery" : "Peer NI recovery";
    String shown =
        lnet.has(Change.NETLINK_FAULTS)
            ? title
            : Character.toLowerCase(title.charAt(0)) + title.substring(1);
    return nids.isEmpty() ? Answer.SILENT : Answer.of(Layout.WIDE, new Keys().put(shown, keys));
  }
}
