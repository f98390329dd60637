package lnetlab.engine.run;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.time.Time;

/** Throughput and latency over a whole run, in a fixed amount of memory. */
public final class Load {
  private static final int SLICES = 256;

  /**
   * One slice of time. The operations count in the slice in which they ended.
   *
   * @param worstLatency of those that were under way in it
   * @param waiting how many of those took a second or more
   */
  public record Slice(long succeeded, long failed, long bytes, long worstLatency, long waiting) {}

  private final Distribution latencies = new Distribution();
  private final long[] succeeded = new long[SLICES];
  private final long[] failed = new long[SLICES];
  private final long[] bytes = new long[SLICES];
  private final long[] worst = new long[SLICES];
  private final long[] slowStarts = new long[SLICES];
  private final long[] slowEnds = new long[SLICES];
  private int sliceShift = 10;
  private int used;

  void add(long ended, long latency, int size, boolean ok) {
    int slice = addWait(ended, latency);
    (ok ? succeeded : failed)[slice]++;
    bytes[slice] += ok ? size : 0;
  }

  /** Takes an operation's wait, whether or not it has ended, and gives the slice of that time. */
  int addWait(long until, long latency) {
    while (until >> sliceShift >= SLICES) {
      widen();
    }
    int first = (int) ((until - latency) >> sliceShift);
    int last = (int) (until >> sliceShift);
    used = Math.max(used, last + 1);
    for (int slice = first; slice <= last; slice++) {
      worst[slice] = Math.max(worst[slice], latency);
    }
    if (latency >= Time.SECOND) {
      slowStarts[first]++;
      slowEnds[last]++;
    }
    latencies.add(latency);
    return last;
  }

  /**
   * A copy that reaches to the present, with the wait of the oldest operation that is still under
   * way.
   */
  public Load upTo(long now, long oldestStart) {
    Load copy = new Load();
    IntStream.range(0, series().size())
        .forEach(i -> System.arraycopy(series().get(i), 0, copy.series().get(i), 0, SLICES));
    copy.sliceShift = sliceShift;
    copy.used = used;
    copy.addWait(now, now - oldestStart);
    return copy;
  }

  private List<long[]> series() {
    return List.of(succeeded, failed, bytes, worst, slowStarts, slowEnds);
  }

  private void widen() {
    sliceShift++;
    used = (used + 1) / 2;
    for (long[] series : series()) {
      for (int i = 0; i < SLICES / 2; i++) {
        series[i] =
            series == worst
                ? Math.max(series[2 * i], series[2 * i + 1])
                : series[2 * i] + series[2 * i + 1];
      }
      Arrays.fill(series, SLICES / 2, SLICES, 0);
    }
  }

  /** The width of a slice, if there are to be no more than so many. */
  public long sliceWidth(int most) {
    return (long) joined(most) << sliceShift;
  }

  private int joined(int most) {
    return Math.max(1, (used + most - 1) / most);
  }

  /** Those slices, from time 0 to the last operation's end. */
  public List<Slice> slices(int most) {
    List<Slice> slices = new ArrayList<>();
    for (int from = 0; from < used; from += joined(most)) {
      int to = Math.min(used, from + joined(most));
      slices.add(
          new Slice(
              sum(succeeded, from, to),
              sum(failed, from, to),
              sum(bytes, from, to),
              Arrays.stream(worst, from, to).max().orElseThrow(),
              sum(slowStarts, 0, to) - sum(slowEnds, 0, from)));
    }
    return slices;
  }

  private static long sum(long[] series, int from, int to) {
    return Arrays.stream(series, from, to).sum();
  }

  public Distribution latencies() {
    return latencies;
  }
}
