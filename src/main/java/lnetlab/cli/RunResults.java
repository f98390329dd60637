package lnetlab.cli;

import java.util.List;
import java.util.Optional;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import lnetlab.output.ExplainedRun;
import lnetlab.output.RunSummary;
import lnetlab.output.report.RunReport;
import lnetlab.output.story.Story;

/** What a run on any engine prints and saves. */
final class RunResults {
  private RunResults() {}

  /** Writes everything, prints, and gives the exit code. */
  static int publish(Outcome ended, Invocation asked, ResultPrinter printer) {
    OutFolder folder = printer.folder();
    Outcome outcome = ended.warning(asked.warning());
    Story story = Story.of(outcome);
    ExplainedRun run = ExplainedRun.of(outcome, printer.progress());
    String summary = RunSummary.of(ended, story, run.remedies());
    String result = Json.pretty(run.result());
    String warning = asked.warning() == null ? "" : "Warning: " + asked.warning() + "\n";
    List<String> unmet = outcome.unmet();
    folder.write("scenario.yaml", outcome.scenario().document().toYaml());
    if (outcome.scenario().chaos() != null) {
      folder.write(
          "drawn.yaml",
          outcome
              .scenario()
              .withChaosWrittenOut()
              .edit(draft -> draft.name = outcome.result().scenario())
              .toYaml());
    }
    folder.write("report.html", RunReport.of(outcome, story, run.remedies()).html());
    folder.write("result.json", result);
    printer.publish(
        "lnetlab run",
        List.of(
            new JunitReport.Case(
                "run",
                outcome.result().scenario(),
                unmet.isEmpty() ? null : String.join("; ", unmet),
                summary + "\n" + warning + asked.repeat())),
        result,
        summary);
    if (outcome.scenario().expectation() != null) {
      printer.remark(
          unmet.isEmpty()
              ? "That is what the scenario expects."
              : "That is NOT what the scenario expects: " + String.join("; ", unmet) + ".");
    }
    Optional.ofNullable(asked.warning()).ifPresent(printer::warn);
    return printer.finish(unmet.isEmpty());
  }
}
