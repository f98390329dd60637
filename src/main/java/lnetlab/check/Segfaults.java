package lnetlab.check;

import lnetlab.core.address.OpId;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.MemorySettings;
import lnetlab.result.ViolationKind;

/** A thread touches only pages that its process maps, and writes only where it may. */
final class Segfaults {
  private Segfaults() {}

  static void check(MemoryFact.Forbidden fault, ViolationLog log) {
    MemoryPlan plan = log.memory();
    log.violation(
        ViolationKind.SEGFAULT,
        OpId.NONE,
        OpId.NONE,
        "thread %s touched %s, which is %s: page %s"
            .formatted(
                plan.threads().get(fault.thread()).name(),
                plan.regions().get(fault.region()).name(),
                Frames.why(fault.why()),
                fault.page()));
  }

  static void check(MemoryFact.Segfaulted fault, ViolationLog log) {
    MemoryPlan plan = log.memory();
    MemoryPlan.Region region = plan.regions().get(fault.region());
    boolean dontfork =
        plan.spans().get(plan.spanAt(fault.region(), fault.page())).mapping()
            == MemorySettings.Mapping.DONTFORK;
    log.violation(
        ViolationKind.SEGFAULT,
        OpId.NONE,
        OpId.NONE,
        "thread "
            + plan.threads().get(fault.thread()).name()
            + " touched "
            + region.name()
            + ", which its process does not map"
            + (dontfork
                ? ", since dontfork covers the whole "
                    + (region.pageSize() == MemoryPlan.PAGE_SIZE ? "page" : "huge page")
                : "")
            + ": page "
            + fault.page()
            + ": "
            + Frames.byProcess(fault.processFrames(), plan));
  }
}
