package lnetlab.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.state.Dice;
import lnetlab.scenario.plan.NodeTable;

/**
 * Draws a site with no faults: one to three nets in a row, with routers between and routes both
 * ways.
 */
public final class GeneratedSite {
  /**
   * Routers in a row can block each other's discovery if a neighbour uses up its buffer credits.
   */
  private static final String ROOMY = ", lnet: {peer_buffer_credits: 256}";

  private final Dice dice;
  private final List<String> nets = new ArrayList<>();
  private final List<List<String>> routers = new ArrayList<>();
  private final List<String> hosts = new ArrayList<>();
  private final StringBuilder yaml = new StringBuilder();
  private int lastAddress;

  private GeneratedSite(long seed) {
    dice = new Dice(seed);
  }

  public static String yaml(long seed) {
    return new GeneratedSite(seed).write(seed);
  }

  /** One to three faults, of which most end, on that site's nodes and links. */
  public static List<String> faults(long seed, NodeTable nodes) {
    Dice dice = new Dice(~seed);
    List<String> faults = new ArrayList<>();
    for (int left = dice.below(3); left >= 0; left--) {
      int node = dice.below(nodes.size());
      String name = nodes.name(node);
      String other = nodes.name((node + 1 + dice.below(nodes.size() - 1)) % nodes.size());
      String link = "link-down, nid: " + dice.pick(nodes.nids(node));
      long at = dice.between(0, 250_000);
      faults.add(
          "{kind: %s, at: %dms%s}"
              .formatted(
                  dice.pick(
                      List.of(
                          link,
                          link,
                          link,
                          "power-off, node: " + name,
                          "pause, node: " + name,
                          "partition, between: [[%s], [%s]]".formatted(name, other),
                          "drop, from: " + name,
                          "drop, count: 2, to: " + name,
                          "delay, count: 1, by: 70s, to: " + name,
                          "connection-reset, from: %s, to: %s".formatted(name, other))),
                  at,
                  dice.chance(0.1)
                      ? ""
                      : ", until: %dms"
                          .formatted(at + dice.pick(List.of(1, 2_000, 10_000, 70_000, 400_000)))));
    }
    return faults;
  }

  private String write(long seed) {
    for (int net = dice.below(3); net >= 0; net--) {
      nets.add(dice.pick(List.of("kfi", "o2ib", "tcp")) + (net + 1));
    }
    IntStream.range(1, nets.size())
        .forEach(
            gap ->
                routers.add(
                    IntStream.rangeClosed(0, dice.below(3))
                        .mapToObj(n -> "r" + gap + "-" + n)
                        .toList()));
    yaml.append("seed: %d\nfabric: {latency: %dus}\n".formatted(seed, dice.between(1, 200)));
    yaml.append("driver: {peer_credits: %d}\nnodes:\n".formatted(dice.pick(List.of(2, 8, 16))));
    for (int gap = 0; gap < routers.size(); gap++) {
      for (String router : routers.get(gap)) {
        node(router, gap, gap + 1, ", forwarding: true" + (routers.size() > 1 ? ROOMY : ""));
      }
    }
    for (int net = 0; net < nets.size(); net++) {
      for (int left = dice.below(2) + (nets.size() == 1 ? 1 : 0); left >= 0; left--) {
        hosts.add("h" + hosts.size());
        node(
            hosts.get(hosts.size() - 1),
            net,
            net,
            dice.chance(0.1) ? ", lnet: {lnet_peer_discovery_disabled: 1}" : "");
      }
    }
    yaml.append("workload:\n");
    IntStream.rangeClosed(0, dice.below(5)).forEach(unused -> stream());
    return yaml.toString();
  }

  private void node(String name, int firstNet, int lastNet, String more) {
    List<String> nids = new ArrayList<>();
    for (int net = firstNet; net <= lastNet; net++) {
      for (int left = dice.below(5) / 3; left >= 0; left--) {
        nids.add(
            (nets.get(net).startsWith("kfi") ? "" : "10.0.0.")
                + ++lastAddress
                + "@"
                + nets.get(net));
      }
    }
    List<String> routes = new ArrayList<>();
    for (int net = 0; net < nets.size(); net++) {
      List<String> gateways =
          net < firstNet
              ? routers.get(firstNet - 1)
              : net > lastNet ? routers.get(lastNet) : List.of();
      for (String gateway : gateways) {
        routes.add(
            "{net: %s, gateway: %s, hops: %d}"
                .formatted(nets.get(net), gateway, Math.max(firstNet - net, net - lastNet)));
      }
    }
    yaml.append("  %s: {nids: %s, routes: %s%s}\n".formatted(name, nids, routes, more));
  }

  private void stream() {
    int from = dice.below(hosts.size());
    int to = (from + 1 + dice.below(hosts.size() - 1)) % hosts.size();
    String size = ", size: " + dice.pick(List.of("1B", "900B", "3980B", "4KiB", "16KiB", "1MiB"));
    String op =
        dice.pick(
            List.of(
                "get" + size,
                "put" + size,
                "put, ack: true" + size,
                "ping",
                "write, file: f" + from + size,
                "read, file: f" + from + size));
    String pace =
        dice.chance(0.5)
            ? "concurrency: " + dice.between(1, 20)
            : "every: " + dice.pick(List.of("10us", "1s", "20s"));
    yaml.append(
        "  - {op: %s, from: %s, to: %s, at: %dms, count: %d, %s}\n"
            .formatted(
                op,
                hosts.get(from),
                hosts.get(to),
                dice.chance(0.5) ? 0 : dice.below(200_000),
                dice.between(1, 20),
                pace));
  }
}
