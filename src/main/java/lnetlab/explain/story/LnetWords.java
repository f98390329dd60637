package lnetlab.explain.story;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import lnetlab.core.address.Errno;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.History;
import lnetlab.explain.Deadlocks;
import lnetlab.io.Names;
import lnetlab.lnd.Header;
import lnetlab.lnet.LnetFact;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import org.jspecify.annotations.Nullable;

/** Says in words what LNet did at a site. */
public record LnetWords(Scenario scenario) {
  /** What happened to a message of an operation that is followed, or null for any other fact. */
  public @Nullable String ofMessage(LnetFact fact, Predicate<OpId> follows) {
    if (!(fact instanceof LnetFact.OfMessage own) || !follows.test(own.op())) {
      return null;
    }
    String op = scenario.ops().name(own.op());
    if (fact instanceof LnetFact.Dispatched sent) {
      return message(sent.type(), op)
          + (sent.forwarded() ? " is forwarded" : " is sent")
          + (sent.resends() == 0
              ? ""
              : sent.resends() == 1 ? " again" : " again, on attempt " + (sent.resends() + 1) + ",")
          + " from "
          + sent.from()
          + " to "
          + sent.destination()
          + (sent.hop().equals(sent.destination()) ? "" : " through " + name(sent.hop()));
    } else if (fact instanceof LnetFact.Resent resent) {
      return message(resent.type(), op)
          + " to "
          + resent.hop()
          + " fails with "
          + Errno.describe(resent.status())
          + ", and "
          + resent.health()
          + " allows a resend";
    } else if (fact instanceof LnetFact.Dropped dropped) {
      return message(dropped.envelope().header().type(), op) + " is dropped: " + reason(dropped);
    } else if (fact instanceof LnetFact.ForwardFailed failed) {
      return message(failed.type(), op)
          + " is given up with "
          + Errno.describe(failed.status())
          + ", and its origin is not told";
    } else if (fact instanceof LnetFact.NoPath none) {
      return op
          + " has no path to "
          + none.destination()
          + (none.hasRoutes()
              ? ": every route is down"
              : ": no usable interface or route leads there");
    } else if (fact instanceof LnetFact.Unmatched unmatched) {
      return message(unmatched.header().type(), op) + " matches no buffer, and is dropped";
    } else if (fact instanceof LnetFact.NidMismatch mismatch) {
      return "the buffer for "
          + op
          + " names "
          + mismatch.named()
          + ", but the sender's primary NID is "
          + mismatch.primary()
          + (mismatch.accepted() ? "; both are one peer, so it matches" : "");
    } else if (fact instanceof LnetFact.ResponseOverdue overdue) {
      return "the response to " + op + " is overdue, and " + overdue.hop() + " gets the blame";
    }
    return waiting(fact, op);
  }

  private @Nullable String waiting(LnetFact fact, String op) {
    if (fact instanceof LnetFact.Delayed delayed) {
      return "a delay rule holds "
          + message(delayed.type(), op)
          + " for "
          + delayed.seconds()
          + "s";
    } else if (fact instanceof LnetFact.CreditWait wait) {
      return op + " waits for a credit to send to " + scenario.nodes().name(wait.to());
    } else if (fact instanceof LnetFact.BufferWait wait) {
      return op + " from " + wait.from() + " waits for a router buffer";
    }
    return fact instanceof LnetFact.DiscoveryWait wait
        ? op + " waits for the discovery of " + name(wait.peer())
        : null;
  }

  private static String reason(LnetFact.Dropped dropped) {
    return switch (dropped.reason()) {
      case PAST_DEADLINE -> "it waited beyond its deadline";
      case PEER_NOT_ALIVE -> dropped.hop() + " is taken for dead";
      case BAD_DESTINATION ->
          "it came to the wrong interface for " + dropped.envelope().destination();
      case NOT_ROUTING -> "this node does not forward";
      case ASYMMETRIC_ROUTE -> "no route leads back through " + dropped.hop();
      case RULE -> "a drop rule selects it";
    };
  }

  /** A message's arrival at its destination. */
  public String ofArrival(LnetFact.Delivered delivered, boolean duplicate) {
    return message(delivered.envelope().header().type(), scenario.ops().name(delivered.op()))
        + " arrives at "
        + delivered.envelope().destination()
        + (duplicate ? " again, as a duplicate" : "");
  }

  String ofChange(LnetFact.Change fact) {
    if (fact instanceof LnetFact.HealthChanged health) {
      return "the health of "
          + name(health.nid(), health.local())
          + (health.isWell() ? " is back at " : " falls to ")
          + health.value();
    } else if (fact instanceof LnetFact.StatusChanged status) {
      return name(status.nid(), status.local()) + " is marked " + (status.up() ? "UP" : "DOWN");
    } else if (fact instanceof LnetFact.LinkChanged link) {
      return "the link of " + link.nid() + (link.up() ? " comes back" : " goes down");
    } else if (fact instanceof LnetFact.InterfaceChanged ni) {
      return "the interface " + ni.nid() + (ni.added() ? " is added" : " is removed");
    } else if (fact instanceof LnetFact.RouteChanged route) {
      return "the route to "
          + route.net()
          + " through "
          + name(route.gateway())
          + (route.up() ? " comes up" : " goes down");
    } else if (fact instanceof LnetFact.Discovered found) {
      return "the discovery of "
          + name(found.peer())
          + (found.isWell()
              ? " succeeds, with " + Names.count(found.nids(), "NID")
              : " fails with " + Errno.describe(found.status()));
    } else if (fact instanceof LnetFact.NidKept kept) {
      return "discovery cannot "
          + (kept.adding() ? "add " : "remove ")
          + kept.nid()
          + (kept.adding() ? " to" : " from")
          + " the peer "
          + kept.peer()
          + ": "
          + Errno.describe(kept.status());
    }
    return switch (((LnetFact.RoutingChanged) fact).mode()) {
      case ENABLED -> "forwarding is on";
      case DISABLED -> "forwarding is off";
      case STARTING -> "forwarding is starting";
      case STOPPING -> "forwarding is stopping";
    };
  }

  String ofDeadlock(Deadlocks.Deadlock deadlock) {
    NodeTable nodes = scenario.nodes();
    Map<Integer, String> byRouter = new LinkedHashMap<>();
    for (Deadlocks.Hold hold : deadlock.holds()) {
      String held =
          hold.from() == History.NO_NODE
              ? "a whole pool"
              : "all the buffer credits of " + nodes.name(hold.from());
      byRouter.putIfAbsent(
          hold.router(),
          "%s holds %s until it has discovered %s"
              .formatted(nodes.name(hold.router()), held, nodes.name(hold.peer())));
    }
    boolean pools = deadlock.holds().stream().anyMatch(hold -> hold.from() == History.NO_NODE);
    return "a deadlock on router buffers begins: %s. Each discovery needs a buffer that another router holds. %s would avoid it"
        .formatted(
            Names.some(List.copyOf(byRouter.values())),
            pools ? "Larger pools" : "A peer_buffer_credits above the messages in flight");
  }

  private static String message(Header.Type type, String op) {
    return "the " + type + " of " + op;
  }

  private String name(Nid nid, boolean local) {
    return local ? "its own " + nid : name(nid);
  }

  private String name(Nid nid) {
    InterfaceId owner = scenario.nodes().directory().find(nid);
    return owner.exists() ? nid + " (" + scenario.nodes().name(owner.node()) + ")" : nid.toString();
  }
}
