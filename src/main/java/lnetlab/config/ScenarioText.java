package lnetlab.config;

import static lnetlab.io.Document.map;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.io.Document;
import lnetlab.io.Origin;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;

/** Writes a site as a scenario, with a comment on all that is made up. */
final class ScenarioText {
  private record Way(Net net, int hops, int priority) {}

  private final Site site;
  private final Tuning tuning;
  private final Notes notes;
  private final StringBuilder text = new StringBuilder();

  private ScenarioText(Site site, Tuning tuning, Notes notes) {
    this.site = site;
    this.tuning = tuning;
    this.notes = notes;
  }

  static String of(Site site, Tuning tuning, boolean releaseGiven, Notes notes) {
    ScenarioText out = new ScenarioText(site, tuning, notes);
    String name = site.imported().size() == 1 ? site.imported().get(0).name : "site";
    out.comment(
        "",
        "Written by lnetlab import. The fabric has lnetlab's default latency, and no limit on bandwidth.");
    out.put(
        map("version", 1, "name", "imported-" + name.substring(0, Math.min(name.length(), 60))));
    if (!releaseGiven) {
      out.comment(
          "", "Made up: the release, which no file states. The default timeouts depend on it.");
    }
    out.put(map("driver", tuning.release()));
    out.putCommonParameters();
    out.text.append("nodes:\n");
    site.nodes().forEach(out::putNode);
    out.putCommands();
    out.putWorkload();
    return out.text.toString();
  }

  /** They stand at the top, so that one {@code --set} changes them on every node. */
  private void putCommonParameters() {
    Map<String, Object> common = map();
    for (Parameter parameter : Parameter.values()) {
      if (tuning.common(parameter) != parameter.defaultIn(tuning.release())
          || (tuning.isGiven(parameter) && parameter == Parameter.LNET_TRANSACTION_TIMEOUT)) {
        common.put(parameter.toString(), tuning.common(parameter));
      }
    }
    if (!common.isEmpty()) {
      put(map("lnet", common));
    }
  }

  private void putNode(SiteNode node) {
    Map<String, Object> parameters = map();
    for (Parameter parameter : Parameter.values()) {
      if (tuning.get(node, parameter) != tuning.common(parameter)) {
        parameters.put(parameter.toString(), tuning.get(node, parameter));
      }
    }
    Map<String, Object> nets = map();
    node.nets().forEach(net -> nets.put(net.toString(), settingsOn(node, net)));
    nets.values().removeIf(Map.of()::equals);
    Map<String, Object> keys =
        map(
            "nids",
            node.nids,
            "forwarding",
            node.forwards ? true : null,
            "lnet",
            parameters,
            "nets",
            nets,
            "routes",
            routesOf(node));
    keys.values().removeIf(value -> value.equals(Map.of()) || value.equals(List.of()));
    node.comments.forEach(comment -> comment("  ", comment));
    List<Parameter> own =
        Stream.of(Parameter.values())
            .filter(each -> Tuning.isShared(each) && parameters.containsKey(each.toString()))
            .toList();
    if (!own.isEmpty()) {
      comment("  ", "It has its own " + Notes.list(own) + ", so a change at the top passes it by.");
    }
    String yaml = yaml(map("nodes", map(node.name, keys)));
    text.append(yaml, yaml.indexOf('\n') + 1, yaml.length());
  }

  private Map<String, Object> settingsOn(SiteNode node, Net net) {
    Map<String, Object> settings = map();
    for (NetSetting setting :
        List.of(NetSetting.TIMEOUT, NetSetting.CREDITS, NetSetting.PEER_CREDITS)) {
      int value = tuning.given(node, net, setting).orElse(0);
      if (value != 0 && value != tuning.usual(node, net, setting)) {
        settings.put(setting.toString(), setting == NetSetting.TIMEOUT ? value + "s" : value);
      }
    }
    return settings;
  }

