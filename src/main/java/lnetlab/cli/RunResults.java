package lnetlab.cli;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.story.Story;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import lnetlab.output.ExplainedRun;
import lnetlab.output.Invocation;
import lnetlab.output.RunSummary;
import lnetlab.output.report.RunReport;
import lnetlab.scenario.Scenario;
import lnetlab.whatif.KernelVersions;

/** What a run on any engine prints and saves. */
final class RunResults {
  private RunResults() {}

  static int publish(Outcome ended, Invocation asked, ResultPrinter printer) {
    return publish(ended, asked, true, List::of, printer);
  }

  /**
   * Writes everything, prints, and gives the exit code. The verdict comes first, since all that
   * explains it takes further runs.
   *
   * @param extras writes more files, and gives what to say of them
   */
  static int publish(
      Outcome played,
      Invocation asked,
      boolean tryingFixes,
      Supplier<List<String>> extras,
      ResultPrinter printer) {
    Outcome ended = KernelVersions.checked(played);
    OutFolder folder = printer.folder();
    Outcome outcome = ended.warning(asked.warning());
    Scenario scenario = outcome.scenario();
    folder.write("scenario.yaml", scenario.document().toYaml());
    if (scenario.chaos() != null) {
      folder.write(
          "drawn.yaml",
          scenario.toYaml(
              scenario.withChaosWrittenOut().edit(draft -> draft.name = scenario.name())));
    }
    folder.write("result.json", Json.pretty(outcome.result()));
    printer.giveVerdict(RunSummary.headline(ended), RunSummary.summary(ended));

    Story story = Story.of(outcome);
    printer.add(RunSummary.storyPart(story, scenario));
    ExplainedRun run =
        tryingFixes ? ExplainedRun.of(outcome, printer.progress()) : ExplainedRun.plain(outcome);
    printer.add(RunSummary.remedyPart(run));
    List<String> remarks = extras.get();
    String result = Json.pretty(run.result());
    String warning = asked.warning() == null ? "" : "Warning: " + asked.warning() + "\n";
    List<String> unmet = outcome.unmet();
    folder.write("report.html", RunReport.of(run, story).html());
    folder.write("result.json", result);
    printer.publish(
        "lnetlab run",
        List.of(
            new JunitReport.Case(
                "run",
                scenario.name(),
                unmet.isEmpty() ? null : String.join("; ", unmet),
                RunSummary.of(new ExplainedRun(ended, run.remedies(), run.evictions()), story)
                    + "\n"
                    + warning
                    + asked.repeat())),
        result,
        "");
    if (scenario.expectation() != null) {
      printer.add("\n");
      printer.remark(
          unmet.isEmpty()
              ? "That is what the scenario expects."
              : "That is NOT what the scenario expects: " + String.join("; ", unmet) + ".");
    }
    Optional.ofNullable(asked.warning()).ifPresent(printer::warn);
    remarks.forEach(printer.command().getErr()::println);
    return printer.finish(unmet.isEmpty());
  }
}
