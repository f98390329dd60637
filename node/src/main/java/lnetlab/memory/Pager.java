package lnetlab.memory;

import lnetlab.core.state.Shared;
import lnetlab.kernel.Kernel;
import lnetlab.memory.Translations.Area;

/** The kernel's part in memory: its system calls and its page faults. {@link Updates} ends them. */
final class Pager implements Shared {
  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Translations memory;
  private final Registrations registrations;
  private final Updates updates;

  Pager(
      Kernel kernel,
      MemoryPlan plan,
      Translations memory,
      Registrations registrations,
      Updates updates) {
    this.kernel = kernel;
    this.plan = plan;
    this.memory = memory;
    this.registrations = registrations;
    this.updates = updates;
  }

  Spans everything() {
    return new Spans(0, plan.spans().size());
  }

  void map(int process, Spans spans) {
    for (int span : spans.all().filter(each -> !memory.area(process, each).isMapped()).toArray()) {
      memory.setArea(process, span, Area.WRITABLE);
      populate(process, span);
    }
  }

  void unmap(int thread, int process, Spans spans) {
    registrations.onFreeing(process, spans, true);
    setAreas(process, spans, Area.UNMAPPED);
    updates.begin(Updates.Kind.UNMAP, thread, process, spans);
  }

  void discard(int thread, int process, Spans spans) {
    registrations.onFreeing(process, spans, false);
    updates.begin(Updates.Kind.DISCARD, thread, process, spans);
  }

  /** Allowing writes changes no entry, so the next write faults and decides whether to copy. */
  void protect(int thread, int process, Spans spans, boolean writable) {
    setAreas(process, spans, writable ? Area.WRITABLE : Area.READ_ONLY);
    if (!writable) {
      spans.all().forEach(span -> writeProtect(process, span));
      updates.begin(Updates.Kind.PROTECT, thread, process, spans);
    }
  }

  private void setAreas(int process, Spans spans, Area area) {
    spans
        .all()
        .filter(span -> memory.area(process, span).isMapped())
        .forEach(span -> memory.setArea(process, span, area));
  }

  private void writeProtect(int process, int span) {
    int frame = memory.claimedFrame(process, span);
    if (memory.entry(process, span) != Translations.ABSENT) {
      memory.setEntry(process, span, Translations.entryFor(frame, false));
    } else if (frame >= 0) {
      memory.setParked(process, span, Translations.entryFor(frame, false));
    }
  }

  void migrate(int thread, int process, int region, Spans spans) {
    for (int span : spans.all().toArray()) {
      int frame = memory.claimedFrame(process, span);
      if (frame >= 0 && !updates.canMove(process, span)) {
        kernel.note(
            new MemoryFact.MigrationRefused(
                region, plan.pageIn(region, span), plan.morePages(span), frame));
      }
    }
    if (spans.all().anyMatch(span -> updates.canMove(process, span))) {
      updates.begin(Updates.Kind.MIGRATE, thread, process, spans);
    }
  }

  void fork(int parent, int child) {
    for (int span = 0; span < plan.spans().size(); span++) {
      if (!memory.area(parent, span).isMapped() || isKeptFromChild(parent, span)) {
        continue;
      }
      int entry = memory.entry(parent, span);
      int frame = Translations.frameOf(entry);
      memory.setArea(child, span, memory.area(parent, span));
      if (plan.isShared(span) || entry == Translations.ABSENT) {
        memory.setEntry(child, span, entry);
        memory.setParked(child, span, memory.parked(parent, span));
      } else if (isHeldBy(MemorySettings.Dma.PIN, frame, span)) {
        memory.setEntry(child, span, memory.fullEntry(child, span, memory.copyOf(frame)));
      } else {
        writeProtect(parent, span);
        memory.flushEverywhere(parent, span);
        memory.setEntry(child, span, Translations.entryFor(frame, false));
      }
    }
  }

  private boolean isKeptFromChild(int process, int span) {
    MemoryPlan.Span pages = plan.spans().get(span);
    return pages.mapping() == MemorySettings.Mapping.DONTFORK
        && (!pages.whileRegistered() || registrations.isRegistered(process, span));
  }

  void exit(int process) {
    updates.finish(process, everything());
    registrations.close(process);
    setAreas(process, everything(), Area.UNMAPPED);
    for (int span = 0; span < plan.spans().size(); span++) {
      memory.setEntry(process, span, Translations.ABSENT);
      memory.setParked(process, span, Translations.ABSENT);
      memory.flushEverywhere(process, span);
    }
  }

  void exec(int thread, int process) {
    registrations.close(process);
    if (!plan.spans().isEmpty()) {
      unmap(thread, process, everything());
    }
  }

  /**
   * The first step of a fault: it brings a frame in, keeps one that nobody else needs, or copies.
   */
  StepKind beginFault(int thread, int process, int span) {
    int frame = Translations.frameOf(memory.entry(process, span));
    if (frame < 0) {
      populate(process, span);
      return StepKind.POPULATE;
    }
    if (isExclusive(frame, span)) {
      memory.setEntry(process, span, memory.fullEntry(process, span, frame));
      return StepKind.UNPROTECT;
    }
    updates.beginCopy(thread, process, span, frame);
    return StepKind.COPY;
  }

  /** Shared memory gets its frame back, and any other a new one of zeros. */
  private void populate(int process, int span) {
    int kept = memory.claimedFrame(process, span);
    memory.setParked(process, span, Translations.ABSENT);
    memory.setEntry(
        process, span, memory.fullEntry(process, span, kept < 0 ? memory.newFrame(span) : kept));
  }

  /** Whether a write may go to the frame itself. */
  boolean isExclusive(int frame, int span) {
    return plan.isShared(span)
        || (updates.claimants(frame, span).count() == 1
            && !updates.isLeaving(frame)
            && !isHeldBy(MemorySettings.Dma.REFERENCE, frame, span));
  }

  /** A legacy kernel looks only at who maps a frame. */
  private boolean isHeldBy(MemorySettings.Dma way, int frame, int span) {
    return plan.heedsPins(span) && plan.settings().dma() == way && registrations.holds(frame, span);
  }

  /**
   * Serves the NIC, which waits for any change that is under way and then for its own fault. It is
   * false if the process may not make that access.
   */
  boolean faultIn(int process, int span, boolean write) {
    while (true) {
      updates.finish(process, Spans.one(span));
      int entry = memory.entry(process, span);
      Area area = memory.area(process, span);
      if (!area.isMapped() || (write && area == Area.READ_ONLY)) {
        return false;
      } else if (entry != Translations.ABSENT && (!write || Translations.isWritable(entry))) {
        return true;
      }
      beginFault(Updates.DEVICE, process, span);
    }
  }
}
