package lnetlab.rpc;

import java.util.Arrays;
import lnetlab.core.state.PointInTime;
import lnetlab.core.state.State;
import lnetlab.core.time.Time;

/**
 * The largest of the recent samples of some time, in seconds. Old ones go only when a new one
 * comes.
 */
final class AdaptiveTimeout implements State {
  private static final int BINS = 4;

  /** The newest first. */
  private final int[] bins = new int[BINS];

  @PointInTime private long newestBegan = Time.NEVER;

  int get(FileSettings settings) {
    int most = 1;
    for (int bin : bins) {
      most = Math.max(most, bin);
    }
    return settings.bounded(most);
  }

  void measure(int sample, long second, FileSettings settings) {
    // One that could not raise the estimate matters only while there is something to forget.
    if (sample <= 0 || (newestBegan == Time.NEVER && sample <= settings.bounded(1))) {
      return;
    }
    long width = Math.max(1, settings.get(FileParameter.AT_HISTORY) / BINS) * Time.SECOND;
    newestBegan = Math.min(newestBegan, second);
    long passed = (second - newestBegan) / width;
    int shift = (int) Math.min(BINS, passed);
    System.arraycopy(bins, 0, bins, shift, BINS - shift);
    Arrays.fill(bins, 0, shift, 0);
    newestBegan += passed * width;
    bins[0] = Math.max(bins[0], sample);
  }

  void reset() {
    Arrays.fill(bins, 0);
    newestBegan = Time.NEVER;
  }
}
