package lnetlab.scenario.fault;

import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.io.Names;
import lnetlab.net.Side;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.spec.Key;
import lnetlab.scenario.spec.NidList;
import lnetlab.scenario.spec.Scalar;
import lnetlab.scenario.yaml.Place;
import org.jspecify.annotations.Nullable;

/** The interfaces whose links a fault strikes: some NIDs, or all that are plugged into a switch. */
public record LinkChoice(
    @Key(as = Scalar.NIDS, ifEmpty = "it names no NID") List<NidList> nid,
    @Key(name = "switch", as = Scalar.NAME) @Nullable String switchName) {
  public static LinkChoice of(Nid nid) {
    return new LinkChoice(List.of(NidList.of(nid)), null);
  }

  public static LinkChoice ofSwitch(String name) {
    return new LinkChoice(List.of(), name);
  }

  /** What chaos strikes: one of the node's links or, now and then, a switch that has one. */
  static LinkChoice drawn(ChaosTarget aim) {
    return !aim.switches().isEmpty() && aim.dice().chance(0.25)
        ? ofSwitch(aim.dice().pick(aim.switches()))
        : of(aim.dice().pick(aim.nids()));
  }

  /** Each link that a search may strike, and each switch that has one. */
  static Stream<LinkChoice> within(Scope scope) {
    NodeTable nodes = scope.tables().nodes();
    return Stream.concat(
        scope.members().flatMap(node -> nodes.nids(node).stream()).map(LinkChoice::of),
        nodes.switchesOf(id -> scope.nodes().contains(id.node())).stream()
            .map(LinkChoice::ofSwitch));
  }

  Side plan(FaultPlanner planner) {
    Place place = planner.place();
    NodeTable nodes = planner.tables().nodes();
    place.exclusive("nid", nid, "switch", switchName);
    if (!place.has("nid", nid) && !place.has("switch", switchName)) {
      place.lacks("nid", "17@kfi");
    }
    List<InterfaceId> plugged = switchName == null ? null : nodes.switches().get(switchName);
    if (switchName != null && plugged == null) {
      place.get("switch").problem(Names.unknown("switch", switchName, nodes.switches().keySet()));
    }
    return Side.of(plugged != null ? plugged : nodes.interfaces(nid, place.get("nid")));
  }

  Summary addTo(Summary summary) {
    return summary.add(" of ", nid).add(" of the switch ", switchName);
  }
}
