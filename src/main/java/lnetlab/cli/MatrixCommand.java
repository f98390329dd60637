package lnetlab.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import lnetlab.output.Headline;
import lnetlab.output.Invocation;
import lnetlab.output.MatrixText;
import lnetlab.scenario.Overridden;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.scenario.spec.Terms;
import lnetlab.whatif.Matrix;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "matrix",
    description = {
      "Runs scenarios on every release, and finds the minimal fixes.",
      "A scenario with processes is also run under every memory setting.",
      "It exits with 1 if a release is not what 'expect.releases' says."
    })
final class MatrixCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", arity = "1..*", description = "YAML or JSON files.")
  private List<Path> files;

  @Mixin private OverrideOptions overrides;

  @Mixin private ExpectOption expect;

  @Mixin private OutputOptions output;

  @Mixin private JunitOption junit;

  @Mixin private FixesOption fixes;

  @Override
  public Integer call() {
    List<Scenario> scenarios =
        overrides.loadAll(files).stream()
            .map(this::judged)
            .map(WorkloadStart::checkBefore)
            .toList();
    junit.check(output, files);
    List<Matrix> rows;
    String json;
    try (OutFolder folder = output.hasFolder() ? output.claim("matrix", files) : null;
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      rows =
          scenarios.stream()
              .map(scenario -> Matrix.of(scenario, fixes.areWanted(), progress))
              .toList();
      json = Json.pretty(Map.of("scenarios", rows));
      if (folder != null) {
        folder.write("matrix.json", json);
        folder.commit();
      }
    }
    junit.write(
        "lnetlab matrix",
        IntStream.range(0, rows.size())
            .boxed()
            .flatMap(i -> asTests(rows.get(i), files.get(i), scenarios.get(i).seed()))
            .toList());
    spec.commandLine().getOut().print(output.json() ? json : MatrixText.of(rows));
    return Exit.expected(
        rows.stream()
            .flatMap(row -> row.releases().stream())
            .allMatch(cell -> cell.unmet().isEmpty()));
  }

  private Scenario judged(Overridden loaded) {
    if (expect.isKept()) {
      return loaded.restored();
    }
    if (loaded.dropped() != null && !loaded.dropped().releases().isEmpty()) {
      spec.commandLine()
          .getErr()
          .println(
              "Warning: an override switched 'expect' off in "
                  + loaded.scenario().name()
                  + ", so no release can fail; --expect keeps it on");
    }
    return loaded.scenario();
  }

  private Stream<JunitReport.Case> asTests(Matrix row, Path file, long seed) {
    Overrides given = overrides.overrides();
    return row.releases().stream()
        .map(
            cell ->
                new JunitReport.Case(
                    row.scenario(),
                    cell.release(),
                    cell.unmet().isEmpty() ? null : String.join("; ", cell.unmet()),
                    Headline.of(cell.violations(), MatrixText.workOf(cell))
                        + "\n"
                        + cell.unfired().stream()
                            .distinct()
                            .map(fault -> "The " + fault + " never fired.\n")
                            .collect(Collectors.joining())
                        + Invocation.repeating(
                            file.toString(),
                            new Overrides(
                                Terms.release(cell.release()),
                                given.with(),
                                given.without(),
                                null,
                                given.assignments()),
                            seed,
                            cell.expected())));
  }
}
