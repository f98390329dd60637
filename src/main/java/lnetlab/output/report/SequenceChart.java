package lnetlab.output.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import org.apache.commons.text.WordUtils;
import org.jspecify.annotations.Nullable;

/**
 * The geometry of the sequence diagram: time runs down, and each node has a lane. Each line of text
 * has a row to itself, so that no two can overlap.
 */
public final class SequenceChart {
  public static final int TOP = 40;
  public static final int GUTTER = 140;
  public static final int LINE = 18;

  private static final int ROOM = 560;
  private static final int LEAST_GAP = 250;
  private static final int MOST_GAP = 400;
  private static final int STEP = 24;
  private static final int FOLD = 18;
  private static final int BAR = 9;
  private static final int MOST_BARS_ABREAST = 6;
  private static final int CLEARANCE = 12;
  private static final int LETTERS_ON_A_LINE = 36;

  /** A node's line. Its interfaces are listed under its name, if it has several. */
  public record Lane(int x, String name, List<String> interfaces) {}

  /** A transaction's life on its lane, or a fault's. */
  public record Bar(int tn, int x, int y, int height, String title, Tone tone) {}

  /** A packet's way. */
  public record Line(int tn, int x1, int y1, int x2, int y2, boolean landed, Label label) {}

  /** A line of text. */
  public record Label(int tn, int x, int y, String anchor, String text, Tone tone) {}

  /** What takes a row: a packet, or one line of a mark. */
  private record Row(
      long time, Timeline.@Nullable Arrow arrow, Timeline.@Nullable Mark mark, String text) {}

  private final Timeline timeline;
  private final int gap;
  private final int left;
  private final Axis axis;
  private final Map<Integer, Integer> lastRows = new HashMap<>();
  private final List<Bar> bars = new ArrayList<>();
  private final List<Line> lines = new ArrayList<>();
  private final List<Label> marks = new ArrayList<>();
  private final List<Integer> rules = new ArrayList<>();

