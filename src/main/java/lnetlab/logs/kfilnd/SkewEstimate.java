package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.core.address.Nid;
import lnetlab.kfilnd.TnEvent;
import lnetlab.kfilnd.TnState;

/**
 * Estimates how far the nodes' clocks are apart. A packet arrives between its post and its
 * completion at the sender. The skew of two nodes is the shift under which most arrivals do.
 */
final class SkewEstimate {
  private static final int MOST_TIMES = 6_000_000;
  private static final int MOST_POSTS_OPEN = 100_000;

  /** The requests or the responses that go one way. */
  private record Flow(Nid from, Nid to, boolean responses) {}

  private record Post(Nid node, String id) {}

  private static final class Times {
    final LongStream.Builder posted = LongStream.builder();
    final LongStream.Builder completed = LongStream.builder();
    final LongStream.Builder arrived = LongStream.builder();

    ClockShift.Traffic toTraffic(boolean forward) {
      return new ClockShift.Traffic(
          forward,
          posted.build().toArray(),
          completed.build().toArray(),
          arrived.build().toArray());
    }
  }

  private final Map<Post, Long> open = new HashMap<>();
  private final Map<Flow, Times> flows = new HashMap<>();
  private final Set<Nid> logging = new HashSet<>();
  private final Map<Nid, Integer> responsesTaken = new HashMap<>();
  private int kept;

  void take(long time, Statement statement) {
    Statement.Subject subject = statement.subject();
    Nid peer = subject == null ? null : subject.peer();
    if (subject == null
        || peer == null
        || kept > MOST_TIMES
        || !(statement.detail() instanceof Statement.Handling step)) {
      return;
    }
    logging.add(subject.local());
    Post post = new Post(subject.local(), subject.id());
    switch (step.event()) {
      case INIT_IMMEDIATE, INIT_BULK, TX_HELLO, INIT_TAG_RMA, SKIP_TAG_RMA -> begin(post, time);
      case TX_OK, TAG_TX_OK -> {
        Long posted = open.remove(post);
        // A packet that the fabric held may have arrived at any time in between.
        if (posted != null && posted <= time && time - posted <= Pairing.SLACK) {
          Times times = timesOf(subject.local(), peer, step.event() == TnEvent.TAG_TX_OK);
          times.posted.add(posted);
          times.completed.add(time);
        }
      }
      case RX_OK, RX_HELLO -> {
        if (step.state() == TnState.IDLE) {
          timesOf(peer, subject.local(), false).arrived.add(time);
        }
        // A hello's response is posted with no event of its own.
        if (step.event() == TnEvent.RX_HELLO) {
          begin(post, time);
        }
      }
      case TAG_RX_OK -> {
        timesOf(peer, subject.local(), true).arrived.add(time);
        responsesTaken.merge(subject.local(), 1, Integer::sum);
      }
      default -> {}
    }
  }

  private void begin(Post post, long time) {
    if (open.size() > MOST_POSTS_OPEN) {
      open.clear();
    }
    open.put(post, time);
  }

  private Times timesOf(Nid from, Nid to, boolean responses) {
    kept++;
    return flows.computeIfAbsent(new Flow(from, to, responses), unused -> new Times());
  }

  /**
   * How far each clock is ahead of the first of those that it is linked with, unless that is 0. The
   * first is the one that took most responses, which is usually a server's.
   */
  Map<Nid, Long> skews() {
    Map<Nid, Set<Nid>> neighbours = new TreeMap<>();
    for (Flow flow : flows.keySet()) {
      if (logging.contains(flow.from()) && logging.contains(flow.to())) {
        neighbours.computeIfAbsent(flow.from(), unused -> new TreeSet<>()).add(flow.to());
        neighbours.computeIfAbsent(flow.to(), unused -> new TreeSet<>()).add(flow.from());
      }
    }
    Map<Nid, Long> skews = new HashMap<>();
    neighbours.keySet().stream()
        .sorted(Comparator.comparingInt(nid -> -responsesTaken.getOrDefault(nid, 0)))
        .forEach(first -> spreadFrom(first, neighbours, skews));
    skews.values().removeIf(skew -> skew == 0);
    return skews;
  }

  private void spreadFrom(Nid first, Map<Nid, Set<Nid>> neighbours, Map<Nid, Long> skews) {
    Deque<Nid> reached = new ArrayDeque<>();
    if (skews.putIfAbsent(first, 0L) == null) {
      reached.add(first);
    }
    while (!reached.isEmpty()) {
      Nid known = reached.remove();
      for (Nid other : requireNonNull(neighbours.get(known))) {
        if (!skews.containsKey(other)) {
          skews.put(other, requireNonNull(skews.get(known)) + ClockShift.of(between(known, other)));
          reached.add(other);
        }
      }
    }
  }

  private List<ClockShift.Traffic> between(Nid known, Nid other) {
    return Stream.of(
            new Flow(known, other, false),
            new Flow(known, other, true),
            new Flow(other, known, false),
            new Flow(other, known, true))
        .filter(flows::containsKey)
        .map(flow -> requireNonNull(flows.get(flow)).toTraffic(flow.from().equals(known)))
        .toList();
  }
}
