package lnetlab.output.publish;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.engine.sweep.CellTally;
import lnetlab.engine.sweep.Seeds;
import lnetlab.engine.sweep.SweepPlan;
import lnetlab.engine.sweep.SweepSums;
import lnetlab.engine.sweep.Varied;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import lnetlab.io.Progress;
import lnetlab.io.Units;
import lnetlab.output.Invocation;
import lnetlab.output.SweepSummary;
import lnetlab.output.report.SweepPage;
import lnetlab.release.Fix;
import lnetlab.result.SweepResult;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.Terms;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;

/**
 * What {@code sweep} and {@code merge} print and save, in the shape of {@code sweep.json}.
 *
 * @param shard what {@code merge} needs
 */
public record SweepReport(@JsonUnwrapped SweepResult result, @Nullable Shard shard) {
  /** Which part of which sweep this was, and its sum for each cell. */
  public record Shard(int index, int of, String source, Recipe recipe, List<CellTally.Sum> sums) {}

  /** A plan as a file holds it. */
  public record Recipe(
      String scenario,
      @Nullable String driver,
      List<String> with,
      List<String> without,
      List<String> set,
      String seeds,
      List<Varied> vary,
      boolean expect) {
    public static Recipe of(SweepPlan plan) {
      Overrides overrides = plan.overrides();
      return new Recipe(
          plan.document().toYaml(),
          overrides.release() == null ? null : overrides.release().toString(),
          overrides.with().stream().map(Fix::toString).toList(),
          overrides.without().stream().map(Fix::toString).toList(),
          overrides.assignments(),
          plan.seeds().toString(),
          plan.varied(),
          plan.expecting());
    }

    public SweepPlan plan(String source) {
      return new SweepPlan(
          Document.parse(source, scenario),
          new Overrides(
              driver == null ? null : Terms.release(driver),
              with.stream().map(Terms::fix).toList(),
              without.stream().map(Terms::fix).toList(),
              null,
              set),
          Seeds.parse(seeds),
          vary,
          expect);
    }
  }

  /** Writes its files, and gives what is left to print. */
  public static Publication write(
      SweepSums sums,
      @Nullable Shard shard,
      int threads,
      BooleanSupplier interrupted,
      OutFolder folder,
      Progress progress) {
    SweepPlan plan = sums.plan();

    SweepResult result =
        sums.conclude(
            (cell, seed) -> {
              Scenario worst = plan.scenario(cell, seed);
              String text = worst.toYaml(worst.file().edit(draft -> draft.name = worst.name()));
              return folder.write(SweepSummary.worstFile(cell, seed), text).toString();
            },
            threads,
            interrupted,
            progress);
    String document = Json.pretty(new SweepReport(result, shard));
    folder.write("scenario.yaml", plan.document().toYaml());
    folder.write("sweep.csv", SweepSummary.csv(result));
    folder.write("report.html", new SweepPage(result).html());
    folder.write("sweep.json", document);
    Stream<JunitReport.Case> cells =
        IntStream.range(0, plan.cells())
            .filter(cell -> result.cells().get(cell).runs() > 0)
            .mapToObj(cell -> asTest(plan, result, cell));
    Stream<JunitReport.Case> whole =
        result.complete()
            ? Stream.empty()
            : Stream.of(
                new JunitReport.Case(
                    result.scenario(),
                    "every run was made",
                    "the sweep is incomplete, since it was interrupted",
                    SweepSummary.verdict(result)));
    return new Publication(
        "lnetlab sweep",
        Stream.concat(cells, whole).toList(),
        document,
        SweepSummary.of(result),
        result.warnings(),
        result.passed());
  }

  private static JunitReport.Case asTest(SweepPlan plan, SweepResult result, int number) {
    SweepResult.Cell cell = result.cells().get(number);
    SweepResult.Worst worst = requireNonNull(cell.worst());
    return new JunitReport.Case(
        result.scenario(),
        SweepPlan.nameOf(cell.settings()),
        cell.passed() ? null : SweepSummary.failure(cell),
        "%s.\nThe longest wait was %s, and the longest stall %s.\n%sThe worst run is %s.\n%s"
            .formatted(
                SweepSummary.headline(List.of(cell)),
                Units.formatTime(cell.latency().max()),
                Units.formatTime(cell.longestStall()),
                cell.passed() ? "" : "The first seeds that fail are " + cell.failingSeeds() + ".\n",
                worst.scenario(),
                Invocation.repeating(
                    plan.document().source(),
                    plan.overridesOf(number, null),
                    worst.seed(),
                    plan.expecting())));
  }
}
