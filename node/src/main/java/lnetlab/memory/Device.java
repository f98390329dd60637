package lnetlab.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Shared;
import lnetlab.kernel.Kernel;

/** The NIC's reads and writes of registered buffers, through whatever translation it has. */
final class Device implements Shared {
  private static final int NO_FRAME = -1;

  /** What one message of a transfer reads or writes. */
  record Access(OpId op, int process, int region, int part, int registration) {}

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Translations memory;
  private final Registrations registrations;
  private final Updates updates;
  private final Pager pager;

  Device(
      Kernel kernel,
      MemoryPlan plan,
      Translations memory,
      Registrations registrations,
      Updates updates,
      Pager pager) {
    this.kernel = kernel;
    this.plan = plan;
    this.memory = memory;
    this.registrations = registrations;
    this.updates = updates;
    this.pager = pager;
  }

  /** Reads the pages or, given a value, writes that to each. Returns what is then there. */
  PageValues access(Access access, OptionalInt written) {
    boolean write = written.isPresent();
    if (access.registration() == Registrations.NONE) {
      return refuse(access, MemoryFact.Refusal.DEREGISTERED);
    } else if (write && !registrations.isWritable(access.registration())) {
      return refuse(access, MemoryFact.Refusal.READ_ONLY);
    }
    Spans spans = spansOf(access);
    int[] frames = new int[spans.end() - spans.first()];
    for (int i = 0; i < frames.length; i++) {
      frames[i] = translate(access, spans.first() + i, write);
      if (frames[i] == NO_FRAME) {
        boolean mapped = memory.area(access.process(), spans.first() + i).isMapped();
        return refuse(access, mapped ? MemoryFact.Refusal.READ_ONLY : MemoryFact.Refusal.UNMAPPED);
      }
    }
    List<MemoryFact.PageView> views = new ArrayList<>();
    for (int i = 0; i < frames.length; i++) {
      int span = spans.first() + i;
      int slot = plan.regions().get(access.region()).slotOn(span);
      if (write) {
        memory.store(frames[i], slot, written.getAsInt());
      }
      int[] mapped = memory.framesByProcess(span);
      mapped[access.process()] = updates.settledFrame(access.process(), span);
      views.add(
          new MemoryFact.PageView(
              plan.morePages(span),
              frames[i],
              memory.load(frames[i], slot),
              memory.load(mapped[access.process()], slot),
              mapped));
    }
    kernel.note(
        new MemoryFact.DeviceAccessed(
            access.op(),
            access.process(),
            access.region(),
            access.part(),
            write,
            List.copyOf(views)));
    return new PageValues(
        access.part(), views.stream().mapToInt(MemoryFact.PageView::nicValue).toArray());
  }

  private PageValues refuse(Access access, MemoryFact.Refusal why) {
    kernel.note(new MemoryFact.DeviceRefused(access.op(), access.region(), access.part(), why));
    return PageValues.refused(access.part());
  }

  /** What the kernel finds in the pages that the NIC would use now. */
  PageValues peek(Access access) {
    if (access.registration() == Registrations.NONE) {
      return PageValues.refused(access.part());
    }
    MemoryPlan.Region region = plan.regions().get(access.region());
    return new PageValues(
        access.part(),
        spansOf(access)
            .all()
            .map(
                span ->
                    memory.load(
                        plan.settings().dma().holdsFrames()
                            ? registrations.frameOf(access.registration(), span)
                            : updates.settledFrame(access.process(), span),
                        region.slotOn(span)))
            .toArray());
  }

  private Spans spansOf(Access access) {
    MemoryPlan.Region region = plan.regions().get(access.region());
    return new Spans(
        plan.spanAt(access.region(), region.firstPageOf(access.part())),
        plan.spanAt(access.region(), region.lastPageOf(access.part())) + 1);
  }

  private int translate(Access access, int span, boolean write) {
    MemorySettings.Dma dma = plan.settings().dma();
    int process = access.process();
    if (dma.holdsFrames()) {
      return registrations.frameOf(access.registration(), span);
    }
    int entry =
        dma == MemorySettings.Dma.SVA
            ? memory.entry(process, span)
            : memory.nicEntry(process, span);
    if (entry == Translations.ABSENT
        || (write && !Translations.isWritable(entry))
        || updates.isBusy(process, Spans.one(span))) {
      kernel.note(new MemoryFact.DeviceFaulted(process, plan.spans().get(span).firstPage()));
      if (!pager.faultIn(process, span, write)) {
        return NO_FRAME;
      }
      entry = memory.entry(process, span);
      memory.setNicEntry(
          process, span, dma == MemorySettings.Dma.ODP ? entry : Translations.ABSENT);
    }
    return Translations.frameOf(entry);
  }
}
