package lnetlab.config;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.lnd.Drivers;
import lnetlab.lnet.Parameter;
import org.jspecify.annotations.Nullable;

/** Warns of the imported nodes' values that contradict each other, on one node or between nodes. */
record SettingHazards(ImportedSite site, Tuning tuning, Notes notes) {
  void warn() {
    for (SiteNode node : site.imported()) {
      node.nets()
          .forEach(
              net -> {
                checkCredits(node, net);
                checkTimeout(node, net);
              });
      checkRouterValues(node);
    }
    compare(Parameter.LNET_TRANSACTION_TIMEOUT, "one gives up while the other still tries");
    compare(Parameter.LNET_RETRY_COUNT, "one gives up while the other still tries");
    compare(
        Parameter.ALIVE_ROUTER_CHECK_INTERVAL,
        "a router may take a net for dead between two pings");
    compare(Parameter.ROUTER_PING_TIMEOUT, "a router may take a net for dead between two pings");
    for (Net net : site.nets()) {
      List<SiteNode> nodes = site.on(net).stream().filter(SiteNode::isImported).toList();
      compare(
          nodes,
          net,
          NetSetting.ACCEPT_PORT,
          "they cannot connect: it is the port that a node listens on, and the one that it calls");
      compare(
          nodes,
          net,
          NetSetting.SERVICE,
          "they cannot connect: it is the port that a node listens on, and the one that it calls");
      compare(
          nodes,
          net,
          NetSetting.TIMEOUT,
          "one side closes a connection that the other still waits on");
      if (Drivers.of(net).negotiatesCredits()) {
        compare(
            nodes, net, NetSetting.PEER_CREDITS, "the lower value limits the traffic between them");
      }
      // Only routers read it.
      compare(
          nodes.stream().filter(node -> node.forwards).toList(),
          net,
          NetSetting.PEER_TIMEOUT,
          "routers take a silent peer for dead at different times");
    }
  }

  private static Optional<NodeConfig.Given> given(SiteNode node, Net net, NetSetting setting) {
    return requireNonNull(node.config).get(net, setting);
  }

  private static @Nullable Line lineOf(SiteNode node, Parameter parameter) {
    return requireNonNull(node.config).lines.get(parameter);
  }

  private void checkCredits(SiteNode node, Net net) {
    int taken = tuning.get(node, net, NetSetting.PEER_CREDITS);
    int credits = tuning.get(node, net, NetSetting.CREDITS);
    Optional<NodeConfig.Given> asked = given(node, net, NetSetting.PEER_CREDITS);
    int wanted =
        asked.map(NodeConfig.Given::value).orElse(tuning.usual(node, net, NetSetting.PEER_CREDITS));
    if (wanted != taken) {
      notes.warn(
          asked
              .or(() -> given(node, net, NetSetting.CREDITS))
              .map(NodeConfig.Given::line)
              .orElse(null),
          node,
          nodes ->
              "%s has peer_credits %d on %s, which %s takes as %d%s"
                  .formatted(
                      nodes,
                      wanted,
                      net,
                      Drivers.of(net).name(),
                      taken,
                      taken == credits ? ", since credits is no more" : ""));
    }
    given(node, net, NetSetting.PEER_CREDITS_HIW)
        .filter(mark -> mark.value() >= taken)
        .ifPresent(
            mark ->
                notes.warn(
                    mark.line(),
                    "peer_credits_hiw is %d, but must be below the %d peer_credits in force, so the driver takes %d"
                        .formatted(mark.value(), taken, taken - 1)));
    given(node, net, NetSetting.CONCURRENT_SENDS)
        .filter(sends -> sends.value() < taken / 2 || sends.value() > 2 * taken)
        .ifPresent(
            sends ->
                notes.warn(
                    sends.line(),
                    "concurrent_sends is %d, but with %d peer_credits in force the driver holds it between %d and %d"
                        .formatted(sends.value(), taken, taken / 2, 2 * taken)));
  }

