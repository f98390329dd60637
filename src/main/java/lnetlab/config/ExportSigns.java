package lnetlab.config;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import lnetlab.lnet.LnetFix;
import lnetlab.release.Change;

/** Tells from the sections of a file whether a running node printed them, and on which release. */
record ExportSigns(List<Entry> sections, NodeConfig node) {
  void note() {
    Optional<Entry> printed =
        named("global")
            .filter(
                global ->
                    global.find("numa_range").isPresent() || global.find("lnd_timeout").isPresent())
            .findFirst();
    boolean hasLoopback =
        items("net")
            .anyMatch(
                net ->
                    net.find("net type")
                        .or(() -> net.find("net"))
                        .filter(type -> type.text().equals("lo"))
                        .isPresent());
    named("net")
        .findFirst()
        .filter(unused -> hasLoopback || printed.isPresent())
        .ifPresent(
            nets -> {
              node.listingNets.add(nets.line().file());
              if (printed.isPresent() || named("route").findAny().isPresent()) {
                node.exports.add(nets.line().file());
              }
            });
    boolean newer =
        named("global").anyMatch(global -> global.find("max_recovery_ping_interval").isPresent());
    printed
        .flatMap(global -> global.find("lnd_timeout"))
        .ifPresent(
            timeout ->
                node.signs.note(
                    timeout.line(), release -> Change.MAX_PING_INTERVAL.isIn(release) == newer));
    items("net")
        .flatMap(net -> net.find("local ni(s)").stream())
        .flatMap(list -> list.items().stream())
        .forEach(this::noteInterface);
    for (Entry route : items("route").toList()) {
      boolean own = route.find("health_sensitivity").isPresent();
      if (own || (newer && printed.isPresent() && route.find("hop").isPresent())) {
        node.signs.note(
            route.line(), release -> LnetFix.ONE_HEALTH_SENSITIVITY.isIn(release) != own);
      }
    }
  }

  private void noteInterface(Entry ni) {
    ni.find("lnd tunables")
        .ifPresent(
            tunables -> {
              // A backup never has the timeout, and a file that was written by hand may lack
              // anything.
              if (ni.find("status").isPresent() && ni.find("dev cpt").isPresent()) {
                boolean shown = tunables.find("timeout").isPresent();
                node.signs.note(
                    tunables.line(), release -> Change.NETLINK_TOOLS.isIn(release) == shown);
              }
            });
  }

  private Stream<Entry> named(String key) {
    return sections.stream().filter(section -> section.key().equals(key));
  }

  private Stream<Entry> items(String key) {
    return named(key).flatMap(section -> section.items().stream());
  }
}
