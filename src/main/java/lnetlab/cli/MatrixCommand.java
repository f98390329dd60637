package lnetlab.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.engine.sim.Matrix;
import lnetlab.engine.sim.MemoryMatrix;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.Names;
import lnetlab.io.OutFolder;
import lnetlab.io.Table;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.Release;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Overridden;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.spec.Terms;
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

  @Override
  public Integer call() {
    List<Scenario> scenarios = overrides.loadAll(files).stream().map(this::judged).toList();
    List<Matrix> rows;
    String json;
    try (OutFolder folder = output.hasFolder() ? output.claim("matrix", files) : null;
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      rows = scenarios.stream().map(scenario -> Matrix.of(scenario, progress)).toList();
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
    spec.commandLine()
        .getOut()
        .print(output.json() ? json : table(rows) + "\n" + memoryTables(rows) + notes(rows));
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
                    word(cell)
                        + "\n"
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

  private static Table table(List<Matrix> rows) {
    List<String> releases =
        Drivers.releases().stream()
            .map(Release::toString)
            .filter(release -> rows.stream().anyMatch(row -> cellOf(row, release).isPresent()))
            .toList();
    Table table =
        new Table()
            .row(
                Stream.of(Stream.of("SCENARIO"), releases.stream(), Stream.of("SAFE FROM"))
                    .flatMap(cells -> cells)
                    .toArray());
    for (Matrix row : rows) {
      table.row(
          Stream.of(
                  Stream.of(row.scenario()),
                  releases.stream()
                      .map(release -> cellOf(row, release).map(MatrixCommand::word).orElse("-")),
                  Stream.of(Objects.toString(row.firstSafeRelease(), "no release")))
              .flatMap(cells -> cells)
              .toArray());
    }
    return table;
  }

  private static String memoryTables(List<Matrix> rows) {
    StringBuilder text = new StringBuilder();
    for (Matrix row : rows) {
      MemoryMatrix memory = row.memory();
      if (memory != null) {
        text.append(row.scenario() + " under each memory setting:\n\n" + table(memory) + "\n");
        text.append(
            memory.indifferent().isEmpty()
                ? ""
                : "These settings change nothing: "
                    + String.join(", ", memory.indifferent())
                    + ".\n\n");
      }
    }
    return text.toString();
  }

  /** It has a column for each way of DMA, and a row for each combination of the other settings. */
  private static Table table(MemoryMatrix memory) {
    Map<Map<String, String>, Map<String, String>> rows = new LinkedHashMap<>();
    for (MemoryMatrix.Cell cell : memory.cells()) {
      Map<String, String> others = new LinkedHashMap<>(cell.settings());
      String dma = others.remove("dma");
      String word =
          cell.violations().isEmpty() && cell.failed() > 0
              ? "safe, but fails"
              : word(cell.violations());
      rows.computeIfAbsent(others, unused -> new LinkedHashMap<>()).put("dma: " + dma, word);
    }
    Map.Entry<Map<String, String>, Map<String, String>> first = rows.entrySet().iterator().next();
    Table table =
        new Table()
            .row(
                Stream.concat(first.getKey().keySet().stream(), first.getValue().keySet().stream())
                    .toArray());
    rows.forEach(
        (settings, words) ->
            table.row(
                Stream.concat(settings.values().stream(), words.values().stream()).toArray()));
    return table;
  }

  private static Optional<Matrix.Cell> cellOf(Matrix row, String release) {
    return row.releases().stream().filter(cell -> cell.release().equals(release)).findFirst();
  }

  private static String word(Matrix.Cell cell) {
    return word(cell.violations())
        + (cell.unfired().isEmpty() ? "" : "*")
        + (cell.unmet().isEmpty() ? "" : "!");
  }

  /** A misdelivery usually comes with worse, and a cell has room for one word. */
  private static String word(List<ViolationKind> violations) {
    return violations.stream()
        .filter(kind -> kind != ViolationKind.MISDELIVERY || violations.size() == 1)
        .findFirst()
        .map(Names::of)
        .orElse("safe");
  }

  private static String notes(List<Matrix> rows) {
    StringBuilder notes = new StringBuilder();
    for (Matrix row : rows) {
      if (row.advice() != null) {
        notes.append(row.scenario() + " on " + row.basis() + ": " + row.advice() + "\n");
      }
    }
    for (Matrix row : rows) {
      Map<String, List<String>> unfired = new LinkedHashMap<>();
      for (Matrix.Cell cell : row.releases()) {
        cell.unfired().stream()
            .distinct()
            .forEach(
                fault ->
                    unfired
                        .computeIfAbsent(fault, unused -> new ArrayList<>())
                        .add(cell.release()));
        cell.unmet()
            .forEach(
                unmet ->
                    notes.append(
                        "! " + row.scenario() + " on " + cell.release() + ": " + unmet + "\n"));
      }
      unfired.forEach(
          (fault, releases) ->
              notes.append(
                  "* "
                      + row.scenario()
                      + " on "
                      + String.join(", ", releases)
                      + ": the "
                      + fault
                      + " never fired\n"));
    }
    return notes.toString();
  }
}
