package lnetlab.check;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.core.history.History;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.kernel.Health;
import lnetlab.result.SinkData;
import org.jspecify.annotations.Nullable;

/** What the checker knows of operations. It forgets a repeated one once that has ended. */
public final class Operations implements State {
  /**
   * An operation so far.
   *
   * @param promisesData whether success means that its data arrived
   * @param explained whether a violation already accounts for its missing data
   * @param stranger the node that its GET reached by mistake, or {@link History#NO_NODE}
   * @param health null until it ends
   */
  public record Entry(
      OpId op,
      int initiator,
      @NotHashed("no check reads it") long started,
      int size,
      boolean promisesData,
      SinkData data,
      boolean explained,
      int stranger,
      int status,
      @Nullable Health health) {
    Entry holding(SinkData newData, boolean nowExplained) {
      return new Entry(
          op,
          initiator,
          started,
          size,
          promisesData,
          newData,
          explained || nowExplained,
          stranger,
          status,
          health);
    }

    Entry answeredBy(int node) {
      return new Entry(
          op, initiator, started, size, promisesData, data, explained, node, status, health);
    }
  }

  private final Long2ObjectOpenHashMap<Entry> open;
  private final Map<OpId, Entry> closed;

  Operations() {
    open = new Long2ObjectOpenHashMap<>(4);
    closed = new TreeMap<>();
  }

  public @Nullable Entry find(OpId op) {
    Entry state = open.get(op.bits());
    return state != null ? state : closed.get(op);
  }

  public boolean anyOpen() {
    return !open.isEmpty();
  }

  boolean isOpen(OpId op) {
    return open.containsKey(op.bits());
  }

  void start(OpFact.OpStarted started, int node, long time) {

    open.put(
        started.op().bits(),
        new Entry(
            started.op(),
            node,
            time,
            started.size(),
            started.promisesData(),
            SinkData.UNTOUCHED,
            false,
            History.NO_NODE,
            0,
            null));
  }

  void fill(OpId op, SinkData data, boolean explained) {
    Entry state = open.get(op.bits());
    if (state != null) {
      open.put(op.bits(), state.holding(data, explained));
    } else {
      closed.computeIfPresent(op, (unused, old) -> old.holding(data, explained));
    }
  }

  void answerFrom(OpId op, int stranger) {
    open.computeIfPresent(op.bits(), (unused, state) -> state.answeredBy(stranger));
  }

  Entry end(OpFact.OpEnded ended, boolean listed) {
    Entry state = open.remove(ended.op().bits());
    if (listed) {
      closed.put(
          ended.op(),
          new Entry(
              state.op(),
              state.initiator(),
              state.started(),
              state.size(),
              state.promisesData(),
              state.data(),
              state.explained(),
              state.stranger(),
              ended.status(),
              ended.health()));
    }
    return state;
  }

  /** The operations of a node that lost its power never end. */
  void abandon(int node, Predicate<OpId> listed) {
    for (Entry state : openOn(node)) {
      open.remove(state.op().bits());
      if (listed.test(state.op())) {
        closed.put(state.op(), state);
      }
    }
  }

  /** In no order. */
  public Stream<Entry> allOpen() {
    return open.values().stream();
  }

  public List<Entry> openOn(int node) {
    return open.isEmpty()
        ? List.of()
        : allOpen()
            .filter(state -> state.initiator() == node)
            .sorted(Comparator.comparing(Entry::op))
            .toList();
  }
}
