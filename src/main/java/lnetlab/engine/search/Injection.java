package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.List;
import lnetlab.core.address.OpId;
import lnetlab.kernel.PreemptPoint;
import lnetlab.net.PacketKind;
import lnetlab.net.Stage;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Chance;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.PacketFilter;
import lnetlab.scenario.fault.Searching;
import lnetlab.scenario.fault.TimeKey;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/** A fault that a search adds to a run. */
sealed interface Injection {
  /** The fault as a scenario file has it, with its times fixed. */
  Fault spell(Scenario scenario, long at, long released);

  /** What it is, without which operation or node it strikes. */
  String sort();

  /** Strikes the nth such packet. For a packet of no operation, those of all operations count. */
  record OnPacket(
      Searching.PacketChoice choice,
      OpId op,
      PacketKind packet,
      int from,
      int to,
      Stage stage,
      int nth)
      implements Injection {
    @Override
    public Fault spell(Scenario scenario, long at, long released) {
      NodeTable nodes = scenario.nodes();
      return choice
          .spelling()
          .spell(
              new PacketFilter(
                  nameOf(op, scenario), List.of(nodes.name(from)), List.of(nodes.name(to)), packet),
              stage == Stage.WIRE ? null : stage,
              Chance.only(nth),
              When.at(released));
    }

    @Override
    public String sort() {
      return packet + " " + stage + choice.sort();
    }
  }

  /** Stalls the nth thread that passes the point for this operation. */
  record OnThread(Searching.ThreadSpelling spelling, int node, PreemptPoint point, OpId op, int nth)
      implements Injection {
    @Override
    public Fault spell(Scenario scenario, long at, long released) {
      return spelling.spell(
          nameOf(op, scenario),
          scenario.nodes().name(node),
          point,
          Chance.only(nth),
          When.at(released));
    }

    @Override
    public String sort() {
      return point.toString();
    }
  }

  /**
   * A fault that begins between two steps.
   *
   * @param latent whether it changes nothing until it first fires
   * @param id tells those that last apart, in the hash of a state
   */
  record Outage(Fault fault, boolean lasts, boolean latent, int id) implements Injection {
    @Override
    public Fault spell(Scenario scenario, long at, long released) {
      Fault begun = fault.with(TimeKey.AT, When.at(at));
      return lasts ? begun.with(TimeKey.UNTIL, When.at(released)) : begun;
    }

    @Override
    public String sort() {
      return fault.shape();
    }
  }

  private static @Nullable String nameOf(OpId op, Scenario scenario) {
    return op.isNone() ? null : scenario.ops().name(op);
  }

  static <T> List<T> plus(List<T> list, T item) {
    List<T> longer = new ArrayList<>(list.size() + 1);
    longer.addAll(list);
    longer.add(item);
    return longer;
  }
}
