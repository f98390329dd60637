package lnetlab.result;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a sweep. It has the shape of {@code sweep.json}, and times are in seconds.
 *
 * @param seeds such as {@code 1-200}
 * @param complete false if it was interrupted, and so lacks runs
 * @param cells one for each combination of settings, with the last path changing fastest
 * @param assumptions the assumed figures of the hardware that results were seen to hang on
 */
public record SweepResult(
    int version,
    String scenario,
    String seeds,
    Boolean complete,
    List<Cell> cells,
    List<Assumption> assumptions,
    List<String> warnings) {
  /** The version of the format. */
  public static final int FORMAT = 1;

  /** A sweep that was stored without that key was whole. */
  public SweepResult {
    complete = Objects.requireNonNullElse(complete, true);
  }

  /**
   * All the runs with one combination of settings.
   *
   * @param settings each varied path, with its value as it was given
   * @param violated how many runs had a violation
   * @param unexpected how many runs were not as expected, or null if {@code expect} was off
   * @param impact the worst of its runs
   * @param failed how many operations failed
   * @param unfinished how many started and never ended
   * @param errors how many of those failed with each status
   * @param violations how many runs had each kind
   * @param latency of all the operations of all the runs
   * @param failingSeeds the ten lowest of the seeds that fail the sweep
   * @param worst null only in a shard that had no run of this cell
   */
  public record Cell(
      Map<String, String> settings,
      long runs,
      long violated,
      @Nullable Long unexpected,
      Impact impact,
      long operations,
      long failed,
      long unfinished,
      long evictions,
      long rpcTimeouts,
      Map<String, Long> errors,
      Map<String, Long> violations,
      Latency latency,
      BigDecimal longestStall,
      Spreads spread,
      List<Long> failingSeeds,
      @Nullable Worst worst) {
    /** A cell that was stored without its impact has what its figures show. */
    public Cell {
      impact = Impact.of(failed + unfinished + evictions, latency.max());
    }

    /** Whether all its runs were as expected or, with {@code expect} off, safe. */
    public boolean passed() {
      return failingSeeds.isEmpty();
    }
  }

  /**
   * How the figures of single runs differ from seed to seed.
   *
   * @param longestWait null only if the runs were stored before it existed
   */
  public record Spreads(
      Spread failed, Spread p99, Spread longestStall, @Nullable Spread longestWait) {}

  /** The least, the quartiles and the most. */
  public record Spread(
      BigDecimal min, BigDecimal q1, BigDecimal median, BigDecimal q3, BigDecimal max) {}

  /**
   * A cell's worst run.
   *
   * @param scenario a file that repeats it, or null from the Java API, which writes no files
   * @param outcome how it went, in a few words
   */
  public record Worst(long seed, @Nullable String scenario, String outcome) {}

  /** A setting that stands for the hardware, and the evidence that results hang on it. */
  public record Assumption(String path, String message) {}

  /** Whether {@code lnetlab sweep} would exit with 0. */
  public boolean passed() {
    return complete && cells.stream().allMatch(Cell::passed);
  }
}
