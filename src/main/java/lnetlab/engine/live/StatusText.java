package lnetlab.engine.live;

import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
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

  /** A node's peers, keys and transactions, each put under its title by the given function. */
  public static String holdings(NodeReport report, BinaryOperator<String> section) {
    Table peers =
        new Table().row("NODE", "NID", "STATE", "SESSION KEY", "REMOTE KEY", "VERSION", "NOTES");
    report
        .peers()
        .forEach(
            peer ->
                peers.row(
                    peer.node(),
                    peer.nid(),
                    peer.state(),
                    peer.sessionKey(),
                    peer.remoteSessionKey(),
                    peer.version(),
                    (peer.deleted() ? "deleted " : "")
                        + (peer.helloInFlight() ? "hello in flight" : "")));
    Table keys = new Table();
    report.keys().stream()
        .filter(endpoint -> endpoint.keys().length > 0)
        .forEach(
            endpoint ->
                keys.row("endpoint " + endpoint.endpoint(), Arrays.toString(endpoint.keys())));
    Table transactions =
        new Table()
            .row(
                "NUMBER",
                "ENDPOINT",
                "PEER",
                "SIDE",
                "TYPE",
                "STATE",
                "STATUS",
                "MR KEY",
                "OPERATION");
    report
        .transactions()
        .forEach(
            tn ->
                transactions.row(
                    tn.number(),
                    tn.endpoint(),
                    tn.peer(),
                    tn.initiator() ? "initiator" : "target",
                    tn.type(),
                    tn.state(),
                    tn.status(),
                    tn.mrKey(),
                    tn.op() == null ? "-" : tn.op()));
    return section.apply("Peers", report.peers().isEmpty() ? "" : peers.toString())
        + section.apply("MR keys in use", keys.toString())
        + section.apply(
            "Transactions", report.transactions().isEmpty() ? "" : transactions.toString());
  }

  private static String section(String title, String lines) {
    return "\n" + title + (lines.isEmpty() ? ": none\n" : ":\n" + lines);
  }

  private static <T> List<T> last(List<T> all) {
    return all.subList(Math.max(0, all.size() - MOST_LINES), all.size());
  }
}
