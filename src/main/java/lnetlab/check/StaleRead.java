package lnetlab.check;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Draw;
import lnetlab.core.state.State;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.memory.Spans;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.plan.OpTable;

/** A thread reads the latest write to that address in its process. */
final class StaleRead implements State {
  /** A cell that a stale DMA has hit, which is that check's to report. */
  private static final int UNKNOWN = Integer.MIN_VALUE;

  /** By node and process, the latest value of each cell. */
  private final Map<Long, int[]> latest = new TreeMap<>();

  /**
   * Likewise, what tells one mapping of an address from a later one. Processes share a cell only
   * while theirs agree.
   */
  private final Map<Long, int[]> mappings = new TreeMap<>();

  void note(MemoryFact.Forked fork, ViolationLog log) {
    latest.put(key(log, fork.child()), cellsOf(latest, fork.parent(), log).clone());
    mappings.put(key(log, fork.child()), cellsOf(mappings, fork.parent(), log).clone());
  }

  void note(MemoryFact.Freed freed, ViolationLog log) {
    MemoryPlan plan = log.memory();
    Spans spans =
        new Spans(plan.spanAt(freed.page()), plan.spanAt(freed.page() + freed.morePages()) + 1);
    int[] mapping = cellsOf(mappings, freed.process(), log);
    for (MemoryPlan.Region region : plan.regions()) {
      for (int span : Spans.of(region).all().filter(spans::holds).toArray()) {
        int cell = region.cellOn(span);
        if (freed.unmapped()) {
          mapping[cell] = (int) Draw.mix(mapping[cell] + ((freed.process() + 1L) << 32));
        }
        if (freed.unmapped() || !plan.isShared(span)) {
          set(freed.process(), cell, 0, log);
        }
      }
    }
  }

  void note(MemoryFact.DeviceAccessed access, ViolationLog log) {
    MemoryPlan plan = log.memory();
    for (int index = 0; access.write() && index < access.pages().size(); index++) {
      MemoryFact.PageView page = access.pages().get(index);
      int span = access.firstSpan(plan) + index;
      int cell = plan.regions().get(access.region()).cellOn(span);
      for (int process = 0; process < page.processFrames().length; process++) {
        boolean owner = process == access.process();
        // After a discard, a process still has a shared frame although it has no entry.
        if (page.processFrames()[process] == page.nicFrame()
            || (!owner && page.processFrames()[process] < 0 && plan.isShared(span))) {
          set(process, cell, owner ? page.nicValue() : UNKNOWN, log);
        }
      }
    }
  }

  void check(MemoryFact.Accessed access, ViolationLog log) {
    MemoryPlan plan = log.memory();
    int span = plan.spanAt(access.region(), access.page());
    int cell = plan.regions().get(access.region()).cellOn(span);
    if (access.write()) {
      int mapping = cellsOf(mappings, access.process(), log)[cell];
      IntStream.range(0, plan.processes().size())
          .filter(
              process ->
                  process == access.process()
                      || (plan.isShared(span) && cellsOf(mappings, process, log)[cell] == mapping))
          .forEach(process -> set(process, cell, access.value(), log));
      return;
    }
    int expected = cellsOf(latest, access.process(), log)[cell];
    if (expected != UNKNOWN && expected != access.value()) {
      MemoryPlan.ThreadPlan thread = plan.threads().get(access.thread());
      OpTable ops = log.scenario.ops();
      log.violation(
          ViolationKind.STALE_READ,
          OpId.NONE,
          OpId.NONE,
          "thread "
              + thread.name()
              + " on cpu"
              + thread.cpu()
              + " read "
              + Frames.value(access.value(), ops)
              + " from "
              + plan.regions().get(access.region()).name()
              + ", but the latest write was "
              + Frames.value(expected, ops)
              + ": page "
              + access.page()
              + ": page table "
              + Frames.name(access.tableFrame())
              + IntStream.range(0, plan.cpus())
                  .mapToObj(cpu -> ", cpu" + cpu + " " + Frames.name(access.cpuFrames()[cpu]))
                  .collect(Collectors.joining()));
    }
  }

  /** The sanity check that the bug's reporter asked the kernel for. */
  static void check(MemoryFact.EntryChanged change, ViolationLog log) {
    if (change.oldFrame() >= 0
        && change.frame() != change.oldFrame()
        && change.writable()
        && !change.wasWritable()) {
      log.warning(
          "on "
              + log.nodeName()
              + ", a live entry of "
              + log.memory().processes().get(change.process())
              + " changed its frame and became writable in one step: page "
              + change.page()
              + ", "
              + Frames.name(change.oldFrame())
              + " to "
              + Frames.name(change.frame()));
    }
  }

  private void set(int process, int cell, int value, ViolationLog log) {
    cellsOf(latest, process, log)[cell] = value;
  }

  private static int[] cellsOf(Map<Long, int[]> table, int process, ViolationLog log) {
    return table.computeIfAbsent(key(log, process), unused -> new int[log.memory().cells()]);
  }

  private static long key(ViolationLog log, int process) {
    return (long) log.node << 32 | process;
  }
}
