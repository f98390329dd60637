package lnetlab.output;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.engine.sweep.SweepPlan;
import lnetlab.io.Csv;
import lnetlab.io.Names;
import lnetlab.io.Table;
import lnetlab.io.Units;
import lnetlab.result.SweepResult;
import lnetlab.result.ViolationKind;
import org.jspecify.annotations.Nullable;

/** A sweep as a table for people, and as one for a spreadsheet. */
public final class SweepSummary {
  private SweepSummary() {}

  public static String of(SweepResult sweep) {
    List<List<String>> rows = rows(sweep);
    Table table = new Table().rows(rows);
    int paths = sweep.cells().get(0).settings().size();
    table.alignRight(
        IntStream.range(paths, rows.get(0).size() - 1).boxed().toArray(Integer[]::new));
    return Stream.of(
            sweep.scenario() + ": " + verdict(sweep) + "\n",
            table.toString(),
            lines(sweep.assumptions().stream().map(SweepResult.Assumption::message)),
            lines(sweep.warnings().stream().map(warning -> "Warning: " + warning)),
            lines(totals(sweep).stream()))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private static String lines(Stream<String> lines) {
    return lines.map(line -> line + "\n").collect(Collectors.joining());
  }

  private static long total(SweepResult sweep, ToLongFunction<SweepResult.Cell> figure) {
    return sweep.cells().stream().mapToLong(figure).sum();
  }

  public static String verdict(SweepResult sweep) {
    long unexpected = total(sweep, cell -> requireNonNullElse(cell.unexpected(), 0L));
    String expectation =
        sweep.cells().get(0).unexpected() == null
            ? ""
            : unexpected == 0
                ? "; all as expected"
                : "; %s NOT as expected".formatted(Names.count(unexpected, "run"));
    return (sweep.complete() ? "" : "interrupted and incomplete; so far ")
        + headline(sweep.cells())
        + expectation;
  }

  public static String headline(List<SweepResult.Cell> cells) {
    return Headline.ofRuns(
        cells.stream().mapToLong(SweepResult.Cell::runs).sum(),
        cells.stream().mapToLong(SweepResult.Cell::violated).sum(),
        cells.stream()
            .flatMap(cell -> cell.violations().keySet().stream())
            .map(kind -> Names.parse(ViolationKind.class, "violation", kind))
            .toList(),
        cells.stream()
            .map(
                cell ->
                    new Headline.Work(
                        cell.operations(),
                        cell.failed(),
                        cell.unfinished(),
                        cell.evictions(),
                        cell.latency().max()))
            .reduce(Headline.Work.NONE, Headline.Work::plus));
  }

  /** A few sentences about all the cells together. */
  public static List<String> totals(SweepResult sweep) {
    Map<String, Long> errors = new TreeMap<>();
    sweep
        .cells()
        .forEach(
            cell ->
                cell.errors().forEach((status, count) -> errors.merge(status, count, Long::sum)));
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "%s with %s %s: %s, %s failed%s."
            .formatted(
                Names.count(sweep.cells().size(), "cell"),
                sweep.seeds().matches("-?\\d+") ? "seed" : "seeds",
                sweep.seeds(),
                Names.count(total(sweep, SweepResult.Cell::operations), "operation"),
                Names.number(total(sweep, SweepResult.Cell::failed)),
                errors.isEmpty() ? "" : " (" + errors(errors) + ")"));
    sweep.cells().stream()
        .filter(cell -> !cell.passed())
        .findFirst()
        .ifPresent(cell -> sentences.add(failure(cell)));
    return sentences;
  }

  /** What is wrong with a cell that did not pass. */
  public static String failure(SweepResult.Cell cell) {
    SweepResult.Worst worst = requireNonNull(cell.worst());
    return "With %s, %s of %s %s. Seed %d: %s."
        .formatted(
            SweepPlan.nameOf(cell.settings()),
            Names.number(requireNonNullElse(cell.unexpected(), cell.violated())),
            Names.count(cell.runs(), "run"),
            cell.unexpected() == null ? "had a violation" : "did not go as expected",
            worst.seed(),
            worst.outcome());
  }

  private static String errors(Map<String, Long> errors) {
    return errors.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .map(
            each ->
                Names.number(each.getValue()) + " " + Errno.nameOf(Integer.parseInt(each.getKey())))
        .collect(Collectors.joining(", "));
  }

