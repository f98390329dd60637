package lnetlab.engine.assess;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.Directory;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.lnet.LnetFact;
import lnetlab.scenario.Scenario;

/**
 * Notes when each link carries an operation's messages, so that an outage can strike them in
 * flight.
 */
final class Instants implements History {
  static final int TRIED = 3;

  private static final int MOST_KEPT = 512;

  /** Some of the times, evenly spread by their number. */
  private static final class Sample {
    final LongArrayList times = new LongArrayList();
    long seen;
    long stride = 1;

    void add(long time) {
      if (seen++ % stride == 0) {
        times.add(time);
      }
      if (times.size() > MOST_KEPT) {
        // An odd stride keeps requests, data and replies all in the sample.
        int kept = (times.size() + 2) / 3;
        IntStream.range(0, kept).forEach(i -> times.set(i, times.getLong(3 * i)));
        times.size(kept);
        stride *= 3;
      }
    }
  }

  private final Directory directory;
  private final Map<InterfaceId, Sample> byLink = new HashMap<>();
  private final Sample starts = new Sample();
  private long lastStart;

  Instants(Scenario scenario) {
    directory = scenario.nodes().directory();
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof LnetFact.Dispatched sent) {
      byLink.computeIfAbsent(directory.find(sent.from()), unused -> new Sample()).add(time);
      byLink.computeIfAbsent(directory.find(sent.hop()), unused -> new Sample()).add(time);
    } else if (fact instanceof OpFact.OpStarted) {
      starts.add(time);
      lastStart = time;
    }
  }

  @Override
  public boolean wantsDetail() {
    return false;
  }

  long lastStart() {
    return lastStart;
  }

  boolean carryAny(List<InterfaceId> links) {
    return links.stream().anyMatch(byLink::containsKey);
  }

  /** They lie early enough for the workload to outlast the outage, where it is that long. */
  List<Long> on(List<InterfaceId> links, long outage) {
    long[] times =
        (carryAny(links)
                ? links.stream().flatMap(link -> Stream.ofNullable(byLink.get(link)))
                : Stream.of(starts))
            .flatMapToLong(sample -> sample.times.longStream())
            .sorted()
            .distinct()
            .toArray();
    long end = Math.max(lastStart - outage, times[0] + (lastStart - times[0]) / 4);
    int early = (int) Math.max(1, LongStream.of(times).filter(time -> time <= end).count());
    // The last term moves each on to another message of its request.
    return IntStream.range(0, TRIED)
        .map(i -> Math.min(times.length - 1, early * (2 * i + 1) / (2 * TRIED) + i))
        .mapToObj(i -> times[i] + 1)
        .distinct()
        .toList();
  }
}
