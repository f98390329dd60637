package lnetlab.logs.kfilnd;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.logs.diagnosis.PeerSummary;
import lnetlab.logs.diagnosis.PeerSummary.Completion;

/** Counts, for each node and each of its peers, what became of the transactions between them. */
final class PeerCounts {
  private static final int SLOWEST_KEPT = 3;

  private record Pair(Nid node, Nid peer) {}

  private static final class Counters {
    long transfers;
    long timeouts;
    long errors;
    long unfinished;
    final List<Completion> slowest = new ArrayList<>();
  }

  private final Map<Pair, Counters> tallies = new HashMap<>();

  void count(LoggedTn tn) {
    if (tn.peer == null) {
      return;
    }
    Counters tally = tallies.computeIfAbsent(new Pair(tn.local, tn.peer), unused -> new Counters());
    if (tn.timedOut != null || tn.outcome() == Errno.ETIMEDOUT.status()) {
      tally.timeouts++;
    } else if (tn.outcome() != 0) {
      tally.errors++;
    }
    if (tn.type != null && tn.type.isHello()) {
      return;
    }
    tally.transfers++;
    if (tn.freed == null) {
      tally.unfinished++;
      return;
    }
    BigDecimal seconds = Time.seconds(tn.last.time() - tn.first.time());
    if (tally.slowest.size() < SLOWEST_KEPT
        || seconds.compareTo(tally.slowest.get(SLOWEST_KEPT - 1).seconds()) > 0) {
      tally.slowest.add(new Completion(seconds, tn.noun(), tn.outcome(), tn.first.place()));
      tally.slowest.sort(Comparator.comparing(Completion::seconds).reversed());
      tally
          .slowest
          .subList(Math.min(SLOWEST_KEPT, tally.slowest.size()), tally.slowest.size())
          .clear();
    }
  }

  /** The most troubled come first. */
  List<PeerSummary> summaries() {
    return tallies.entrySet().stream()
        .map(entry -> summary(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparingLong((PeerSummary each) -> -each.timeouts() - each.errors())
                .thenComparing(PeerSummary::node)
                .thenComparing(PeerSummary::peer))
        .toList();
  }

  private static PeerSummary summary(Pair pair, Counters tally) {
    return new PeerSummary(
        pair.node().toString(),
        pair.peer().toString(),
        tally.transfers,
        tally.timeouts,
        tally.errors,
        tally.unfinished,
        List.copyOf(tally.slowest));
  }
}
