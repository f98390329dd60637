package lnetlab.output.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Load;

/**
 * One quantity over a whole run, as a column for each slice of time.
 *
 * @param levels the grid lines, from the top down
 */
public record LoadChart(
    String title, Tone tone, List<Column> columns, List<Axis.Tick> levels, List<Axis.Tick> times) {
  public static final int LEFT = 100;
  public static final int WIDTH = 1040;
  public static final int TOP = 10;
  public static final int BOTTOM = 130;

  private static final int DIVISIONS = 4;
  private static final int MOST_COLUMNS = 64;

  /** One slice. */
  public record Column(int x, int y, int width, String title) {}

  /** The run's slices, joined into few enough for each to hold several operations. */
  private record Series(List<Load.Slice> slices, long width) {
    static Series of(Load load) {
      List<Load.Slice> fine = load.slices();
      int each = Math.max(1, (fine.size() + MOST_COLUMNS - 1) / MOST_COLUMNS);
      List<Load.Slice> slices = new ArrayList<>();
      for (int i = 0; i < fine.size(); i += each) {
        slices.add(
            fine.subList(i, Math.min(fine.size(), i + each)).stream()
                .reduce(Series::join)
                .orElseThrow());
      }
      return new Series(slices, load.sliceWidth() * each);
    }

    private static Load.Slice join(Load.Slice one, Load.Slice other) {
      return new Load.Slice(
          one.succeeded() + other.succeeded(),
          one.failed() + other.failed(),
          one.bytes() + other.bytes(),
          Math.max(one.worstLatency(), other.worstLatency()));
    }
  }

  static List<LoadChart> of(Load load) {
    Series series = Series.of(load);
    double seconds = (double) series.width() / Time.SECOND;
    List<LoadChart> charts = new ArrayList<>();
    charts.add(
        chart(
            "Throughput",
            Tone.GOOD,
            series,
            slice -> slice.bytes() / seconds,
            LoadChart::bytesPerSecond,
            false));
    charts.add(
        chart(
            "Worst latency, on a logarithmic scale",
            Tone.PLAIN,
            series,
            Load.Slice::worstLatency,
            value -> Durations.rough(Math.round(value)),
            true));
    if (series.slices().stream().anyMatch(slice -> slice.failed() > 0)) {
      charts.add(
          chart(
              "Failed operations in each " + Durations.rough(series.width()),
              Tone.FAULT,
              series,
              Load.Slice::failed,
              value -> String.format(Locale.ROOT, "%,.0f", value),
              false));
    }
    return charts;
  }

  private static LoadChart chart(
      String title,
      Tone tone,
      Series series,
      ToDoubleFunction<Load.Slice> measure,
      DoubleFunction<String> spell,
      boolean logarithmic) {
    double[] values = series.slices().stream().mapToDouble(measure).toArray();
    double most =
        DIVISIONS * Math.ceil(Math.max(1, Arrays.stream(values).max().orElse(1)) / DIVISIONS);
    double least = Arrays.stream(values).filter(value -> value > 0).min().orElse(1) / 10;
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      if (values[i] > 0) {
        double share =
            logarithmic ? Math.log(values[i] / least) / Math.log(most / least) : values[i] / most;
        int x = i * WIDTH / values.length;
        columns.add(
            new Column(
                LEFT + x,
                BOTTOM - Math.max(1, (int) (share * (BOTTOM - TOP))),
                (i + 1) * WIDTH / values.length - x - 1,
                spell.apply(values[i]) + " at " + Durations.rough(i * series.width())));
      }
    }
    List<Axis.Tick> levels = new ArrayList<>();
    List<Axis.Tick> times = new ArrayList<>();
    for (int i = 0; i <= DIVISIONS; i++) {
      double share = 1 - (double) i / DIVISIONS;
      levels.add(
          new Axis.Tick(
              TOP + i * (BOTTOM - TOP) / DIVISIONS,
              spell.apply(logarithmic ? least * Math.pow(most / least, share) : most * share)));
      times.add(
          new Axis.Tick(
              LEFT + i * WIDTH / DIVISIONS,
              Durations.rough(series.width() * values.length / DIVISIONS * i)));
    }
    return new LoadChart(title, tone, columns, levels, times);
  }

  private static String bytesPerSecond(double rate) {
    List<String> units = List.of("B", "KiB", "MiB", "GiB", "TiB");
    int unit = Math.min(units.size() - 1, (int) (Math.log(Math.max(1, rate)) / Math.log(1024)));
    return String.format(Locale.ROOT, "%.1f %s/s", rate / Math.pow(1024, unit), units.get(unit));
  }
}
