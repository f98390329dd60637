package lnetlab.engine.sweep;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.result.SweepResult;
import lnetlab.scenario.Overridden;
import org.jspecify.annotations.Nullable;

/** A sweep that has been run, with a sum for each cell. */
public record SweepSums(SweepPlan plan, List<CellTally.Sum> sums) {
  private static final int MOST_WARNINGS = 10;

  /** Keeps a cell's worst run, and gives the name of its file, if it has one. */
  public interface Keeper {
    @Nullable String keep(int cell, long seed);
  }

  /** Adds up all the shards, or throws {@link IllegalArgumentException} if they are damaged. */
  public static SweepSums merge(SweepPlan plan, Collection<List<CellTally.Sum>> shards) {
    if (shards.stream().anyMatch(shard -> shard.size() != plan.cells())
        || shards.stream().flatMap(List::stream).mapToLong(CellTally.Sum::runs).sum()
            != plan.runs()) {
      throw new IllegalArgumentException("they do not have each run of the sweep once");
    }
    return new SweepSums(
        plan,
        IntStream.range(0, plan.cells())
            .mapToObj(
                cell -> {
                  CellTally tally = new CellTally();
                  shards.forEach(shard -> tally.add(shard.get(cell)));
                  return tally.sum();
                })
            .toList());
  }

  public long runs() {
    return sums.stream().mapToLong(CellTally.Sum::runs).sum();
  }

  /** A shard is spared the conclusions that only the whole sweep can bear. */
  public SweepResult conclude(
      Keeper keeper, int threads, BooleanSupplier interrupted, Progress progress) {
    List<SweepResult.Cell> cells = new ArrayList<>();
    for (CellTally.Sum sum : sums) {
      String file = sum.worst() == null ? null : keeper.keep(cells.size(), sum.worst().seed());
      cells.add(
          new CellTally().add(sum).asCell(plan.settings(cells.size()), plan.expecting(), file));
    }
    Overridden first = Overridden.of(plan.document(), plan.overridesOf(0, null));
    List<String> warnings = new ArrayList<>();
    if (!plan.expecting() && (first.dropped() != null || first.scenario().expectation() != null)) {
      warnings.add(
          "'expect' is off in a sweep, so only a violation fails it; --expect keeps it on");
    }
    warnings.addAll(warningsOfRuns());
    List<SweepResult.Assumption> hungOn = List.of();
    if (sums.stream().anyMatch(sum -> sum.waitByRun() == null)) {
      warnings.add(
          "these shards are from an earlier lnetlab, which did not count unfinished operations, and in which a seed may have drawn other faults than it does in the worst runs' files");
    } else if (runs() == plan.runs()) {
      warnings.addAll(idleSettings());
      Assumptions assumptions = new Assumptions(plan, sums);
      hungOn = assumptions.find(threads, interrupted, progress);
      assumptions.gap().ifPresent(warnings::add);
    }
    return new SweepResult(
        SweepResult.FORMAT,
        first.scenario().name(),
        plan.seeds().toString(),
        !interrupted.getAsBoolean(),
        cells,
        hungOn,
        warnings);
  }

  private List<String> warningsOfRuns() {
    Map<String, Long> counts = new TreeMap<>();
    sums.forEach(
        sum -> sum.warnings().forEach((text, runs) -> counts.merge(text, runs, Long::sum)));
    return counts.entrySet().stream()
        .limit(MOST_WARNINGS)
        .map(each -> each.getKey() + " (in " + Names.count(each.getValue(), "run") + ")")
        .toList();
  }

  /** A setting at the top of a file does nothing where every node has its own. */
  private List<String> idleSettings() {
    return plan.varied().stream()
        .filter(varied -> varied.values().size() > 1 && changesNothing(varied.path()))
        .map(varied -> Names.printable(varied.path()) + " made no difference to any run")
        .toList();
  }

  private boolean changesNothing(String path) {
    Map<Map<String, String>, String> digests = new HashMap<>();
    return IntStream.range(0, sums.size())
        .allMatch(
            cell -> {
              Map<String, String> others = plan.settings(cell);
              others.remove(path);
              String own = sums.get(cell).digests();
              return digests.computeIfAbsent(others, unused -> own).equals(own);
            });
  }
}
