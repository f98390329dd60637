package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lnetlab.core.address.Errno;
import lnetlab.core.address.OpId;
import lnetlab.core.address.OpSelector;
import lnetlab.core.time.Span;
import lnetlab.core.time.Time;
import lnetlab.host.NodePlan;
import lnetlab.io.Document;
import lnetlab.io.Names;
import lnetlab.kernel.HostFault;
import lnetlab.kernel.PreemptPoint;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.FailPoint;
import lnetlab.net.FabricPlan;
import lnetlab.net.NodeSet;
import lnetlab.net.PacketKind;
import lnetlab.net.Partition;
import lnetlab.net.Side;
import lnetlab.net.Stage;
import lnetlab.scenario.FaultInfo;
import lnetlab.scenario.FaultKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.TimeSlot;

/** A fault that a search adds to a run. */
sealed interface Injection {
  /** The fault as a scenario file has it, with its times fixed. */
  Map<String, Object> spell(Scenario scenario, long at, long released);

  /** What it is, without which operation or node it strikes. */
  String sort();

  /** Holds the nth such packet or, with a status, loses it and holds the news of that. */
  record OnPacket(OpId op, PacketKind packet, int from, int to, Stage stage, int status, int nth)
      implements Injection {
    @Override
    public Map<String, Object> spell(Scenario scenario, long at, long released) {
      return Document.map(
          "kind",
          status == 0 ? "delay" : "drop",
          "op",
          scenario.ops().name(op),
          "from",
          scenario.nodes().name(from),
          "to",
          scenario.nodes().name(to),
          "packet",
          Names.of(packet),
          "stage",
          stage == Stage.WIRE ? null : Names.of(stage),
          "nth",
          nth,
          "errno",
          status == 0 ? null : Errno.nameOf(status),
          status == 0 ? "arrive_at" : "fail_at",
          Time.format(released));
    }

    @Override
    public String sort() {
      return packet + " " + stage + (status == 0 ? "" : " lost");
    }
  }

  /** Preempts the nth thread that passes the point for this operation. */
  record OnThread(int node, PreemptPoint point, OpId op, int nth) implements Injection {
    @Override
    public Map<String, Object> spell(Scenario scenario, long at, long released) {
      return Document.map(
          "kind",
          "preempt",
          "op",
          scenario.ops().name(op),
          "node",
          scenario.nodes().name(node),
          "point",
          Names.of(point),
          "nth",
          nth,
          "until",
          Time.format(released));
    }

    @Override
    public String sort() {
      return point.toString();
    }
  }

  /**
   * A fault that begins between two steps.
   *
   * @param other the far side of a partition
   * @param detail a {@code fail_loc}, or for a partition 1 if it is one-way
   */
  record Outage(FaultKind kind, int node, int other, int detail, OpId op) implements Injection {
    @Override
    public Map<String, Object> spell(Scenario scenario, long at, long released) {
      String name = scenario.nodes().name(node);
      Map<String, Object> fault = Document.map("kind", Names.of(kind));
      fault.putAll(
          switch (kind) {
            case PARTITION ->
                Document.map(
                    "between",
                    List.of(List.of(name), List.of(scenario.nodes().name(other))),
                    "one_way",
                    detail == 1 ? true : null);
            case RECEIVE_ERROR -> Document.map("op", scenario.ops().name(op));
            default -> Document.map("node", name, "fail_loc", failPoint().orElse(null));
          });
      fault.putAll(
          Document.map("at", Time.format(at), "until", lasts() ? Time.format(released) : null));
      return fault;
    }

    private Optional<FailPoint> failPoint() {
      return Drivers.failPoints().stream().filter(point -> point.code() == detail).findFirst();
    }

    boolean lasts() {
      return kind != FaultKind.RECEIVE_ERROR;
    }

    /** The scenario with this fault from the given time. Compiling the file again would be slow. */
    Scenario addedTo(Scenario scenario, long at) {
      int number = scenario.faults().size();
      Span span = TimeSlot.spanOf(number, 0);
      FabricPlan fabric = scenario.fabric();
      if (kind == FaultKind.PARTITION) {
        fabric =
            new FabricPlan(
                fabric.seed(),
                fabric.links(),
                fabric.packetFaults(),
                plus(
                    fabric.partitions(),
                    new Partition(
                        number,
                        span,
                        Side.of(NodeSet.range(node, 1)),
                        Side.of(NodeSet.range(other, 1)),
                        detail == 1)));
      }
      HostFault inside =
          switch (kind) {
            case PAUSE -> new HostFault.Pause(number, false);
            case RECEIVE_ERROR ->
                new HostFault.ReceiveError(
                    number, new OpSelector(op.stream(), 1, op.ordinal()), Errno.EIO.status());
            case FAIL_LOC -> new HostFault.SetFailLoc(number, detail, 0);
            default -> null;
          };
      List<NodePlan> plans = new ArrayList<>(scenario.plans());
      if (inside != null) {
        plans.set(node, plans.get(node).withFaults(plus(plans.get(node).faults(), inside)));
      }
      FaultInfo info =
          new FaultInfo(
              number,
              kind,
              span,
              kind == FaultKind.PARTITION ? new int[0] : new int[] {node},
              Map.of(),
              "",
              "",
              true);
      return scenario.withFaults(
          plans, fabric, plus(scenario.faults(), info), scenario.namedTimes().with(span.at(), at));
    }

    @Override
    public String sort() {
      return kind + failPoint().map(point -> " " + point).orElse("");
    }
  }

  static <T> List<T> plus(List<T> list, T item) {
    List<T> longer = new ArrayList<>(list.size() + 1);
    longer.addAll(list);
    longer.add(item);
    return longer;
  }
}
