package lnetlab.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import lnetlab.engine.cluster.actor.Logging;
import lnetlab.engine.run.Outcome;
import lnetlab.io.EmulatorFailure;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import lnetlab.output.ExplainedRun;
import lnetlab.output.RunSummary;
import lnetlab.output.report.RunReport;
import lnetlab.output.story.Story;
import picocli.CommandLine;

/** The end of any run: it explains the outcome, saves it, prints it, and gives the exit code. */
record ResultPrinter(CommandLine command, OutFolder folder, ProgressDisplay progress) {
  /** Makes the folder for the JVMs' logs, and sends this one's there. */
  static Path logsIn(OutFolder folder) {
    Path logs = folder.subfolder("logs");
    try {
      Logging.sendTo(Files.newOutputStream(logs.resolve("conductor.log")));
    } catch (IOException failure) {
      throw EmulatorFailure.writing(logs, failure);
    }
    return logs;
  }

  int conclude(Outcome ended, Invocation asked, boolean json, JunitOption junit) {
    Outcome outcome = ended.warning(asked.warning());
    Story story = Story.of(outcome);
    ExplainedRun run = ExplainedRun.of(outcome, progress);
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
    folder.commit();
    junit.write(
        "lnetlab run",
        List.of(
            new JunitReport.Case(
                "run",
                outcome.result().scenario(),
                unmet.isEmpty() ? null : String.join("; ", unmet),
                summary + "\n" + warning + asked.repeat())));
    progress.close();
    command.getOut().print(json ? result : summary);
    if (outcome.scenario().expectation() != null) {
      (json ? command.getErr() : command.getOut())
          .println(
              unmet.isEmpty()
                  ? "That is what the scenario expects."
                  : "That is NOT what the scenario expects: " + String.join("; ", unmet) + ".");
    }
    command.getOut().flush();
    command.getErr().println(warning + "Results are in " + folder.path());
    return Exit.expected(unmet.isEmpty());
  }
}
