package lnetlab.engine.live;

import java.math.BigDecimal;
import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnd.DriverView;
import lnetlab.lnd.Drivers;
import lnetlab.lnd.connected.ConnectedDriver;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import org.jspecify.annotations.Nullable;

/** A node's peers, keys and transactions, with names in place of numbers. */
public record NodeReport(
    String node,
    BigDecimal virtualSeconds,
    List<PeerEntry> peers,
    List<DriverView.KeysView> keys,
    List<TransactionEntry> transactions) {

  /** A peer entry of the driver, or a connection, which has no session keys. */
  public record PeerEntry(
      String node,
      String nid,
      String state,
      @Nullable Integer sessionKey,
      @Nullable Integer remoteSessionKey,
      int version,
      boolean deleted,
      boolean helloInFlight) {
    boolean isConnection() {
      return sessionKey == null;
    }
  }

  /**
   * A live transaction. A hello belongs to no operation. One on a connection has no endpoint and no
   * MR key.
   */
  public record TransactionEntry(
      int number,
      @Nullable Integer endpoint,
      String peer,
      boolean initiator,
      String type,
      String state,
      int status,
      @Nullable Integer mrKey,
      @Nullable String op) {}

  public static NodeReport of(Scenario scenario, int node, long now, DriverView view) {
    NodeTable nodes = scenario.nodes();
    return new NodeReport(
        nodes.name(node),
        Time.seconds(now),
        view.peers().stream()
            .map(
                peer ->
                    new PeerEntry(
                        nameOf(peer.remote(), nodes),
                        peer.remote().toString(),
                        peer.state(),
                        unlessConnected(peer.remote(), peer.sessionKey()),
                        unlessConnected(peer.remote(), peer.remoteSessionKey()),
                        peer.version(),
                        peer.deleted(),
                        peer.helloInFlight()))
            .toList(),
        view.keys(),
        view.transactions().stream()
            .map(
                tn ->
                    new TransactionEntry(
                        tn.number(),
                        unlessConnected(tn.remote(), tn.endpoint()),
                        nameOf(tn.remote(), nodes),
                        tn.initiator(),
                        tn.type(),
                        tn.state(),
                        tn.status(),
                        unlessConnected(tn.remote(), tn.mrKey()),
                        tn.op().isNone() ? null : scenario.ops().name(tn.op())))
            .toList());
  }

  private static @Nullable Integer unlessConnected(Nid remote, int value) {
    return Drivers.all().stream()
            .anyMatch(
                driver ->
                    driver instanceof ConnectedDriver
                        && driver.netType().equals(remote.net().type()))
        ? null
        : value;
  }

  private static String nameOf(Nid nid, NodeTable nodes) {
    InterfaceId owner = nodes.directory().find(nid);
    return owner.exists() ? nodes.name(owner.node()) : nodes.name(owner);
  }
}
