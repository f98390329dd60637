package lnetlab.engine.search;

import java.util.List;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Remedies;
import lnetlab.lnd.Fix;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/**
 * One cause of violations, with the smallest scenario that was found for it.
 *
 * @param transitions the unusual transitions of the operation that caused it
 * @param outcome the replay of the scenario as it is saved
 * @param remedies null where the driver has no part in it
 * @param schedules how many of the shrunk schedules came down to this cause
 */
public record SearchFinding(
    ViolationKind kind,
    String message,
    List<String> transitions,
    @Nullable Remedies remedies,
    Outcome outcome,
    int schedules) {
  public List<List<Fix>> fixes() {
    return remedies == null ? List.of() : remedies.minimal();
  }
}
