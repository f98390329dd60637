package lnetlab.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.lnetctl.Request;
import lnetlab.core.address.Net;
import lnetlab.io.Names;
import lnetlab.lnet.Parameter;
import lnetlab.lnet.SitePlan;

/** Takes what the commands of a node's scripts would configure. It runs none of them. */
final class ScriptReader {
  private final NodeConfig node;
  private final Notes notes;
  private final boolean hasYaml;
  private boolean started;

  private ScriptReader(NodeConfig node, Notes notes, boolean hasYaml) {
    this.node = node;
    this.notes = notes;
    this.hasYaml = hasYaml;
  }

  static void read(List<ConfigFile> files, NodeConfig node, Notes notes) {
    ScriptReader reader =
        new ScriptReader(node, notes, files.stream().anyMatch(file -> !file.yaml().isBlank()));
    files.forEach(file -> file.steps().forEach(reader::read));
  }

  private void read(ShellScript.Step step) {
    Line line = step.line();
    if (step.kind() == ShellScript.Kind.OTHER) {
      notes.ignore(
          line, step.text().split("\\s", 2)[0], "only lnetctl, lctl and modprobe are read");
    } else if (step.kind() == ShellScript.Kind.NEEDS_SHELL) {
      notes.warn(
          line, Names.quote(step.text()) + " needs a shell to understand, so it is left out");
    } else if (FileTuning.takes(step.text())) {
      node.fileIo.takeLine(line, step.text().substring("lctl".length()), notes);
    } else {
      String text =
          step.text()
              .replaceFirst("^(lnetctl\\s+import\\b[^<]*)<", "$1 ")
              .replaceFirst("^(lnetctl\\s+(export|\\w+\\s+show)\\b[^|>]*)[|>].*", "$1");
      Request request;
      try {
        request = CommandLine.parse(text);
      } catch (IllegalArgumentException refused) {
        notes.warn(line, "this line is left out: " + refused.getMessage());
        return;
      }
      line.check(() -> apply(line, request, text));
    }
  }

  private void apply(Line line, Request request, String text) {
    if (request instanceof Request.Later later) {
      apply(line, later.request(), text);
      return;
    }
    node.speaksOfLnet = true;
    if (request instanceof Request.Configure configure) {
      start(line, configure.all());
    } else if (request instanceof Request.Unconfigure) {
      Predicate<Line> earlier =
          other -> other.file().equals(line.file()) && other.number() < line.number();
      started = false;
      node.interfaces.removeIf(ni -> earlier.test(ni.line()));
      node.routes.removeIf(route -> !route.ofModule() && earlier.test(route.line()));
      node.peers.removeIf(peer -> earlier.test(peer.line()));
    } else if (request instanceof Request.NetAdd add) {
      addNet(line, add);
    } else if (request instanceof Request.NetDel del) {
      deleteNet(del.which());
    } else if (request instanceof Request.NetTimeout timeout) {
      node.setForNet(
          timeout.net(), NetSetting.TIMEOUT, new NodeConfig.Given(timeout.seconds(), line));
    } else if (request instanceof Request.RouteAdd add) {
      node.countRoutes(add.gateways().size());
      add.gateways()
          .forEach(
              gateway ->
                  node.routes.add(
                      new NodeConfig.Route(
                          line,
                          new SitePlan.Route(add.net(), gateway, add.hops(), add.priority()),
                          false)));
    } else if (request instanceof Request.RouteDel del) {
      node.routes.removeIf(
          route ->
              route.plan().net().equals(del.net())
                  && del.gateways().contains(route.plan().gateway()));
    } else if (request instanceof Request.PeerAdd add) {
      node.peers.add(
          new NodeConfig.Peer(
              line,
              Stream.concat(Stream.of(add.primary()), add.nids().stream()).distinct().toList(),
              add.multiRail(),
              true));
    } else if (request instanceof Request.UdspAdd
        && node.policies.size() < LnetctlReader.MOST_POLICIES) {
      node.policies.add(text);
    } else if (request instanceof Request.SetTunable set) {
      set(line, set.tunable().toString(), set.value());
    } else if (request instanceof Request.Import file && file.verb().equals("add")) {
      if (!hasYaml) {
        notes.warn(
            line,
            "this imports "
                + requireNonNullElse(file.file(), "its input")
                + "; give that file too, under the same node's name");
      }
    } else if (text.matches("\\w+\\s+(\\S+\\s+)?(add|del|set|import|net_\\w+_add)\\b.*")) {
      notes.warn(
          line,
          Names.quote(text)
              + " changes the node, but is left out; add it to the scenario's commands");
    } else {
      notes.ignore(line, Names.quote(text), "it configures nothing");
    }
  }

  private void start(Line line, boolean withModuleNets) {
    if (!started && !withModuleNets) {
      String why = "without --all, 'lnetctl lnet configure' at " + line + " does not read it";
      node.dropModuleNets(notes, why);
      NodeConfig.drop(
          node.routes,
          NodeConfig.Route::ofModule,
          NodeConfig.Route::line,
          "lnet routes",
          why,
          notes);
    }
    started = true;
  }

  private void addNet(Line line, Request.NetAdd add) {
    Request.Interfaces which = add.which();
    Net net = which.net() != null ? which.net() : requireNonNull(which.nid()).net();
    for (String device : which.devices().isEmpty() ? List.of("") : which.devices()) {
      node.interfaces.add(node.ni(line, Values.net(net.toString()), device, which.nid()));
    }
    Map.of(
            NetSetting.CREDITS,
            add.tunables().credits(),
            NetSetting.PEER_CREDITS,
            add.tunables().peerCredits(),
            NetSetting.PEER_TIMEOUT,
            add.options().peerTimeout(),
            NetSetting.PEER_BUFFER_CREDITS,
            add.options().peerBufferCredits())
        .forEach(
            (setting, value) -> node.setForNet(net, setting, new NodeConfig.Given(value, line)));
  }

  private void deleteNet(Request.Interfaces which) {
    Predicate<NodeConfig.Ni> named =
        ni ->
            (which.net() == null || ni.net().equals(which.net()))
                && (which.nid() == null || which.nid().equals(ni.nid()))
                && (which.devices().isEmpty() || which.devices().contains(ni.device()));
    node.interfaces.removeIf(named);
    node.networks.removeIf(named);
  }

  private void set(Line line, String name, int value) {
    Parameter parameter =
        LnetctlReader.GLOBALS.getOrDefault(
            name, LnetctlReader.POOLS.get(name.replace("_buffers", "")));
    if (name.equals("routing")) {
      node.forwarding = value != 0;
    } else if (name.equals("discovery")) {
      node.set(line, Parameter.LNET_PEER_DISCOVERY_DISABLED, name, value == 0 ? 1 : 0);
    } else if (parameter != null) {
      node.set(line, parameter, name, value);
    } else {
      notes.ignore(line, name, Notes.NOT_MODELLED);
    }
  }
}
