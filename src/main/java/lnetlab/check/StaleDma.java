package lnetlab.check;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.PageValues;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;

/** The NIC uses the frame that a buffer's owner maps, and writes to no private frame of another. */
final class StaleDma implements State {
  /** For each transfer out of a process, what its owner had in the buffer when the NIC read it. */
  private final Map<OpId, int[]> meant = new TreeMap<>();

  /** Transfers into a process whose data its owner cannot see, on some pages or on all. */
  private final Map<OpId, SinkData> unseen = new TreeMap<>();

  void check(MemoryFact.DeviceAccessed access, ViolationLog log) {
    MemoryPlan plan = log.memory();
    List<MemoryFact.PageView> pages = access.pages();
    long lost = pages.stream().filter(page -> page.nicValue() != page.ownerValue()).count();
    if (!access.write()) {
      meant.put(access.op(), pages.stream().mapToInt(MemoryFact.PageView::ownerValue).toArray());
    } else if (lost > 0) {
      unseen.put(access.op(), lost == pages.size() ? SinkData.UNTOUCHED : SinkData.WRONG);
    }
    if (IntStream.range(0, pages.size()).noneMatch(page -> isStale(access, page, plan))) {
      return;
    }
    String owner = plan.processes().get(access.process());
    String effect =
        access.write()
            ? lost > 0
                ? owner + " never sees the new bytes"
                : "another process's private memory changed"
            : lost > 0 ? "the peer gets old bytes" : "the bytes happen to be the same";
    log.violation(
        ViolationKind.STALE_DMA,
        access.op(),
        OpId.NONE,
        "the NIC "
            + (access.write() ? "wrote " : "read ")
            + owner
            + "'s "
            + plan.regions().get(access.region()).name()
            + " for "
            + log.name(access.op())
            + " through a stale frame, and "
            + effect
            + ": "
            + describePages(access, plan));
  }

  private static boolean isStale(MemoryFact.DeviceAccessed access, int index, MemoryPlan plan) {
    MemoryFact.PageView page = access.pages().get(index);
    long sharers =
        IntStream.of(page.processFrames())
            .filter(frame -> frame >= 0 && frame == page.nicFrame())
            .count();
    return page.nicFrame() != page.processFrames()[access.process()]
        || (access.write() && sharers > 1 && !Frames.isShared(plan, access.region(), index));
  }

  private static String describePages(MemoryFact.DeviceAccessed access, MemoryPlan plan) {
    return IntStream.range(0, access.pages().size())
        .mapToObj(
            index -> {
              MemoryFact.PageView page = access.pages().get(index);
              return "page "
                  + index
                  + (isStale(access, index, plan) ? " (stale): " : ": ")
                  + Frames.byProcess(page.processFrames(), plan)
                  + ", NIC "
                  + Frames.name(page.nicFrame());
            })
        .collect(Collectors.joining("; "));
  }

  /** Corrects the ledger where the right operation's data arrived, but not as its owner has it. */
  void note(OpFact.DataLanded landed, Operations operations) {
    int[] expected = meant.remove(landed.op());
    SinkData seen = unseen.remove(landed.op());
    if (seen != null) {
      operations.fill(landed.op(), seen, true);
    } else if (expected != null
        && landed.detail() instanceof PageValues got
        && !Arrays.equals(got.values(), expected)) {
      operations.fill(landed.op(), SinkData.WRONG, true);
    }
  }
}
