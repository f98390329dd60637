package lnetlab.output;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.Devices;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.explain.story.Story;
import lnetlab.host.NodePlan;
import lnetlab.io.Names;
import lnetlab.lnd.Tunables;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.LinkDown;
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

  /** Something that is done at a time. */
  private record Step(long time, String line) {}

  public String markdown() {
    Scenario scenario = finding.outcome().scenario();
    return Stream.of(
            "# " + escaped(Names.of(finding.kind()) + ": " + finding.message()),
            "This is a finding in lnetlab, a model of LNet. It has not been seen on real nodes."
                + (finding.shrunk() ? "" : " Time ran out before its scenario was fully shrunk."),
            "## Release",
            release(scenario),
            "## Story",
            "The times are in seconds.",
            fenced("text", RunSummary.story(story(), scenario)),
            "## Assumptions",
            bullets(assumptions(scenario)),
            "## Smallest scenario",
            fenced("yaml", scenario.document().toYaml()),
            fenced("sh", replayCommands()),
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
                Time.format(plan.links().usual().retryTimeout()));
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
                    "LNet's core behaves as its source reads. The model was compared with real nodes only at 2.17.0 over TCP.")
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
    if (real.commands().isEmpty() && real.faults().isEmpty()) {
      return "It needs no fault and no command, only what the scenario runs.";
    }
    List<String> parts = new ArrayList<>();
    parts.add(
        "lnetlab ran these very commands on its model, at these times, and got the same finding. `"
            + COMMANDS_FILE
            + "` is that run."
            + (real.faults().isEmpty()
                ? ""
                : " There, `ip link` is a `link-down` fault. Put each interface's own name in place of the made-up one."));
    List<Step> all = new ArrayList<>();
    for (int node = 0; node < real.nodes().size(); node++) {
      List<Step> steps = stepsOn(node, real);
      all.addAll(steps);
      if (!steps.isEmpty()) {
        parts.add("### " + escaped(real.nodes().name(node)) + " (" + real.nodes().nid(node) + ")");
        parts.add(
            fenced(
                "sh",
                steps.stream()
                    .map(step -> "# at " + seconds(step.time()) + "\n" + step.line())
                    .collect(Collectors.joining("\n"))));
      }
    }
    if (all.stream().anyMatch(step -> step.time() % Time.SECOND != 0)) {
      parts.add("A time with a fraction could not be rounded, so it may take many tries to hit.");
    }
    if (!real.file().workload().isEmpty()) {
      parts.add("### Traffic");
      parts.add(fenced("yaml", workloadOf(real)));
    }
    return String.join("\n\n", parts);
  }

  private static String workloadOf(Scenario real) {
    String yaml =
        ScenarioFile.empty().edit(draft -> draft.workload.addAll(real.file().workload())).toYaml();
    return yaml.substring(yaml.indexOf("workload:"));
  }

  private static List<Step> stepsOn(int node, Scenario real) {
    List<Step> steps = new ArrayList<>();
    NamedTimes times = real.namedTimes();
    real.commands().stream()
        .filter(command -> command.node() == node)
        .forEach(
            command ->
                steps.add(new Step(times.timeOf(command.plan().at()), command.plan().line())));
    for (FaultInfo fault : real.faults()) {
      if (fault.fault() instanceof LinkDown link && fault.actsOn(node)) {
        String line =
            "ip link set "
                + Devices.nameOf(link.nid(), real.nodes().nids(node))
                + " %s  # "
                + link.nid();
        steps.add(new Step(times.timeOf(fault.span().at()), line.formatted("down")));
        steps.add(new Step(times.timeOf(fault.span().until()), line.formatted("up")));
      }
    }
    return steps.stream()
        .filter(step -> step.time() != Time.NEVER)
        .sorted(Comparator.comparingLong(Step::time))
        .toList();
  }

  private static String seconds(long time) {
    return Time.seconds(time).stripTrailingZeros().toPlainString() + " s";
  }

  private static String bullets(Stream<String> items) {
    return items.map(item -> "- " + item).collect(Collectors.joining("\n"));
  }

  /** The fence is longer than any that a name in the text could make. */
  private static String fenced(String language, String text) {
    String fence = "```";
    while (text.contains(fence)) {
      fence += "`";
    }
    return fence + language + "\n" + text.stripTrailing() + "\n" + fence;
  }

  private static String escaped(String text) {
    return text.replaceAll("[\\\\`*_\\[\\]<>&~|]", "\\\\$0");
  }
}
