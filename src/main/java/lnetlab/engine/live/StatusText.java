package lnetlab.engine.live;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.io.Names;
import lnetlab.io.Table;

/** A status, or a node's report, for a terminal. */
public final class StatusText {
  private static final int MOST_LINES = 10;

  private StatusText() {}

  public static String of(Status status) {
    Table nodes = new Table().row("NODE", "NID", "POWER", "RELEASE", "REBOOTS", "PID");
    status
        .nodes()
        .forEach(
            node ->
                nodes.row(
                    node.name(),
                    node.nid(),
                    node.on() ? "on" : "off",
                    node.release(),
                    node.reboots(),
                    node.pid() == null ? "-" : node.pid()));
    Table faults = new Table();
    status
        .faults()
        .forEach(
            fault ->
                faults.row(fault.number(), fault.active() ? "active" : "to come", fault.summary()));
    Table violations = new Table();
    last(status.violations())
        .forEach(
            found ->
                violations.row(
                    found.at().toPlainString() + " s", Names.of(found.kind()), found.message()));
    return status.scenario()
        + ": "
        + status.clock()
        + "\n"
        + status.totals()
        + "\n\n"
        + nodes
        + section("Faults", faults.toString())
        + section("Latest violations", violations.toString())
        + section(
            "Latest events",
            last(status.events()).stream()
                .map(event -> event + "\n")
                .collect(Collectors.joining()));
  }

  public static String of(NodeReport report) {
    return report.node()
        + " at "
        + report.virtualSeconds().toPlainString()
        + " s\n"
        + holdings(report, StatusText::section);
  }

  /**
   * A node's peers, connections, keys and transactions, each put under its title by the given
   * function. What only the other kind of driver has is left out.
   */
  public static String holdings(NodeReport report, BinaryOperator<String> section) {
    Table keys = new Table();
    report.keys().stream()
        .filter(endpoint -> endpoint.keys().length > 0)
        .forEach(
            endpoint ->
                keys.row("endpoint " + endpoint.endpoint(), Arrays.toString(endpoint.keys())));
    String connections = connections(report);
    boolean hasEndpoints = !report.keys().isEmpty();
    String peers = peers(report);
    return (hasEndpoints || !peers.isEmpty() ? section.apply("Peers", peers) : "")
        + (hasEndpoints && connections.isEmpty() ? "" : section.apply("Connections", connections))
        + (hasEndpoints ? section.apply("MR keys in use", keys.toString()) : "")
        + section.apply("Transactions", transactions(report));
  }

  /** A node that pings its own interface, to recover its health, is a peer of its own. */
  public static String peerName(String peer, NodeReport report) {
    return peer.equals(report.node()) ? "(itself)" : peer;
  }

  private static String peers(NodeReport report) {
    return table(
        List.of("NODE", "NID", "STATE", "SESSION KEY", "REMOTE KEY", "VERSION", "NOTES"),
        report.peers().stream()
            .filter(peer -> !peer.isConnection())
            .map(
                peer ->
                    Arrays.asList(
                        peerName(peer.node(), report),
                        peer.nid(),
                        peer.state(),
                        peer.sessionKey(),
                        peer.remoteSessionKey(),
                        peer.version(),
                        (peer.deleted() ? "deleted " : "")
                            + (peer.helloInFlight() ? "hello in flight" : ""))));
  }

  private static String connections(NodeReport report) {
    return table(
        List.of("NODE", "NID", "STATE", "VERSION"),
        report.peers().stream()
            .filter(NodeReport.PeerEntry::isConnection)
            .map(
                peer ->
                    List.of(
                        peerName(peer.node(), report), peer.nid(), peer.state(), peer.version())));
  }

  private static String transactions(NodeReport report) {
    return table(
        List.of(
            "NUMBER", "ENDPOINT", "PEER", "SIDE", "TYPE", "STATE", "STATUS", "MR KEY", "OPERATION"),
        report.transactions().stream()
            .map(
                tn ->
                    Arrays.asList(
                        tn.number(),
                        tn.endpoint(),
                        peerName(tn.peer(), report),
                        tn.initiator() ? "initiator" : "target",
                        tn.type(),
                        tn.state(),
                        tn.status(),
                        tn.mrKey(),
                        tn.op() == null ? "-" : tn.op())));
  }

  /** A column that is null in every row is left out. */
  private static String table(List<String> headings, Stream<List<?>> entries) {
    List<List<?>> rows = entries.toList();
    List<Integer> shown =
        IntStream.range(0, headings.size())
            .filter(column -> rows.stream().anyMatch(row -> row.get(column) != null))
            .boxed()
            .toList();
    Table table = new Table().row(shown.stream().map(headings::get).toArray());
    rows.forEach(
        row ->
            table.row(
                shown.stream().map(column -> Objects.toString(row.get(column), "-")).toArray()));
    return rows.isEmpty() ? "" : table.toString();
  }

  private static String section(String title, String lines) {
    return "\n" + title + (lines.isEmpty() ? ": none\n" : ":\n" + lines);
  }

  private static <T> List<T> last(List<T> all) {
    return all.subList(Math.max(0, all.size() - MOST_LINES), all.size());
  }
}
