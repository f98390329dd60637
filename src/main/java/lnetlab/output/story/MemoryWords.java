package lnetlab.output.story;

import java.util.stream.Collectors;
import lnetlab.check.Frames;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.StepKind;
import lnetlab.plan.OpTable;
import org.jspecify.annotations.Nullable;

/** Puts facts about memory into words. */
public final class MemoryWords {
  private MemoryWords() {}

  /** Null for a fact that another one already tells. */
  public static @Nullable String of(MemoryFact fact, MemoryPlan plan, OpTable ops) {
    if (fact instanceof MemoryFact.Accessed access) {
      MemoryPlan.Region region = plan.regions().get(access.region());
      return plan.threads().get(access.thread()).name()
          + (access.write() ? " writes " : " reads ")
          + Frames.value(access.value(), ops)
          + (access.write() ? " to " : " from ")
          + region.name()
          + (region.pages() > 1 ? " page " + access.page() : "")
          + ", in "
          + Frames.name(access.frame())
          + (access.frame() == access.tableFrame() ? "" : ", through an old TLB entry");
    } else if (fact instanceof MemoryFact.Forked fork) {
      return plan.processes().get(fork.parent()) + " forks " + plan.processes().get(fork.child());
    } else if (fact instanceof MemoryFact.EntryChanged change
        && change.oldFrame() >= 0
        && change.frame() >= 0
        && change.frame() != change.oldFrame()) {
      return plan.processes().get(change.process())
          + "'s page "
          + change.page()
          + " moves from "
          + Frames.name(change.oldFrame())
          + " to its copy "
          + Frames.name(change.frame())
          + (change.writable() ? ", writable" : ", read-only");
    } else if (fact instanceof MemoryFact.DeviceAccessed access) {
      return "the NIC "
          + (access.write() ? "writes " : "reads ")
          + plan.regions().get(access.region()).name()
          + " in "
          + access.pages().stream()
              .map(page -> Frames.name(page.nicFrame()))
              .collect(Collectors.joining(", "));
    } else if (fact instanceof MemoryFact.Segfaulted fault) {
      return plan.threads().get(fault.thread()).name()
          + " touches "
          + plan.regions().get(fault.region()).name()
          + " and segfaults";
    } else if (fact instanceof MemoryFact.Stepped step) {
      return step.step() == StepKind.FLUSH
          ? "cpu" + step.actor() + " flushes its TLB entry"
          : stepWords(plan.threads().get(step.actor()).name(), step.step());
    }
    return null;
  }

  private static @Nullable String stepWords(String thread, StepKind step) {
    return switch (step) {
      case REGISTER -> thread + " registers its buffer";
      case LOCK -> thread + " takes the lock";
      case UNLOCK -> thread + " gives the lock back";
      case COPY -> thread + " takes a write fault, and the kernel copies the page";
      case EXIT -> thread + " exits";
      default -> null;
    };
  }
}
