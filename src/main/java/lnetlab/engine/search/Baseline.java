package lnetlab.engine.search;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import lnetlab.check.Violation;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Draw;
import lnetlab.core.state.Hasher;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.engine.run.FixCounts;
import lnetlab.host.Behaviours;
import lnetlab.kernel.HostChooser;
import lnetlab.release.Fix;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.FaultInfo;
import org.jspecify.annotations.Nullable;

/**
 * Compares a schedule's run with its run under another release or fix.
 *
 * <p>An operation has regressed if it succeeds only on the baseline, although it starts at the same
 * time in both runs and the same faults strike both. That can still be luck: one run may send a
 * push more, so that another rail has its turn, or may finish a microsecond before an outage. So
 * both runs are repeated with other turns and slightly longer outages. The baseline must succeed
 * every time, and the scenario's own driver must fail again several times.
 */
public final class Baseline {
  /** How often the runs are repeated, and in how many repeats the operation must regress again. */
  private record Proof(int leastRepeats, int mostRepeats, int failures) {}

  /** Enough to pass a schedule on from the search, which meets the same regression many times. */
  private static final Proof LIKELY = new Proof(2, 8, 1);

  private static final Proof SURE = new Proof(16, 64, 6);

  /** Gives an operation the same turns in both runs, whatever else each has sent. */
  private record Turns(int repeat) implements HostChooser {
    @Override
    public long turn(int node, OpId op, Nid candidate, long lastChosen) {
      return Draw.bits(repeat, node, op.bits(), new Hasher().addWhole(candidate).value());
    }
  }

  private final Scenario scenario;
  private final Overrides change;
  private final Scenario changed;
  private final FixCounts fixCounts = new FixCounts();

  private final StepBound mostSteps;

  Baseline(Scenario scenario, Overrides change, StepBound mostSteps) {
    this.mostSteps = mostSteps;
    this.scenario = scenario;
    this.change = change;
    changed = scenario.with(change);
  }

  /**
   * The counts of the baseline's runs, which are made only of schedules in which something fails.
   */
  synchronized Map<String, Long> fixCounts() {
    return fixCounts.of(changed);
  }

  private synchronized void count(OperationOutcomes run) {
    fixCounts.addAll(run.fixCounts());
  }

  /** The fixes that the baseline has and the scenario lacks, or the other way round. */
  public List<Fix> differences() {
    return Behaviours.fixes().stream()
        .filter(fix -> !haves(scenario, fix).equals(haves(changed, fix)))
        .toList();
  }

  public boolean differsInOneFix() {
    return change.release() == null && differences().size() == 1;
  }

  private static List<Boolean> haves(Scenario of, Fix fix) {
    return of.plans().stream().map(plan -> plan.software().build().has(fix)).toList();
  }

  /** A baseline that differs from the scenario in only this one of the {@link #differences}. */
  public Baseline narrowedTo(Fix fix) {
    List<Fix> only = List.of(fix);
    return new Baseline(
        scenario, has(fix) ? Overrides.adding(only) : Overrides.removing(only), mostSteps);
  }

  public boolean has(Fix fix) {
    return haves(changed, fix).contains(true);
  }

  /** The first operation that seems to regress in this form of the scenario, if any does. */
  @Nullable Violation regressionIn(ScenarioFile file) {
    return regressionIn(scenario.with(file), regression -> true, LIKELY);
  }

  /** The first of the wanted regressions that passes all the repeats. */
  public @Nullable Violation provenIn(Scenario own, Predicate<Violation> wanted) {
    return regressionIn(own, wanted, SURE);
  }

  private @Nullable Violation regressionIn(Scenario own, Predicate<Violation> wanted, Proof proof) {
    OperationOutcomes ours = OperationOutcomes.of(own, 2 * mostSteps.get());
    if (ours.all().values().stream().allMatch(fate -> fate.succeeded() && fate.arrived)) {
      return null;
    }
    Scenario other = own.with(change);
    OperationOutcomes theirs = OperationOutcomes.of(other, 2 * mostSteps.get());
    count(theirs);
    List<Violation> suspects = new ArrayList<>();
    ours.all()
        .forEach(
            (op, fate) -> {
              OperationOutcomes.Fate baseline = theirs.all().get(op);
              if (fate.isWorseThan(baseline)
                  && OperationOutcomes.isSame(fate.started, requireNonNull(baseline).started)
                  && ours.isStruckLike(theirs, fate.status == 0 ? Time.NEVER : fate.ended)) {
                suspects.add(describe(own, op, fate));
              }
            });
    suspects.removeIf(wanted.negate());
    return firstThatIsNoLuck(suspects, own, other, theirs, proof);
  }

  private @Nullable Violation firstThatIsNoLuck(
      List<Violation> suspects,
      Scenario own,
      Scenario other,
      OperationOutcomes successes,
      Proof proof) {
    Map<OpId, Integer> failures = new HashMap<>();
    for (int repeat = 1; repeat <= proof.mostRepeats() && !suspects.isEmpty(); repeat++) {
      Map<OpId, OperationOutcomes.Fate> theirs = repeated(other, repeat, suspects);
      suspects.removeIf(
          suspect ->
              !theirs.containsKey(suspect.op())
                  || !theirs
                      .get(suspect.op())
                      .isAsGoodAs(requireNonNull(successes.all().get(suspect.op()))));
      Map<OpId, OperationOutcomes.Fate> ours =
          suspects.isEmpty() ? Map.of() : repeated(own, repeat, suspects);
      for (Violation suspect : suspects) {
        OperationOutcomes.Fate fate = ours.get(suspect.op());
        boolean failed = fate != null && fate.isWorseThan(theirs.get(suspect.op()));
        if (failures.merge(suspect.op(), failed ? 1 : 0, Integer::sum) >= proof.failures()
            && repeat >= proof.leastRepeats()) {
          return suspect;
        }
      }
    }
    return null;
  }

  /**
   * Every other repeat begins each outage up to a millisecond sooner, and ends it that much later.
   */
  private Map<OpId, OperationOutcomes.Fate> repeated(
      Scenario scenario, int repeat, List<Violation> suspects) {
    long margin = repeat % 2 == 0 ? OperationOutcomes.SAME_TIME >> (repeat - 2) % 8 : 0;
    NamedTimes times = scenario.namedTimes();
    for (FaultInfo fault : scenario.faults()) {
      int at = fault.span().at();
      int until = fault.span().until();
      boolean outage = fault.edges() != Edges.NONE && fault.span().every() == 0;
      if (outage && times.isKnown(at)) {
        times = times.with(at, Math.max(0, times.timeOf(at) - margin));
      }
      if (outage && times.isKnown(until)) {
        times = times.with(until, times.timeOf(until) + margin);
      }
    }
    return OperationOutcomes.of(
            scenario.with(times),
            2 * mostSteps.get(),
            new Turns(repeat),
            fates -> suspects.stream().map(Violation::op).allMatch(fates::isDecided))
        .all();
  }

  private static Violation describe(Scenario own, OpId op, OperationOutcomes.Fate fate) {
    return new Violation(
        ViolationKind.REGRESSION,
        fate.lastNews(),
        fate.initiator,
        op,
        OpId.NONE,
        own.ops().name(op) + " " + FailureWords.of(fate) + ", but succeeds on the baseline");
  }
}
