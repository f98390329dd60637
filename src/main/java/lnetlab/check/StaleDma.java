package lnetlab.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.app.workload.OpFact;
import lnetlab.app.workload.Parts;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.PageValues;
import lnetlab.result.SinkData;
import lnetlab.result.ViolationKind;
import lnetlab.rpc.FileFact;

/** The NIC uses the frame that a buffer's owner maps, and writes to no private frame of another. */
final class StaleDma implements State {
  /**
   * How the messages of a region's transfer have fared, one bit each.
   *
   * @param wrong those whose data is not, or not all, what the region's owner has
   * @param empty those that left their sink as it was
   * @param reported whether the transfer has had its violation
   */
  private record Messages(long landed, long wrong, long empty, boolean reported) {
    static final Messages NONE = new Messages(0, 0, 0, false);

    Messages with(int part, SinkData data, boolean stale) {
      long bit = 1L << part;
      return new Messages(
          landed,
          data == SinkData.WRONG ? wrong | bit : wrong & ~bit,
          data == SinkData.UNTOUCHED ? empty | bit : empty & ~bit,
          reported || stale);
    }

    Messages landing(long parts) {
      return new Messages(landed | parts, wrong, empty, reported);
    }

    SinkData data(int size) {
      long filled = landed & ~empty;
      return filled == 0
          ? SinkData.UNTOUCHED
          : (filled & ~wrong) == Parts.allOf(size) ? SinkData.RIGHT : SinkData.WRONG;
    }
  }

  /** Pages that the same processes share with the NIC. */
  private record Fate(boolean stale, List<Integer> sharing) {}

  private final Map<OpId, Messages> transfers = new TreeMap<>();

  void check(MemoryFact.DeviceAccessed access, ViolationLog log) {
    MemoryPlan plan = log.memory();
    List<MemoryFact.PageView> pages = access.pages();
    long lost = pages.stream().filter(page -> page.nicValue() != page.ownerValue()).count();
    boolean stale = IntStream.range(0, pages.size()).anyMatch(page -> isStale(access, page, plan));
    SinkData data =
        lost == 0
            ? SinkData.RIGHT
            : access.write() && lost == pages.size() ? SinkData.UNTOUCHED : SinkData.WRONG;
    Messages before = transfers.getOrDefault(access.op(), Messages.NONE);
    transfers.put(access.op(), before.with(access.part(), data, stale));
    if (!stale || before.reported()) {
      return;
    }
    String owner = plan.processes().get(access.process());
    String effect =
        access.write()
            ? lost > 0
                ? owner + " never sees the new bytes"
                : "another process's private memory changed"
            : lost > 0 ? "the peer gets old bytes" : "the bytes happen to be the same";
    int parts = Parts.count(sizeOf(access.op(), log));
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
            + (parts == 1 ? "" : ", first in message " + (access.part() + 1) + " of " + parts)
            + ": "
            + describePages(access, plan));
  }

  void note(MemoryFact.DeviceRefused refused) {
    transfers.put(
        refused.op(),
        transfers
            .getOrDefault(refused.op(), Messages.NONE)
            .with(refused.part(), SinkData.UNTOUCHED, false));
  }

  private static boolean isStale(MemoryFact.DeviceAccessed access, int index, MemoryPlan plan) {
    MemoryFact.PageView page = access.pages().get(index);
    long sharers =
        IntStream.of(page.processFrames()).filter(frame -> frame == page.nicFrame()).count();
    return page.nicFrame() != page.processFrames()[access.process()]
        || (access.write() && sharers > 1 && !plan.isShared(access.firstSpan(plan) + index));
  }

  /** Pages with one fate are told together. */
  private static String describePages(MemoryFact.DeviceAccessed access, MemoryPlan plan) {
    Map<Fate, List<Integer>> groups = new LinkedHashMap<>();
    for (int index = 0; index < access.pages().size(); index++) {
      MemoryFact.PageView page = access.pages().get(index);
      List<Integer> sharing =
          IntStream.of(page.processFrames())
              .map(frame -> frame < 0 ? -1 : frame == page.nicFrame() ? 1 : 0)
              .boxed()
              .toList();
      groups
          .computeIfAbsent(
              new Fate(isStale(access, index, plan), sharing), unused -> new ArrayList<>())
          .add(index);
    }
    return groups.entrySet().stream()
        .map(group -> describeGroup(access, group.getKey().stale(), group.getValue(), plan))
        .collect(Collectors.joining("; "));
  }

  private static String describeGroup(
      MemoryFact.DeviceAccessed access, boolean stale, List<Integer> members, MemoryPlan plan) {
    Runs pages = new Runs();
    Runs nic = new Runs();
    List<Runs> mapped = plan.processes().stream().map(unused -> new Runs()).toList();
    for (int index : members) {
      MemoryFact.PageView view = access.pages().get(index);
      int page = plan.pageIn(access.region(), access.firstSpan(plan) + index);
      pages.add(page, page + view.morePages());
      nic.add(view.nicFrame());
      IntStream.range(0, mapped.size())
          .forEach(process -> mapped.get(process).add(view.processFrames()[process]));
    }
    return pages.asPages()
        + (stale ? " (stale): " : ": ")
        + IntStream.range(0, mapped.size())
            .mapToObj(
                process ->
                    plan.processes().get(process) + " " + mapped.get(process).asFrames() + ", ")
            .collect(Collectors.joining())
        + "NIC "
        + nic.asFrames();
  }

  /** Corrects the ledger, which knows only whose data arrived, and nothing of single messages. */
  void note(OpFact.DataLanded landed, Operations operations, ViolationLog log) {
    Messages before = transfers.get(landed.op());
    if (before != null && landed.sink() && landed.detail() instanceof PageValues got) {
      boolean own = landed.owner().equals(landed.op());
      settle(
          landed.op(),
          (own ? before : before.with(got.part(), SinkData.WRONG, false)).landing(1L << got.part()),
          operations,
          log);
    }
  }

  /** A block that was written from a region holds what the NIC last read there. */
  void check(FileFact.BlockStored stored, Operations operations, ViolationLog log) {
    Messages messages = transfers.get(stored.op());
    if (messages != null && stored.owner().equals(stored.op())) {
      settle(stored.op(), messages.landing(-1L), operations, log);
      if (messages.wrong() != 0) {
        log.violation(
            ViolationKind.CORRUPTION,
            stored.op(),
            OpId.NONE,
            "block %s of file %s holds bytes that were not in its writer's buffer"
                .formatted(stored.block(), log.scenario.ops().fileName(stored.file())));
      }
    }
  }

  void note(FileFact.BlockRead read, Operations operations, ViolationLog log) {
    Messages messages = transfers.get(read.op());
    if (messages != null && (messages.wrong() | messages.empty()) != 0) {
      settle(read.op(), messages.landing(-1L), operations, log);
    }
  }

  private void settle(OpId op, Messages messages, Operations operations, ViolationLog log) {
    int size = sizeOf(op, log);
    Messages known =
        new Messages(
            messages.landed() & Parts.allOf(size),
            messages.wrong(),
            messages.empty(),
            messages.reported());
    transfers.put(op, known);
    operations.fill(op, known.data(size), (known.wrong() | known.empty()) != 0);
  }

  private static int sizeOf(OpId op, ViolationLog log) {
    return log.scenario.ops().sourceOf(op).plan().maxSize();
  }
}
