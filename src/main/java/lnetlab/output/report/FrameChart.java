package lnetlab.output.report;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lnetlab.check.Frames;
import lnetlab.core.time.Time;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.output.story.MemoryWords;
import lnetlab.scenario.Scenario;

/** One node's physical frames, step by step: who maps each, and who touches it. */
public final class FrameChart {
  private static final int MOST_ROWS = 80;
  private static final int MOST_FRAMES = 10;

  /** A frame after a step. {@code touch} is what the step did to it, if anything. */
  public record Cell(List<String> mappers, String touch, Tone tone) {}

  /** A step. */
  public record Row(String time, String words, Map<Integer, Cell> cells) {}

  private record Page(int process, int page) {}

  private record Mapping(int frame, boolean writable) {}

  private final Scenario scenario;
  private final int node;
  private final MemoryPlan plan;
  private final Map<Page, Mapping> mappings = new LinkedHashMap<>();
  private final Deque<Row> rows = new ArrayDeque<>();
  private final Map<Integer, Long> lastTouched = new HashMap<>();
  private long steps;

  FrameChart(Scenario scenario, int node) {
    this.scenario = scenario;
    this.node = node;
    plan = scenario.memoryOf(node);
  }

  void add(long time, MemoryFact fact) {
    Map<Integer, Cell> touched = new HashMap<>();
    if (fact instanceof MemoryFact.EntryChanged change) {
      mappings.put(
          new Page(change.process(), change.page()),
          new Mapping(change.frame(), change.writable()));
    } else if (fact instanceof MemoryFact.Accessed access) {
      String what =
          plan.threads().get(access.thread()).name()
              + (access.write() ? " writes " : " reads ")
              + Frames.value(access.value(), scenario.ops());
      touched.put(
          access.frame(), cell(access.frame(), what, access.frame() != access.tableFrame()));
    } else if (fact instanceof MemoryFact.DeviceAccessed access) {
      for (MemoryFact.PageView page : access.pages()) {
        String what =
            (access.write() ? "NIC writes " : "NIC reads ")
                + Frames.value(page.nicValue(), scenario.ops());
        touched.put(
            page.nicFrame(),
            cell(page.nicFrame(), what, page.nicFrame() != page.processFrames()[access.process()]));
      }
    }
    String words = MemoryWords.of(fact, plan, scenario.ops());
    if (words == null) {
      catchUp(time);
      return;
    }
    steps++;
    touched.keySet().forEach(frame -> lastTouched.put(frame, steps));
    mappings
        .values()
        .forEach(
            mapping -> touched.computeIfAbsent(mapping.frame(), frame -> cell(frame, "", false)));
    rows.add(new Row(Time.format(time), words, touched));
    if (rows.size() > MOST_ROWS) {
      rows.remove();
    }
  }

  /** A fork is told before the entries that it changes, which belong in its row. */
  private void catchUp(long time) {
    Row last = rows.peekLast();
    if (last != null
        && last.time().equals(Time.format(time))
        && last.cells().values().stream().allMatch(cell -> cell.touch().isEmpty())) {
      last.cells().clear();
      mappings
          .values()
          .forEach(mapping -> last.cells().put(mapping.frame(), cell(mapping.frame(), "", false)));
    }
  }

  private Cell cell(int frame, String touch, boolean stale) {
    List<String> mappers = new ArrayList<>();
    mappings.forEach(
        (page, mapping) -> {
          if (mapping.frame() == frame) {
            mappers.add(
                plan.processes().get(page.process())
                    + (plan.pages().size() > 1 ? " page " + page.page() : "")
                    + (mapping.writable() ? "" : " (read-only)"));
          }
        });
    return new Cell(mappers, touch, stale ? Tone.WRONG : touch.isEmpty() ? Tone.PLAIN : Tone.GOOD);
  }

  /** The frames that fit, those touched last before others. */
  public List<Integer> frames() {
    return rows.stream()
        .flatMap(row -> row.cells().keySet().stream())
        .filter(frame -> frame >= 0)
        .distinct()
        .sorted(
            Comparator.comparingLong((Integer frame) -> -lastTouched.getOrDefault(frame, 0L))
                .thenComparing(frame -> frame))
        .limit(MOST_FRAMES)
        .sorted()
        .toList();
  }

  public String title() {
    return "Frames of "
        + scenario.nodes().name(node)
        + (steps > rows.size() ? ", in the last " + rows.size() + " steps" : "");
  }

  public List<Row> rows() {
    return List.copyOf(rows);
  }
}
