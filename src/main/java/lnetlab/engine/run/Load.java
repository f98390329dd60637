package lnetlab.engine.run;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Throughput and latency over a whole run, in a fixed amount of memory. */
public final class Load {
  private static final int SLICES = 256;

  /** The operations that ended within one slice of time. */
  public record Slice(long succeeded, long failed, long bytes, long worstLatency) {}

  private final Distribution latencies = new Distribution();
  private final long[] succeeded = new long[SLICES];
  private final long[] failed = new long[SLICES];
  private final long[] bytes = new long[SLICES];
  private final long[] worst = new long[SLICES];
  private int sliceShift = 10;
  private int used;

  void add(long ended, long latency, int size, boolean ok) {
    while (ended >> sliceShift >= SLICES) {
      widen();
    }
    int slice = (int) (ended >> sliceShift);
    used = Math.max(used, slice + 1);
    (ok ? succeeded : failed)[slice]++;
    bytes[slice] += ok ? size : 0;
    worst[slice] = Math.max(worst[slice], latency);
    latencies.add(latency);
  }

  private void widen() {
    sliceShift++;
    used = (used + 1) / 2;
    for (long[] series : List.of(succeeded, failed, bytes, worst)) {
      for (int i = 0; i < SLICES / 2; i++) {
        series[i] =
            series == worst
                ? Math.max(series[2 * i], series[2 * i + 1])
                : series[2 * i] + series[2 * i + 1];
      }
      Arrays.fill(series, SLICES / 2, SLICES, 0);
    }
  }

  public long sliceWidth() {
    return 1L << sliceShift;
  }

  /** The slices from time 0 to the last operation's end. */
  public List<Slice> slices() {
    return IntStream.range(0, used)
        .mapToObj(i -> new Slice(succeeded[i], failed[i], bytes[i], worst[i]))
        .toList();
  }

  public Distribution latencies() {
    return latencies;
  }
}
