package lnetlab.output.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The geometry of the sequence diagram: time runs down, and each node has a lane. */
public final class SequenceChart {
  public static final int TOP = 40;
  public static final int GUTTER = 140;

  private static final int SIDE = 290;
  private static final int STEP = 24;
  public static final int LINE = 15;
  private static final int FOLD = 18;
  private static final int BAR = 9;
  private static final int MOST_BARS_ABREAST = 6;

  /** A node's line. Its interfaces are listed under its name, if it has several. */
  public record Lane(int x, String name, List<String> interfaces) {}

  /** A transaction's life, on its lane. */
  public record Bar(int tn, int x, int y, int height, String title, Tone tone) {}

  /** A packet's way. */
  public record Line(int tn, int x1, int y1, int x2, int y2, boolean landed, Label label) {}

  /** Some words, turned about their anchor by that many degrees. */
  public record Label(int tn, int x, int y, int degrees, String anchor, String text, Tone tone) {}

  private final Timeline timeline;
  private final int gap;
  private final Axis axis;

  public SequenceChart(Timeline timeline) {
    this.timeline = timeline;
    gap = timeline.lanes().size() <= 2 ? 440 : 290;
    TreeSet<Long> times = new TreeSet<>();
    timeline.transactions().forEach(tn -> times.addAll(List.of(tn.start(), tn.end())));
    timeline.arrows().forEach(arrow -> times.addAll(List.of(arrow.posted(), arrow.ended())));
    timeline.marks().forEach(mark -> times.add(mark.time()));
    axis = new Axis(times, top(), FOLD, this::roomFor);
  }

  /** Where the lanes begin, under the longest heading. */
  public int top() {
    return TOP
        + LINE
            * timeline.lanes().stream()
                .mapToInt(lane -> (int) lane.lines().count() - 1)
                .max()
                .orElse(0);
  }

  private int roomFor(SortedSet<Long> step) {
    Map<Integer, Long> perLane =
        timeline.marks().stream()
            .filter(mark -> step.contains(mark.time()))
            .collect(Collectors.groupingBy(this::column, Collectors.counting()));
    long arrows = timeline.arrows().stream().filter(arrow -> step.contains(arrow.posted())).count();
    long lines =
        Math.max(arrows, perLane.values().stream().mapToLong(Long::longValue).max().orElse(1));
    return STEP + LINE * (int) (lines - 1);
  }

  /** Marks for all lanes are written beside the last. */
  private int column(Timeline.Mark mark) {
    return mark.lane() == Timeline.ALL_LANES ? timeline.lanes().size() - 1 : mark.lane();
  }

  public Axis axis() {
    return axis;
  }

  public int width() {
    return x(timeline.lanes().size() - 1) + SIDE;
  }

  public int height() {
    return axis.end() + STEP / 2;
  }

  private int x(int lane) {
    return GUTTER + SIDE + lane * gap;
  }

  public List<Lane> lanes() {
    return IntStream.range(0, timeline.lanes().size())
        .mapToObj(
            lane -> {
              List<String> lines = timeline.lanes().get(lane).lines().toList();
              return new Lane(x(lane), lines.get(0), lines.subList(1, lines.size()));
            })
        .toList();
  }

  /** Transactions that overlap stand side by side, away from the arrows. */
  public List<Bar> bars() {
    List<Timeline.Tn> all = timeline.transactions();
    Map<Integer, int[]> bottoms = new HashMap<>();
    List<Bar> bars = new ArrayList<>();
    for (int index :
        IntStream.range(0, all.size())
            .boxed()
            .sorted(Comparator.comparingLong(i -> all.get(i).start()))
            .toList()) {
      Timeline.Tn tn = all.get(index);
      int top = axis.at(tn.start()) - 5;
      int bottom = axis.at(tn.end()) + 5;
      int[] used = bottoms.computeIfAbsent(tn.lane(), unused -> new int[MOST_BARS_ABREAST]);
      int place = 0;
      while (place < used.length - 1 && used[place] > top) {
        place++;
      }
      used[place] = bottom;
      bars.add(
          new Bar(
              index,
              x(tn.lane()) - BAR / 2 + outward(tn.lane()) * place * (BAR + 2),
              top,
              bottom - top,
              tn.title(),
              tn.tone()));
    }
    return bars;
  }

  private static int outward(int lane) {
    return lane == 0 ? -1 : 1;
  }

  /** The wrong ones come last, so that they lie on top. */
  public List<Line> lines() {
    Map<List<Integer>, Integer> stacked = new HashMap<>();
    List<Line> lines = new ArrayList<>();
    for (Timeline.Arrow arrow : timeline.arrows()) {
      int direction = arrow.to() >= arrow.from() ? 1 : -1;
      int x1 = x(arrow.from()) + direction * BAR / 2;
      int x2 = x(arrow.to()) - direction * (arrow.landed() ? BAR / 2 + 1 : gap / 5);
      int step = axis.at(arrow.posted());
      int y1 = step + LINE * (stacked.merge(List.of(arrow.from(), step), 1, Integer::sum) - 1);
      int y2 = Math.max(y1, axis.at(arrow.ended()));
      // Along its arrow, and short of the middle, where arrows cross.
      int degrees =
          (int) Math.round(direction * Math.toDegrees(Math.atan2(y2 - y1, Math.abs(x2 - x1))));
      Label label =
          new Label(
              arrow.tn(),
              x1 + (x2 - x1) / 3,
              y1 + (y2 - y1) / 3 - 5,
              degrees,
              "middle",
              arrow.label(),
              arrow.tone());
      lines.add(new Line(arrow.tn(), x1, y1, x2, y2, arrow.landed(), label));
    }
    lines.sort(Comparator.comparing(line -> line.label().tone()));
    return lines;
  }

  public List<Label> marks() {
    List<Bar> bars = bars();
    Map<List<Integer>, Integer> stacked = new HashMap<>();
    List<Label> labels = new ArrayList<>();
    for (Timeline.Mark mark : timeline.marks()) {
      int lane = column(mark);
      int step = axis.at(mark.time());
      int y = step + 4 + LINE * (stacked.merge(List.of(lane, step), 1, Integer::sum) - 1);
      int clear =
          bars.stream()
              .filter(
                  bar ->
                      timeline.transactions().get(bar.tn()).lane() == lane
                          && bar.y() <= y
                          && y - LINE <= bar.y() + bar.height())
              .mapToInt(bar -> Math.abs(bar.x() + BAR / 2 - x(lane)))
              .max()
              .orElse(0);
      labels.add(
          new Label(
              mark.tn(),
              x(lane) + outward(lane) * (clear + 12),
              y,
              0,
              lane == 0 ? "end" : "start",
              mark.label(),
              mark.tone()));
    }
    return labels;
  }

  /** Where faults that concern every node cross the chart. */
  public List<Integer> rules() {
    return timeline.marks().stream()
        .filter(mark -> mark.lane() == Timeline.ALL_LANES)
        .map(mark -> axis.at(mark.time()))
        .toList();
  }
}
