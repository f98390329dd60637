package lnetlab.output.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lnetlab.check.Frames;
import lnetlab.check.Runs;
import lnetlab.core.time.Time;
import lnetlab.explain.story.MemoryWords;
import lnetlab.memory.MemoryFact;
import lnetlab.memory.MemoryPlan;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * One node's physical frames, step by step: who maps each, and who touches it. Frames with one fate
 * share a column.
 */
public final class FrameChart {
  private static final int MOST_ROWS = 80;
  private static final int MOST_COLUMNS = 10;

  /** A frame after a step. {@code touch} is what the step did to it, if anything. */
  public record Cell(List<String> mappers, String touch, Tone tone) {}

  /** A step, with its cells by the titles of their columns. */
  public record Row(String time, String words, Map<String, Cell> cells) {}

  /** Something that happens to a frame, in the row with that index. */
  private sealed interface Event {}

  private record Mapped(int row, int process, boolean present, boolean writable) implements Event {}

  private record Touched(int row, String what, boolean stale) implements Event {}

  private record Frame(int page, int morePages, List<Event> events) {}

  /** The frames to which the same things happened. */
  private final class Column {
    private final List<Event> events;
    private final Runs frames = new Runs();
    private final Runs pages = new Runs();

    private Column(List<Event> events) {
      this.events = events;
    }

    /** Null if nobody maps or touches it then. */
    @Nullable Cell cell(int row) {
      Map<Integer, Boolean> writable = new TreeMap<>();
      Touched touch = null;
      for (Event event : events) {
        if (event instanceof Mapped mapped && mapped.row() <= row) {
          writable.compute(
              mapped.process(), (process, old) -> mapped.present() ? mapped.writable() : null);
        } else if (event instanceof Touched touched && touched.row() == row) {
          touch = touched;
        }
      }
      List<String> mappers = new ArrayList<>();
      writable.forEach(
          (process, allowed) ->
              mappers.add(
                  plan.processes().get(process)
                      + (plan.spans().size() > 1 || !pages.isOne() ? " " + pages.asPages() : "")
                      + (allowed ? "" : " (read-only)")));
      if (touch == null) {
        return mappers.isEmpty() ? null : new Cell(mappers, "", Tone.PLAIN);
      }
      return new Cell(mappers, touch.what(), touch.stale() ? Tone.WRONG : Tone.GOOD);
    }

    /** Stale accesses count most, and then late ones. */
    private long weight() {
      return events.stream()
          .mapToLong(
              event ->
                  event instanceof Touched touched
                      ? touched.row() + (touched.stale() ? 1L << 32 : 1)
                      : 0)
          .max()
          .orElse(0);
    }
  }

  private final Scenario scenario;
  private final int node;
  private final MemoryPlan plan;
  private final MemoryWords words;
  private final List<Long> times = new ArrayList<>();
  private final Map<Integer, Frame> frames = new TreeMap<>();

  /** Changes that have no words of their own show in the next row that has. */
  private final List<MemoryFact.EntryChanged> unshown = new ArrayList<>();

  /** The row of a step whose words come before its changes, until there is another; or -1. */
  private int announced = -1;

  FrameChart(Scenario scenario, int node) {
    this.scenario = scenario;
    this.node = node;
    plan = scenario.memoryOf(node);
    words = new MemoryWords(plan, scenario.ops());
  }

  void add(long time, MemoryFact fact) {
    int row = words.add(fact);
    if (row == times.size()) {
      times.add(time);
    }
    if (fact instanceof MemoryFact.EntryChanged change) {
      unshown.add(change);
    } else if (fact instanceof MemoryFact.Accessed access) {
      String who = plan.threads().get(access.thread()).name();
      touch(access.frame(), row, who, access.write(), access.value(), access.tableFrame());
    } else if (fact instanceof MemoryFact.DeviceAccessed access) {
      for (MemoryFact.PageView page : access.pages()) {
        touch(
            page.nicFrame(),
            row,
            "NIC",
            access.write(),
            page.nicValue(),
            page.processFrames()[access.process()]);
      }
    }
    if (row >= 0 || announced >= 0) {
      show(row >= 0 ? row : announced);
    }
    if (fact instanceof MemoryFact.Forked || fact instanceof MemoryFact.RegionChanged) {
      announced = row;
    } else if (row >= 0) {
      announced = -1;
    }
  }

  private void show(int row) {
    for (MemoryFact.EntryChanged change : unshown) {
      if (change.oldFrame() >= 0 && change.oldFrame() != change.frame()) {
        eventsOf(change.oldFrame(), change).add(new Mapped(row, change.process(), false, false));
      }
      if (change.frame() >= 0) {
        eventsOf(change.frame(), change)
            .add(new Mapped(row, change.process(), true, change.writable()));
      }
    }
    unshown.clear();
  }

  private List<Event> eventsOf(int frame, MemoryFact.EntryChanged change) {
    return frames
        .computeIfAbsent(
            frame, unused -> new Frame(change.page(), change.morePages(), new ArrayList<>()))
        .events();
  }

  private void touch(int frame, int row, String who, boolean write, int value, int mappedFrame) {
    show(row);
    requireNonNull(frames.get(frame))
        .events()
        .add(
            new Touched(
                row,
                who + (write ? " writes " : " reads ") + Frames.value(value, scenario.ops()),
                frame != mappedFrame));
  }

  public List<String> titles() {
    return columns().stream().map(column -> column.frames.asFrames()).toList();
  }

  /** Those that fit, in the order of their frames. */
  private List<Column> columns() {
    Map<List<Event>, Column> byFate = new LinkedHashMap<>();
    frames.forEach(
        (number, frame) -> {
          Column column = byFate.computeIfAbsent(frame.events(), Column::new);
          column.frames.add(number);
          column.pages.add(frame.page(), frame.page() + frame.morePages());
        });
    List<Column> chosen =
        byFate.values().stream()
            .sorted(Comparator.comparingLong(Column::weight).reversed())
            .limit(MOST_COLUMNS)
            .toList();
    return byFate.values().stream().filter(chosen::contains).toList();
  }

  public String title() {
    return "Frames of "
        + scenario.nodes().name(node)
        + (times.size() > MOST_ROWS ? ", in the last " + MOST_ROWS + " steps" : "");
  }

  public List<Row> rows() {
    List<Column> columns = columns();
    List<Row> rows = new ArrayList<>();
    for (int row = Math.max(0, times.size() - MOST_ROWS); row < times.size(); row++) {
      Map<String, Cell> cells = new LinkedHashMap<>();
      for (Column column : columns) {
        Cell cell = column.cell(row);
        if (cell != null) {
          cells.put(column.frames.asFrames(), cell);
        }
      }
      rows.add(new Row(Time.format(times.get(row)), words.text(row), cells));
    }
    return rows;
  }
}
