package lnetlab.check;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import lnetlab.hash.Draw;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;
import lnetlab.kernel.Health;
import lnetlab.packet.OpId;
import lnetlab.result.SinkData;
import lnetlab.workload.OpFact;
import lnetlab.workload.OpKind;
import org.jspecify.annotations.Nullable;

/** What the checker knows of operations. It forgets a repeated one once that has ended. */
public final class Operations implements Hashable {
  /**
   * An operation so far.
   *
   * @param promisesData whether success means that its data arrived
   * @param explained whether a violation already accounts for its missing data
   * @param health null until it ends
   */
  public record State(
      OpId op,
      int initiator,
      long started,
      int size,
      boolean promisesData,
      SinkData data,
      boolean explained,
      int status,
      @Nullable Health health) {
    State holding(SinkData newData, boolean nowExplained) {
      return new State(
          op,
          initiator,
          started,
          size,
          promisesData,
          newData,
          explained || nowExplained,
          status,
          health);
    }
  }

  private final Long2ObjectOpenHashMap<State> open;
  private final Map<OpId, State> closed;

  Operations() {
    open = new Long2ObjectOpenHashMap<>(4);
    closed = new TreeMap<>();
  }

  /** A copy for a search, which lists no operations, and so needs none that have ended. */
  Operations(Operations original) {
    open = original.open.clone();
    closed = new TreeMap<>();
  }

  public @Nullable State find(OpId op) {
    State state = open.get(op.bits());
    return state != null ? state : closed.get(op);
  }

  boolean isOpen(OpId op) {
    return open.containsKey(op.bits());
  }

  void start(OpFact.OpStarted started, int node, long time) {
    boolean promisesData = started.kind() != OpKind.PUT || started.ack();
    open.put(
        started.op().bits(),
        new State(
            started.op(),
            node,
            time,
            started.size(),
            promisesData,
            SinkData.UNTOUCHED,
            false,
            0,
            null));
  }

  void fill(OpId op, SinkData data, boolean explained) {
    State state = open.get(op.bits());
    if (state != null) {
      open.put(op.bits(), state.holding(data, explained));
    } else {
      closed.computeIfPresent(op, (unused, old) -> old.holding(data, explained));
    }
  }

  State end(OpFact.OpEnded ended, boolean listed) {
    State state = open.remove(ended.op().bits());
    if (listed) {
      closed.put(
          ended.op(),
          new State(
              state.op(),
              state.initiator(),
              state.started(),
              state.size(),
              state.promisesData(),
              state.data(),
              state.explained(),
              ended.status(),
              ended.health()));
    }
    return state;
  }

  /** The operations of a node that lost its power never end. */
  void abandon(int node, Predicate<OpId> listed) {
    for (State state : openOn(node)) {
      open.remove(state.op().bits());
      if (listed.test(state.op())) {
        closed.put(state.op(), state);
      }
    }
  }

  List<State> openOn(int node) {
    return open.values().stream()
        .filter(state -> state.initiator() == node)
        .sorted(Comparator.comparing(State::op))
        .toList();
  }

  @Override
  public void hashInto(Hasher hasher) {
    // A sum, so that the map's order does not matter.
    long sum = 0;
    for (State state : open.values()) {
      sum += Draw.mix(state.op().bits() * 4 + state.data().ordinal());
    }
    hasher.add(sum);
  }
}
