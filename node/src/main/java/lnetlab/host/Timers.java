package lnetlab.host;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import lnetlab.core.state.Hasher;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.state.Summarised;
import lnetlab.core.time.Time;

/**
 * The timers of one interface's parts, by key. Nearly all are cancelled, so they are not events.
 */
final class Timers implements State, Summarised {
  /** One more than each timer's time, so that 0 is none. */
  @NotHashed("the summary has them relative to now")
  private long[] times = new long[0];

  void set(int key, long time) {
    if (key >= times.length) {
      times = Arrays.copyOf(times, Math.max(key + 1, 2 * times.length));
    }
    times[key] = time == Time.NEVER ? 0 : time + 1;
  }

  long earliest() {
    long earliest = Time.NEVER;
    for (long time : times) {
      earliest = time == 0 ? earliest : Math.min(earliest, time - 1);
    }
    return earliest;
  }

  /** Clears those that are due, and gives their keys. */
  int[] takeDue(long now) {
    IntArrayList due = new IntArrayList();
    for (int key = 0; key < times.length; key++) {
      if (times[key] != 0 && times[key] - 1 <= now) {
        times[key] = 0;
        due.add(key);
      }
    }
    return due.toIntArray();
  }

  @Override
  public void summarise(Hasher hasher) {
    for (int key = 0; key < times.length; key++) {
      if (times[key] != 0) {
        hasher.add(key).addExpiry(times[key] - 1);
      }
    }
  }
}
