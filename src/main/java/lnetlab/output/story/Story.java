package lnetlab.output.story;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.run.Troubles;
import lnetlab.engine.sim.Sim;

/**
 * The few events that led to a run's first violations or, at a safe site, to its first troubles.
 */
public record Story(List<Line> lines) {
  private static final int VIOLATIONS_TOLD = 3;
  private static final int MOST_LINES = 32;
  private static final int MOST_LINES_OF_A_SITE = 48;

  /** The longest history that is played again just to tell how a site recovered. */
  private static final long MOST_FACTS_FOR_RECOVERY = 2_000_000;

  /** One event. Its node is {@link History#NO_NODE} if it belongs to none. */
  public record Line(long time, int node, String text) {}

  /** Plays the run again, this time knowing which operations matter. */
  public static Story of(Outcome outcome) {
    List<Violation> told = outcome.violations().stream().limit(VIOLATIONS_TOLD).toList();
    if (told.isEmpty()) {
      return outcome.troubles().isEmpty() ? new Story(List.of()) : ofTroubles(outcome);
    }
    Set<OpId> cast =
        told.stream()
            .flatMap(violation -> Stream.of(violation.op(), violation.culprit()))
            .filter(op -> !op.isNone())
            .collect(Collectors.toSet());
    long end = told.get(told.size() - 1).time() + Time.MILLISECOND;
    Narrator narrator =
        new Narrator(
            outcome,
            cast,
            told.stream().map(Violation::node).collect(Collectors.toSet()),
            end,
            end);
    Sim.replay(outcome.scenario(), end, narrator);
    List<Line> lines = narrator.lines();
    int most = outcome.scenario().nodes().hasSites() ? MOST_LINES_OF_A_SITE : MOST_LINES;
    return new Story(lines.subList(Math.max(0, lines.size() - most), lines.size()));
  }

  private static Story ofTroubles(Outcome outcome) {
    Troubles troubles = outcome.troubles();
    long told = troubles.toldBy() + Time.SECOND;
    long end =
        outcome.facts() > MOST_FACTS_FOR_RECOVERY ? told : Math.max(told, troubles.lastChange());
    Narrator narrator = new Narrator(outcome, troubles.operations(), troubles.nodes(), told, end);
    Sim.replay(outcome.scenario(), end, narrator);
    return new Story(narrator.lines().stream().limit(MOST_LINES_OF_A_SITE).toList());
  }
}
