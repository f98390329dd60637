package lnetlab.output.inspect;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.engine.live.NodeReport;
import lnetlab.engine.live.StatusText;
import lnetlab.engine.sim.World;
import lnetlab.host.Node;
import lnetlab.io.Table;
import lnetlab.io.Units;
import lnetlab.lnd.DriverView;
import lnetlab.lnet.Lnet;
import lnetlab.result.Result;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.ImportView;
import lnetlab.scenario.Scenario;

/**
 * What a node holds. One that is off holds nothing.
 *
 * @param driver its drivers' peers, keys and transactions
 * @param lnetPeers the interfaces that LNet knows as peers, with any of its own that it has pinged
 */
public record NodeState(
    @JsonUnwrapped NodeReport driver,
    boolean on,
    List<Interface> interfaces,
    List<PeerInterface> lnetPeers,
    List<RouteEntry> routes,
    List<ImportEntry> imports) {
  /** One of its own. Below 0, the free credits count the messages that wait for one. */
  public record Interface(String nid, boolean up, int health, int freeCredits, int credits) {}

  /** One of a peer's. A peer on a remote net has no credits. */
  public record PeerInterface(
      String node, String nid, boolean up, int health, int freeCredits, int credits) {}

  /** A route, and whether selection would take it. */
  public record RouteEntry(String net, String gateway, String node, int priority, boolean up) {}

  /**
   * A client's connection to a server's target, with its latest states. The estimates are in
   * seconds.
   */
  public record ImportEntry(
      String server,
      String target,
      String state,
      String nid,
      int inFlight,
      int timeouts,
      int serviceEstimate,
      int networkEstimate,
      long dirtyBytes,
      List<Result.ImportChange> history) {
    static ImportEntry of(ImportView own, Scenario scenario) {
      return new ImportEntry(
          scenario.nodes().name(own.mount().target()),
          FilePlan.nameOf(own.mount().index()),
          own.state().name(),
          own.peer().toString(),
          own.inFlight(),
          own.timeouts(),
          own.service(),
          own.network(),
          own.dirtyBytes(),
          own.history().stream()
              .map(each -> new Result.ImportChange(Time.seconds(each.time()), each.state().name()))
              .toList());
    }

    List<?> row() {
      return List.of(
          target,
          nid,
          state,
          history.isEmpty() ? "" : Units.formatTime(history.get(history.size() - 1).at()),
          inFlight,
          timeouts,
          serviceEstimate + " s and " + networkEstimate + " s",
          Units.formatSize(dirtyBytes));
    }
  }

  static NodeState of(Scenario scenario, int node, long now, World world) {
    Node host = world.host(node);
    if (host == null) {
      NodeReport nothing = NodeReport.of(scenario, node, now, DriverView.of(List.of()));
      return new NodeState(nothing, false, List.of(), List.of(), List.of(), List.of());
    }
    Function<Nid, String> owner =
        nid -> {
          InterfaceId id = scenario.nodes().directory().find(nid);
          return id.exists() ? scenario.nodes().name(id.node()) : "";
        };
    Lnet lnet = host.lnet();
    return new NodeState(
        NodeReport.of(scenario, node, now, world.view(host)),
        true,
        lnet.interfaces().stream()
            .map(
                ni ->
                    new Interface(
                        ni.nid().toString(),
                        ni.isUp(),
                        ni.health().value(),
                        ni.credits().free(),
                        ni.credits().capacity()))
            .toList(),
        lnet.peers().all().stream()
            .flatMap(peer -> peer.nis().stream())
            .map(
                ni ->
                    new PeerInterface(
                        owner.apply(ni.nid()),
                        ni.nid().toString(),
                        ni.isUp(),
                        ni.health().value(),
                        ni.credits().free(),
                        ni.credits().capacity()))
            .toList(),
        lnet.routes().all().stream()
            .map(
                route ->
                    new RouteEntry(
                        route.plan().net().toString(),
                        route.plan().gateway().toString(),
                        owner.apply(route.plan().gateway()),
                        route.plan().priority(),
                        lnet.routes().isAlive(route)))
            .toList(),
        host.imports().stream().map(own -> ImportEntry.of(own, scenario)).toList());
  }

  /** For a terminal. What the node has none of is left out. */
  String text() {
    if (!on) {
      return driver.node() + " is off\n";
    }
    return driver.node()
        + "\n"
        + section(
            List.of("INTERFACE", "STATUS", "HEALTH", "FREE CREDITS"),
            interfaces.stream()
                .map(
                    ni ->
                        List.of(
                            ni.nid(),
                            status(ni.up()),
                            ni.health(),
                            ni.freeCredits() + " of " + ni.credits())))
        + section(
            List.of("LNET PEER", "NODE", "STATUS", "HEALTH", "FREE CREDITS"),
            lnetPeers.stream()
                .map(
                    ni ->
                        List.of(
                            ni.nid(),
                            StatusText.peerName(ni.node(), driver),
                            status(ni.up()),
                            ni.health(),
                            ni.credits() == 0 ? "" : ni.freeCredits() + " of " + ni.credits())))
        + section(
            List.of("ROUTE TO", "GATEWAY", "NODE", "PRIORITY", "STATUS"),
            routes.stream()
                .map(
                    route ->
                        List.of(
                            route.net(),
                            route.gateway(),
                            route.node(),
                            route.priority(),
                            status(route.up()))))
        + section(
            List.of(
                "IMPORT", "AT", "STATE", "SINCE", "IN FLIGHT", "TIMEOUTS", "ESTIMATES", "DIRTY"),
            imports.stream().map(ImportEntry::row))
        + StatusText.holdings(
            driver, (title, lines) -> lines.isEmpty() ? "" : "\n  " + title + ":\n" + lines);
  }

  private static String status(boolean up) {
    return up ? "up" : "DOWN";
  }

  private static String section(List<String> headings, Stream<List<?>> rows) {
    List<List<?>> all = rows.toList();
    return all.isEmpty() ? "" : "\n" + new Table().row(headings.toArray()).rows(all);
  }
}
