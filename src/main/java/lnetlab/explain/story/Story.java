package lnetlab.explain.story;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.history.History;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Sim;
import lnetlab.explain.Episode;
import lnetlab.io.Units;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;

/**
 * The chain of events that led to what went wrong in a run.
 *
 * @param episodes the faults in it that last
 * @param strikes the lines about other faults that the operations' own facts do not tell
 * @param failuresTold how many operations fail in its lines
 */
public record Story(
    List<Line> lines,
    StorySubject cast,
    List<Episode> episodes,
    List<Line> strikes,
    long failuresTold) {
  private static final int MOST_LINES = 32;
  private static final int MOST_LINES_OF_A_SITE = 48;

  /** The longest history that is played again just to tell how a site recovered. */
  private static final long MOST_FACTS_FOR_RECOVERY = 2_000_000;

  /** One event. Its node is {@link History#NO_NODE} if it belongs to none. */
  public record Line(long time, int node, String text) {}

  /** Plays the run again, this time knowing which operations matter. */
  public static Story of(Outcome outcome) {
    return of(outcome, outcome.violations());
  }

  /** Tells what led to the first of these, which may be a regression. */
  public static Story of(Outcome outcome, List<Violation> violations) {
    StorySubject cast = StorySubject.of(outcome, violations);
    if (cast.isEmpty()) {
      return new Story(List.of(), cast, List.of(), List.of(), 0);
    }
    Scenario scenario = outcome.scenario();
    boolean tellsRecovery = outcome.result().isSafe() && outcome.facts() <= MOST_FACTS_FOR_RECOVERY;
    long end =
        Math.max(
            cast.climax() + Time.MILLISECOND, tellsRecovery ? outcome.troubles().lastChange() : 0);
    Narrator narrator = new Narrator(outcome, cast);
    Culprits culprits = new Culprits(outcome, cast);
    Sim.replay(
        scenario,
        end,
        (time, node, fact) -> {
          if (time <= end) {
            narrator.add(time, node, fact);
            culprits.add(time, node, fact);
          }
        });
    List<Episode> episodes = culprits.episodes();
    List<Line> faults = new ArrayList<>(culprits.strikes());
    episodes.forEach(episode -> faults.addAll(edges(episode, scenario)));
    cast.deadlocks()
        .forEach(
            deadlock ->
                faults.add(
                    new Line(
                        deadlock.since(),
                        History.NO_NODE,
                        new LnetWords(scenario).ofDeadlock(deadlock))));
    int most = (scenario.hasSites() ? MOST_LINES_OF_A_SITE : MOST_LINES) - faults.size();
    List<Line> told = shortened(narrator.lines(), most);
    return new Story(
        Stream.concat(faults.stream(), told.stream())
            .sorted(Comparator.comparingLong(Line::time))
            .toList(),
        cast,
        episodes,
        culprits.strikes(),
        narrator.failures().stream().filter(told::contains).count());
  }

  /** Whether more operations failed in the run than in the story. */
  public boolean leavesOutFailuresOf(Result result) {
    return failuresTold < result.totals().failed();
  }

  /** Each line as its time, its node and its text. */
  public List<List<String>> rows(Scenario scenario) {
    return lines.stream()
        .map(
            line ->
                List.of(
                    Units.formatStamp(line.time()),
                    line.node() == History.NO_NODE ? "" : scenario.nodes().name(line.node()),
                    line.text()))
        .toList();
  }

  /** The beginning of a fault that lasts, and its end if that came. */
  public static List<Line> edges(Episode episode, Scenario scenario) {
    String fault = "the " + scenario.faults().get(episode.fault()).summary();
    return Stream.of(
            new Line(episode.from(), History.NO_NODE, fault + " begins"),
            new Line(episode.until(), History.NO_NODE, fault + " ends"))
        .filter(line -> line.time() != Time.NEVER)
        .toList();
  }

  /** The cause is at the beginning and the harm at the end, so the middle goes. */
  private static List<Line> shortened(List<Line> lines, int most) {
    if (lines.size() <= most) {
      return lines;
    }
    List<Line> kept = new ArrayList<>(lines.subList(0, most / 2));
    int resume = lines.size() - (most - kept.size() - 1);
    kept.add(
        new Line(
            lines.get(kept.size()).time(),
            History.NO_NODE,
            "(" + (resume - kept.size()) + " events are left out)"));
    kept.addAll(lines.subList(resume, lines.size()));
    return kept;
  }
}
