package lnetlab.host;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import lnetlab.kernel.PreemptPoint;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.LnetFix;
import lnetlab.release.Behaviour;
import lnetlab.release.Change;
import lnetlab.release.Fix;
import lnetlab.release.TicketFixes;
import lnetlab.rpc.RpcFix;
import lnetlab.rpc.RpcPreemptPoint;

/** The table of what differs between releases, with the rows that each driver brings. */
public final class Behaviours {
  private Behaviours() {}

  /** By first tag, and then the candidates. */
  public static List<Behaviour> all() {
    return Stream.<Behaviour>concat(fixes().stream(), Stream.of(Change.values()))
        .sorted(
            Comparator.comparing(
                row -> row.origin().firstTag(), Comparator.nullsLast(Comparator.naturalOrder())))
        .toList();
  }

  /** The rows that can be switched. */
  public static List<Fix> fixes() {
    return Stream.of(
            Drivers.fixes().stream(), Stream.of(LnetFix.values()), Stream.of(RpcFix.values()))
        .<Fix>flatMap(each -> each)
        .toList();
  }

  /** What a user may name as a fix: each by itself, and then each ticket. */
  public static List<Fix> fixesAndTickets() {
    Map<String, List<Fix>> byTicket = new TreeMap<>();
    for (Fix fix : fixes()) {
      fix.ticket()
          .ifPresent(
              ticket -> byTicket.computeIfAbsent(ticket, unused -> new ArrayList<>()).add(fix));
    }
    return Stream.<Fix>concat(fixes().stream(), byTicket.values().stream().map(TicketFixes::new))
        .toList();
  }

  /** Those that can make a difference to a node. */
  public static Stream<Fix> fixesOf(NodePlan plan) {
    return Stream.of(
            plan.drivers().stream().flatMap(driver -> driver.fixes().stream()),
            Stream.of(LnetFix.values()).filter(fix -> plan.site() != null),
            Stream.of(RpcFix.values()).filter(fix -> !plan.files().isEmpty()))
        .flatMap(each -> each);
  }

  /** Every place where a thread can be stalled. */
  public static List<PreemptPoint> preemptPoints() {
    return Stream.concat(Drivers.preemptPoints().stream(), Stream.of(RpcPreemptPoint.values()))
        .toList();
  }
}