  private void checkTimeout(SiteNode node, Net net) {
    int ofDriver = tuning.get(node, net, NetSetting.TIMEOUT);
    int ofLnet = tuning.get(node, Parameter.LNET_TRANSACTION_TIMEOUT);
    Line line =
        given(node, net, NetSetting.TIMEOUT)
            .map(NodeConfig.Given::line)
            .orElse(
                tuning.releases.isKnown(requireNonNull(node.config))
                    ? lineOf(node, Parameter.LNET_TRANSACTION_TIMEOUT)
                    : null);
    if (ofDriver > ofLnet && line != null) {
      notes.warn(
          line,
          node,
          nodes ->
              "on %s, the driver's timeout on %s is %d s, above the lnet_transaction_timeout of %d s, so LNet gives up on a message before it could resend it"
                  .formatted(nodes, net, ofDriver, ofLnet));
    }
  }

  private void checkRouterValues(SiteNode node) {
    Parameter timeout = Parameter.ROUTER_PING_TIMEOUT;
    int seconds = tuning.get(node, timeout);
    int interval = tuning.get(node, Parameter.ALIVE_ROUTER_CHECK_INTERVAL);
    if (interval > 0 && seconds > interval && seconds > timeout.defaultIn(tuning.release(node))) {
      notes.warn(
          lineOf(node, timeout),
          "router_ping_timeout is %d s, above the alive_router_check_interval of %d s, so it sets how long a dead path goes unnoticed"
              .formatted(seconds, interval));
    }
    for (Parameter parameter : List.of(Parameter.PEER_TIMEOUT, Parameter.PEER_BUFFER_CREDITS)) {
      NetSetting setting = Tuning.ofNet(parameter).orElseThrow();
      if (node.forwards
          && node.nets().stream().map(net -> tuning.get(node, net, setting)).distinct().count()
              > 1) {
        notes.warn(
            node.nets().stream()
                .flatMap(net -> given(node, net, setting).stream())
                .map(NodeConfig.Given::line)
                .findFirst()
                .orElse(null),
            node,
            nodes ->
                "the nets of %s differ in %s, but the model has one value for a node, so all have %s"
                    .formatted(nodes, setting, tuning.get(node, parameter)));
      }
    }
  }

  private void compare(Parameter parameter, String harm) {
    compare(
        site.imported(),
        parameter.toString(),
        node -> tuning.get(node, parameter),
        node -> lineOf(node, parameter),
        harm);
  }

  private void compare(List<SiteNode> nodes, Net net, NetSetting setting, String harm) {
    compare(
        nodes,
        (setting == NetSetting.TIMEOUT ? "the driver's timeout" : setting) + " on " + net,
        node -> tuning.get(node, net, setting),
        node -> given(node, net, setting).map(NodeConfig.Given::line).orElse(null),
        harm);
  }

  /**
   * The line to change is that of the fewest nodes. Values that no line sets follow from something
   * else.
   */
  private void compare(
      List<SiteNode> nodes,
      String what,
      ToIntFunction<SiteNode> value,
      Function<SiteNode, @Nullable Line> lines,
      String harm) {
    Map<Integer, List<SiteNode>> byValue =
        nodes.stream()
            .collect(
                Collectors.groupingBy(value::applyAsInt, LinkedHashMap::new, Collectors.toList()));
    if (byValue.size() > 1) {
      byValue.values().stream()
          .sorted(Comparator.comparing(List::size))
          .flatMap(List::stream)
          .flatMap(node -> Stream.ofNullable(lines.apply(node)))
          .findFirst()
          .ifPresent(
              line ->
                  notes.warn(
                      line,
                      "nodes disagree on %s (%s), so %s"
                          .formatted(
                              what,
                              byValue.entrySet().stream()
                                  .map(
                                      entry ->
                                          entry.getKey() + " on " + Notes.names(entry.getValue()))
                                  .collect(Collectors.joining("; ")),
                              harm)));
    }
  }
}
