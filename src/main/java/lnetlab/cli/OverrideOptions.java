package lnetlab.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import lnetlab.io.BadInput;
import lnetlab.lnd.Drivers;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import lnetlab.scenario.Overridden;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that change a scenario from the command line. */
final class OverrideOptions {
  @Option(
      names = "--driver",
      paramLabel = "RELEASE",
      completionCandidates = Releases.class,
      description =
          "Replaces the release on every node with any tag, such as ${COMPLETION-CANDIDATES}.")
  private @Nullable Release release;

  @Option(
      names = "--with",
      paramLabel = "FIX",
      split = ",",
      description = "Adds a fix, or all those of a ticket. 'lnetlab drivers' lists them.")
  private List<Fix> with = new ArrayList<>();

  @Option(names = "--without", paramLabel = "FIX", split = ",", description = "Takes a fix away.")
  private List<Fix> without = new ArrayList<>();

  @Option(names = "--seed", paramLabel = "N", description = "Replaces the seed.")
  private @Nullable Long seed;

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      description = "Changes a value, as in fabric.latency=5us.")
  private List<String> assignments = new ArrayList<>();

  Overrides overrides() {
    return new Overrides(release, with, without, seed, assignments);
  }

  Scenario load(Path file) {
    return Scenario.of(Document.read(file), overrides());
  }

  /** Loads them all, or throws the problems of them all. */
  List<Overridden> loadAll(List<Path> files) {
    List<Overridden> scenarios = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Path file : files) {
      try {
        scenarios.add(Overridden.of(Document.read(file), overrides()));
      } catch (BadInput bad) {
        problems.add(String.valueOf(bad.getMessage()));
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInput(problems);
    }
    return scenarios;
  }

  /** For help and for the shell's completion. */
  static final class Releases implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Drivers.releases().stream().map(Release::toString).iterator();
    }
  }
}
