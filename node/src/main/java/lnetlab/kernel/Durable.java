package lnetlab.kernel;

import java.util.Arrays;
import lnetlab.hash.Hashable;
import lnetlab.hash.Hasher;

/**
 * The numbers that outlive a power-off: each stream's position and each fault's tally. An engine
 * keeps them outside the node. Their places interleave, so that a live run can add to either list.
 */
public final class Durable implements Hashable {
  public static final int PROCESSES_STARTED = 0;

  private long[] values;

  public Durable(long[] values) {
    this.values = values.clone();
  }

  public static int streamPosition(int stream) {
    return 3 * stream + 1;
  }

  public static int streamNextDue(int stream) {
    return 3 * stream + 2;
  }

  public static int faultTally(int fault) {
    return 3 * fault + 3;
  }

  public long get(int place) {
    return place < values.length ? values[place] : 0;
  }

  public void set(int place, long value) {
    if (place >= values.length) {
      values = Arrays.copyOf(values, place + 1);
    }
    values[place] = value;
  }

  public long[] values() {
    return values.clone();
  }

  public Durable copy() {
    return new Durable(values);
  }

  @Override
  public void hashInto(Hasher hasher) {
    for (int place = 0; place < values.length; place++) {
      if (values[place] != 0) {
        hasher.add(place).add(values[place]);
      }
    }
  }
}
