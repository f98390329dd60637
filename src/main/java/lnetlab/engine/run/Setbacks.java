package lnetlab.engine.run;

import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** A run's failures and stalls, each with the fault behind it. */
public final class Setbacks {
  /** An operation that failed or stalled, with when that was over and the fault behind it. */
  public record Witness(OpId op, long time, Blame.@Nullable Cause cause) {}

  private record Kind(int status, @Nullable Integer fault, Result.@Nullable Link link) {}

  private static final class Group {
    final Witness first;
    long count;

    Group(Witness first) {
      this.first = first;
    }
  }

  private final Blame blame;
  private final Stalls stalls;
  private final Map<Kind, Group> groups = new LinkedHashMap<>();
  private final Int2LongOpenHashMap failedByNode = new Int2LongOpenHashMap(2);

  Setbacks(Scenario scenario) {
    blame = new Blame(scenario);
    stalls = new Stalls(scenario.nodes().size(), blame);
  }

  Blame blame() {
    return blame;
  }

  Stalls stalls() {
    return stalls;
  }

  void onEnd(long time, int node, OpFact.OpEnded ended, long started) {
    if (ended.status() == 0) {
      stalls.onSuccess(time, node, ended.op());
    } else {
      Blame.Cause cause = blame.of(ended.op(), started, time);
      Kind kind =
          cause == null
              ? new Kind(ended.status(), null, null)
              : new Kind(ended.status(), cause.episode().fault(), cause.link());
      groups.computeIfAbsent(kind, unused -> new Group(new Witness(ended.op(), time, cause)))
          .count++;
      failedByNode.addTo(node, 1);
      stalls.onFailure(time, node, ended.op());
    }
    blame.forget(ended.op());
  }

  Map<String, Long> errors() {
    Map<String, Long> errors = new LinkedHashMap<>();
    largestFirst()
        .forEach(
            group ->
                errors.merge(
                    Integer.toString(group.getKey().status()), group.getValue().count, Long::sum));
    return errors;
  }

  List<Result.Failure> failures(Scenario scenario) {
    return largestFirst()
        .map(
            group ->
                new Result.Failure(
                    group.getKey().status(),
                    group.getValue().count,
                    group.getKey().fault(),
                    group.getKey().link(),
                    scenario.ops().name(group.getValue().first.op()),
                    Time.seconds(group.getValue().first.time())))
        .toList();
  }

  private Stream<Map.Entry<Kind, Group>> largestFirst() {
    return groups.entrySet().stream()
        .sorted(Comparator.comparingLong(group -> -group.getValue().count));
  }

  /** The first operation of each group of failures, the largest group first. */
  public List<Witness> firstFailures() {
    return largestFirst().map(group -> group.getValue().first).toList();
  }

  /** An operation that waited in the longest stall, if that lasted a second or had a failure. */
  public Optional<Witness> longestStalled() {
    return stalls.spells().stream()
        .filter(spell -> !spell.op.isNone())
        .max(Stalls.SHORTER)
        .map(spell -> new Witness(spell.op, spell.over, spell.cause));
  }

  public long longestStall() {
    return stalls.longest();
  }

  /** How many stalls were worth noting. A result lists only the longest. */
  public long stallCount() {
    return stalls.count();
  }

  public long failedOn(int node) {
    return failedByNode.get(node);
  }

  /** When the faults were in force, as far as the first 2,000 times. */
  public List<Episode> episodes() {
    return Collections.unmodifiableList(blame.episodes());
  }
}
