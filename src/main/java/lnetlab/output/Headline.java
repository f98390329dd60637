package lnetlab.output;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;

/** Both halves of an answer in plain words: whether data was harmed, and what jobs saw. */
public final class Headline {
  /** What became of some operations. The wait is in seconds. */
  public record Work(
      long operations, long failed, long unfinished, long evictions, BigDecimal longestWait) {
    public static final Work NONE = new Work(0, 0, 0, 0, BigDecimal.ZERO);

    public static Work of(Result.Totals totals, long evictions, BigDecimal longestWait) {
      return new Work(
          totals.operations(), totals.failed(), totals.unfinished(), evictions, longestWait);
    }

    public Work plus(Work other) {
      return new Work(
          operations + other.operations,
          failed + other.failed,
          unfinished + other.unfinished,
          evictions + other.evictions,
          longestWait.max(other.longestWait));
    }

    /** That of the operations alone. */
    Impact impact() {
      return Impact.of(failed + unfinished, longestWait);
    }
  }

  private Headline() {}

  /** Such as {@code no data harmed, but 29 of 30 operations failed}. */
  public static String of(Result result) {
    return of(
        result.kinds(),
        Work.of(
            result.totals(),
            result.count(Counter.EVICTIONS),
            requireNonNull(result.latency()).max()));
  }

  public static String of(List<ViolationKind> kinds, Work work) {
    return joined(
        kinds.isEmpty()
            ? "no data harmed"
            : "VIOLATED (%s), with %s".formatted(Names.list(kinds), harm(kinds)),
        kinds.isEmpty(),
        work);
  }

  /** The same for many runs, of which some had violations of these kinds. */
  public static String ofRuns(
      long runs, long violated, Collection<ViolationKind> kinds, Work work) {
    String all = Names.count(runs, "run");
    return joined(
        violated == 0
            ? "no data harmed in " + all
            : "%s of %s VIOLATED, with %s".formatted(Names.number(violated), all, harm(kinds)),
        violated == 0,
        work);
  }

  private static String joined(String harm, boolean safe, Work work) {
    boolean unhurt = work.impact() == Impact.NONE;
    if (work.evictions() == 0) {
      return harm + (safe == unhurt ? ", and " : ", but ") + words(work);
    }
    return harm
        + (safe ? ", but " : ", and ")
        + (work.evictions() == 1
            ? "a client was evicted"
            : "there were " + Names.count(work.evictions(), "eviction"))
        + (unhurt ? ", though " : " and ")
        + words(work);
  }

  /** A corruption is worse than the misdelivery that leads to it. */
  private static String harm(Collection<ViolationKind> kinds) {
    return switch (kinds.contains(ViolationKind.CORRUPTION)
        ? ViolationKind.CORRUPTION
        : Collections.min(kinds)) {
      case CORRUPTION, STALE_DMA, STALE_READ -> "data harmed";
      case MISDELIVERY -> "a message misdelivered";
      case LBUG -> "a node halted";
      case HANG -> "work that never ends";
      case LEAK -> "resources leaked";
      case SEGFAULT -> "a thread killed";
      case UNRECOVERED -> "a working path left out of use";
      case REGRESSION -> "an operation worse off than on the baseline";
    };
  }

  private static String words(Work work) {
    String all = Names.count(work.operations(), "operation");
    return switch (work.impact()) {
      case NONE ->
          work.operations() == 0
              ? "no operation ran"
              : (work.operations() == 1
                      ? "the one operation"
                      : work.operations() == 2 ? "both operations" : "all " + all)
                  + " succeeded within a second";
      case DELAYED ->
          "operations were delayed by up to "
              + Units.formatTime(work.longestWait().round(new MathContext(3)));
      case FAILED ->
          work.failed() == 0
              ? "%s of %s never ended".formatted(Names.number(work.unfinished()), all)
              : "%s of %s failed%s"
                  .formatted(
                      Names.number(work.failed()),
                      all,
                      work.unfinished() == 0
                          ? ""
                          : " and " + Names.number(work.unfinished()) + " never ended");
    };
  }
}
