package lnetlab.engine.sweep;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.scenario.Overridden;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep runs. Each run is the one that {@code run} makes with the overrides, a cell's
 * settings as further assignments, and a seed.
 *
 * @param expecting whether {@code expect} judges the runs, and not their verdicts
 */
public record SweepPlan(
    Document document, Overrides overrides, Seeds seeds, List<Varied> varied, boolean expecting) {
  private static final int MOST_CELLS = 1_000;

  /** Throws {@link BadInput} if the settings contradict each other, or are too many. */
  public SweepPlan {
    Set<String> paths = new HashSet<>();
    overrides.assignments().forEach(each -> paths.add(each.split("=", -1)[0].strip()));
    if (overrides.release() != null) {
      paths.addAll(List.of("driver", "driver.release"));
    }
    long cells = 1;
    for (Varied each : varied) {
      if (!paths.add(each.path())) {
        throw new BadInput(
            "--vary " + Names.quote(each.path()) + ": another option sets that too; keep one");
      }
      cells *= each.values().size();
      if (cells > MOST_CELLS) {
        throw new BadInput(
            "--vary: a sweep takes at most "
                + Names.count(MOST_CELLS, "combination")
                + " of values");
      }
    }
  }

  /** With no seeds, it has the one that the scenario would have in a run. */
  public static SweepPlan of(
      Document document,
      Overrides overrides,
      @Nullable Seeds seeds,
      List<Varied> varied,
      boolean expecting) {
    long own =
        overrides.seed() != null
            ? overrides.seed()
            : new SweepPlan(document, overrides, Seeds.between(1, 1), varied, expecting)
                .scenario(0)
                .seed();
    return new SweepPlan(
        document, overrides, requireNonNullElse(seeds, Seeds.between(own, own)), varied, expecting);
  }

  public int cells() {
    return varied.stream().mapToInt(each -> each.values().size()).reduce(1, Math::multiplyExact);
  }

  public long runs() {
    return cells() * seeds.size();
  }

  /** The last path changes fastest. */
  public Map<String, String> settings(int cell) {
    Map<String, String> settings = new LinkedHashMap<>();
    int stride = cells();
    for (Varied each : varied) {
      stride /= each.values().size();
      settings.put(each.path(), each.values().get(cell / stride % each.values().size()));
    }
    return settings;
  }

  /** A cell's settings as one phrase. */
  public static String nameOf(Map<String, String> settings) {
    return settings.isEmpty()
        ? "the file's settings"
        : Names.printable(String.join(", ", assignments(settings)));
  }

  private static List<String> assignments(Map<String, String> settings) {
    return settings.entrySet().stream().map(each -> each.getKey() + "=" + each.getValue()).toList();
  }

  public Overrides overridesOf(int cell, @Nullable Long seed) {
    return new Overrides(
        overrides.release(),
        overrides.with(),
        overrides.without(),
        seed,
        Stream.concat(overrides.assignments().stream(), assignments(settings(cell)).stream())
            .toList());
  }

  /** A cell's scenario. It has an {@code expect} only if that judges the runs. */
  public Scenario scenario(int cell) {
    try {
      Overrides changes = overridesOf(cell, null);
      if (expecting) {
        return Overridden.of(document, changes).expecting();
      }
      Scenario scenario = Scenario.of(document, changes);
      return scenario.expectation() == null
          ? scenario
          : scenario.edit(draft -> draft.expect = null);
    } catch (BadInput bad) {
      String message = String.valueOf(bad.getMessage());
      for (String assignment : assignments(settings(cell))) {
        String quoted = Names.quote(assignment);
        message = message.replace("--set " + quoted, "--vary " + quoted);
      }
      throw new BadInput(message);
    }
  }

  public Scenario scenario(int cell, long seed) {
    return scenario(cell).with(Overrides.seed(seed));
  }

  /** Compiles every cell, so that a bad value is refused before any run. It gives the first. */
  public Scenario check() {
    IntStream.range(1, cells()).mapToObj(this::scenario).forEach(WorkloadStart::checkBefore);
    return WorkloadStart.checkBefore(scenario(0));
  }
}
