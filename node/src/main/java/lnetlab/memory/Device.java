package lnetlab.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import lnetlab.core.state.State;
import lnetlab.kernel.Kernel;

/** The NIC's reads and writes of registered buffers, through whatever translation it has. */
final class Device implements State {
  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Translations memory;
  private final Pager pager;

  Device(Kernel kernel, MemoryPlan plan, Translations memory, Pager pager) {
    this.kernel = kernel;
    this.plan = plan;
    this.memory = memory;
    this.pager = pager;
  }

  /** Reads the buffer or, given a value, writes that to every page. Returns what is then there. */
  PageValues access(UserBuffer buffer, OptionalInt written) {
    MemoryPlan.Region region = plan.regions().get(buffer.region());
    List<MemoryFact.PageView> views = new ArrayList<>();
    for (int i = 0; i < region.pages(); i++) {
      int page = region.firstPage() + i;
      int cell = region.firstCell() + i;
      int frame = translate(buffer.process(), page, written.isPresent());
      if (written.isPresent() && frame >= 0) {
        memory.store(frame, cell, written.getAsInt());
      }
      int[] mapped = memory.framesByProcess(page);
      mapped[buffer.process()] = pager.settledFrame(buffer.process(), page);
      views.add(
          new MemoryFact.PageView(
              frame, valueIn(frame, cell), valueIn(mapped[buffer.process()], cell), mapped));
    }
    kernel.note(
        new MemoryFact.DeviceAccessed(
            buffer.op(),
            buffer.process(),
            buffer.region(),
            written.isPresent(),
            List.copyOf(views)));
    return new PageValues(views.stream().mapToInt(MemoryFact.PageView::nicValue).toArray());
  }

  private int translate(int process, int page, boolean write) {
    MemorySettings.Dma dma = plan.settings().dma();
    if (dma.holdsFrames()) {
      return Translations.frameOf(memory.nicEntry(process, page));
    }
    int entry =
        dma == MemorySettings.Dma.SVA
            ? memory.entry(process, page)
            : memory.nicEntry(process, page);
    if (entry == Translations.ABSENT
        || (write && !Translations.isWritable(entry))
        || pager.isFaulting(process, page)) {
      kernel.note(new MemoryFact.DeviceFaulted(process, page));
      pager.faultIn(process, page, write);
      entry = memory.entry(process, page);
      memory.setNicEntry(
          process, page, dma == MemorySettings.Dma.ODP ? entry : Translations.ABSENT);
    }
    return Translations.frameOf(entry);
  }

  private int valueIn(int frame, int cell) {
    return frame < 0 ? 0 : memory.load(frame, cell);
  }
}
