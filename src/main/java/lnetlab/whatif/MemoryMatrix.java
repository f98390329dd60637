package lnetlab.whatif;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Progress;
import lnetlab.memory.MemorySettings;
import lnetlab.result.Result;
import lnetlab.result.Verdict;
import lnetlab.result.ViolationKind;

/**
 * One scenario under every combination of the memory settings.
 *
 * @param cells one for each combination of {@code dma} and of the settings that matter
 * @param indifferent the settings that change no cell
 */
public record MemoryMatrix(List<Cell> cells, List<String> indifferent) {
  /** What happens under some settings. {@code failed} counts operations. */
  public record Cell(
      Map<String, String> settings, Verdict verdict, List<ViolationKind> violations, long failed) {}

  private record Ending(Verdict verdict, List<ViolationKind> violations, long failed) {}

  /** It is empty for a scenario with no processes, and for one too long to be run so often. */
  static Optional<MemoryMatrix> of(Outcome own, Progress progress) {
    List<MemoryChoice> all = List.of(MemoryChoice.NONE);
    for (List<Enum<?>> setting : MemoryChoice.SETTINGS) {
      all = all.stream().flatMap(choice -> setting.stream().map(choice::and)).toList();
    }
    Variants variants = new Variants(own);
    if (MemoryChoice.settingsOf(own.scenario()).findAny().isEmpty()
        || !variants.affords(all.size())) {
      return Optional.empty();
    }
    Map<MemoryChoice, Ending> endings = new LinkedHashMap<>();
    for (MemoryChoice choice : all) {
      progress.report("Trying memory settings", endings.size(), all.size());
      Result result =
          variants.run(choice.appliedTo(own.scenario())).map(Outcome::result).orElse(null);
      if (result == null) {
        return Optional.empty();
      }
      endings.put(choice, new Ending(result.verdict(), result.kinds(), result.totals().failed()));
    }
    List<String> indifferent = new ArrayList<>();
    for (List<Enum<?>> setting : MemoryChoice.SETTINGS) {
      Optional<Map<MemoryChoice, Ending>> fewer = without(setting, endings);
      if (fewer.isPresent() && !setting.contains(MemorySettings.Dma.PIN)) {
        endings = fewer.get();
        indifferent.add(MemoryChoice.keyOf(setting.get(0)));
      }
    }
    List<Cell> cells = new ArrayList<>();
    endings.forEach(
        (choice, ending) ->
            cells.add(
                new Cell(choice.asKeys(), ending.verdict(), ending.violations(), ending.failed())));
    return Optional.of(new MemoryMatrix(cells, indifferent));
  }

  /** The same endings with a setting left out, if it changes none. */
  private static Optional<Map<MemoryChoice, Ending>> without(
      List<Enum<?>> setting, Map<MemoryChoice, Ending> endings) {
    Map<MemoryChoice, Ending> fewer = new LinkedHashMap<>();
    for (Map.Entry<MemoryChoice, Ending> entry : endings.entrySet()) {
      MemoryChoice rest =
          new MemoryChoice(
              entry.getKey().values().stream().filter(value -> !setting.contains(value)).toList());
      Ending other = fewer.put(rest, entry.getValue());
      if (other != null && !other.equals(entry.getValue())) {
        return Optional.empty();
      }
    }
    return Optional.of(fewer);
  }
}
