package lnetlab.output.trace;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.lnd.DriverFact;
import lnetlab.net.PacketKind;
import lnetlab.nic.NicFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.yaml.Document;

/** Traces the drivers: a slice for each transaction, and a flow for each packet. */
final class DriverTrace {
  private static final int MOST_STATES = 12;

  /** A packet that is still out after so many later ones is written as one that never landed. */
  private static final int MOST_PACKETS_OUT = 200_000;

  private record Name(InterfaceId own, int tn) {}

  private record Open(DriverFact.Begun begun, long start, int lane, List<String> steps) {}

  private record Posting(InterfaceId from, InterfaceId to, PacketKind kind, OpId op, long time) {}

  /**
   * An interface's own track has its packets. Slices may not overlap, so transactions get lanes.
   */
  private record Tracks(TraceEvents.Track packets, List<TraceEvents.Track> lanes, BitSet busy) {}

  private final Scenario scenario;
  private final TraceEvents events;
  private final Map<InterfaceId, Tracks> tracks = new HashMap<>();
  private final Map<Name, Open> open = new LinkedHashMap<>();
  private final Map<Posting, Integer> out = new LinkedHashMap<>();
  private long flows;

  DriverTrace(Scenario scenario, TraceEvents events) {
    this.scenario = scenario;
    this.events = events;
  }

  TraceEvents.Track trackOf(InterfaceId id) {
    return tracksOf(id).packets();
  }

  private Tracks tracksOf(InterfaceId id) {
    return tracks.computeIfAbsent(
        id,
        unused ->
            new Tracks(events.track(id.node() + 1, nidOf(id)), new ArrayList<>(), new BitSet()));
  }

  private String nidOf(InterfaceId id) {
    return id.exists() ? scenario.nodes().directory().nidOf(id).toString() : "nowhere";
  }

  /** Gives the other end of the transaction that the fact is about, if it is about one. */
  InterfaceId add(long time, int node, DriverFact fact) {
    Name name = new Name(InterfaceId.of(node, fact.ni()), fact.tn());
    if (fact instanceof DriverFact.Begun begun) {
      BitSet busy = tracksOf(name.own()).busy();
      open.put(name, new Open(begun, time, busy.nextClearBit(0), new ArrayList<>()));
      busy.set(busy.nextClearBit(0));
    }
    Open tn = open.get(name);
    if (fact instanceof NicFact.PacketPosted posted) {
      post(new Posting(name.own(), posted.to(), posted.packet(), posted.op(), time));
    } else if (fact instanceof NicFact.PacketArrived arrived) {
      land(
          new Posting(arrived.from(), name.own(), arrived.packet(), arrived.op(), arrived.posted()),
          time);
    } else if (fact instanceof NicFact.ReceiveMatched matched) {
      land(
          new Posting(
              matched.from(), name.own(), matched.packet(), matched.cause(), matched.posted()),
          time);
    } else if (fact instanceof DriverFact.Transition step
        && tn != null
        && tn.steps().size() < MOST_STATES) {
      tn.steps().add(step.event().name() + " in " + step.state().name());
    } else if (fact instanceof DriverFact.Ended ended && tn != null) {
      open.remove(name);
      write(name.own(), tn, time, Errno.describe(ended.status()));
    }
    return tn == null ? InterfaceId.NOWHERE : tn.begun().remote();
  }

  private void write(InterfaceId own, Open tn, long end, String status) {
    Tracks its = tracksOf(own);
    while (its.lanes().size() <= tn.lane()) {
      its.lanes()
          .add(
              events.track(
                  own.node() + 1, nidOf(own) + " transactions " + (its.lanes().size() + 1)));
    }
    its.busy().clear(tn.lane());
    events.slice(
        its.lanes().get(tn.lane()),
        "transaction",
        tn.begun().title() + forWhom(tn.begun().op()),
        tn.start(),
        end,
        Document.map(
            "side",
            tn.begun().initiator() ? "initiator" : "target",
            "peer",
            nidOf(tn.begun().remote()),
            "status",
            status,
            "steps",
            tn.steps().isEmpty() ? null : String.join(", ", tn.steps())));
  }

  private String forWhom(OpId op) {
    return op.isNone() ? "" : " for " + scenario.ops().name(op);
  }

  private void post(Posting posting) {
    out.merge(posting, 1, Integer::sum);
    if (out.size() > MOST_PACKETS_OUT) {
      Posting oldest = out.keySet().iterator().next();
      writeLost(oldest, requireNonNull(out.remove(oldest)));
    }
  }

  /** Both ends are written when it lands, so that every flow is whole. */
  private void land(Posting posting, long time) {
    out.computeIfPresent(posting, (unused, count) -> count == 1 ? null : count - 1);
    String name = posting.kind() + forWhom(posting.op());
    flows++;
    events.slice(
        trackOf(posting.from()),
        "packet",
        name,
        posting.time(),
        posting.time(),
        Map.of("to", nidOf(posting.to())));
    events.flow(trackOf(posting.from()), true, flows, name, posting.time());
    events.slice(
        trackOf(posting.to()), "packet", name, time, time, Map.of("from", nidOf(posting.from())));
    events.flow(trackOf(posting.to()), false, flows, name, time);
  }

  private void writeLost(Posting posting, int count) {
    events.slice(
        trackOf(posting.from()),
        "packet",
        posting.kind() + forWhom(posting.op()) + ", which never landed",
        posting.time(),
        posting.time(),
        Document.map("to", nidOf(posting.to()), "count", count));
  }

  /** Ends the transactions of the nodes that the filter takes, for the given reason. */
  void cutOff(IntPredicate nodes, long time, String reason) {
    open.forEach(
        (name, tn) -> {
          if (nodes.test(name.own().node())) {
            write(name.own(), tn, time, reason);
          }
        });
    open.keySet().removeIf(name -> nodes.test(name.own().node()));
  }

  void finish(long time) {
    cutOff(node -> true, time, "never ended");
    out.forEach(this::writeLost);
  }
}
