package lnetlab.output.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The geometry of the chart of who held each tag: time runs right, and each holder has a row. */
public final class TagChart {
  public static final int TOP = 26;
  public static final int ROW = 21;

  private static final int ROOM = 840;
  private static final int FOLD = 76;
  private static final int LEAST_STEP = 10;

  /** The name of a tag, above its rows. */
  public record Heading(int y, String tag) {}

  /** One holder. */
  public record Bar(Timeline.Hold hold, int x, int y, int width) {
    public String label() {
      return Text.clipped(hold.label());
    }
  }

  /** Where one transaction's receive waited while another's response was on its way to that tag. */
  public record Overlap(int x, int y, int width, int height) {}

  private final int left;
  private final Axis axis;
  private final List<Heading> headings = new ArrayList<>();
  private final List<Bar> bars = new ArrayList<>();
  private final List<Overlap> overlaps = new ArrayList<>();
  private int bottom = TOP;

  public TagChart(Timeline timeline) {
    left =
        16
            + timeline.holds().stream()
                .mapToInt(hold -> Text.width(Text.clipped(hold.label())))
                .max()
                .orElse(0);
    TreeSet<Long> times = new TreeSet<>();
    timeline.holds().forEach(hold -> times.addAll(List.of(hold.start(), hold.end())));
    Axis trial = new Axis(times, 0, FOLD, unused -> 0);
    int step = Math.max(LEAST_STEP, (ROOM - trial.end()) / Math.max(1, trial.ticks().size()));
    axis = new Axis(times, left, FOLD, unused -> step);
    timeline.holds().stream()
        .sorted(Comparator.comparingLong(Timeline.Hold::start))
        .collect(Collectors.groupingBy(Timeline.Hold::tag, LinkedHashMap::new, Collectors.toList()))
        .forEach(this::addTag);
  }

  private void addTag(String tag, List<Timeline.Hold> holds) {
    headings.add(new Heading(bottom, tag));
    bottom += ROW + 2;
    List<Bar> rows = new ArrayList<>();
    for (Timeline.Hold hold : holds) {
      int x = axis.at(hold.start());
      rows.add(new Bar(hold, x - 2, bottom, axis.at(hold.end()) - x + 4));
      bottom += ROW;
    }
    // A receive that was posted after a response set out cannot be the one that asked for it.
    for (Bar response : rows) {
      for (Bar receive : rows) {
        if (response.hold().response()
            && !receive.hold().response()
            && isPostedDuring(receive.hold(), response.hold())) {
          int right = Math.min(response.x() + response.width(), receive.x() + receive.width());
          overlaps.add(
              new Overlap(
                  receive.x(),
                  response.y() - 2,
                  right - receive.x(),
                  receive.y() - response.y() + ROW - 2));
        }
      }
    }
    bars.addAll(rows);
    bottom += ROW / 3;
  }

  private static boolean isPostedDuring(Timeline.Hold receive, Timeline.Hold response) {
    return response.start() < receive.start() && receive.start() < response.end();
  }

  public int left() {
    return left;
  }

  public Axis axis() {
    return axis;
  }

  public List<Heading> headings() {
    return headings;
  }

  public List<Bar> bars() {
    return bars;
  }

  public List<Overlap> overlaps() {
    return overlaps;
  }

  public int width() {
    return headings.stream()
            .mapToInt(heading -> Text.width(heading.tag()))
            .reduce(axis.end(), Math::max)
        + 20;
  }

  public int height() {
    return bottom;
  }
}
