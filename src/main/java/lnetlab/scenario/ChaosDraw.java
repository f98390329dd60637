package lnetlab.scenario;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Dice;
import lnetlab.core.state.Draw;
import lnetlab.core.time.Time;
import lnetlab.io.Document;
import lnetlab.io.Names;
import lnetlab.io.Units;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.net.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Draws a scenario's chaos as ordinary faults. Each is aimed at an operation, or at the time around
 * one, since a fault on an idle fabric shows nothing. Each has dice of its own.
 */
final class ChaosDraw {
  private static final long PURPOSE = 0xC4A05;
  private static final long BRIEF = 30 * Time.MICROSECOND;
  private static final List<Errno> SEND_ERRORS =
      List.of(Errno.EHOSTUNREACH, Errno.ETIMEDOUT, Errno.EIO);

  private static final int MOST_TRIES = 50;

  private final Chaos chaos;
  private final Paths paths;
  private final NodeTable nodes;
  private final OpTable ops;
  private final TimeReader namedTimes;
  private final List<OpTable.Source> sources;

  ChaosDraw(Chaos chaos, NodeTable nodes, OpTable ops, TimeReader namedTimes, Paths paths) {
    this.chaos = chaos;
    this.paths = paths;
    this.nodes = nodes;
    this.ops = ops;
    this.namedTimes = namedTimes;
    sources = ops.sources().stream().filter(source -> !hopsOf(source).isEmpty()).toList();
  }

  private List<Paths.Hop> hopsOf(OpTable.Source source) {
    return paths.between(source.initiator(), source.plan().target()).stream()
        .filter(hop -> chaos.nodes().contains(hop.from()) || chaos.nodes().contains(hop.to()))
        .toList();
  }

  List<Map<String, Object>> faults(long seed) {
    if (sources.isEmpty()) {
      return List.of();
    }
    long end =
        chaos.until() != Time.NEVER
            ? chaos.until()
            : sources.stream()
                .mapToLong(source -> roughStart(source, source.plan().count()) + BRIEF)
                .reduce(chaos.at() + 1, Math::max);
    long count =
        chaos.rate() == 0
            ? chaos.maxFaults()
            : Math.min(
                chaos.maxFaults(), Math.round(chaos.rate() * (end - chaos.at()) / Time.SECOND));
    return LongStream.range(0, count)
        .mapToObj(i -> new Dice(Draw.bits(seed, PURPOSE, 0, i)))
        .flatMap(
            dice ->
                Stream.generate(() -> draw(dice, Math.min(end, Units.MAX_DURATION - 1)))
                    .limit(MOST_TRIES)
                    .filter(fault -> !fault.isEmpty())
                    .findFirst()
                    .stream())
        .toList();
  }

