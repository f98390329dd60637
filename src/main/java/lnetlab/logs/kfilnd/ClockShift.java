package lnetlab.logs.kfilnd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import lnetlab.core.time.Time;

/** Finds how far a second node's clock is ahead of a first's, from the packets between them. */
final class ClockShift {
  /** A host may log an arrival this long after the sender has logged its completion. */
  private static final long HOST_LAG = 200 * Time.MICROSECOND;

  /** Two clocks that are each a second off can be two apart. */
  private static final long WIDEST = 2_500 * Time.MILLISECOND;

  private static final int MOST_ARRIVALS_TRIED = 100;
  private static final int MOST_POSTS_TRIED = 100_000;

  /**
   * The packets of one kind that go one way, each on the clock of the node that logs it.
   *
   * @param forward whether they go from the first node to the second
   * @param completed one for each of {@code posted}
   */
  record Traffic(boolean forward, long[] posted, long[] completed, long[] arrived) {}

  /** The shifts under which one arrival fits one post. */
  private record Window(long low, long high, boolean forward) {
    long width() {
      return high - low;
    }
  }

  /** The shifts from {@code low} to {@code high}, under which so many arrivals fit a post. */
  private record Fit(long low, long high, int arrivals) {
    long distanceFromZero() {
      return Math.max(0, Math.max(low, -high));
    }
  }

  private ClockShift() {}

  /**
   * It first finds the shift roughly, and then the one there at which packets take as long each
   * way. So the corrected times are the same, whatever the error was.
   */
  static long of(List<Traffic> traffic) {
    List<Fit> loose = fits(windows(traffic, HOST_LAG));
    Fit asLogged = best(loose.stream().filter(fit -> fit.distanceFromZero() <= HOST_LAG).toList());
    Fit best = best(loose);
    // Any one arrival fits any one post, and in a busy log some more do by chance.
    boolean clear =
        best.arrivals() > asLogged.arrivals() + asLogged.arrivals() / 10
            && (best.arrivals() > 1 || best.distanceFromZero() <= Pairing.SLACK);
    Fit rough = clear ? best : asLogged;
    List<Window> tight = windows(traffic, 0);
    Fit fine =
        best(
            fits(tight).stream()
                .filter(
                    fit ->
                        fit.high() >= rough.low() - HOST_LAG
                            && fit.low() <= rough.high() + HOST_LAG)
                .toList());
    Fit chosen = fine.arrivals() == 0 ? rough : fine;
    if (chosen.distanceFromZero() == 0 && chosen.high() - chosen.low() > HOST_LAG) {
      return 0;
    }
    return usualMiddle(tight, chosen);
  }

  /** A quick packet arrives halfway to its completion. Medians pass over the chance fits. */
  private static long usualMiddle(List<Window> windows, Fit around) {
    List<Window> near =
        windows.stream()
            .filter(
                each ->
                    each.low() - each.width() <= around.high()
                        && each.high() + each.width() >= around.low())
            .toList();
    long narrowest = near.stream().mapToLong(Window::width).min().orElse(0);
    return near.stream()
        .filter(each -> each.width() <= 2 * narrowest)
        .collect(
            Collectors.groupingBy(
                Window::forward,
                Collectors.mapping(each -> (each.low() + each.high()) / 2, Collectors.toList())))
        .values()
        .stream()
        .mapToLong(middles -> middles.stream().sorted().toList().get(middles.size() / 2))
        .reduce((there, back) -> (there + back) / 2)
        .orElse((around.low() + around.high()) / 2);
  }

  private static Fit best(List<Fit> fits) {
    return fits.stream()
        .min(
            Comparator.comparingInt((Fit fit) -> -fit.arrivals())
                .thenComparingLong(Fit::distanceFromZero))
        .orElse(new Fit(0, 0, 0));
  }

  /** Each stretch of shifts that fits more arrivals than its neighbours do. */
  private static List<Fit> fits(List<Window> windows) {
    long[] lows = windows.stream().mapToLong(Window::low).sorted().toArray();
    long[] highs = windows.stream().mapToLong(Window::high).sorted().toArray();
    List<Fit> fits = new ArrayList<>();

    int closed = 0;
    for (int opened = 1; opened <= lows.length; opened++) {
      while (highs[closed] < lows[opened - 1]) {
        closed++;
      }
      if (opened == lows.length || lows[opened] > highs[closed]) {
        fits.add(new Fit(lows[opened - 1], highs[closed], opened - closed));
      }
    }
    return fits;
  }

  private static List<Window> windows(List<Traffic> traffic, long lag) {
    return traffic.stream().flatMap(each -> windows(each, lag).stream()).toList();
  }

  /** Posts that overlap are merged, so that an arrival counts once under any shift. */
  private static List<Window> windows(Traffic traffic, long lag) {
    List<Window> windows = new ArrayList<>();
    long[] posted = LongStream.of(traffic.posted()).sorted().toArray();
    long[] completed = LongStream.of(traffic.completed()).sorted().toArray();
    int tried = 0;
    for (long arrival : mostTelling(traffic.arrived(), posted)) {
      int end = countUpTo(posted, arrival + WIDEST);
      for (int post = countUpTo(posted, arrival - WIDEST); post < end; post++, tried++) {
        long latest = arrival - posted[post];
        while (post + 1 < end && posted[post + 1] <= completed[post] + lag) {
          post++;
          tried++;
        }
        long earliest = arrival - completed[post] - lag;
        windows.add(
            traffic.forward()
                ? new Window(earliest, latest, true)
                : new Window(-latest, -earliest, false));
      }
      if (tried > MOST_POSTS_TRIED) {
        break;
      }
    }
    return windows;
  }

  /** Those after the longest pauses, where both logs run. In a steady stream any post would fit. */
  private static long[] mostTelling(long[] arrived, long[] posted) {
    long[] shared =
        LongStream.of(arrived)
            .filter(
                time ->
                    posted.length > 0
                        && time >= posted[0] - WIDEST
                        && time <= posted[posted.length - 1] + WIDEST)
            .sorted()
            .toArray();
    return IntStream.range(0, shared.length)
        .boxed()
        .sorted(
            Comparator.comparingLong(
                i -> i == 0 || i == shared.length - 1 ? -Time.NEVER : shared[i - 1] - shared[i]))
        .limit(MOST_ARRIVALS_TRIED)
        .mapToLong(i -> shared[i])
        .toArray();
  }

  private static int countUpTo(long[] sorted, long value) {
    int found = Arrays.binarySearch(sorted, value);
    int count = found < 0 ? -found - 1 : found;
    while (count < sorted.length && sorted[count] == value) {
      count++;
    }
    return count;
  }
}
