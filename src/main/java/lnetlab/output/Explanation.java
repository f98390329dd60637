package lnetlab.output;

import static java.util.Objects.requireNonNull;

import java.math.MathContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.Blame;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.result.Latency;
import lnetlab.result.Result;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.Rollout;
import org.jspecify.annotations.Nullable;

/** A run's failures, stalls and faults as tables. The first row of each has its headings. */
public final class Explanation {
  private Explanation() {}

  /** A fault has one number everywhere: in JSON, for {@code --set} and for {@code ctl clear}. */
  public static String label(int fault) {
    return "[" + fault + "]";
  }

  /** The largest group comes first. */
  public static List<List<String>> failures(Result result) {
    return table(
        List.of("failed", "status", "likely cause", "first"),
        result.failures().stream()
            .map(
                group ->
                    List.of(
                        Names.number(group.count()),
                        Errno.describe(group.status()),
                        link(group.link()) + cause(group.fault(), group.deadlock(), result),
                        group.first() + " at " + Units.formatTime(group.at()))));
  }

  private static String link(Result.@Nullable Link link) {
    return link == null ? "" : link == Result.Link.STRUCK ? "struck by " : Names.of(link) + " ";
  }

  private static String cause(@Nullable Integer fault, boolean deadlock, Result result) {
    return fault != null
        ? result.faults().get(fault).summary() + " " + label(fault)
        : deadlock ? "a deadlock on router buffers" : "no fault";
  }

  /** The longest behind each fault come first, and then the others, each by length. */
  public static List<List<String>> stalls(Result result) {
    Set<Optional<Integer>> seen = new HashSet<>();
    Map<Boolean, List<Result.Stall>> byNews =
        result.stalls().stream()
            .sorted(Comparator.comparing(Result.Stall::seconds).reversed())
            .collect(
                Collectors.partitioningBy(stall -> seen.add(Optional.ofNullable(stall.fault()))));
    return table(
        List.of("stall", "on", "from", "likely cause", "next success"),
        Stream.of(true, false)
            .flatMap(news -> requireNonNull(byNews.get(news)).stream())
            .map(
                stall ->
                    List.of(
                        Units.formatTime(stall.seconds()),
                        stall.node(),
                        Units.formatTime(stall.at()),
                        cause(stall.fault(), stall.deadlock(), result),
                        recovery(stall))));
  }

  private static String recovery(Result.Stall stall) {
    if (stall.recoveredAt() == null) {
      return "none";
    }
    return stall.recovery() == null
        ? "at " + Units.formatTime(stall.recoveredAt())
        : Units.formatTime(stall.recovery().round(new MathContext(4)))
            + (stall.faultOver() ? " after the fault" : " into the fault");
  }

  /** Each fault that is named for a failure or a stall, with how many operations failed. */
  public static Map<Integer, Long> failedBehind(Result result) {
    Map<Integer, Long> failed = new HashMap<>();
    result.failures().stream()
        .filter(group -> group.fault() != null)
        .forEach(group -> failed.merge(group.fault(), group.count(), Long::sum));
    result.stalls().stream()
        .filter(stall -> stall.fault() != null)
        .forEach(stall -> failed.putIfAbsent(stall.fault(), 0L));
    return failed;
  }

  /** The faults that the filter takes, with those that did the most harm first. */
  public static List<List<String>> faults(Outcome outcome, Predicate<FaultInfo> filter) {
    Result result = outcome.result();
    Map<Integer, Long> failed = failedBehind(result);
    return table(
        List.of("", "fault", "origin", "effect"),
        outcome.scenario().faults().stream()
            .filter(filter)
            .sorted(
                Comparator.<FaultInfo>comparingLong(
                        fault -> -failed.getOrDefault(fault.number(), -1L))
                    .thenComparing(fault -> !result.faults().get(fault.number()).fired()))
            .map(
                fault ->
                    List.of(
                        label(fault.number()),
                        fault.summary(),
                        fault.drawn() ? "drawn by chaos" : fault.place(),
                        effect(fault, outcome, failed.getOrDefault(fault.number(), 0L)))));
  }

  private static String effect(FaultInfo fault, Outcome outcome, long failed) {
    Result.FaultRun run = outcome.result().faults().get(fault.number());
    if (!run.fired() || run.at() == null) {
      return run.fired() ? "fired" : "never fired";
    }
    Rollout rollout = fault.plan().rollout();
    long end =
        Math.min(
            outcome.scenario().namedTimes().timeOf(fault.span().until()),
            rollout == null ? Time.NEVER : Time.ofSeconds(run.at()) + rollout.length());
    return (Blame.lasts(fault) ? "from " : "struck at ")
        + Units.formatTime(run.at())
        + (Blame.lasts(fault) && end != Time.NEVER ? " to " + Units.formatTime(end) : "")
        + (fault.span().every() > 0 ? ", every " + Units.formatTime(fault.span().every()) : "")
        + (failed == 0 ? "" : "; " + Names.number(failed) + " failed");
  }

  public static String counts(Result.Totals totals) {
    return "%s, %s failed%s"
        .formatted(
            Names.count(totals.operations(), "operation"),
            Names.number(totals.failed()),
            totals.unfinished() == 0
                ? ""
                : ", " + Names.number(totals.unfinished()) + " never ended");
  }

  public static String latency(Result result) {
    Latency latency = requireNonNull(result.latency());
    return "Latency: median %s, 99th percentile %s, worst %s."
        .formatted(
            Units.formatTime(latency.p50()),
            Units.formatTime(latency.p99()),
            Units.formatTime(latency.max()));
  }

  /**
   * A stall ends with any success, so one operation can wait far longer. It is empty if none waited
   * a second.
   */
  public static Optional<String> waits(Outcome outcome) {
    return outcome
        .setbacks()
        .slowest()
        .filter(slowest -> slowest.waited() >= Time.SECOND)
        .map(
            slowest ->
                "The longest wait was %s, for %s, and the longest stall %s."
                    .formatted(
                        Units.formatTime(slowest.waited()),
                        outcome.scenario().ops().name(slowest.op()),
                        Units.formatTime(outcome.setbacks().longestStall())));
  }

  private static List<List<String>> table(List<String> headings, Stream<List<String>> rows) {
    return Stream.concat(Stream.of(headings), rows).toList();
  }
}
