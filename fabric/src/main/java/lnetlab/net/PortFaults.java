package lnetlab.net;

import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.math.BigInteger;
import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.OpId;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.FaultHidden;
import lnetlab.core.state.Cache;
import lnetlab.core.state.Draw;
import lnetlab.core.state.NotHashed;
import lnetlab.core.state.State;
import lnetlab.core.time.Environment;
import org.jspecify.annotations.Nullable;

/** The partitions, degraded links, delays and drops that one port meets. */
final class PortFaults implements State {
  private final int node;
  private final Environment environment;
  private FabricPlan plan;

  /** What each fault has matched, by fault and other node. Most ports never need one. */
  private @Nullable Long2LongOpenHashMap tallies;

  @NotHashed("it only keeps a partition from saying twice that it has fired")
  private BigInteger announced = BigInteger.ZERO;

  @Cache private @Nullable ActiveFaults<Partition> partitions;
  @Cache private @Nullable ActiveFaults<PacketFault> packetFaults;
  @Cache private @Nullable ActiveFaults<Degradation> degradations;

  PortFaults(int node, FabricPlan plan, Environment environment) {
    this.node = node;
    this.plan = plan;
    this.environment = environment;
  }

  void replan(FabricPlan replacement) {
    plan = replacement;
    partitions = null;
    degradations = null;
    packetFaults = null;
  }

  /** Whether a partition stops what comes from the other interface to this node's. */
  boolean cut(InterfaceId other, InterfaceId own, OpId op, long now) {
    if (plan.partitions().isEmpty()) {
      return false;
    }
    boolean cut = false;
    for (Partition partition : partitionsAt(now).selecting(op, now, environment.namedTimes())) {
      if (partition.separates(other, own)) {
        cut = true;
        announce(partition.number(), op, now);
      }
    }
    return cut;
  }

  /** Whether a partition lies between a packet's ends, although both have their links. */
  boolean onlyPartitioned(Packet packet, long now) {

    boolean cut = false;
    for (Partition each : partitionsAt(now).selecting(packet.op(), now, environment.namedTimes())) {
      if (each.separates(packet.from(), packet.to())
          || each.separates(packet.to(), packet.from())) {
        if (each.second().equals(Side.EVERYWHERE)) {
          return false;
        }
        cut = true;
      }
    }
    return cut;
  }

  private ActiveFaults<Partition> partitionsAt(long now) {
    if (partitions == null || !partitions.reaches(now)) {
      partitions =
          ActiveFaults.among(
              plan.partitions().stream().filter(each -> each.concerns(node)).toList(),
              environment.namedTimes());
    }
    return partitions;
  }

  private void announce(int fault, OpId op, long now) {
    if (!announced.testBit(fault)) {
      announced = announced.setBit(fault);
      environment.add(now, node, new FaultFired(fault, op));
    }
  }

  /** What makes the way from the other interface to this node's worse. */
  List<Degradation> degrading(InterfaceId other, InterfaceId own, OpId op, long now) {
    if (plan.degradations().isEmpty()) {
      return List.of();
    }
    if (degradations == null || !degradations.reaches(now)) {
      degradations = ActiveFaults.among(plan.degradations(), environment.namedTimes());
    }
    List<Degradation> found = degradations.selecting(op, now, environment.namedTimes());
    found.removeIf(each -> !each.liesBetween(own, other));
    found.forEach(each -> announce(each.number(), op, now));
    return found;
  }

  /** Whether one of those loses the next packet from this node. */
  boolean loses(List<Degradation> degrading, int from) {
    boolean lost = false;
    for (int i = 0; i < degrading.size(); i++) {
      Degradation fault = degrading.get(i);
      if (fault.loss() > 0) {
        tallies = tallies == null ? new Long2LongOpenHashMap(2) : tallies;
        lost |=
            Draw.fraction(
                    Draw.bits(
                        plan.seed(),
                        Double.doubleToLongBits(fault.loss()) + i,
                        Port.key(from, node),
                        tallies.addTo(Port.key(fault.number(), from), 1)))
                < fault.loss();
      }
    }
    return lost;
  }

  /** Every matching fault counts the packet, and the first that strikes decides its fate. */
  @Nullable PacketFault strike(Packet packet, Stage stage, long now) {
    if (plan.packetFaults().isEmpty()) {
      return null;
    }
    if (packetFaults == null || !packetFaults.reaches(now)) {
      packetFaults =
          ActiveFaults.among(
              plan.packetFaults().stream().filter(each -> each.concerns(node)).toList(),
              environment.namedTimes());
    }
    PacketFault first = null;
    for (PacketFault fault : packetFaults.selecting(packet.op(), now, environment.namedTimes())) {
      if (!fault.matches(packet, stage) || !sample(fault, packet, packetFaults)) {
        continue;
      }
      if (first == null) {
        first = fault;
      } else {
        environment.add(now, node, new FaultHidden(fault.number(), first.number(), packet.op()));
      }
    }
    return first;
  }

  private boolean sample(PacketFault fault, Packet packet, ActiveFaults<PacketFault> active) {
    if (tallies == null) {
      tallies = new Long2LongOpenHashMap(2);
    }
    Sampling sampling = fault.sampling();
    long key =
        Port.key(
            fault.number(), (packet.from().node() == node ? packet.to() : packet.from()).node());
    long tally = tallies.get(key);
    if (sampling.isSpent(tally)) {
      if (fault.hasOneLinkToEachPort()) {
        active.retire(fault);
      }
      return false;
    }
    boolean struck =
        sampling.strikes(tally, plan.seed(), Port.key(packet.from().node(), packet.to().node()));
    tallies.put(key, sampling.tally(tally, struck));
    return struck;
  }
}
