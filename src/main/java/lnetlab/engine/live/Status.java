package lnetlab.engine.live;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import lnetlab.io.Names;
import lnetlab.result.Counter;
import lnetlab.result.Result;
import org.jspecify.annotations.Nullable;

/**
 * A live cluster at one moment. It has the shape of {@code GET /status}, and times are in seconds.
 *
 * @param lagSeconds how far it is behind, in seconds of the wall clock
 * @param faults those that are active or still to come
 */
public record Status(
    String scenario,
    BigDecimal virtualSeconds,
    double speed,
    double lagSeconds,
    List<NodeState> nodes,
    List<LinkState> links,
    List<FaultState> faults,
    Map<String, Long> counters,
    List<Result.Finding> violations,
    List<Entry> events) {

  /** A node. Its {@code pid} is that of its JVM on its own host, or null while it is off. */
  public record NodeState(
      String name,
      String nid,
      boolean on,
      String release,
      int reboots,
      @Nullable Long pid,
      boolean forwarding,
      List<RailState> rails,
      List<RouteState> routes,
      List<ImportStanding> imports) {}

  /**
   * An interface. Its {@code link} is {@code up}, {@code down}, {@code degraded} or, once LNet has
   * given it up, {@code removed}.
   */
  public record RailState(String nid, String link, int health) {}

  /** A route, as its node sees it. The gateway is a node's name, or a NID that no node has. */
  public record RouteState(String net, String gateway, boolean up) {}

  /** A client's connection to a server's target, by Lustre's name for its state. */
  public record ImportStanding(String server, String state) {}

  /**
   * One direction between two nodes that share a net. It is cut if none of their rails joins them.
   */
  public record LinkState(String from, String to, String latency, boolean cut) {}

  /** A fault, with the number that clears it. */
  public record FaultState(int number, String summary, boolean active) {}

  /** An event in words. */
  public record Entry(BigDecimal at, String text) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%14.6f s  %s", at, text);
    }
  }

  Status withLag(double seconds) {
    return new Status(
        scenario,
        virtualSeconds,
        speed,
        seconds,
        nodes,
        links,
        faults,
        counters,
        violations,
        events);
  }

  /** The time, the speed and the lag, as a phrase. */
  public String clock() {
    return String.format(Locale.ROOT, "%.3f s, ", virtualSeconds)
        + (speed == 0 ? "paused" : "at speed " + Pace.format(speed))
        + (lagSeconds < 1
            ? ""
            : String.format(Locale.ROOT, ", %.1f s behind the wall clock", lagSeconds));
  }

  public long count(Counter counter) {
    return counters.getOrDefault(counter.key(), 0L);
  }

  /** The counts that matter most, as a phrase. */
  public String totals() {
    return Names.count(count(Counter.OPERATIONS), "operation")
        + " started, "
        + count(Counter.SUCCEEDED)
        + " succeeded, "
        + count(Counter.FAILED)
        + " failed; "
        + Names.count(count(Counter.VIOLATIONS), "violation");
  }
}
