package lnetlab.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.MappingIterator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import lnetlab.engine.search.Findings;
import lnetlab.engine.search.Search;
import lnetlab.engine.sim.Sim;
import lnetlab.io.BadInput;
import lnetlab.io.Document;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "merge",
    description = "Merges the shards of a random search into the findings of the whole.")
final class MergeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "RESULT",
      arity = "1..*",
      description =
          "A shard's folder, a file with the JSON of one shard or of several, or - for standard input.")
  private List<Path> inputs;

  @Mixin private OutputOptions output;

  @Mixin private JunitOption junit;

  @Override
  public Integer call() {
    List<SearchReport> reports = inputs.stream().flatMap(input -> read(input).stream()).toList();
    List<SearchReport.Shard> all =
        reports.stream().map(report -> requireNonNull(report.shard())).toList();
    SearchReport.Shard first = all.get(0);
    Map<Integer, Search> searches = new TreeMap<>();
    for (SearchReport.Shard shard : all) {
      if (shard.of() != first.of()
          || shard.plannedRuns() != first.plannedRuns()
          || !(shard.scenario().equals(first.scenario())
              || scenarioOf(shard).file().equals(scenarioOf(first).file()))) {
        throw new BadInput(
            "these shards come from different searches; give those of one scenario, seed and number of runs");
      }
      searches.put(shard.index(), shard.search());
    }
    List<String> missing =
        IntStream.rangeClosed(1, first.of())
            .filter(number -> !searches.containsKey(number % first.of()))
            .limit(10)
            .mapToObj(
                number ->
                    number
                        + "/"
                        + first.of()
                        + (number == first.of() ? " (or 0/" + number + ")" : ""))
            .toList();
    if (!missing.isEmpty()) {
      throw new BadInput("these shards are missing: " + String.join(", ", missing));
    }
    Scenario scenario = scenarioOf(first);
    try (OutFolder folder =
            output.claim(
                scenario.name() + "-explore", inputs.stream().map(MergeCommand::fileOf).toList());
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      Search whole = searches.values().stream().reduce(Search::and).orElseThrow();
      boolean current = Findings.canReplay(scenario, whole.candidates());
      return SearchReport.publish(
          scenario,
          current ? whole : whole.withoutCandidates(),
          current ? List.of() : findingsOf(reports, scenario),
          null,
          Runtime.getRuntime().availableProcessors(),
          new ResultPrinter(spec.commandLine(), folder, progress),
          output.json(),
          junit);
    }
  }

  /** A schedule means something only to the model that made it, but a finding is a scenario. */
  private List<ScenarioFile> findingsOf(List<SearchReport> reports, Scenario scenario) {
    List<ScenarioFile> found = new ArrayList<>();
    for (SearchReport.Row row :
        reports.stream().flatMap(each -> each.findings().stream()).toList()) {
      Scenario finding =
          Scenario.of(Document.parse(row.scenario(), row.text()))
              .edit(
                  draft -> {
                    draft.expect = null;
                    draft.name = scenario.name();
                  });
      if (Sim.run(finding).result().isSafe()) {
        spec.commandLine()
            .getErr()
            .println(
                "Warning: left out "
                    + Names.printable(row.scenario())
                    + ", which is safe in this version's model");
      } else {
        found.add(finding.file());
      }
    }
    return found;
  }

  /** Two releases of lnetlab may spell one scenario in different ways. */
  private static Scenario scenarioOf(SearchReport.Shard shard) {
    return Scenario.of(Document.parse(shard.source(), shard.scenario()));
  }

  private static Path fileOf(Path input) {
    return Files.isDirectory(input) ? input.resolve("findings.json") : input;
  }

  private static List<SearchReport> read(Path input) {
    Path file = fileOf(input);
    try (InputStream in = input.toString().equals("-") ? System.in : Files.newInputStream(file);
        MappingIterator<SearchReport> reports =
            Json.MAPPER.readerFor(SearchReport.class).readValues(in)) {
      List<SearchReport> all = reports.readAll();
      if (all.isEmpty()
          || all.stream().anyMatch(report -> report == null || report.shard() == null)) {
        throw new BadInput(file + ": this is not the result of explore --shard");
      }
      return all;
    } catch (JacksonException bad) {
      throw new BadInput(
          file
              + (bad.getLocation() == null ? "" : ":" + bad.getLocation().getLineNr())
              + ": this is not the JSON of explore --shard: "
              + Names.printable(bad.getOriginalMessage()));
    } catch (IOException failure) {
      throw new BadInput(file + ": cannot read it: " + BadInput.reason(failure));
    }
  }
}
