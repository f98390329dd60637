package lnetlab.whatif;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Names;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.StepKind;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.spec.MemorySpec;
import lnetlab.scenario.spec.NodeSpec;

/**
 * For a scenario that names no kernel, plays it on each kind of Linux that it could mean, and tells
 * if one ends otherwise.
 */
public final class KernelVersions {
  private KernelVersions() {}

  /** The same run, with a warning if its verdict depends on the version. */
  public static Outcome checked(Outcome own) {
    Scenario scenario = own.scenario();
    List<MemorySpec> specs =
        Stream.concat(
                Stream.of(scenario.file().memory()),
                scenario.file().nodes().values().stream().map(NodeSpec::memory))
            .toList();
    List<MemoryPlan> forking =
        scenario.plans().stream()
            .flatMap(plan -> Stream.ofNullable(plan.memory()))
            .filter(
                plan ->
                    plan.threads().stream()
                        .flatMap(thread -> thread.script().stream())
                        .anyMatch(step -> step.kind() == StepKind.FORK))
            .toList();
    if (forking.isEmpty() || scenario.file().memory().kernel() != null) {
      return own;
    }
    Variants variants = new Variants(own);
    boolean huge =
        forking.stream()
            .flatMap(plan -> plan.regions().stream())
            .anyMatch(region -> region.pageSize() == MemoryPlan.HUGE_PAGE_SIZE);
    Optional<String> warning = Optional.empty();
    if (huge) {
      warning =
          otherwise(own, variants, "5.10")
              .map(
                  how ->
                      "from Linux 5.12 on, which is the first to copy pinned hugetlb pages at fork; on 5.9 to 5.11 "
                          + how);
    }
    if (warning.isEmpty() && specs.stream().allMatch(spec -> spec.fork() == null)) {
      warning =
          otherwise(own, variants, "5.8")
              .map(
                  how ->
                      "from Linux 5.9 on, which changed what fork does with pages that a device holds; before that "
                          + how);
    }
    return own.warning(
        warning
            .map(text -> "this verdict holds " + text + ". Name yours with memory.kernel")
            .orElse(null));
  }

  private static Optional<String> otherwise(Outcome own, Variants variants, String kernel) {
    if (!variants.affords(1)) {
      return Optional.of("it may differ, but the run is too long to try");
    }
    return variants
        .run(own.scenario().with(Overrides.assigning("memory.kernel=" + kernel)))
        .map(Outcome::result)
        .filter(other -> !other.kinds().equals(own.result().kinds()))
        .map(
            other ->
                "the run " + (other.isSafe() ? "is safe" : "has " + Names.list(other.kinds())));
  }
}
