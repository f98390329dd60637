package lnetlab.whatif;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import lnetlab.engine.run.Outcome;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.rpc.FileParameter;
import lnetlab.scenario.Overrides;

/**
 * Finds the setting with which an eviction would not have happened, by playing the run again with
 * longer timers.
 */
public final class EvictionRemedies {
  private static final int MOST_DOUBLINGS = 4;
  private static final int MOST_SEARCHES = 3;

  private EvictionRemedies() {}

  /** The run's evictions, each with its setting if one was found. */
  public static List<Result.Eviction> of(Outcome outcome) {
    Variants variants = new Variants(outcome);
    List<Result.Eviction> all = new ArrayList<>(outcome.result().evictions());
    int searches = 0;
    for (int i = 0; i < all.size() && searches < MOST_SEARCHES; i++) {
      Result.Eviction eviction = all.get(i);
      if (eviction.preventedBy() == null && !isOfDeadClient(eviction, outcome.result())) {
        searches++;
        for (String setting : settingsFor(eviction)) {
          Optional<Result> replay =
              variants.affords(1)
                  ? variants
                      .run(
                          outcome
                              .scenario()
                              .with(
                                  new Overrides(
                                      null, List.of(), List.of(), null, List.of(setting))))
                      .map(Outcome::result)
                  : Optional.empty();
          if (replay.isPresent() && spares(eviction, replay.get(), outcome.result())) {
            all.replaceAll(
                each ->
                    each.preventedBy() == null
                            && each.cause().equals(eviction.cause())
                            && spares(each, replay.get(), outcome.result())
                        ? each.withRemedy(setting)
                        : each);
            break;
          }
        }
      }
    }
    return List.copyOf(all);
  }

  /** Whether the client that it struck had lost its power, and so could never have come back. */
  public static boolean isOfDeadClient(Result.Eviction eviction, Result result) {
    BigDecimal from = eviction.cause().equals("ping") ? eviction.since() : BigDecimal.ZERO;
    return result.historyOf(eviction).stream()
        .anyMatch(
            each ->
                each.state().equals(Result.ImportChange.CLOSED)
                    && each.at().compareTo(from) >= 0
                    && each.at().compareTo(eviction.at()) <= 0);
  }

  /** Before LU-18878, only {@code timeout} lengthens the wait for a ping. */
  private static List<String> settingsFor(Result.Eviction eviction) {
    List<FileParameter> parameters =
        switch (eviction.cause()) {
          case "ping" -> List.of(FileParameter.LDLM_ENQUEUE_MIN, FileParameter.TIMEOUT);
          case "lock-callback" -> List.of(FileParameter.LDLM_ENQUEUE_MIN);
          default -> List.of(FileParameter.RECOVERY_TIME_SOFT);
        };
    int start = Math.max(1, (eviction.seconds() + 9) / 10) * 10;
    return parameters.stream()
        .flatMap(
            parameter ->
                IntStream.rangeClosed(parameter == FileParameter.TIMEOUT ? 0 : 1, MOST_DOUBLINGS)
                    .mapToObj(
                        doublings ->
                            "files." + parameter + "=" + ((long) start << doublings) + "s"))
        .toList();
  }

  /**
   * A replay that ends with the client still cut off, or with another left waiting, has only put it
   * off.
   */
  private static boolean spares(Result.Eviction eviction, Result replay, Result original) {
    List<Result.ImportChange> history = replay.historyOf(eviction);
    return !isOfDeadClient(eviction, original)
        && replay.evictions().stream()
            .noneMatch(
                each ->
                    each.client().equals(eviction.client())
                        && each.server().equals(eviction.server()))
        && replay.evictions().size() == replay.count(Counter.EVICTIONS)
        && (history.isEmpty() || history.get(history.size() - 1).sound())
        && replay.totals().unfinished() <= original.totals().unfinished();
  }
}
