package lnetlab.output.report;

import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Maps values to a share of an axis that ends at round numbers. */
record Scale(double least, double most, boolean logarithmic, List<Long> ticks) {
  private static final int DIVISIONS = 5;

  /** From 0 to a little above the given value. */
  static Scale linear(double largest) {
    long step = step(largest);
    long steps = Math.max(1, (long) Math.ceil(largest / step));
    return new Scale(
        0,
        (double) steps * step,
        false,
        LongStream.rangeClosed(0, steps).mapToObj(i -> i * step).toList());
  }

  /** 1, 2 or 5 times a power of ten, such that a few steps cover the value. */
  static long step(double largest) {
    long power = (long) Math.pow(10, Math.floor(Math.log10(Math.max(1, largest / DIVISIONS))));
    return LongStream.of(power, 2 * power, 5 * power)
        .filter(step -> step * (double) DIVISIONS >= largest)
        .findFirst()
        .orElse(10 * power);
  }

  /** Between the powers of ten around two values. */
  static Scale logarithmic(double smallest, double largest) {
    int low = (int) Math.floor(Math.log10(Math.max(1, smallest * 0.9)));
    int span = Math.max(1, (int) Math.ceil(Math.log10(Math.max(1, largest))) - low);
    int stride = (span + DIVISIONS) / (DIVISIONS + 1);
    int steps = (span + stride - 1) / stride;
    return new Scale(
        Math.pow(10, low),
        Math.pow(10, low + steps * stride),
        true,
        IntStream.rangeClosed(0, steps)
            .mapToObj(i -> (long) Math.pow(10, low + i * stride))
            .toList());
  }

  /** The pixel of a value, on an axis that rises from {@code bottom} to {@code top}. */
  int y(double value, int bottom, int top) {
    double share =
        logarithmic
            ? Math.log(Math.max(value, least) / least) / Math.log(most / least)
            : value / most;
    return bottom - (int) Math.round(share * (bottom - top));
  }

  List<Axis.Tick> levels(int bottom, int top, LongFunction<String> spell) {
    return ticks.stream()
        .map(tick -> new Axis.Tick(y(tick.doubleValue(), bottom, top), spell.apply(tick)))
        .toList();
  }
}
