package lnetlab.explain;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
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
public final class FailuresAndStalls {
  /** An operation that failed or waited, with its life and the fault behind it. */
  public record Witness(OpId op, long started, long time, Blame.@Nullable Cause cause) {
    public long waited() {
      return time - started;
    }
  }

  /**
   * What one initiator suffered.
   *
   * @param lost how many of its operations failed or never ended
   * @param slowest the one that waited longest, of those and of any that took a second
   */
  public record Suffering(int node, long lost, @Nullable Witness firstLost, Witness slowest) {
    private static final Comparator<Suffering> WORSE =
        Comparator.comparingLong(Suffering::lost)
            .thenComparingLong(each -> each.slowest().waited())
            .thenComparingInt(each -> -each.node());
  }

  private record Kind(
      int status, @Nullable Integer fault, Result.@Nullable Link link, boolean deadlock) {}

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
  private final Int2ObjectOpenHashMap<Suffering> byNode = new Int2ObjectOpenHashMap<>(2);
  private final Deadlocks deadlocks;

  public FailuresAndStalls(Scenario scenario) {
    blame = new Blame(scenario);
    deadlocks = new Deadlocks(scenario);
    stalls = new Stalls(scenario.nodes().size(), blame);
  }

  public Blame blame() {
    return blame;
  }

  public Stalls stalls() {
    return stalls;
  }

  public Deadlocks deadlocks() {
    return deadlocks;
  }

  public void onEnd(long time, int node, OpFact.OpEnded ended, long started) {
    if (ended.status() == 0) {
      if (time - started >= Time.SECOND) {
        suffer(node, ended.op(), started, time, false);
      }
      stalls.onSuccess(time, node, ended.op());
    } else {
      Witness witness = suffer(node, ended.op(), started, time, true);
      Blame.Cause cause = witness.cause();
      Kind kind =
          cause == null
              ? new Kind(
                  ended.status(),
                  null,
                  null,
                  deadlocks.behind(ended.op(), started, time).isPresent())
              : new Kind(ended.status(), cause.episode().fault(), cause.link(), false);
      groups.computeIfAbsent(kind, unused -> new Group(witness)).count++;
      stalls.onFailure(time, node, ended.op());
    }
    blame.forget(ended.op());
  }

  /** The run has ended first, or the node has lost its power. */
  public void onUnfinished(long time, int node, OpId op, long started) {
    suffer(node, op, started, time, true);
    blame.forget(op);
  }

  private Witness suffer(int node, OpId op, long started, long time, boolean lost) {
    deadlocks.look(time);
    Suffering before = byNode.get(node);
    if (before != null && !lost && time - started <= before.slowest().waited()) {
      return before.slowest();
    }
    Blame.Cause cause = blame.of(op, started, time);
    // A fault that was over before is weaker evidence than a deadlock at the time.
    boolean cleared =
        cause != null
            && cause.link() == Result.Link.AFTER
            && deadlocks.behind(op, started, time).isPresent();
    Witness witness = new Witness(op, started, time, cleared ? null : cause);
    Suffering old = before == null ? new Suffering(node, 0, null, witness) : before;
    byNode.put(
        node,
        new Suffering(
            node,
            old.lost() + (lost ? 1 : 0),
            lost && old.firstLost() == null ? witness : old.firstLost(),
            witness.waited() > old.slowest().waited() ? witness : old.slowest()));
    return witness;
  }

  public Map<String, Long> errors() {
    Map<String, Long> errors = new LinkedHashMap<>();
    largestFirst()
        .forEach(
            group ->
                errors.merge(
                    Integer.toString(group.getKey().status()), group.getValue().count, Long::sum));
    return errors;
  }

  public List<Result.Failure> failures(Scenario scenario) {
    return largestFirst()
        .map(
            group ->
                new Result.Failure(
                    group.getKey().status(),
                    group.getValue().count,
                    group.getKey().fault(),
                    group.getKey().link(),
                    group.getKey().deadlock(),
                    scenario.ops().name(group.getValue().first.op()),
                    Time.seconds(group.getValue().first.time())))
        .toList();
  }

  private Stream<Map.Entry<Kind, Group>> largestFirst() {
    return groups.entrySet().stream()
        .sorted(Comparator.comparingLong(group -> -group.getValue().count));
  }

  /** The node that lost the most operations or, among those, waited longest. */
  public Optional<Suffering> worstHit() {
    return byNode.values().stream().max(Suffering.WORSE);
  }

  /** The operation that waited longest, if any failed or took a second. */
  public Optional<Witness> slowest() {
    return byNode.values().stream()
        .max(
            Comparator.<Suffering>comparingLong(each -> each.slowest().waited())
                .thenComparing(Suffering.WORSE))
        .map(Suffering::slowest);
  }

  /** The first operation of each group of failures, the largest group first. */
  public List<Witness> firstFailures() {
    return largestFirst().map(group -> group.getValue().first).toList();
  }

  public List<Result.Stall> stalls(Scenario scenario) {
    return stalls.spells().stream()
        .map(
            spell ->
                Stalls.describe(
                    spell,
                    spell.episode == null
                        && !spell.op.isNone()
                        && deadlocks
                            .behind(spell.op, spell.from, spell.from + spell.longest)
                            .isPresent(),
                    scenario))
        .toList();
  }

  public long longestStall() {
    return stalls.longest();
  }

  /** How many stalls were worth noting. A result lists only the longest. */
  public long stallCount() {
    return stalls.count();
  }

  public Optional<Suffering> of(int node) {
    return Optional.ofNullable(byNode.get(node));
  }

  /** When the faults were in force, as far as the first 2,000 times. */
  public List<Episode> episodes() {
    return Collections.unmodifiableList(blame.episodes());
  }
}
