package lnetlab.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import lnetlab.engine.assess.AssessmentPlan;
import lnetlab.engine.search.Preflight;
import lnetlab.engine.search.Search;
import lnetlab.engine.sim.Sim;
import lnetlab.engine.sweep.CellTally;
import lnetlab.engine.sweep.SweepSums;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.output.publish.AssessmentReport;
import lnetlab.output.publish.SearchReport;
import lnetlab.output.publish.SweepReport;
import lnetlab.result.Assessment;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.yaml.Document;
import lnetlab.shrink.Findings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "merge",
    description =
        "Merges the shards of a random search, a sweep or an assessment into the result of the whole.")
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
    junit.check(output, files());
    List<ShardDocument> documents =
        inputs.stream().flatMap(input -> ShardDocument.read(input).stream()).toList();
    List<String> kinds = documents.stream().map(ShardDocument::kind).distinct().toList();
    if (kinds.size() > 1) {
      throw new BadInput(
          "some of these shards are of "
              + kinds.get(0)
              + " and some of "
              + kinds.get(1)
              + "; give one kind");
    }
    if (documents.get(0).isOfAssessment()) {
      return mergeAssessment(documents.stream().map(ShardDocument::assessmentShard).toList());
    }
    return documents.get(0).isOfSweep()
        ? mergeSweep(documents)
        : mergeSearch(documents.stream().map(each -> each.as(SearchReport.class)).toList());
  }

  private int mergeAssessment(List<AssessmentReport.Shard> shards) {
    AssessmentReport.Shard first = shards.get(0);
    Map<Integer, Assessment> parts = new TreeMap<>();
    for (AssessmentReport.Shard shard : shards) {
      if (shard.of() != first.of()
          || !shard.scenario().equals(first.scenario())
          || !shard.lengths().equals(first.lengths())
          || !shard.part().baseline().equals(first.part().baseline())) {
        throw new BadInput(
            "these shards come from different assessments; give those of one scenario, with the same outages");
      }
      parts.put(shard.index(), shard.part());
    }
    checkNoneIsMissing(parts.keySet(), first.of());
    AssessmentPlan plan =
        AssessmentPlan.of(
            Scenario.of(Document.parse(first.source(), first.scenario())), first.lengths());
    try (OutFolder folder = claim(plan.site().name() + "-assess");
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      return new ResultPrinter(spec.commandLine(), folder, progress, output.json(), junit)
          .publish(
              AssessmentReport.write(
                  plan,
                  AssessmentReport.merge(List.copyOf(parts.values())),
                  first.tolerate(),
                  null,
                  Runtime.getRuntime().availableProcessors(),
                  folder,
                  progress));
    }
  }

  private int mergeSweep(List<ShardDocument> documents) {
    SweepReport.Shard first = documents.get(0).sweepShard();
    Map<Integer, List<CellTally.Sum>> parts = new TreeMap<>();
    for (ShardDocument document : documents) {
      SweepReport.Shard shard = document.sweepShard();
      if (shard.of() != first.of() || !shard.recipe().equals(first.recipe())) {
        throw new BadInput(
            "these shards come from different sweeps; give those of one scenario, with the same seeds and settings");
      }
      if (!document.json().path("complete").asBoolean(true)) {
        throw new BadInput(
            document.place() + ": this shard was interrupted, and is incomplete; run it again");
      }
      parts.put(shard.index(), shard.sums());
    }
    checkNoneIsMissing(parts.keySet(), first.of());
    SweepSums whole;
    try {
      whole = SweepSums.merge(first.recipe().plan(first.source()), parts.values());
    } catch (IllegalArgumentException damaged) {
      throw new BadInput("these shards cannot be merged: " + damaged.getMessage());
    }
    try (OutFolder folder = claim(whole.plan().scenario(0).name() + "-sweep");
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      return new ResultPrinter(spec.commandLine(), folder, progress, output.json(), junit)
          .publish(
              SweepReport.write(
                  whole,
                  null,
                  Runtime.getRuntime().availableProcessors(),
                  () -> false,
                  folder,
                  progress));
    }
  }

  private OutFolder claim(String name) {
    return output.claim(name, files());
  }

  private List<Path> files() {
    return inputs.stream().map(ShardDocument::fileOf).toList();
  }

  private static void checkNoneIsMissing(Set<Integer> present, int shards) {
    List<String> missing =
        IntStream.rangeClosed(1, shards)
            .filter(number -> !present.contains(number % shards))
            .limit(10)
            .mapToObj(
                number ->
                    number + "/" + shards + (number == shards ? " (or 0/" + number + ")" : ""))
            .toList();
    if (!missing.isEmpty()) {
      throw new BadInput("these shards are missing: " + String.join(", ", missing));
    }
  }

  private int mergeSearch(List<SearchReport> reports) {
    List<SearchReport.Shard> all =
        reports.stream().map(report -> requireNonNull(report.shard())).toList();
    SearchReport.Shard first = all.get(0);
    Map<Integer, Search> searches = new TreeMap<>();
    for (SearchReport.Shard shard : all) {
      if (shard.of() != first.of()
          || shard.plannedRuns() != first.plannedRuns()
          || !shard.against().equals(first.against())
          || !(shard.scenario().equals(first.scenario())
              || scenarioOf(shard).file().equals(scenarioOf(first).file()))) {
        throw new BadInput(
            "these shards come from different searches; give those of one scenario, seed and number of runs, with one baseline");
      }
      searches.put(shard.index(), shard.search());
    }
    checkNoneIsMissing(searches.keySet(), first.of());
    Scenario scenario = new Against(first.against()).applyTo(scenarioOf(first));
    try (OutFolder folder = claim(scenario.name() + "-explore");
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      Search whole = searches.values().stream().reduce(Search::and).orElseThrow();
      if (whole.runs() == 0) {
        throw new BadInput(
            "none of these shards made a run, so there is no result; allow them more time");
      }
      boolean current = Findings.canReplay(scenario, whole.candidates());
      return new ResultPrinter(spec.commandLine(), folder, progress, output.json(), junit)
          .publish(
              SearchReport.write(
                  scenario,
                  whole,
                  new Findings(
                          scenario, Runtime.getRuntime().availableProcessors(), () -> 0, progress)
                      .in(
                          current ? whole.candidates() : List.of(),
                          current ? List.of() : findingsOf(reports, scenario)),
                  Preflight.warnings(scenario),
                  null,
                  folder));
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
      if (row.kind() != ViolationKind.REGRESSION
          && Sim.runWithin(Sim.stepsForVariantOf(0), finding, List.of())
              .filter(run -> run.result().isSafe())
              .isPresent()) {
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
}
