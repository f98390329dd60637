package lnetlab.lnd.connected;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.TreeMap;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;

/** When each neighbour next wants a look at its deadlines. One timer stands for the earliest. */
final class Checks implements State {
  private record Due(long time, long neighbour) implements Comparable<Due> {
    @Override
    public int compareTo(Due other) {
      return time != other.time
          ? Long.compare(time, other.time)
          : Long.compare(neighbour, other.neighbour);
    }
  }

  @NotHashed("it follows from the neighbours' deadlines")
  private final TreeMap<Due, Due> byTime = new TreeMap<>();

  @NotHashed("it follows from the neighbours' deadlines")
  private final Long2ObjectOpenHashMap<Due> byNeighbour = new Long2ObjectOpenHashMap<>(2);

  void set(long neighbour, long time, LndContext context) {
    Due old = byNeighbour.get(neighbour);
    if (time == (old == null ? Time.NEVER : old.time())) {
      return;
    }
    long before = earliest();
    if (old != null) {
      byTime.remove(old);
      byNeighbour.remove(neighbour);
    }
    if (time != Time.NEVER) {
      Due due = new Due(time, neighbour);
      byTime.put(due, due);
      byNeighbour.put(neighbour, due);
    }
    if (earliest() != before) {
      arm(context);
    }
  }

  void arm(LndContext context) {
    context.node().setTimer(0, Math.max(context.now(), earliest()));
  }

  long[] due(long now) {
    return byTime.headMap(new Due(now, Long.MAX_VALUE)).keySet().stream()
        .mapToLong(Due::neighbour)
        .toArray();
  }

  private long earliest() {
    return byTime.isEmpty() ? Time.NEVER : byTime.firstKey().time();
  }
}
