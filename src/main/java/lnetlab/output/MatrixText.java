package lnetlab.output;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.io.Table;
import lnetlab.release.Release;
import lnetlab.result.Impact;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;
import lnetlab.whatif.Matrix;
import lnetlab.whatif.MemoryMatrix;

/** What {@code matrix} prints for people. */
public final class MatrixText {
  private MatrixText() {}

  public static String of(List<Matrix> rows) {
    List<Matrix.Cell> cells = rows.stream().flatMap(row -> row.releases().stream()).toList();
    String headline =
        Headline.ofRuns(
            cells.size(),
            cells.stream().filter(cell -> cell.verdict() != Verdict.SAFE).count(),
            cells.stream().flatMap(cell -> cell.violations().stream()).toList(),
            cells.stream().map(MatrixText::workOf).reduce(Headline.Work.NONE, Headline.Work::plus));
    return "%s: %s\n\n"
            .formatted(
                rows.size() == 1 ? rows.get(0).scenario() : Names.count(rows.size(), "scenario"),
                headline)
        + table(rows)
        + "\n"
        + memoryTables(rows)
        + notes(rows);
  }

  private static Table table(List<Matrix> rows) {
    List<String> releases =
        rows.stream()
            .flatMap(row -> row.releases().stream())
            .map(Matrix.Cell::release)
            .distinct()
            .sorted(Comparator.comparing(Release::of))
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
                      .map(release -> cellOf(row, release).map(MatrixText::word).orElse("-")),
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

  public static Headline.Work workOf(Matrix.Cell cell) {
    return Headline.Work.of(cell.totals(), cell.evictions(), cell.longestWait());
  }

  private static String word(Matrix.Cell cell) {
    return word(cell.violations())
        + (cell.impact() == Impact.NONE ? "" : ", " + Names.of(cell.impact()))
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
