package lnetlab.cli;

import java.util.function.Supplier;
import lnetlab.io.OutFolder;
import lnetlab.output.HistoryWriter;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that can keep a run's history. */
final class TraceOption {
  enum Trace {
    FULL,
    GZIP,
    NONE
  }

  @Option(
      names = "--trace",
      paramLabel = "full|gzip|none",
      description = "Writes history.jsonl (the default), history.jsonl.gz, or neither.")
  private Trace trace = Trace.FULL;

  @Nullable HistoryWriter open(Supplier<Scenario> scenario, OutFolder folder) {
    return trace == Trace.NONE ? null : new HistoryWriter(scenario, folder, trace == Trace.GZIP);
  }
}
