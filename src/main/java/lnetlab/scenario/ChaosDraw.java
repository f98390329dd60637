package lnetlab.scenario;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Dice;
import lnetlab.core.state.Draw;
import lnetlab.core.time.Time;
import lnetlab.fault.Aim;
import lnetlab.fault.Fault;
import lnetlab.fault.FaultKind;
import lnetlab.io.Place;
import lnetlab.io.Units;
import lnetlab.plan.Hops;
import lnetlab.plan.NodeTable;
import lnetlab.plan.OpTable;
import lnetlab.plan.Tables;
import lnetlab.plan.TimeReader;

/**
 * Draws a scenario's chaos as ordinary faults. Each is aimed at an operation, or at the time around
 * one, since a fault on an idle fabric shows nothing. Each has dice of its own.
 */
final class ChaosDraw {
  private static final long PURPOSE = 0xC4A05;
  private static final long BRIEF = 30 * Time.MICROSECOND;

  private static final int MOST_TRIES = 50;

  private final Chaos chaos;
  private final Hops hops;
  private final NodeTable nodes;
  private final OpTable ops;
  private final TimeReader namedTimes;
  private final List<OpTable.Source> sources;

  ChaosDraw(Chaos chaos, Tables tables, TimeReader namedTimes) {
    this.chaos = chaos;
    this.namedTimes = namedTimes;
    hops = tables.hops();
    nodes = tables.nodes();
    ops = tables.ops();
    sources = ops.sources().stream().filter(source -> !hopsOf(source).isEmpty()).toList();
  }

  private List<Hops.Hop> hopsOf(OpTable.Source source) {
    return hops.between(source.initiator(), source.plan().target()).stream()
        .filter(hop -> chaos.nodes().contains(hop.from()) || chaos.nodes().contains(hop.to()))
        .toList();
  }

  /** Warns at the place if it draws none, since the run would pass for one with faults. */
  List<Fault> faults(long seed, Place place) {
    if (chaos.maxFaults() == 0) {
      return List.of();
    }
    if (sources.isEmpty()) {
      place.warn("it draws no fault, since no operation's packets pass its nodes");
      return List.of();
    }
    long end = end();
    long count =
        chaos.rate() == 0
            ? chaos.maxFaults()
            : Math.min(
                chaos.maxFaults(), Math.round(chaos.rate() * (end - chaos.at()) / Time.SECOND));
    if (count == 0) {
      place
          .get("rate")
          .warn(
              "it draws no fault in the "
                  + Time.format(end - chaos.at())
                  + " that chaos lasts; raise the rate, or make chaos and the workload last longer");
      return List.of();
    }
    List<Fault> faults =
        LongStream.range(0, count)
            .mapToObj(i -> new Dice(Draw.bits(seed, PURPOSE, 0, i)))
            .flatMap(
                dice ->
                    Stream.generate(() -> draw(dice, Math.min(end, Units.MAX_DURATION - 1)))
                        .limit(MOST_TRIES)
                        .flatMap(Optional::stream)
                        .findFirst()
                        .stream())
            .toList();
    if (faults.isEmpty()) {
      place
          .get("kinds")
          .warn("it draws no fault, since none of these can strike the drivers of its nodes");
    }
    return faults;
  }

  private long end() {
    return chaos.until() != Time.NEVER
        ? chaos.until()
        : sources.stream()
            .mapToLong(source -> roughStart(source, source.plan().count()) + BRIEF)
            .reduce(chaos.at() + 1, Math::max);
  }

  /** Empty if the kind that comes up cannot strike there, as on a driver with no preempt points. */
  private Optional<Fault> draw(Dice dice, long end) {
    FaultKind kind = dice.pick(chaos.kinds());
    OpTable.Source source = dice.pick(sources);
    int ordinal = 1 + dice.below(source.plan().count());
    long near = roughStart(source, ordinal) + dice.between(-BRIEF, BRIEF);
    boolean aimed = chaos.rate() == 0 && near >= chaos.at() - BRIEF && near < end;
    long at =
        aimed ? Math.max(near, chaos.at()) : dice.between(Math.min(chaos.at(), end - 1), end - 1);
    long lasting = duration(dice);
    String op = ops.name(new OpId(source.plan().number(), ordinal));
    List<Hops.Hop> way = hopsOf(source);
    Hops.Hop hop = way.size() == 1 ? way.get(0) : dice.pick(way);
    boolean sender =
        chaos.nodes().contains(hop.from())
            && (!chaos.nodes().contains(hop.to()) || dice.chance(0.5));
    int node = sender ? hop.from() : hop.to();
    int peer = sender ? hop.to() : hop.from();
    List<Nid> facing = nodes.nidsFacing(node, peer);
    return kind.rules()
        .draw(
            new Aim(
                dice,
                at,
                lasting,
                aimed,
                op,
                source.plan(),
                nodes.name(node),
                nodes.name(peer),
                facing.isEmpty() ? nodes.nids(node) : facing));
  }

  /** Half are as long as timeouts are, and the others are spread over all orders of magnitude. */
  private long duration(Dice dice) {
    long most =
        dice.chance(0.5) ? chaos.maxDelay() : Math.max(1, chaos.maxDelay() >> dice.below(28));
    long duration = dice.between(1, most);
    return duration > Time.MICROSECOND ? duration - duration % Time.MICROSECOND : duration;
  }

  private long roughStart(OpTable.Source source, int ordinal) {
    StreamPlan stream = source.plan();
    long first = namedTimes.fixedTime(stream.at());
    return (first == Time.NEVER ? 0 : first)
        + (ordinal - 1) * (stream.every() > 0 ? stream.every() : BRIEF / stream.concurrency());
  }
}
