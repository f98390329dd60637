package lnetlab.lnd.connected;

import java.util.Arrays;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;

/**
 * The times at which neighbours want a look at their deadlines. One timer stands for the earliest.
 * Nearly every message moves one, but most fall on the few seconds at which the scan comes round,
 * so this only counts how many have each time.
 */
final class Checks implements State {
  /** In rising order. */
  private long[] times = new long[2];

  private int[] counts = new int[2];
  private int size;

  /** Takes note of when the neighbour next wants one. */
  void update(PeerConnection neighbour, LndContext context) {
    long old = neighbour.plannedCheck();
    long time = neighbour.planCheck(context);
    if (time != old) {
      long before = earliest();
      count(old, -1);
      count(time, 1);
      if (earliest() != before) {
        arm(context);
      }
    }
  }

  private void count(long time, int more) {
    if (time == Time.NEVER) {
      return;
    }
    int index = Arrays.binarySearch(times, 0, size, time);
    if (index < 0) {
      index = -index - 1;
      if (size == times.length) {
        times = Arrays.copyOf(times, 2 * size);
        counts = Arrays.copyOf(counts, 2 * size);
      }
      move(index, index + 1);
      times[index] = time;
      counts[index] = 0;
    }
    counts[index] += more;
    if (counts[index] == 0) {
      move(index + 1, index);
    }
  }

  private void move(int from, int to) {
    if (from < size) {
      System.arraycopy(times, from, times, to, size - from);
      System.arraycopy(counts, from, counts, to, size - from);
    }
    size += to - from;
  }

  void arm(LndContext context) {
    context.node().setTimer(0, Math.max(context.now(), earliest()));
  }

  private long earliest() {
    return size == 0 ? Time.NEVER : times[0];
  }
}