  public SequenceChart(Timeline timeline) {
    this.timeline = timeline;
    int heading =
        timeline.lanes().stream()
                .flatMap(String::lines)
                .map(Text::clipped)
                .mapToInt(Text::width)
                .max()
                .orElse(0)
            * 13
            / 12;
    gap =
        Math.max(
            heading + CLEARANCE,
            Math.max(
                LEAST_GAP, Math.min(MOST_GAP, ROOM / Math.max(1, timeline.lanes().size() - 1))));
    List<Row> rows = rows();
    left =
        GUTTER
            + CLEARANCE
            + rows.stream()
                .filter(row -> row.mark() != null && row.mark().lane() == 0)
                .mapToInt(row -> Text.width(row.text()) + 3 * CLEARANCE)
                .reduce(heading / 2, Math::max);
    Map<Long, Long> rowsAt =
        rows.stream().collect(Collectors.groupingBy(Row::time, Collectors.counting()));
    TreeSet<Long> times = new TreeSet<>(rowsAt.keySet());
    timeline.transactions().forEach(tn -> times.addAll(List.of(tn.start(), tn.end())));
    timeline.arrows().forEach(arrow -> times.add(arrow.ended()));
    axis =
        new Axis(
            times,
            top(),
            FOLD,
            step ->
                STEP
                    + LINE
                        * (int)
                            Math.max(
                                0,
                                step.stream().mapToLong(time -> rowsAt.getOrDefault(time, 0L)).sum()
                                    - 1));
    int[] heights =
        rows.stream()
            .mapToInt(
                row ->
                    lastRows.compute(
                        axis.at(row.time()), (step, last) -> last == null ? step : last + LINE))
            .toArray();
    placeBars();
    IntStream.range(0, rows.size()).forEach(i -> place(rows.get(i), heights[i]));
    // The wrong ones come last, so that they lie on top.
    lines.sort(Comparator.comparing(line -> line.label().tone()));
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (Timeline.Mark mark : timeline.marks()) {
      WordUtils.wrap(mark.label(), LETTERS_ON_A_LINE, "\n", true)
          .lines()
          .forEach(text -> rows.add(new Row(mark.time(), null, mark, text)));
    }
    timeline
        .arrows()
        .forEach(
            arrow -> rows.add(new Row(arrow.posted(), arrow, null, Text.clipped(arrow.label()))));
    rows.sort(Comparator.comparingLong(Row::time));
    return rows;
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

  private int x(int lane) {
    return left + lane * gap;
  }

  private int above(long time) {
    return axis.at(time) - LINE / 2;
  }

  private int below(long time) {
    return lastRows.getOrDefault(axis.at(time), axis.at(time)) + LINE / 2;
  }

  private static int outward(int lane) {
    return lane == 0 ? -1 : 1;
  }

  /** Transactions that overlap stand side by side, away from the arrows. */
  private void placeBars() {
    List<Timeline.Tn> all = timeline.transactions();
    Map<Integer, int[]> bottoms = new HashMap<>();
    for (int index :
        IntStream.range(0, all.size())
            .boxed()
            .sorted(Comparator.comparingLong(i -> all.get(i).start()))
            .toList()) {
      Timeline.Tn tn = all.get(index);
      int top = above(tn.start());
      int[] used = bottoms.computeIfAbsent(tn.lane(), unused -> new int[MOST_BARS_ABREAST]);
      int place = 0;
      while (place < used.length - 1 && used[place] > top) {
        place++;
      }
      used[place] = below(tn.end());
      int x = x(tn.lane()) - BAR / 2 + outward(tn.lane()) * place * (BAR + 2);
      bars.add(new Bar(index, x, top, used[place] - top, tn.title(), tn.tone()));
    }
  }

  private void place(Row row, int y) {
    Timeline.Arrow arrow = row.arrow();
    if (arrow != null) {
      int direction = arrow.to() >= arrow.from() ? 1 : -1;
      int x1 = x(arrow.from()) + direction * BAR / 2;
      int x2 = x(arrow.to()) - direction * (arrow.landed() ? BAR / 2 + 1 : gap / 5);
      int y1 = y + LINE / 2 - 1;
      Label label =
          beside(arrow.from(), direction, y, new Words(arrow.tn(), row.text(), arrow.tone()));
      lines.add(
          new Line(
              arrow.tn(),
              x1,
              y1,
              x2,
              Math.max(y1, above(arrow.ended()) + 2),
              arrow.landed(),
              label));
      return;
    }
    Timeline.Mark mark = requireNonNull(row.mark());
    Words words = new Words(mark.tn(), row.text(), mark.tone());
    if (mark.lane() != Timeline.ALL_LANES) {
      marks.add(beside(mark.lane(), outward(mark.lane()), y, words));
      return;
    }
    marks.add(beside(0, 1, y, words));
    if (mark.label().startsWith(row.text())) {
      rules.add(y - LINE / 2);
    }
  }

  private record Words(int tn, String text, Tone tone) {}

  /** Words that would run into the times go on the other side of their lane. */
  private Label beside(int lane, int side, int y, Words words) {
    int x =
        x(lane)
            + side
                * (CLEARANCE
                    + bars.stream()
                        .filter(bar -> timeline.transactions().get(bar.tn()).lane() == lane)
                        .filter(bar -> bar.y() <= y && y <= bar.y() + bar.height())
                        .mapToInt(bar -> side * (bar.x() + BAR / 2 - x(lane)))
                        .reduce(0, Math::max));
    return side < 0 && x - Text.width(words.text()) < GUTTER + 2
        ? beside(lane, 1, y, words)
        : new Label(words.tn(), x, y + 4, side < 0 ? "end" : "start", words.text(), words.tone());
  }

  public Axis axis() {
    return axis;
  }

  public int width() {
    return Stream.concat(marks.stream(), lines.stream().map(Line::label))
        .filter(label -> label.anchor().equals("start"))
        .mapToInt(label -> label.x() + Text.width(label.text()))
        .reduce(x(timeline.lanes().size() - 1) + gap / 2, Math::max);
  }

  public int height() {
    return axis.end() + STEP / 2;
  }

  public List<Lane> lanes() {
    return IntStream.range(0, timeline.lanes().size())
        .mapToObj(
            lane -> {
              List<String> heading = timeline.lanes().get(lane).lines().map(Text::clipped).toList();
              return new Lane(x(lane), heading.get(0), heading.subList(1, heading.size()));
            })
        .toList();
  }

  public List<Bar> bars() {
    return bars;
  }

  /** The times in which a fault lay on a lane. */
  public List<Bar> shades() {
    return timeline.shades().stream()
        .map(
            shade -> {
              int top = above(shade.start());
              int bottom = shade.end() == Time.NEVER ? height() : below(shade.end());
              return new Bar(Timeline.NO_TN, x(shade.lane()), top, bottom - top, "", Tone.FAULT);
            })
        .toList();
  }

  public List<Line> lines() {
    return lines;
  }

  public List<Label> marks() {
    return marks;
  }

  /** Where faults that concern no one node cross the chart. */
  public List<Integer> rules() {
    return rules;
  }
}
