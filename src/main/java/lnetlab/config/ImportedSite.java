package lnetlab.config;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.BadInput;
import lnetlab.lnet.SitePlan;

/** The nodes of the scenario, the imported ones first, and where their routes lead. */
final class ImportedSite {
  private final Map<String, SiteNode> nodes = new LinkedHashMap<>();
  private final Map<Nid, SiteNode> owners = new HashMap<>();
  private final Map<Net, List<SiteNode>> members = new LinkedHashMap<>();

  void add(SiteNode node) {
    nodes.put(node.name, node);
  }

  void give(SiteNode node, Nid nid) {
    SiteNode owner = owners.putIfAbsent(nid, node);
    if (owner != null) {
      throw new BadInput(
          "%s and %s both have the NID %s; give each node its own file or --address, and one name to the files of one node"
              .formatted(owner, node, nid));
    }
    if (!node.isOn(nid.net())) {
      members.computeIfAbsent(nid.net(), unused -> new ArrayList<>()).add(node);
    }
    node.nids.add(nid);
  }

  boolean has(String name) {
    return nodes.containsKey(name);
  }

  List<SiteNode> nodes() {
    return List.copyOf(nodes.values());
  }

  List<SiteNode> imported() {
    return nodes.values().stream().filter(SiteNode::isImported).toList();
  }

  List<Net> nets() {
    return List.copyOf(members.keySet());
  }

  List<SiteNode> on(Net net) {
    return members.getOrDefault(net, List.of());
  }

  Optional<SiteNode> ownerOf(Nid nid) {
    return Optional.ofNullable(owners.get(nid));
  }

  /** The routers on a net that none of these nodes has as a gateway there, and so checks. */
  List<SiteNode> unpingedOn(Net net, List<SiteNode> users) {
    Set<SiteNode> pinged = new HashSet<>();
    for (SiteNode user : users) {
      for (SitePlan.Route route : user.routes) {
        if (route.gateway().netBits() == net.bits()) {
          ownerOf(route.gateway()).ifPresent(pinged::add);
        }
      }
    }
    return on(net).stream().filter(node -> node.forwards && !pinged.contains(node)).toList();
  }

  /** Whether a message from the node can get to the net. */
  boolean reaches(SiteNode from, Net net) {
    Set<SiteNode> seen = new HashSet<>(Set.of(from));
    Deque<SiteNode> waiting = new ArrayDeque<>(seen);
    while (!waiting.isEmpty()) {
      SiteNode node = waiting.remove();
      if (node.isOn(net)) {
        return true;
      }
      for (SitePlan.Route route : node.routes) {
        SiteNode gateway = route.net().equals(net) ? owners.get(route.gateway()) : null;
        if (gateway != null && gateway.forwards && seen.add(gateway)) {
          waiting.add(gateway);
        }
      }
    }
    return false;
  }

  /** The node's own nets from which its messages leave for a far one. */
  static List<Net> exits(SiteNode node, Net far) {
    return node.routes.stream()
        .filter(route -> route.net().equals(far))
        .map(route -> route.gateway().net())
        .distinct()
        .toList();
  }

  /** Whether one node gets to another on this net of the other's, and the answer gets back. */
  boolean canTalk(SiteNode from, SiteNode to, Net net) {
    return from.isOn(net)
        || (reaches(from, net) && exits(from, net).stream().allMatch(exit -> reaches(to, exit)));
  }

  /** The NID that this is, or those of the node that it names. */
  Stream<Nid> nidsOf(String member, String option) {
    SiteNode node = nodes.get(member);
    if (node != null) {
      return node.nids.stream();
    }
    Nid nid = Nid.parse(member);
    if (!owners.containsKey(nid)) {
      throw new BadInput(option + ": no node has the NID " + nid);
    }
    return Stream.of(nid);
  }
}
