package lnetlab.output.story;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;

/** The few events that led to a run's first violations, in words. */
public record Story(List<Line> lines) {
  private static final int VIOLATIONS_TOLD = 3;
  private static final int MOST_LINES = 32;

  /** One event. Its node is {@link History#NO_NODE} if it belongs to none. */
  public record Line(long time, int node, String text) {}

  /** Plays the run again, this time knowing which operations matter. */
  public static Story of(Outcome outcome) {
    List<Violation> told = outcome.violations().stream().limit(VIOLATIONS_TOLD).toList();
    if (told.isEmpty()) {
      return new Story(List.of());
    }
    Set<OpId> cast =
        told.stream()
            .flatMap(violation -> Stream.of(violation.op(), violation.culprit()))
            .filter(op -> !op.isNone())
            .collect(Collectors.toSet());
    long end = told.get(told.size() - 1).time() + Time.MILLISECOND;
    Narrator narrator = new Narrator(outcome.scenario(), cast, end);
    Sim.replay(outcome.scenario(), end, narrator);
    List<Line> lines = narrator.lines();
    return new Story(lines.subList(Math.max(0, lines.size() - MOST_LINES), lines.size()));
  }
}
