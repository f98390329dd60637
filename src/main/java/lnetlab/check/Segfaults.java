package lnetlab.check;

import lnetlab.core.address.OpId;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.MemorySettings;
import lnetlab.result.ViolationKind;

/** A thread touches only pages that its process maps. */
final class Segfaults {
  private Segfaults() {}

  static void check(MemoryFact.Segfaulted fault, ViolationLog log) {
    MemoryPlan plan = log.memory();
    MemoryPlan.Region region = plan.regions().get(fault.region());
    boolean dontfork =
        plan.pages().get(region.firstPage() + fault.page()) == MemorySettings.Mapping.DONTFORK;
    log.violation(
        ViolationKind.SEGFAULT,
        OpId.NONE,
        OpId.NONE,
        "thread "
            + plan.threads().get(fault.thread()).name()
            + " touched "
            + region.name()
            + ", which its process does not map"
            + (dontfork ? ", since dontfork covers the whole page" : "")
            + ": page "
            + fault.page()
            + ": "
            + Frames.byProcess(fault.processFrames(), plan));
  }
}
