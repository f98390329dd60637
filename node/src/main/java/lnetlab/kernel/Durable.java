package lnetlab.kernel;

import java.util.Arrays;
import lnetlab.core.state.State;

/**
 * The numbers that outlive a power-off: each stream's position and each fault's tally. An engine
 * keeps them outside the node. Their places interleave, so that a live run can add to either list.
 */
public final class Durable implements State {
  public static final int PROCESSES_STARTED = 0;

  /** The value of {@code fail_loc}, its count of hits, and how often it has drawn lots. */
  public static final int FAIL_LOC = 1;

  public static final int FAIL_LOC_HITS = 2;
  public static final int FAIL_LOC_DRAWS = 3;

  private long[] values;

  public Durable(long[] values) {
    this.values = values.clone();
  }

  public static int streamPosition(int stream) {
    return 3 * stream + 4;
  }

  public static int streamNextDue(int stream) {
    return 3 * stream + 5;
  }

  public static int faultTally(int fault) {
    return 3 * fault + 6;
  }

  public long get(int place) {
    return place < values.length ? values[place] : 0;
  }

  public void set(int place, long value) {
    if (place >= values.length) {
      values = Arrays.copyOf(values, Math.max(place + 1, 2 * values.length));
    }
    values[place] = value;
  }

  public long[] values() {
    return values.clone();
  }
}