  private List<Map<String, Object>> routesOf(SiteNode node) {
    Map<Way, List<Object>> gateways = new LinkedHashMap<>();
    for (SitePlan.Route route : node.routes) {
      gateways
          .computeIfAbsent(
              new Way(route.net(), route.hops(), route.priority()), unused -> new ArrayList<>())
          .add(route.gateway());
    }
    List<Map<String, Object>> routes = new ArrayList<>();
    gateways.forEach(
        (way, list) ->
            routes.add(
                map(
                    "net", way.net(),
                    "gateway", list.size() == 1 ? list.get(0) : list,
                    "hops", way.hops() == SitePlan.HOPS_UNSET ? null : way.hops(),
                    "priority", way.priority() == 0 ? null : way.priority())));
    return routes;
  }

  private void putCommands() {
    List<Map<String, Object>> commands = new ArrayList<>();
    for (SiteNode node : site.nodes()) {
      List<String> lines = new ArrayList<>();
      for (Net net : node.nets()) {
        if (tuning.given(node, net, NetSetting.TIMEOUT).orElse(-1) == 0
            && !Drivers.of(net).derivesTimeout(tuning.release())) {
          lines.add("lnetctl net set --net " + net + " --lnd-timeout 0");
        }
      }
      if (node.config != null) {
        node.config.peers.forEach(peer -> peerCommand(node, peer).ifPresent(lines::add));
        lines.addAll(node.config.policies);
      }
      lines.forEach(line -> commands.add(map("node", node.name, "run", line)));
    }
    if (!commands.isEmpty()) {
      comment("", "What the files configure beyond the keys above. These run at boot.");
      put(map("commands", commands));
    }
  }

  private Optional<String> peerCommand(SiteNode node, NodeConfig.Peer peer) {
    Nid primary = peer.nids().get(0);
    Optional<SiteNode> owner = site.ownerOf(primary);
    if (!peer.configured() || owner.isEmpty()) {
      return Optional.empty();
    }
    boolean gateway = node.routes.stream().anyMatch(route -> peer.nids().contains(route.gateway()));
    if (gateway || peer.nids().stream().anyMatch(node.nids::contains)) {
      notes.ignore(
          peer.line(),
          "the peer " + primary,
          gateway ? "the check of a gateway discovers it" : "it is the node itself");
      return Optional.empty();
    }
    String others =
        peer.nids().stream().skip(1).limit(127).map(Nid::toString).collect(Collectors.joining(","));
    return Optional.of(
        "lnetctl peer add --prim_nid "
            + primary
            + (others.isEmpty() ? "" : " --nid " + others)
            + (peer.multiRail() ? "" : " --non_mr"));
  }

  private void putWorkload() {
    List<Map<String, Object>> workload = new ArrayList<>();
    List<Traffic.Flow> flows = Traffic.of(site);
    for (Traffic.Flow flow : flows) {
      Nid target = flow.to().nidOn(flow.net());
      workload.add(
          map(
              "id",
              "load-" + (workload.size() + 1),
              "op",
              "put",
              "from",
              flow.from().name,
              "to",
              target.equals(flow.to().nids.get(0)) ? flow.to().name : target,
              "ack",
              true,
              "at",
              "5s",
              "count",
              60,
              "every",
              "5s"));
    }
    if (workload.isEmpty()) {
      notes.warn("no two nodes can reach each other, so the scenario has no workload");
      return;
    }
    comment("", "Made up: five minutes of PUTs of 1 MiB, each with an ACK.");
    put(map("workload", workload));
    flows.stream()
        .flatMap(
            flow -> flow.from().routes.stream().filter(route -> route.net().equals(flow.net())))
        .map(route -> site.ownerOf(route.gateway()).orElseThrow())
        .findFirst()
        .ifPresent(
            router ->
                comment(
                    "",
                    "To lose a router, add: --set 'faults=[{kind: power-off, node: %s, at: 62s, until: 242s}]'"
                        .formatted(router)));
  }

  private void put(Map<String, Object> keys) {
    text.append(yaml(keys));
  }

  private static String yaml(Map<String, Object> keys) {
    return Document.of(Origin.named("import"), keys).toYaml();
  }

  /** A file's name could hold what ends a line, or what YAML forbids. */
  private void comment(String indent, String comment) {
    text.append(indent)
        .append("# ")
        .append(comment.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?"))
        .append('\n');
  }
}
