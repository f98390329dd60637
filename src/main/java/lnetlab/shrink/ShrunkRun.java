package lnetlab.shrink;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.address.Errno;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Expectation;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.spec.ExpectSpec;
import org.jspecify.annotations.Nullable;

/**
 * A run that went wrong, cut down to the operations and faults that it takes.
 *
 * @param kept what still goes wrong in it, such as {@code a failure with -110 (ETIMEDOUT)}
 */
public record ShrunkRun(Scenario scenario, String kept) {
  /** Up to this many operations are taken apart, so that any of them can go. */
  private static final int MOST_SINGLES = 50_000;

  /** What must still hold, and the {@code expect} that the smaller scenario has for it. */
  private record Symptom(String words, @Nullable ExpectSpec expect, Predicate<TrialRun> holds) {}

  /** It is empty if the run had no violation, failed expectation or failed operation. */
  public static Optional<ShrunkRun> of(Outcome outcome, Progress progress) {
    return violation(outcome)
        .or(() -> expectation(outcome))
        .or(() -> errno(outcome))
        .map(symptom -> shrink(outcome, symptom, progress));
  }

  private static Optional<Symptom> violation(Outcome outcome) {
    if (outcome.violations().isEmpty()) {
      return Optional.empty();
    }
    ViolationKind kind = Violation.mainOf(outcome.violations()).kind();
    return Optional.of(new Symptom("the " + Names.of(kind), null, Shrinker.having(kind)));
  }

  private static Optional<Symptom> errno(Outcome outcome) {
    return outcome.result().errors().entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .map(
            status ->
                new Symptom(
                    "a failure with " + Errno.describe(Integer.parseInt(status)),
                    null,
                    run -> Sim.run(run.scenario()).result().errors().containsKey(status)));
  }

  /** An empty run has too little of everything, so a shortfall is the last choice. */
  private static Optional<Symptom> expectation(Outcome outcome) {
    record Failed(ExpectSpec expect, Expectation.Unmet unmet) {}
    Scenario scenario = outcome.scenario();
    ExpectSpec whole = scenario.file().expect();
    if (whole == null) {
      return Optional.empty();
    }
    Optional<ExpectSpec.OutcomeSpec> byRelease =
        whole
            .on(scenario.builds().get(0).release())
            .filter(unused -> requireNonNull(scenario.expectation()).verdict() == null);
    return Stream.concat(Stream.of(whole.outcome()), byRelease.stream())
        .flatMap(each -> each.parts().stream())
        .map(part -> new ExpectSpec(part, Map.of()))
        .flatMap(
            part ->
                unmet(scenario.edit(draft -> draft.expect = part), outcome.result())
                    .map(unmet -> new Failed(part, unmet)))
        .min(Comparator.comparing(failed -> failed.unmet().shortfall()))
        .map(failed -> symptomOf(failed.expect(), failed.unmet(), outcome));
  }

  private static Symptom symptomOf(ExpectSpec expect, Expectation.Unmet wrong, Outcome outcome) {
    boolean exactly = !expect.outcome().operations().isEmpty();
    Predicate<TrialRun> holds =
        run ->
            unmet(run.scenario(), Sim.run(run.scenario()).result())
                .anyMatch(
                    each ->
                        exactly
                            ? each.equals(wrong)
                            : each.wanted().equals(wrong.wanted())
                                && each.shortfall() == wrong.shortfall());
    Optional<Symptom> reason = errno(outcome).filter(unused -> wrong.shortfall());
    return new Symptom(
        "the failed expectation ("
            + wrong.wanted()
            + ")"
            + reason.map(symptom -> " and " + symptom.words()).orElse(""),
        expect,
        reason.map(symptom -> holds.and(symptom.holds())).orElse(holds));
  }

  private static Stream<Expectation.Unmet> unmet(Scenario scenario, Result result) {
    return requireNonNull(scenario.expectation()).differences(result, scenario.builds()).stream();
  }

  private static ShrunkRun shrink(Outcome outcome, Symptom symptom, Progress progress) {
    Scenario scenario = outcome.scenario();
    ScenarioFile plain =
        scenario.withChaosWrittenOut().edit(draft -> draft.expect = symptom.expect());
    AtomicLong trials = new AtomicLong();
    Shrinker shrinker =
        new Shrinker(
            TrialRun.of(scenario, plain, Long.MAX_VALUE).orElseThrow(),
            run -> {
              progress.report("Shrinking", trials.incrementAndGet(), -1);
              return symptom.holds().test(run);
            });
    // A search's workloads are small, so the shrinker by itself leaves a large one in one piece.
    shrinker.cut();
    if (shrinker.best().scenario().ops().areAtMost(MOST_SINGLES)) {
      shrinker.accept(TimeField.pinned(shrinker.best()));
      shrinker.accept(SingleOperations.of(shrinker.best()));
      shrinker.cut();
    }
    ScenarioFile small =
        shrinker
            .polish()
            .best()
            .file()
            .edit(
                draft -> {
                  draft.name = scenario.name() + "-shrunk";
                  draft.description =
                      "What is left of " + scenario.name() + " with " + symptom.words() + ".";
                });
    return new ShrunkRun(scenario.with(small), symptom.words());
  }
}
