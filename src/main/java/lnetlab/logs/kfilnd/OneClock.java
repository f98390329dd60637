package lnetlab.logs.kfilnd;

import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import lnetlab.core.address.Nid;
import lnetlab.logs.LogLine;

/**
 * Takes the skews off lines that come in the order of their logged times, and keeps them in order.
 */
final class OneClock {
  /** Past this a line goes on early. Each node's own lines still keep their order. */
  private static final int MOST_HELD = 50_000;

  private record Held(LogLine line, Statement statement, long sequence) {}

  private final Map<Nid, Long> skews;
  private final long furthestAhead;
  private final BiConsumer<LogLine, Statement> sink;
  private final PriorityQueue<Held> held =
      new PriorityQueue<>(
          Comparator.comparingLong((Held each) -> each.line().time())
              .thenComparingLong(Held::sequence));
  private long taken;

  OneClock(Map<Nid, Long> skews, BiConsumer<LogLine, Statement> sink) {
    this.skews = skews;
    this.sink = sink;
    furthestAhead = skews.values().stream().reduce(0L, Math::max);
  }

  void take(LogLine line, Statement statement) {
    held.add(
        new Held(line.earlierBy(skews.getOrDefault(statement.node(), 0L)), statement, taken++));
    while (!held.isEmpty()
        && (held.size() > MOST_HELD
            || held.element().line().time() <= line.time() - furthestAhead)) {
      passOn();
    }
  }

  void finish() {
    while (!held.isEmpty()) {
      passOn();
    }
  }

  private void passOn() {
    Held next = held.remove();
    sink.accept(next.line(), next.statement());
  }
}
