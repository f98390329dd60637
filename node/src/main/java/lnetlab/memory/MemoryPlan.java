package lnetlab.memory;

import java.util.List;
import java.util.Locale;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Constant;

/**
 * A node's processes and their memory. Everything is named by its index in these lists.
 *
 * @param pages how each page is mapped
 * @param order steps that must come in this order, where they can
 */
public record MemoryPlan(
    MemorySettings settings,
    int cpus,
    List<MemorySettings.Mapping> pages,
    List<Region> regions,
    List<String> processes,
    List<ThreadPlan> threads,
    List<Turn> order)
    implements Constant {
  public static final int PAGE_SIZE = 4096;

  /** A buffer or a variable. Its part of each page that it touches is a cell, with one value. */
  public record Region(String name, int size, int firstPage, int pages, int firstCell) {}

  /**
   * A thread's script.
   *
   * @param at the named time at which it starts, or none if a fork or another thread starts it
   * @param startsWithProcess whether the fork that makes its process starts it
   */
  public record ThreadPlan(
      String name,
      int process,
      int cpu,
      int at,
      boolean startsWithProcess,
      List<Instruction> script) {}

  /**
   * One line of a script.
   *
   * @param subject the region, lock, process or thread that it names
   * @param page the one page of the region that it touches, or -1 for all
   * @param value what a write stores
   * @param peer the other node of a PUT or a GET
   */
  public record Instruction(StepKind kind, int subject, int page, int value, int peer, OpId op) {}

  /** A thread runs until it has taken a step of this kind. For a flush, the actor is a CPU. */
  public record Turn(int actor, StepKind step) {}

  public int cells() {
    return regions.stream().mapToInt(Region::pages).sum();
  }

  /** How a scenario's {@code order} spells the turn. */
  public String spell(Turn turn) {
    String actor =
        turn.step() == StepKind.FLUSH ? "cpu" + turn.actor() : threads.get(turn.actor()).name();
    return actor + "." + turn.step().name().toLowerCase(Locale.ROOT);
  }
}
