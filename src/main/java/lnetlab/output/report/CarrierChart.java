package lnetlab.output.report;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.engine.run.NodeLoads;
import lnetlab.engine.run.Outcome;
import lnetlab.io.Durations;
import lnetlab.io.Names;
import lnetlab.lnet.LowestCredits;
import lnetlab.scenario.plan.NodeTable;
import org.jspecify.annotations.Nullable;

/**
 * Each router's and server's load over time, with its lowest credits and buffers.
 *
 * @param end the time at which the little charts end
 * @param leftOut how many less busy ones found no room
 */
public record CarrierChart(List<Row> rows, String end, int leftOut) {
  public static final int WIDTH = 320;
  public static final int HEIGHT = 22;

  private static final int MOST_ROWS = 48;

  /**
   * One router or server.
   *
   * @param points the outline of its load; routers share one scale, and servers another
   */
  public record Row(
      String name, String role, String points, String peak, List<SiteMap.Note> lowest) {}

  static @Nullable CarrierChart of(Outcome outcome) {
    NodeLoads loads = outcome.nodeLoads();
    NodeTable nodes = outcome.scenario().nodes();
    Map<Integer, NodeLoads.Carrier> all = loads.all();
    Map<Integer, Long> peaks = new TreeMap<>();
    all.forEach(
        (node, carrier) ->
            peaks.put(
                node,
                IntStream.range(0, loads.slices()).mapToLong(carrier::bytesIn).max().orElse(0)));
    if (peaks.values().stream().allMatch(peak -> peak == 0)) {
      return null;
    }
    Map<Boolean, Long> tops =
        peaks.entrySet().stream()
            .collect(
                Collectors.toMap(
                    each -> nodes.isRouter(each.getKey()), Map.Entry::getValue, Math::max));
    Comparator<Integer> routersFirst = Comparator.comparing(node -> !nodes.isRouter(node));
    List<Row> rows =
        peaks.keySet().stream()
            .sorted(routersFirst.thenComparing(node -> -requireNonNull(peaks.get(node))))
            .limit(MOST_ROWS)
            .sorted(routersFirst.thenComparing(Comparator.naturalOrder()))
            .map(
                node -> {
                  NodeLoads.Carrier carrier = requireNonNull(all.get(node));
                  return new Row(
                      nodes.name(node),
                      nodes.isRouter(node) ? "router" : "server",
                      outline(
                          carrier, loads.slices(), requireNonNull(tops.get(nodes.isRouter(node)))),
                      rate(
                          requireNonNull(peaks.get(node)) * 8.0 * Time.SECOND / loads.sliceWidth()),
                      Stream.of(LowestCredits.Pool.values())
                          .map(pool -> lowest(carrier, pool))
                          .toList());
                })
            .toList();
    return new CarrierChart(
        rows, Durations.rough(loads.slices() * loads.sliceWidth()), all.size() - rows.size());
  }

  public List<String> pools() {
    return Names.all(LowestCredits.Pool.class).stream()
        .map(name -> name.replace('-', ' '))
        .toList();
  }

  private static String outline(NodeLoads.Carrier carrier, int slices, long top) {
    return IntStream.range(0, slices)
        .mapToObj(
            slice -> {
              long y = HEIGHT - carrier.bytesIn(slice) * HEIGHT / Math.max(1, top);
              return WIDTH * slice / slices
                  + ","
                  + y
                  + " "
                  + WIDTH * (slice + 1) / slices
                  + ","
                  + y;
            })
        .collect(Collectors.joining(" ", "0," + HEIGHT + " ", " " + WIDTH + "," + HEIGHT));
  }

  private static String rate(double bits) {
    return bits >= 1e9
        ? String.format(Locale.ROOT, "%.1f Gbit/s", bits / 1e9)
        : String.format(Locale.ROOT, "%.1f Mbit/s", bits / 1e6);
  }

  private static SiteMap.Note lowest(NodeLoads.Carrier carrier, LowestCredits.Pool pool) {
    return carrier
        .lowest(pool)
        .map(
            low ->
                new SiteMap.Note(
                    Names.number(low.free()) + " of " + Names.number(low.capacity()),
                    low.free() < 0 ? Tone.FAULT : Tone.PLAIN))
        .orElse(new SiteMap.Note("", Tone.PLAIN));
  }
}
