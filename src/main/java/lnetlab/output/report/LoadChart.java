package lnetlab.output.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Load;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.Episode;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.output.Explanation;

/**
 * One quantity over a whole run, as a column for each slice of time.
 *
 * @param levels the grid lines, from the top down
 */
public record LoadChart(
    String title,
    Tone tone,
    List<Column> columns,
    List<Axis.Tick> levels,
    List<Axis.Tick> times,
    List<Shade> shades) {
  public static final int LEFT = 100;
  public static final int WIDTH = 1040;
  public static final int TOP = 20;
  public static final int BOTTOM = 140;

  private static final int MOST_SHADES = 200;
  private static final int MOST_COLUMNS = 64;

  /** One slice. */
  public record Column(int x, int y, int width, String title) {}

  /**
   * A time in which a fault was in force.
   *
   * @param label its number, if there is room for it
   * @param harmful whether it is named for a failure or a stall
   */
  public record Shade(int x, int width, String label, String title, boolean harmful) {}

  /** The run's slices, joined into few enough for each to hold several operations. */
  private record Series(List<Load.Slice> slices, long width, List<Shade> shades) {
    static Series of(Outcome outcome) {
      List<Load.Slice> slices = outcome.load().slices(MOST_COLUMNS);
      long width = outcome.load().sliceWidth(MOST_COLUMNS);
      return new Series(slices, width, shadesOf(outcome, Math.max(1, width * slices.size())));
    }
  }

  static List<LoadChart> of(Outcome outcome) {
    return of(Series.of(outcome));
  }

  /** Throughput and waits alone. */
  static List<LoadChart> of(Load load) {
    return of(new Series(load.slices(MOST_COLUMNS), load.sliceWidth(MOST_COLUMNS), List.of()))
        .subList(0, 2);
  }

  private static List<LoadChart> of(Series series) {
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
            "Longest wait of the operations under way, on a logarithmic scale",
            Tone.PLAIN,
            series,
            Load.Slice::worstLatency,
            Units::formatTime,
            true));
    if (series.slices().stream().anyMatch(slice -> slice.waiting() > 0)) {
      charts.add(
          chart(
              "Operations that were waiting, for a second or more",
              Tone.FAULT,
              series,
              Load.Slice::waiting,
              Names::number,
              false));
    }
    if (series.slices().stream().anyMatch(slice -> slice.failed() > 0)) {
      charts.add(
          chart(
              "Failed operations in each " + Durations.rough(series.width()),
              Tone.WRONG,
              series,
              Load.Slice::failed,
              Names::number,
              false));
    }
    return charts;
  }

  private static LoadChart chart(
      String title,
      Tone tone,
      Series series,
      ToDoubleFunction<Load.Slice> measure,
      LongFunction<String> spell,
      boolean logarithmic) {
    double[] values = series.slices().stream().mapToDouble(measure).toArray();
    double most = Arrays.stream(values).max().orElse(1);
    double least = Arrays.stream(values).filter(value -> value > 0).min().orElse(1);
    Scale scale = logarithmic ? Scale.logarithmic(least, most) : Scale.linear(most);
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      if (values[i] > 0) {
        int x = i * WIDTH / values.length;
        columns.add(
            new Column(
                LEFT + x,
                Math.min(BOTTOM - 1, scale.y(values[i], BOTTOM, TOP)),
                (i + 1) * WIDTH / values.length - x - 1,
                spell.apply(Math.round(values[i])) + " at " + Durations.rough(i * series.width())));
      }
    }
    long span = Math.max(1, series.width() * values.length);
    long step = Scale.step(span / 2.0);
    List<Axis.Tick> times =
        LongStream.rangeClosed(0, span / step)
            .mapToObj(i -> new Axis.Tick(xOf(i * step, span), Time.format(i * step)))
            .toList();
    return new LoadChart(
        title, tone, columns, scale.levels(BOTTOM, TOP, spell), times, series.shades());
  }

  private static int xOf(long time, long span) {
    return LEFT + (int) ((double) Math.min(time, span) / span * WIDTH);
  }

  /** The harmful ones come first, and so have the first choice of room for their labels. */
  private static List<Shade> shadesOf(Outcome outcome, long span) {
    Set<Integer> harmful = Explanation.failedBehind(outcome.result()).keySet();
    BitSet written = new BitSet();
    List<Shade> shades = new ArrayList<>();
    for (Episode episode :
        outcome.setbacks().episodes().stream()
            .filter(
                each -> each.from() < span && outcome.result().faults().get(each.fault()).fired())
            .sorted(Comparator.comparing(each -> !harmful.contains(each.fault())))
            .limit(MOST_SHADES)
            .toList()) {
      int x = xOf(episode.from(), span);
      String label = Explanation.label(episode.fault());
      boolean room = written.get(x, x + Text.width(label)).isEmpty();
      written.set(x, room ? x + Text.width(label) : x);
      shades.add(
          new Shade(
              x,
              Math.max(2, xOf(episode.until(), span) - x),
              room ? label : "",
              label + " " + outcome.scenario().faults().get(episode.fault()).summary(),
              harmful.contains(episode.fault())));
    }
    return shades;
  }

  private static String bytesPerSecond(long rate) {
    List<String> units = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");
    int unit = (Long.toString(rate).length() - 1) / 3;
    return BigDecimal.valueOf(rate, 3 * unit)
            .round(new MathContext(3))
            .stripTrailingZeros()
            .toPlainString()
        + " "
        + units.get(unit)
        + "/s";
  }
}