  /** The headings, and a row for each cell. The last column has the worst run's file. */
  public static List<List<String>> rows(SweepResult sweep) {
    SweepResult.Cell first = sweep.cells().get(0);
    List<String> headings = new ArrayList<>(first.settings().keySet());
    headings.addAll(List.of("runs", "violated"));
    headings.addAll(first.unexpected() == null ? List.of() : List.of("unexpected"));
    boolean anyUnfinished = total(sweep, SweepResult.Cell::unfinished) > 0;
    headings.add("failed");
    headings.addAll(anyUnfinished ? List.of("unfinished") : List.of());
    boolean anyRpc = total(sweep, cell -> cell.evictions() + cell.rpcTimeouts()) > 0;
    headings.addAll(anyRpc ? List.of("evictions", "RPC timeouts") : List.of());
    headings.addAll(List.of("impact", "p50", "p99", "longest wait", "stall", "worst run"));
    List<List<String>> rows = new ArrayList<>(List.of(headings));
    for (SweepResult.Cell cell : sweep.cells()) {
      List<String> row = new ArrayList<>(cell.settings().values());
      Stream.of(
              cell.runs(),
              cell.violated(),
              cell.unexpected(),
              cell.failed(),
              anyUnfinished ? cell.unfinished() : null,
              anyRpc ? cell.evictions() : null,
              anyRpc ? cell.rpcTimeouts() : null)
          .filter(Objects::nonNull)
          .forEach(count -> row.add(Names.number(count)));
      row.add(cell.runs() == 0 ? "" : Names.of(cell.impact()));
      Stream.of(
              cell.latency().p50(), cell.latency().p99(), cell.latency().max(), cell.longestStall())
          .forEach(
              time ->
                  row.add(
                      cell.runs() == 0 ? "" : Units.formatTime(time.round(new MathContext(4)))));
      row.add(cell.worst() == null ? "" : worstFile(rows.size() - 1, cell.worst().seed()));
      rows.add(row);
    }
    return rows;
  }

  /** Where a cell's worst run lies in the folder of results. */
  public static String worstFile(int cell, long seed) {
    return "worst/" + (cell + 1) + "-seed-" + seed + ".yaml";
  }

  public static String csv(SweepResult sweep) {
    List<List<String>> rows = new ArrayList<>();
    for (SweepResult.Cell cell : sweep.cells()) {
      Map<String, String> columns = columns(cell);
      columns.put("complete", sweep.complete().toString());
      if (rows.isEmpty()) {
        rows.add(
            Stream.concat(cell.settings().keySet().stream(), columns.keySet().stream()).toList());
      }
      rows.add(
          Stream.concat(cell.settings().values().stream(), columns.values().stream()).toList());
    }
    return Csv.of(rows);
  }

  private static Map<String, String> columns(SweepResult.Cell cell) {
    Map<String, String> columns = new LinkedHashMap<>();
    BiConsumer<String, @Nullable Object> put =
        (name, value) ->
            columns.put(
                name,
                value instanceof BigDecimal exact
                    ? exact.toPlainString()
                    : Objects.toString(value, ""));
    put.accept("runs", cell.runs());
    put.accept("violated", cell.violated());
    put.accept("unexpected", cell.unexpected());
    put.accept("operations", cell.operations());
    put.accept("failed", cell.failed());
    put.accept("latency_p50", cell.latency().p50());
    put.accept("latency_p99", cell.latency().p99());
    put.accept("latency_max", cell.latency().max());
    put.accept("longest_stall", cell.longestStall());
    BiConsumer<String, SweepResult.Spread> spread =
        (name, values) -> {
          put.accept(name + "_min", values.min());
          put.accept(name + "_median", values.median());
          put.accept(name + "_max", values.max());
        };
    spread.accept("run_failed", cell.spread().failed());
    spread.accept("run_p99", cell.spread().p99());
    spread.accept("run_stall", cell.spread().longestStall());
    put.accept("errors", errors(cell.errors()));
    put.accept("worst_seed", cell.worst() == null ? null : cell.worst().seed());
    put.accept("worst_scenario", cell.worst() == null ? null : cell.worst().scenario());
    put.accept("unfinished", cell.unfinished());
    put.accept("impact", Names.of(cell.impact()));
    put.accept("evictions", cell.evictions());
    put.accept("rpc_timeouts", cell.rpcTimeouts());
    return columns;
  }
}
