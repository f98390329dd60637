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

/** Counts, for each node and each of its peers, what became of the transactions between them. */
public final class Peers {
  private static final int SLOWEST_KEPT = 3;

  /** A transaction that ran from {@code line} to its end in that many seconds. */
  public record Completion(BigDecimal seconds, String what, int status, String line) {}

  /**
   * One node's dealings with one peer, in either role. Hellos count only if they fail.
   *
   * @param errors the transactions that failed other than by timing out
   * @param unfinished those whose end the log lacks
   */
  public record Summary(
      String node,
      String peer,
      long transfers,
      long timeouts,
      long errors,
      long unfinished,
      List<Completion> slowest) {}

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
  List<Summary> summaries() {
    return tallies.entrySet().stream()
        .map(entry -> summary(entry.getKey(), entry.getValue()))
        .sorted(
            Comparator.comparingLong((Summary each) -> -each.timeouts() - each.errors())
                .thenComparing(Summary::node)
                .thenComparing(Summary::peer))
        .toList();
  }

  private static Summary summary(Pair pair, Counters tally) {
    return new Summary(
        pair.node().toString(),
        pair.peer().toString(),
        tally.transfers,
        tally.timeouts,
        tally.errors,
        tally.unfinished,
        List.copyOf(tally.slowest));
  }
}
