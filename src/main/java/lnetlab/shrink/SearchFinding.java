package lnetlab.shrink;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.engine.run.Outcome;
import lnetlab.release.Fix;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.whatif.Remedies;
import org.jspecify.annotations.Nullable;

/**
 * One cause of violations, with the smallest scenario that was found for it.
 *
 * @param violation the violation, or the regression, as that scenario shows it
 * @param transitions the unusual transitions of the operation that caused it
 * @param fixes each minimal set of fixes that prevents it
 * @param culprits each fix whose removal prevents a regression
 * @param remedies null where neither the driver nor a memory setting has a part in it, and for a
 *     regression
 * @param outcome the replay of the scenario as it is saved
 * @param onRealNodes a scenario that shows it with commands and links going down alone, if any does
 * @param shrunk false if time ran out before it was as small as it gets
 */
public record SearchFinding(
    Violation violation,
    List<String> transitions,
    List<List<Fix>> fixes,
    List<Fix> culprits,
    @Nullable Remedies remedies,
    Outcome outcome,
    @Nullable Scenario onRealNodes,
    boolean shrunk) {
  public ViolationKind kind() {
    return violation.kind();
  }

  public String message() {
    return violation.message();
  }

  /** What is known to prevent it, in a sentence or two, if that was looked for. */
  public Optional<String> describeFixes() {
    if (kind() != ViolationKind.REGRESSION || (!shrunk && fixes.isEmpty() && culprits.isEmpty())) {
      return Optional.ofNullable(remedies).map(Remedies::describeFixes);
    }
    List<String> ways =
        Stream.concat(
                fixes.stream().map(set -> "with " + Remedies.describe(set)),
                culprits.stream().map(fix -> "without " + Remedies.describe(List.of(fix))))
            .toList();
    return Optional.of(
        ways.isEmpty()
            ? "No single fix makes the difference to the baseline."
            : "It succeeds " + String.join(", or ", ways) + ".");
  }
}
