package lnetlab.engine.live;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.lnetctl.Request;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.host.NodePlan;
import lnetlab.host.RunFact;
import lnetlab.lnet.HealthValue;
import lnetlab.lnet.LnetFact;
import lnetlab.lnet.SitePlan;
import lnetlab.rpc.FilePlan;
import lnetlab.rpc.ImportState;
import lnetlab.rpc.RpcFact;
import lnetlab.scenario.plan.NodeTable;

/**
 * Follows the history, to know what each node thinks of its rails, its routes and its imports now.
 */
final class NodeWatch implements History {
  private record Way(Net net, String gateway) {}

  /** What one boot has learnt. */
  private static final class Known {
    final Map<Nid, Integer> health = new HashMap<>();
    final Set<Nid> removed = new HashSet<>();
    final Map<Way, Boolean> routes = new LinkedHashMap<>();
    final Map<Integer, ImportState> imports = new TreeMap<>();
    final Map<Integer, String> commands = new HashMap<>();
    boolean forwarding;
  }

  private final Recording recording;
  private final Map<Integer, Known> byNode = new HashMap<>();

  /** The operations under way with their starts, the oldest first. */
  private final Map<OpId, Long> open = new LinkedHashMap<>();

  NodeWatch(Recording recording) {
    this.recording = recording;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof OpFact.OpStarted started) {
      open.put(started.op(), time);
    } else if (fact instanceof OpFact.OpEnded ended) {
      open.remove(ended.op());
    } else if (fact instanceof RunFact.PoweredOff) {
      byNode.remove(node);
      open.keySet().removeIf(op -> recording.scenario().ops().sourceOf(op).initiator() == node);
    } else if (fact instanceof RunFact.Booted) {
      boot(node);
    } else if (fact instanceof LnetFact.Change
        || fact instanceof RpcFact.StateEntered
        || fact instanceof CommandFact) {
      learn(knownBy(node), fact);
    }
  }

  private Known knownBy(int node) {
    return byNode.computeIfAbsent(node, unused -> new Known());
  }

  private void boot(int node) {
    Known known = knownBy(node);
    NodePlan plan = recording.scenario().plans().get(node);
    SitePlan site = plan.site();
    if (site != null) {
      known.forwarding = site.forwarding();
      site.routes()
          .forEach(route -> known.routes.putIfAbsent(wayOf(route.net(), route.gateway()), true));
    }
    plan.files().mounts().stream()
        .filter(FilePlan.Mount::atStart)
        .forEach(mount -> known.imports.putIfAbsent(mount.target(), ImportState.FULL));
  }

  private void learn(Known known, Fact fact) {
    if (fact instanceof LnetFact.HealthChanged health && health.local()) {
      known.health.put(health.nid(), health.value());
    } else if (fact instanceof LnetFact.InterfaceChanged changed && changed.added()) {
      known.removed.remove(changed.nid());
      known.health.remove(changed.nid());
    } else if (fact instanceof LnetFact.InterfaceChanged changed) {
      known.removed.add(changed.nid());
    } else if (fact instanceof LnetFact.RouteChanged route) {
      known.routes.put(wayOf(route.net(), route.gateway()), route.up());
    } else if (fact instanceof LnetFact.RoutingChanged routing) {
      known.forwarding = routing.isWell();
    } else if (fact instanceof RpcFact.StateEntered entered) {
      known.imports.put(entered.target(), entered.state());
    } else if (fact instanceof CommandFact.CommandStarted started) {
      known.commands.put(started.command(), started.line());
    } else if (fact instanceof CommandFact.CommandEnded ended) {
      String line = known.commands.remove(ended.command());
      Request request = line == null || ended.answer().exit() != 0 ? null : CommandLine.parse(line);
      if (request instanceof Request.RouteAdd add) {
        add.gateways()
            .forEach(gateway -> known.routes.putIfAbsent(wayOf(add.net(), gateway), true));
      } else if (request instanceof Request.RouteDel del) {
        del.gateways().forEach(gateway -> known.routes.remove(wayOf(del.net(), gateway)));
      }
    }
  }

  /** LNet names a gateway by its primary NID once it has discovered it. */
  private Way wayOf(Net net, Nid gateway) {
    NodeTable nodes = recording.scenario().nodes();
    InterfaceId owner = nodes.directory().find(gateway);
    return new Way(net, owner.exists() ? nodes.name(owner.node()) : gateway.toString());
  }

  long oldestStartOr(long now) {
    return open.values().stream().findFirst().orElse(now);
  }

  /** How long an operation that is still known to be under way has waited. */
  long ageOf(OpId op, long now) {
    return now - open.getOrDefault(op, now);
  }

  boolean forwards(int node) {
    return knownBy(node).forwarding;
  }

  Status.RailState rail(int node, Nid nid, String link) {
    Known known = knownBy(node);
    return new Status.RailState(
        nid.toString(),
        known.removed.contains(nid) ? "removed" : link,
        known.health.getOrDefault(nid, HealthValue.FULL));
  }

  List<Status.RouteState> routes(int node) {
    return knownBy(node).routes.entrySet().stream()
        .map(
            route ->
                new Status.RouteState(
                    route.getKey().net().toString(), route.getKey().gateway(), route.getValue()))
        .toList();
  }

  List<Status.ImportStanding> imports(int node) {
    return knownBy(node).imports.entrySet().stream()
        .map(
            each ->
                new Status.ImportStanding(
                    recording.scenario().nodes().name(each.getKey()), each.getValue().name()))
        .toList();
  }
}