  private Map<String, Object> draw(Dice dice, long end) {
    FaultKind kind = dice.pick(chaos.kinds());
    OpTable.Source source = dice.pick(sources);
    int ordinal = 1 + dice.below(source.plan().count());
    long near = roughStart(source, ordinal) + dice.between(-BRIEF, BRIEF);
    boolean aimed = chaos.rate() == 0 && near >= chaos.at() - BRIEF && near < end;
    long at =
        aimed ? Math.max(near, chaos.at()) : dice.between(Math.min(chaos.at(), end - 1), end - 1);
    long lasting = duration(dice);
    String op = ops.name(new OpId(source.plan().number(), ordinal));
    List<Paths.Hop> hops = hopsOf(source);
    Paths.Hop hop = hops.size() == 1 ? hops.get(0) : dice.pick(hops);
    boolean sender =
        chaos.nodes().contains(hop.from())
            && (!chaos.nodes().contains(hop.to()) || dice.chance(0.5));
    int victim = sender ? hop.from() : hop.to();
    int peer = sender ? hop.to() : hop.from();
    String node = nodes.name(victim);
    String other = nodes.name(peer);
    List<Nid> links =
        nodes.nids(victim).stream().filter(nid -> nodes.isOn(peer, nid.net())).toList();
    Driver driver = links.isEmpty() ? nodes.driver(victim) : Drivers.of(links.get(0).net());
    if ((kind == FaultKind.PREEMPT && driver.preemptPoints().isEmpty())
        || (kind == FaultKind.FAIL_LOC && Chaos.failPoints(Stream.of(driver)).isEmpty())) {
      return Map.of();
    }
    Map<String, Object> fault = Document.map("kind", Names.of(kind));
    if (kind.hasEdges()) {
      fault.putAll(
          Document.map(
              "at",
              Time.format(at),
              "until",
              kind == FaultKind.RECEIVE_ERROR || kind == FaultKind.CONNECTION_RESET
                  ? null
                  : Time.format(Math.min(Units.MAX_DURATION, at + lasting))));
    } else if (aimed) {
      fault.putAll(Document.map("op", op, "count", 1));
    } else {
      fault.putAll(
          Document.map(
              "at",
              Time.format(at),
              kind == FaultKind.PREEMPT ? "node" : "from",
              node,
              "to",
              kind == FaultKind.PREEMPT ? null : other,
              "count",
              1));
    }
    fault.putAll(
        switch (kind) {
          case DELAY ->
              Document.map(
                  "packet",
                  aimed ? packetOf(source.plan(), driver, dice) : null,
                  "stage",
                  Names.of(dice.pick(List.of(Stage.WIRE, Stage.WIRE, Stage.ACK, Stage.RECEIVE))),
                  "by",
                  Time.format(lasting));
          case DROP ->
              Document.map(
                  "packet",
                  aimed ? packetOf(source.plan(), driver, dice) : null,
                  "stage",
                  Names.of(dice.pick(List.of(Stage.WIRE, Stage.ACK))),
                  "errno",
                  dice.pick(SEND_ERRORS));
          case PARTITION ->
              Document.map(
                  "between", List.of(List.of(node), List.of(other)), "one_way", dice.chance(0.3));
          case POWER_OFF, PAUSE -> Document.map("node", node);
          case LINK_DOWN ->
              Document.map("nid", dice.pick(links.isEmpty() ? nodes.nids(victim) : links));
          case CONNECTION_RESET -> Document.map("from", node, "to", other);
          case RECEIVE_ERROR -> Document.map("op", op);
          case PREEMPT ->
              Document.map(
                  "point",
                  Names.of(
                      dice.chance(0.5)
                          ? driver.preemptPoints().get(0)
                          : dice.pick(driver.preemptPoints())),
                  "by",
                  Time.format(lasting));
          case FAIL_LOC ->
              Document.map(
                  "node", node, "fail_loc", dice.pick(Chaos.failPoints(Stream.of(driver))));
        });
    return fault;
  }

  /** Half are as long as timeouts are, and the others are spread over all orders of magnitude. */
  private long duration(Dice dice) {
    long most =
        dice.chance(0.5) ? chaos.maxDelay() : Math.max(1, chaos.maxDelay() >> dice.below(28));
    long duration = dice.between(1, most);
    return duration > Time.MICROSECOND ? duration - duration % Time.MICROSECOND : duration;
  }

  private static @Nullable String packetOf(StreamPlan stream, Driver driver, Dice dice) {
    if (!driver.isBulk(stream.maxSize()) || dice.chance(0.15)) {
      return null;
    }
    return driver
        .bulkPackets(
            stream.kind() == OpKind.GET || stream.kind() == OpKind.WRITE,
            stream.addressing().match())
        .map(bulk -> (dice.chance(0.6) ? bulk.response() : bulk.request()).toString())
        .orElse(null);
  }

  private long roughStart(OpTable.Source source, int ordinal) {
    StreamPlan stream = source.plan();
    long first = namedTimes.fixedTime(stream.at());
    return (first == Time.NEVER ? 0 : first)
        + (ordinal - 1) * (stream.every() > 0 ? stream.every() : BRIEF / stream.concurrency());
  }
}
