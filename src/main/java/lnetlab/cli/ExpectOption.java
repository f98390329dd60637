package lnetlab.cli;

import java.nio.file.Path;
import lnetlab.output.Invocation;
import lnetlab.scenario.Overridden;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;
import picocli.CommandLine.Option;

/** The option of the commands that judge a run by its {@code expect}. */
final class ExpectOption {
  @Option(names = "--expect", description = "Keeps the file's 'expect' on under overrides.")
  private boolean kept;

  boolean isKept() {
    return kept;
  }

  Invocation load(Path file, Overrides overrides) {
    Overridden loaded = Overridden.of(Document.read(file), overrides);
    Scenario scenario = kept ? loaded.expecting() : loaded.scenario();
    return new Invocation(
        scenario,
        kept ? null : loaded.warning(),
        Invocation.repeating(file.toString(), overrides, scenario.seed(), kept));
  }
}
