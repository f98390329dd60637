package lnetlab.memory;

import java.util.function.Predicate;
import java.util.stream.IntStream;
import lnetlab.core.state.Shared;
import lnetlab.kernel.Kernel;
import lnetlab.kernel.Slots;

/** What the processes have registered with the NIC, and their caches of that. */
final class Registrations implements Shared {
  static final int NONE = -1;

  /**
   * A range of addresses that the NIC may use.
   *
   * @param frames what it holds for each span; none if the NIC follows the page table
   * @param listed whether a transfer can find it; if not, it ends with its last user
   * @param outlived whether its addresses have been unmapped
   * @param users the transfers that are under way
   */
  private record Registration(
      int process,
      int region,
      Spans spans,
      int[] frames,
      boolean writable,
      boolean listed,
      boolean outlived,
      int users) {
    Registration with(boolean nowListed, boolean nowOutlived, int nowUsers) {
      return new Registration(
          process, region, spans, frames, writable, nowListed, nowOutlived, nowUsers);
    }

    int frameOn(int span) {
      return frames.length > 0 && spans.holds(span) ? frames[span - spans.first()] : -1;
    }
  }

  private final Kernel kernel;
  private final MemoryPlan plan;
  private final Translations memory;
  private final Slots<Registration> all = new Slots<>();

  Registrations(Kernel kernel, MemoryPlan plan, Translations memory) {
    this.kernel = kernel;
    this.plan = plan;
    this.memory = memory;
  }

  private boolean caches() {
    return plan.settings().caches();
  }

  /** A program knows its registrations by region. A cache knows them only by address. */
  int find(int process, MemoryPlan.Instruction use) {
    return where(
            each ->
                each.listed()
                    && each.process() == process
                    && (each.writable() || use.kind() != StepKind.GET)
                    && (caches()
                        ? each.spans().covers(use.spans())
                        : each.region() == use.subject()))
        .findFirst()
        .orElse(NONE);
  }

  /** Finds the region's registration or makes one, and for a transfer counts a user. */
  int obtain(int thread, int process, MemoryPlan.Instruction use) {
    int number = find(process, use);
    if (number == NONE) {
      number = all.nextNumber();
      all.add(create(process, use));
    } else if (caches()) {
      kernel.note(new MemoryFact.CacheHit(thread, use.subject(), all.get(number).region()));
    }
    Registration found = all.get(number);
    if (use.kind() != StepKind.REGISTER) {
      all.put(number, found.with(found.listed(), found.outlived(), found.users() + 1));
    }
    return number;
  }

  private Registration create(int process, MemoryPlan.Instruction use) {
    MemorySettings.Dma dma = plan.settings().dma();
    return new Registration(
        process,
        use.subject(),
        use.spans(),
        dma.holdsFrames()
            ? use.spans().all().map(span -> memory.claimedFrame(process, span)).toArray()
            : new int[0],
        use.spans()
            .all()
            .allMatch(span -> memory.area(process, span) == Translations.Area.WRITABLE),
        // Direct I/O holds its references only until it ends.
        use.kind() == StepKind.REGISTER || dma != MemorySettings.Dma.REFERENCE || caches(),
        false,
        0);
  }

  /** A transfer has ended. */
  void release(int number) {
    Registration used = all.get(number);
    replace(number, used.with(used.listed(), used.outlived(), used.users() - 1));
  }

  /**
   * A cache keeps what the program gives back. Without one, it tells which registrations went, so
   * that their transfers can fail.
   */
  int[] deregister(int process, int region) {
    return caches()
        ? new int[0]
        : unlist(each -> each.process() == process && each.region() == region);
  }

  /** A program that maps a region afresh does not take its old registration for it. */
  void onMapped(int process, int region) {
    deregister(process, region);
  }

  /** The frames behind these addresses are about to go. */
  void onFreeing(int process, Spans spans, boolean unmapping) {
    for (int number :
        where(each -> each.process() == process && each.spans().overlaps(spans)).toArray()) {
      Registration hit = all.get(number);
      boolean evicted = hit.listed() && plan.settings().cache() == MemorySettings.Cache.NOTIFIER;
      if (evicted) {
        kernel.note(new MemoryFact.CacheEvicted(process, hit.region()));
      }
      replace(number, hit.with(hit.listed() && !evicted, hit.outlived() || unmapping, hit.users()));
    }
  }

  /** Exit and exec close the device. A transfer that is under way keeps its frames. */
  void close(int process) {
    unlist(each -> each.process() == process);
  }

  private int[] unlist(Predicate<Registration> which) {
    int[] numbers = where(which.and(Registration::listed)).toArray();
    for (int number : numbers) {
      Registration gone = all.get(number);
      replace(number, gone.with(false, gone.outlived(), gone.users()));
    }
    return numbers;
  }

  private void replace(int number, Registration changed) {
    if (changed.listed() || changed.users() > 0) {
      all.put(number, changed);
    } else {
      all.remove(number);
    }
  }

  int frameOf(int number, int span) {
    return all.get(number).frameOn(span);
  }

  boolean isWritable(int number) {
    return all.get(number).writable();
  }

  /** Whether a pin or a reference is on the frame. */
  boolean holds(int frame, int span) {
    return where(each -> each.frameOn(span) == frame).findAny().isPresent();
  }

  boolean isRegistered(int process, int span) {
    return where(each -> each.process() == process && each.spans().holds(span) && !each.outlived())
        .findAny()
        .isPresent();
  }

  private IntStream where(Predicate<Registration> wanted) {
    return IntStream.range(0, all.limit())
        .filter(number -> all.find(number) != null && wanted.test(all.get(number)));
  }
}
