package lnetlab.check;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.hash.State;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.packet.OpId;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.OpTable;

/** A thread reads the latest write to that address in its process. */
final class StaleRead implements State {
  /** A cell that a stale DMA has hit, which is that check's to report. */
  private static final int UNKNOWN = Integer.MIN_VALUE;

  /** By node and process, the latest value of each cell. */
  private final Map<Long, int[]> latest = new TreeMap<>();

  void note(MemoryFact.Forked fork, Inquest inquest) {
    latest.put(key(inquest, fork.child()), cellsOf(fork.parent(), inquest).clone());
  }

  void note(MemoryFact.DeviceAccessed access, Inquest inquest) {
    for (int index = 0; access.write() && index < access.pages().size(); index++) {
      MemoryFact.PageView page = access.pages().get(index);
      for (int process = 0; process < page.processFrames().length; process++) {
        if (page.processFrames()[process] == page.nicFrame()) {
          set(
              process,
              cell(access.region(), index, inquest),
              process == access.process() ? page.nicValue() : UNKNOWN,
              inquest);
        }
      }
    }
  }

  void check(MemoryFact.Accessed access, Inquest inquest) {
    MemoryPlan plan = inquest.memory();
    int cell = cell(access.region(), access.page(), inquest);
    if (access.write()) {
      boolean shared = Frames.isShared(plan, access.region(), access.page());
      IntStream.range(0, plan.processes().size())
          .filter(process -> shared || process == access.process())
          .forEach(process -> set(process, cell, access.value(), inquest));
      return;
    }
    int expected = cellsOf(access.process(), inquest)[cell];
    if (expected != UNKNOWN && expected != access.value()) {
      MemoryPlan.ThreadPlan thread = plan.threads().get(access.thread());
      OpTable ops = inquest.scenario.ops();
      inquest.violation(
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
  static void check(MemoryFact.EntryChanged change, Inquest inquest) {
    if (change.oldFrame() >= 0
        && change.frame() != change.oldFrame()
        && change.writable()
        && !change.wasWritable()) {
      inquest.warning(
          "on "
              + inquest.nodeName()
              + ", a live entry of "
              + inquest.memory().processes().get(change.process())
              + " changed its frame and became writable in one step: page "
              + change.page()
              + ", "
              + Frames.name(change.oldFrame())
              + " to "
              + Frames.name(change.frame()));
    }
  }

  private void set(int process, int cell, int value, Inquest inquest) {
    cellsOf(process, inquest)[cell] = value;
  }

  private int[] cellsOf(int process, Inquest inquest) {
    return latest.computeIfAbsent(
        key(inquest, process), unused -> new int[inquest.memory().cells()]);
  }

  private static int cell(int region, int page, Inquest inquest) {
    return inquest.memory().regions().get(region).firstCell() + page;
  }

  private static long key(Inquest inquest, int process) {
    return (long) inquest.node << 32 | process;
  }
}
