package lnetlab.whatif;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Progress;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;

/** The fewest changes under {@code memory} that make a violated scenario safe, found by trying. */
public final class SafeSettings {
  private static final int MOST_CHANGES = 3;

  private final List<MemoryChoice> safe = new ArrayList<>();

  /** Those under which the NIC refuses a transfer, so that it fails and does no harm. */
  private final List<MemoryChoice> failing = new ArrayList<>();

  private final boolean hasThreads;
  private final Variants variants;
  private int mostTried;

  private SafeSettings(Outcome violated) {
    Scenario scenario = violated.scenario();
    variants = new Variants(violated);
    hasThreads =
        scenario.plans().stream()
            .flatMap(plan -> Stream.ofNullable(plan.memory()))
            .anyMatch(
                plan ->
                    plan.threads().stream().filter(thread -> !thread.script().isEmpty()).count()
                        > 1);
  }

  public static boolean apply(Outcome outcome) {
    return outcome.violations().stream().anyMatch(violation -> violation.kind().isAboutMemory());
  }

  /** Whether it is about memory, or is the corruption that such a violation leads to. */
  public static boolean mayPrevent(Violation violation, Outcome outcome) {
    return violation.kind().isAboutMemory()
        || (violation.kind() == ViolationKind.CORRUPTION
            && violation.culprit().isNone()
            && outcome.violations().stream()
                .anyMatch(
                    other -> other.kind().isAboutMemory() && other.op().equals(violation.op())));
  }

  /** It tries two changes only if no single one helps, and so on. */
  public static SafeSettings find(Outcome violated, Progress progress) {
    Scenario scenario = violated.scenario();
    SafeSettings found = new SafeSettings(violated);
    List<MemoryChoice> choices = List.of(MemoryChoice.NONE);

    while (found.safe.isEmpty() && found.failing.isEmpty() && found.mostTried < MOST_CHANGES) {
      choices = choices.stream().flatMap(choice -> extensions(choice, scenario)).toList();
      if (!found.variants.affords(choices.size())) {
        break;
      }
      for (int i = 0; i < choices.size(); i++) {
        progress.report("Trying memory settings", i, choices.size());
        Result result =
            found
                .variants
                .run(choices.get(i).appliedTo(scenario))
                .map(Outcome::result)
                .orElse(null);
        if (result != null && result.isSafe()) {
          (result.totals().failed() > violated.result().totals().failed()
                  ? found.failing
                  : found.safe)
              .add(choices.get(i));
        }
      }
      found.mostTried++;
    }
    return found;
  }

  /** Each adds a setting that comes after those that the choice has. */
  private static Stream<MemoryChoice> extensions(MemoryChoice choice, Scenario scenario) {
    List<List<Enum<?>>> later = new ArrayList<>();
    for (List<Enum<?>> setting : MemoryChoice.SETTINGS) {
      later.add(setting);
      if (choice.values().stream().anyMatch(setting::contains)) {
        later.clear();
      }
    }
    return later.stream()
        .flatMap(List::stream)
        .filter(value -> !MemoryChoice.isInForce(value, scenario))
        .map(choice::and);
  }

  /** As {@code result.json} has them. */
  public List<Map<String, String>> asResult() {
    return Stream.concat(safe.stream(), failing.stream()).map(MemoryChoice::asKeys).toList();
  }

  public String describe() {
    if (safe.isEmpty() && failing.isEmpty()) {
      return mostTried == 0
          ? "The run is too long to try the memory settings on it; try --set memory.KEY=VALUE."
          : "No change of up to "
              + mostTried
              + " of the memory settings prevents it."
              + variants.reservation();
    }
    return Stream.of(
            safe.isEmpty() ? "" : "Prevented by the memory settings " + list(safe) + ".",
            failing.isEmpty() ? "" : "Under " + list(failing) + ", the transfer fails instead.",
            hasThreads ? "That holds for this order of the threads; explore tries the others." : "")
        .filter(sentence -> !sentence.isEmpty())
        .collect(Collectors.joining(" "));
  }

  private static String list(List<MemoryChoice> choices) {
    return choices.stream().map(MemoryChoice::toString).collect(Collectors.joining(", or "));
  }
}
