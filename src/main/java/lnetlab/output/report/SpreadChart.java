package lnetlab.output.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.engine.sweep.SweepPlan;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.result.SweepResult;
import org.jspecify.annotations.Nullable;

/**
 * One figure of a sweep against one setting, with a box for each cell that shows how the figure
 * spreads over the seeds. Each combination of the other settings is a series of its own colour.
 *
 * @param across the path whose values lie along the bottom
 */
public record SpreadChart(
    String title,
    String across,
    int width,
    List<Axis.Tick> levels,
    List<Axis.Tick> values,
    List<Series> series) {
  public static final int LEFT = 80;
  public static final int TOP = 14;
  public static final int BOTTOM = 214;
  public static final int BOX = 14;

  private static final int MOST_SERIES = 6;
  private static final int LEAST_WIDTH = 480;
  private static final int LOGARITHMIC_FROM = 1_000;

  /** The cells that differ only in the setting along the bottom. */
  public record Series(String name, List<Box> boxes) {
    /** The line through its medians. */
    public String points() {
      return boxes.stream()
          .map(box -> box.x() + "," + box.median())
          .collect(Collectors.joining(" "));
    }
  }

  /** One cell, in pixels. */
  public record Box(int x, int min, int q1, int median, int q3, int max, String title) {}

  private record Figure(
      String title,
      Function<SweepResult.Spreads, SweepResult.@Nullable Spread> part,
      boolean time) {
    long[] in(SweepResult.Cell cell) {
      SweepResult.Spread all = requireNonNull(part.apply(cell.spread()));
      return Stream.of(all.min(), all.q1(), all.median(), all.q3(), all.max())
          .mapToLong(value -> time ? Time.ofSeconds(value) : value.longValue())
          .toArray();
    }

    String spell(long value) {
      return time ? Units.formatTime(value) : Names.number(value);
    }

    Scale scale(List<SweepResult.Cell> cells) {
      long most = cells.stream().mapToLong(cell -> in(cell)[4]).max().orElse(0);
      long least =
          cells.stream()
              .mapToLong(cell -> in(cell)[2])
              .filter(value -> value > 0)
              .min()
              .orElse(most);
      return time && most / LOGARITHMIC_FROM > least
          ? Scale.logarithmic(
              (double)
                  cells.stream()
                      .mapToLong(cell -> in(cell)[0])
                      .filter(value -> value > 0)
                      .min()
                      .orElse(least),
              (double) most)
          : Scale.linear((double) most);
    }
  }

  static List<SpreadChart> of(SweepResult sweep) {
    List<SweepResult.Cell> cells = sweep.cells().stream().filter(cell -> cell.runs() > 0).toList();
    String across =
        sweep.cells().get(0).settings().keySet().stream()
            .max(Comparator.comparingInt(path -> valuesOf(path, cells).size()))
            .orElse("");
    Map<Map<String, String>, List<SweepResult.Cell>> series = new LinkedHashMap<>();
    for (SweepResult.Cell cell : cells) {
      Map<String, String> others = new LinkedHashMap<>(cell.settings());
      others.remove(across);
      series.computeIfAbsent(others, unused -> new ArrayList<>()).add(cell);
    }
    List<Map.Entry<Map<String, String>, List<SweepResult.Cell>>> all =
        List.copyOf(series.entrySet());
    List<SpreadChart> charts = new ArrayList<>();
    for (Figure figure :
        List.of(
            new Figure(
                "Longest wait of an operation in a run", SweepResult.Spreads::longestWait, true),
            new Figure("Longest stall of a run", SweepResult.Spreads::longestStall, true),
            new Figure("Failed operations in a run", SweepResult.Spreads::failed, false),
            new Figure("Latency of a run, 99th percentile", SweepResult.Spreads::p99, true))) {
      boolean known = cells.stream().allMatch(cell -> figure.part().apply(cell.spread()) != null);
      for (int i = 0; known && i < all.size(); i += MOST_SERIES) {
        charts.add(
            chart(figure, across, cells, all.subList(i, Math.min(all.size(), i + MOST_SERIES))));
      }
    }
    return charts;
  }

  private static List<String> valuesOf(String path, List<SweepResult.Cell> cells) {
    return cells.stream().map(cell -> cell.settings().getOrDefault(path, "")).distinct().toList();
  }

  private static SpreadChart chart(
      Figure figure,
      String across,
      List<SweepResult.Cell> cells,
      List<Map.Entry<Map<String, String>, List<SweepResult.Cell>>> groups) {
    Scale scale = figure.scale(cells);
    List<String> values = valuesOf(across, cells);
    int pitch = BOX + 6;
    int slot =
        values.stream()
            .mapToInt(value -> Text.width(Text.clipped(value)) + 10)
            .reduce(Math.max(LEAST_WIDTH / values.size(), (groups.size() + 1) * pitch), Math::max);
    List<Series> series = new ArrayList<>();
    for (Map.Entry<Map<String, String>, List<SweepResult.Cell>> group : groups) {
      int offset = LEFT + slot / 2 + (2 * series.size() + 1 - groups.size()) * pitch / 2;
      series.add(
          new Series(
              group.getKey().isEmpty() ? "" : SweepPlan.nameOf(group.getKey()),
              group.getValue().stream()
                  .map(
                      cell ->
                          box(
                              figure,
                              scale,
                              cell,
                              offset
                                  + slot
                                      * values.indexOf(cell.settings().getOrDefault(across, ""))))
                  .toList()));
    }
    return new SpreadChart(
        figure.title() + (scale.logarithmic() ? ", on a logarithmic scale" : ""),
        Text.clipped(across),
        LEFT + slot * values.size(),
        scale.levels(BOTTOM, TOP, figure::spell),
        IntStream.range(0, values.size())
            .mapToObj(i -> new Axis.Tick(LEFT + slot / 2 + i * slot, Text.clipped(values.get(i))))
            .toList(),
        series);
  }

  private static Box box(Figure figure, Scale scale, SweepResult.Cell cell, int x) {
    long[] five = figure.in(cell);
    int[] y = LongStream.of(five).mapToInt(value -> scale.y((double) value, BOTTOM, TOP)).toArray();
    return new Box(
        x,
        y[0],
        y[1],
        y[2],
        y[3],
        y[4],
        "%s: least %s, median %s, most %s"
            .formatted(
                SweepPlan.nameOf(cell.settings()),
                figure.spell(five[0]),
                figure.spell(five[2]),
                figure.spell(five[4])));
  }
}
