package lnetlab.check;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.core.address.OpId;
import lnetlab.core.state.State;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.plan.OpTable;
import lnetlab.result.ViolationKind;

/** A thread reads the latest write to that address in its process. */
final class StaleRead implements State {
  /** A cell that a stale DMA has hit, which is that check's to report. */
  private static final int UNKNOWN = Integer.MIN_VALUE;

  /** By node and process, the latest value of each cell. */
  private final Map<Long, int[]> latest = new TreeMap<>();

  void note(MemoryFact.Forked fork, ViolationLog log) {
    latest.put(key(log, fork.child()), cellsOf(fork.parent(), log).clone());
  }

  void note(MemoryFact.DeviceAccessed access, ViolationLog log) {
    for (int index = 0; access.write() && index < access.pages().size(); index++) {
      MemoryFact.PageView page = access.pages().get(index);
      for (int process = 0; process < page.processFrames().length; process++) {
        if (page.processFrames()[process] == page.nicFrame()) {
          set(
              process,
              cell(access.region(), index, log),
              process == access.process() ? page.nicValue() : UNKNOWN,
              log);
        }
      }
    }
  }

  void check(MemoryFact.Accessed access, ViolationLog log) {
    MemoryPlan plan = log.memory();
    int cell = cell(access.region(), access.page(), log);
    if (access.write()) {
      boolean shared = Frames.isShared(plan, access.region(), access.page());
      IntStream.range(0, plan.processes().size())
          .filter(process -> shared || process == access.process())
          .forEach(process -> set(process, cell, access.value(), log));
      return;
    }
    int expected = cellsOf(access.process(), log)[cell];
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
    cellsOf(process, log)[cell] = value;
  }

  private int[] cellsOf(int process, ViolationLog log) {
    return latest.computeIfAbsent(key(log, process), unused -> new int[log.memory().cells()]);
  }

  private static int cell(int region, int page, ViolationLog log) {
    return log.memory().regions().get(region).firstCell() + page;
  }

  private static long key(ViolationLog log, int process) {
    return (long) log.node << 32 | process;
  }
}
