package lnetlab.scenario;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.state.Dice;
import lnetlab.core.state.Draw;
import lnetlab.core.time.Time;
import lnetlab.io.Units;
import lnetlab.lnd.Driver;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.OpEvent;
import lnetlab.net.Links;
import lnetlab.scenario.fault.ChaosTarget;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultKind;
import lnetlab.scenario.fault.Rewrite;
import lnetlab.scenario.plan.Hops;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.plan.Tables;
import lnetlab.scenario.plan.TimePlanner;
import lnetlab.scenario.spec.When;
import lnetlab.scenario.yaml.Place;

/**
 * Draws a scenario's chaos as ordinary faults. Each is aimed at an operation, or at the time around
 * one, since a fault on an idle fabric shows nothing. Each has dice of its own.
 */
final class ChaosDraw {
  private static final long PURPOSE = 0xC4A05;
  private static final long BRIEF = 30 * Time.MICROSECOND;

  private static final int MOST_TRIES = 50;

  /**
   * A first message may need a hello, and a ping and a push at each end, before its own packets.
   */
  private static final int CROSSINGS = 16;

  private final Chaos chaos;
  private final Hops hops;
  private final NodeTable nodes;
  private final OpTable ops;
  private final TimePlanner namedTimes;
  private final List<OpTable.Source> sources;
  private final Links links;
  private final long diskDelay;
  private final long seed;

  ChaosDraw(
      Chaos chaos, Tables tables, TimePlanner namedTimes, Links links, long diskDelay, long seed) {
    this.links = links;
    this.diskDelay = diskDelay;
    this.seed = seed;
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
  List<Fault> faults(Place place) {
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
          .warn(
              "it draws no fault, since none of these can strike its operations on the drivers of its nodes");
    }
    return faults;
  }

  private long end() {
    return chaos.until() != Time.NEVER
        ? chaos.until()
        : sources.stream()
            .mapToLong(
                source ->
                    roughStart(source, source.plan().leastCount())
                        + source.plan().lasting()
                        + BRIEF)
            .reduce(chaos.at() + 1, Math::max);
  }

  /** Empty if the kind that comes up cannot strike there, as on a driver with no preempt points. */
  private Optional<Fault> draw(Dice dice, long end) {
    FaultKind kind = dice.pick(chaos.kinds());
    OpTable.Source source = dice.pick(sources);
    int ordinal = 1 + dice.below(source.plan().leastCount());
    OpId op = new OpId(source.plan().number(), ordinal);
    List<Hops.Hop> way = hopsOf(source);
    Hops.Hop hop = dice.pick(way);
    boolean sender =
        chaos.nodes().contains(hop.from())
            && (!chaos.nodes().contains(hop.to()) || dice.chance(0.5));
    int node = sender ? hop.from() : hop.to();
    int peer = sender ? hop.to() : hop.from();
    List<Nid> facing =
        nodes.nidsFacing(node, peer).isEmpty() ? nodes.nids(node) : nodes.nidsFacing(node, peer);
    ChaosTarget.Transfer transfer =
        transferOf(source, op, hop, sender, Drivers.of(facing.get(0).net()));
    // A plain message has its last packet after one crossing, and a bulk after two.
    long near =
        roughStart(source, ordinal)
            + dice.between(-BRIEF, links.leastLatency() * (transfer.bulk() == null ? 1 : 2));
    boolean aimed =
        chaos.rate() == 0
            && source.plan().lasting() == 0
            && near >= chaos.at() - BRIEF
            && near < end;
    long from = Math.max(chaos.at(), source.plan().lasting() == 0 ? 0 : roughStart(source, 1));
    long at = aimed ? Math.max(near, chaos.at()) : dice.between(Math.min(from, end - 1), end - 1);
    boolean due = roughStart(source, ordinal) >= chaos.at() && roughStart(source, ordinal) < end;
    return kind.rules()
        .draw(
            new ChaosTarget(
                dice,
                at,
                duration(dice),
                passageOf(source),
                aimed,
                ops.name(op),
                transfer,
                nodes.name(node),
                nodes.name(peer),
                facing,
                nodes.switchesOf(id -> facing.contains(nodes.directory().nidOf(id)))))
        .filter(fault -> due || !(fault.timing().at() instanceof When.After))
        .map(
            fault ->
                aimed && namedTimes.fixedTime(source.plan().at()) == Time.NEVER
                    ? following(fault, op, roughStart(source, ordinal))
                    : fault);
  }

  /**
   * An operation that waits for a trigger has no time to aim at, so the fault waits for it in turn.
   */
  private Fault following(Fault fault, OpId op, long start) {
    return fault.rewritten(
        Rewrite.ofTimes(
            (key, when) ->
                when instanceof When.At fixed
                    ? new When.After(
                        ops.name(op), OpEvent.STARTED, Math.max(0, fixed.time() - start))
                    : when));
  }

  /**
   * A GET that crosses a router gets its data in a REPLY, and a file server moves the bulk itself.
   */
  private ChaosTarget.Transfer transferOf(
      OpTable.Source source, OpId op, Hops.Hop hop, boolean sender, Driver driver) {
    StreamPlan plan = source.plan();
    boolean direct = hop.from() == source.initiator() && hop.to() == plan.target();
    boolean pulls = plan.kind() == OpKind.GET || plan.kind() == OpKind.WRITE;
    boolean forward = plan.kind().isFileIo() ? pulls && !direct : !pulls || direct;
    Driver.BulkPackets bulk =
        driver.isBulk(plan.sizeOf(op, seed)) && (direct || plan.addressing().match())
            ? driver.bulkPackets(pulls && direct, plan.addressing().match()).orElse(null)
            : null;
    return new ChaosTarget.Transfer(
        bulk == null ? sender : sender == forward,
        !plan.kind().isFileIo() && forward && hop.from() == source.initiator(),
        bulk);
  }

  private long passageOf(OpTable.Source source) {
    long crossings =
        CROSSINGS
            * (nodes.nidFacing(source.initiator(), source.plan().target()).isPresent() ? 1L : 3L);
    long transmission =
        links.usual().bandwidth() == 0 ? 0 : links.usual().transmission(source.plan().maxSize());
    return Math.min(
        chaos.maxDelay(),
        BRIEF
            + crossings * links.longestPassage()
            + transmission
            + (source.plan().file() == null ? 0 : diskDelay));
  }

  /** Half are as long as timeouts are, and the others are spread over all orders of magnitude. */
  private long duration(Dice dice) {
    long most =
        dice.chance(0.5) ? chaos.maxDelay() : Math.max(1, chaos.maxDelay() >> dice.below(28));
    long duration = dice.between(1, most);
    return duration > Time.MICROSECOND ? duration - duration % Time.MICROSECOND : duration;
  }

  /**
   * With several in flight in turn, it is the earliest, at which the stream is still busy for
   * certain.
   */
  private long roughStart(OpTable.Source source, int ordinal) {
    StreamPlan stream = source.plan();
    long first = namedTimes.fixedTime(stream.at());
    return (first == Time.NEVER ? 0 : first)
        + stream.offset()
        + (stream.every() > 0
            ? (ordinal - 1) * stream.every()
            : (ordinal - 1) / stream.concurrency() * 2L * links.leastLatency());
  }
}
