package lnetlab.engine.live;

import java.math.BigDecimal;
import java.util.List;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.lnd.DriverView;
import lnetlab.plan.NodeTable;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/** A node's peers, keys and transactions, with names in place of numbers. */
public record NodeReport(
    String node,
    BigDecimal virtualSeconds,
    List<PeerEntry> peers,
    List<DriverView.KeysView> keys,
    List<TransactionEntry> transactions) {

  /** A peer entry of the driver. */
  public record PeerEntry(
      String node,
      String nid,
      String state,
      int sessionKey,
      int remoteSessionKey,
      int version,
      boolean deleted,
      boolean helloInFlight) {}

  /** A live transaction. A hello belongs to no operation. */
  public record TransactionEntry(
      int number,
      int endpoint,
      String peer,
      boolean initiator,
      String type,
      String state,
      int status,
      int mrKey,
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
                        peer.sessionKey(),
                        peer.remoteSessionKey(),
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
                        tn.endpoint(),
                        nameOf(tn.remote(), nodes),
                        tn.initiator(),
                        tn.type(),
                        tn.state(),
                        tn.status(),
                        tn.mrKey(),
                        tn.op().isNone() ? null : scenario.ops().name(tn.op())))
            .toList());
  }

  private static String nameOf(Nid nid, NodeTable nodes) {
    InterfaceId owner = nodes.directory().find(nid);
    return owner.exists() ? nodes.name(owner.node()) : nodes.name(owner);
  }
}
