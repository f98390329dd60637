package lnetlab.engine.run;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.lnet.LnetFact;
import lnetlab.lnet.LowestCredits;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * The operations' traffic at each router and server over a run, and how short each ran of credits
 * and buffers.
 */
public final class NodeLoads implements History {
  private static final int SLICES = 64;

  /** One node. Its bytes are those that it forwarded, or else those that it sent and took in. */
  public static final class Carrier {
    private final long[] bytes = new long[SLICES];
    private final Map<LowestCredits.Pool, LowestCredits> lowest =
        new EnumMap<>(LowestCredits.Pool.class);

    public long bytesIn(int slice) {
      return bytes[slice];
    }

    /** It is empty if no operation drew on that pool. */
    public Optional<LowestCredits> lowest(LowestCredits.Pool pool) {
      return Optional.ofNullable(lowest.get(pool));
    }
  }

  private final @Nullable Carrier[] carriers;
  private int sliceShift = 10;
  private long last;

  NodeLoads(Scenario scenario) {
    carriers = new Carrier[scenario.nodes().size()];
    if (scenario.hasSites()) {
      IntStream.range(0, carriers.length)
          .filter(node -> scenario.nodes().isRouter(node))
          .forEach(node -> carriers[node] = new Carrier());
      scenario.servers().stream().forEach(node -> carriers[node] = new Carrier());
    }
  }

  @Override
  public void add(long time, int node, Fact fact) {
    Carrier carrier = node < 0 ? null : carriers[node];
    if (carrier == null) {
      return;
    }
    if (fact instanceof LnetFact.Dispatched sent && sent.resends() == 0) {
      count(carrier, time, sent.bytes());
    } else if (fact instanceof LnetFact.Delivered came) {
      count(carrier, time, came.envelope().movedBytes());
    } else if (fact instanceof LowestCredits low) {
      carrier.lowest.merge(
          low.pool(), low, (old, later) -> later.free() < old.free() ? later : old);
    }
  }

  private void count(Carrier carrier, long time, int bytes) {
    while (time >> sliceShift >= SLICES) {
      sliceShift++;
      for (Carrier each : all().values()) {
        Arrays.setAll(
            each.bytes, i -> i < SLICES / 2 ? each.bytes[2 * i] + each.bytes[2 * i + 1] : 0);
      }
    }
    carrier.bytes[(int) (time >> sliceShift)] += bytes;
    last = time;
  }

  /** By node. */
  public Map<Integer, Carrier> all() {
    Map<Integer, Carrier> all = new TreeMap<>();
    IntStream.range(0, carriers.length)
        .forEach(node -> all.compute(node, (same, none) -> carriers[node]));
    return all;
  }

  public long sliceWidth() {
    return 1L << sliceShift;
  }

  /** How many slices reach from time 0 to the last traffic. */
  public int slices() {
    return (int) (last >> sliceShift) + 1;
  }
}
