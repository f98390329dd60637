package lnetlab.output;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.explain.story.Story;
import lnetlab.host.NodePlan;
import lnetlab.io.Names;
import lnetlab.lnd.Tunables;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.shrink.SearchFinding;
import org.jspecify.annotations.Nullable;

/**
 * A finding as a page of Markdown for a bug tracker.
 *
 * @param against the change that gives the baseline of a regression
 */
public record Ticket(SearchFinding finding, @Nullable Overrides against) {
  /** The file beside the ticket that holds its commands as a scenario. */
  public static final String COMMANDS_FILE = "commands.yaml";

  public String markdown() {
    Scenario scenario = finding.outcome().scenario();
    return Stream.of(
            "# " + Markdown.escaped(Names.of(finding.kind()) + ": " + finding.message()),
            "This is a finding in lnetlab, a model of LNet. It has not been seen on real nodes."
                + (finding.shrunk() ? "" : " Time ran out before its scenario was fully shrunk."),
            "## Release",
            release(scenario),
            "## Story",
            "The times are in seconds.",
            Markdown.fenced("text", RunSummary.story(story(), scenario)),
            "## Assumptions",
            bullets(assumptions(scenario)),
            "## Smallest scenario",
            Markdown.fenced("yaml", scenario.document().toYaml()),
            Markdown.fenced("sh", replayCommands()),
            "## On real nodes",
            onRealNodes())
        .collect(Collectors.joining("\n\n", "", "\n"));
  }

  private Story story() {
    return against == null
        ? Story.of(finding.outcome())
        : Story.of(finding.outcome(), List.of(finding.violation()));
  }

  private String release(Scenario scenario) {
    return "It was found on "
        + RunSummary.builds(scenario)
        + "."
        + (against == null
            ? ""
            : " The baseline is " + RunSummary.builds(scenario.with(against)) + ".")
        + finding.describeFixes().map(fixes -> " " + fixes).orElse("");
  }

  private static Stream<String> assumptions(Scenario scenario) {
    NodePlan plan = scenario.plans().get(0);
    String timing =
        "A packet takes %s, a host takes %s to get to a completion, and an undeliverable packet is retried for %s."
            .formatted(
                Time.format(plan.links().usual().latency()),
                Time.format(plan.workDelay()),
                Time.format(scenario.retryTimeout()));
    return Stream.of(
            scenario.faults().stream().map(fault -> fault.kind().rules().assumption()),
            scenario.drivers().stream().flatMap(driver -> driver.assumptions().stream()),
            Stream.of(timing),
            scenario.plans().stream()
                .map(each -> each.software().tunables())
                .filter(Tunables::hasNarrowKeys)
                .map(
                    unused ->
                        "Keys are narrower than the real 16 bits, so a real wrap takes many more operations."),
            Stream.of(
                    "LNet's core behaves as its source reads. The model was compared with real nodes only at 2.15.8 and 2.17.0, over TCP and soft-RoCE.")
                .filter(unused -> scenario.hasSites()))
        .flatMap(each -> each)
        .distinct();
  }

  private String replayCommands() {
    String run = "lnetlab run scenario.yaml --engine sim";
    return against == null
        ? run
        : run + "\n" + run + " " + String.join(" ", against.asOptions()) + "  # the baseline";
  }

  private String onRealNodes() {
    Scenario real = finding.onRealNodes();
    if (real == null) {
      return finding.shrunk()
          ? "lnetlab found no way to make these faults with `fail_loc`, drop and delay rules, or a link that is taken down."
          : "Time ran out before lnetlab could look for commands that make these faults.";
    }
    return new RealNodeScript(real, finding.violation(), against).markdown();
  }

  private static String bullets(Stream<String> items) {
    return items.map(item -> "- " + item).collect(Collectors.joining("\n"));
  }
}
