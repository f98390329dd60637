package lnetlab.output.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.core.address.Errno;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.World;
import lnetlab.explain.Blame;
import lnetlab.explain.Episode;
import lnetlab.explain.story.Story;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.output.ClientStates;
import lnetlab.output.ExplainedRun;
import lnetlab.output.Explanation;
import lnetlab.output.Headline;
import lnetlab.output.RunSummary;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.whatif.Remedies;
import org.jspecify.annotations.Nullable;

/** The report of a run on any engine. It plays the run again, now knowing what matters. */
public final class RunReport {
  private static final int MOST_ROWS = 50;
  private static final int MOST_CLAIMS = 12;
  private static final int CLAIMS_UNDER_LOAD = 4;
  private static final int MOST_EPISODES = 20;
  private static final int LEAST_FOR_LOAD = 30;

  private RunReport() {}

  /** The text of {@code report.html}. */
  public static String html(Outcome outcome) {
    return of(ExplainedRun.plain(outcome), Story.of(outcome)).html();
  }

  public static Report of(ExplainedRun run, Story story) {
    Outcome outcome = run.outcome();
    Scenario scenario = outcome.scenario();
    Result result = outcome.result();
    Focus focus = new Focus(outcome, story.cast());
    List<Violation> violations =
        outcome.violations().stream()
            .limit(focus.isWhole() ? MOST_CLAIMS : CLAIMS_UNDER_LOAD)
            .toList();
    Recorder recorder = new Recorder(scenario, focus);
    World world = new World(scenario, recorder);
    boolean going = true;
    while (going && !focus.isOver(recorder.now)) {
      going = world.run(1);
    }
    boolean isLoad = result.totals().operations() >= LEAST_FOR_LOAD;
    return new Report(
        result.scenario(),
        Tone.of(result.isSafe() && outcome.unmet().isEmpty(), requireNonNull(result.impact())),
        Headline.of(result) + (isUnexpected(outcome) ? "; NOT as expected" : ""),
        summary(outcome, run.remedies(), isLoad),
        Stream.concat(
                violations.stream()
                    .map(
                        each ->
                            new Report.Claim(
                                Tone.WRONG,
                                Names.of(each.kind()) + " at " + Time.format(each.time()),
                                each.message(),
                                "",
                                List.of())),
                ClientStates.evictions(run).stream()
                    .map(text -> new Report.Claim(Tone.WRONG, "eviction", text, "", List.of())))
            .toList(),
        grid("What happened", List.of("time", "node", "event"), story.rows(scenario).stream()),
        result.warnings().stream().limit(MOST_ROWS).toList(),
        focus.isWhole()
            ? RunTimeline.of(
                scenario, recorder, violations, lasting(outcome, recorder.now), List.of())
            : RunTimeline.of(
                scenario,
                recorder,
                violations.stream()
                    .filter(
                        each ->
                            each.time() <= story.cast().climax()
                                && (each.op().isNone() || focus.shows(each.op())))
                    .toList(),
                story.episodes(),
                story.strikes()),
        focus.describe(),
        List.copyOf(recorder.frames.values()),
        isLoad ? LoadChart.of(outcome) : List.of(),
        List.of(
            operations(outcome),
            grid("Faults", Explanation.faults(outcome, fault -> true), MOST_ROWS)),
        !result.isSafe() && focus.isWhole() && !story.leavesOutFailuresOf(result)
            ? List.of()
            : List.of(
                grid("Failures", Explanation.failures(result), MOST_CLAIMS),
                grid("Stalls", Explanation.stalls(result), MOST_CLAIMS)),
        scenario.hasSites() ? RunMap.of(outcome) : null,
        CarrierChart.of(outcome),
        ClientStates.troubled(result).isEmpty() ? null : StateChart.of(result));
  }

  private static List<Episode> lasting(Outcome outcome, long end) {
    return outcome.setbacks().episodes().stream()
        .filter(
            each ->
                each.from() <= end && Blame.lasts(outcome.scenario().faults().get(each.fault())))
        .limit(MOST_EPISODES)
        .toList();
  }

  private static boolean isUnexpected(Outcome outcome) {
    return outcome.scenario().expectation() != null && !outcome.unmet().isEmpty();
  }

  private static List<String> summary(
      Outcome outcome, @Nullable Remedies remedies, boolean isLoad) {
    Result result = outcome.result();
    List<String> sentences = new ArrayList<>(List.of(outcome.scenario().description()));
    if (isUnexpected(outcome)) {
      sentences.add("The scenario " + String.join("; it ", outcome.unmet()) + ".");
    }
    Explanation.waits(outcome).ifPresent(sentences::add);
    if (remedies != null) {
      sentences.add(remedies.describeWithRelease());
    }
    sentences.add(
        String.format(
            Locale.ROOT,
            "Driver %s, seed %d: %s, %s. Digest %s.",
            RunSummary.builds(outcome.scenario()),
            result.seed(),
            Explanation.counts(result.totals()),
            Names.count(result.count(Counter.VIOLATIONS), "violation"),
            result.digest()));
    RunSummary.traffic(result).ifPresent(sentences::add);
    if (isLoad) {
      sentences.add(Explanation.latency(result));
    }
    sentences.removeIf(String::isBlank);
    return sentences;
  }

  private static Report.Grid operations(Outcome outcome) {
    return grid(
        "Single operations",
        List.of("operation", "status", "data", "took"),
        outcome.result().operations().stream()
            .map(
                op ->
                    List.of(
                        op.id(),
                        op.status() == null
                            ? RunSummary.whyNoStatus(op)
                            : Errno.describe(op.status()),
                        Names.of(op.data()),
                        op.seconds() == null ? "" : Units.formatTime(op.seconds()))));
  }

  /** The rows begin with the headings. */
  private static Report.Grid grid(String title, List<List<String>> rows, int most) {
    return new Report.Grid(
        title + (rows.size() > most + 1 ? ", the first " + most : ""),
        rows.stream().limit(most + 1L).toList());
  }

  private static Report.Grid grid(String title, List<String> headings, Stream<List<String>> rows) {
    return grid(title, Stream.concat(Stream.of(headings), rows).toList(), MOST_ROWS);
  }
}
