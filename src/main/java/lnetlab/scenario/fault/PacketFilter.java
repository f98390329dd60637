package lnetlab.scenario.fault;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.BiFunction;
import lnetlab.net.PacketFault;
import lnetlab.net.PacketKind;
import lnetlab.net.Stage;
import lnetlab.net.Strike;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.Scalar;
import org.jspecify.annotations.Nullable;

/** The packets that a fault selects. With no keys it is all of them. */
public record PacketFilter(
    @Nullable String op,
    @Key(as = Scalar.NODE) List<String> from,
    @Key(as = Scalar.NODE) List<String> to,
    @Key(as = Scalar.PACKET) @Nullable PacketKind packet) {
  static final PacketFilter ALL = of(null, null);

  public static PacketFilter of(@Nullable String op, @Nullable PacketKind packet) {
    return new PacketFilter(op, List.of(), List.of(), packet);
  }

  FaultPlan plan(
      FaultPlanner planner, Fault fault, Chance chance, @Nullable Stage stage, Strike strike) {
    return FaultPlan.onPackets(
        new PacketFault(
            planner.number(),
            planner.span(),
            planner.ops(op),
            planner.nodeSet("from", from),
            planner.nodeSet("to", to),
            packet == null ? null : packet.toString(),
            chance.sampling(fault, this, List.of(), stage, null),
            requireNonNullElse(stage, Stage.WIRE),
            strike));
  }

  boolean isSelective() {
    return op != null || packet != null;
  }

  String summary(Fault fault) {
    return new Summary(fault)
        .add(" of the ", packet)
        .add(" of ", op)
        .add(" from ", from)
        .add(" to ", to)
        .toString();
  }

  PacketFilter rewritten(Rewrite rewrite) {
    return new PacketFilter(rewrite.op(op), from, to, packet);
  }

  /** An operation mostly says enough, without the link and the number of the packet. */
  List<Fault> simpler(Chance chance, BiFunction<PacketFilter, Chance, Fault> fault) {
    return op == null
        ? List.of(fault.apply(this, chance.withFirstAsNth()))
        : List.of(
            fault.apply(new PacketFilter(op, List.of(), to, packet), chance),
            fault.apply(new PacketFilter(op, from, List.of(), packet), chance),
            fault.apply(this, chance.withoutNth()));
  }
}
