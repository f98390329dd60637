package lnetlab.config;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnet.SitePlan;
import org.jspecify.annotations.Nullable;

/** A node of the scenario, imported or made up. */
final class SiteNode {
  final String name;

  /** What its files say, or null if it is made up. */
  final @Nullable NodeConfig config;

  final List<Nid> nids = new ArrayList<>();
  final List<SitePlan.Route> routes = new ArrayList<>();

  /** For an imported node, where each of those stands. */
  final List<Line> routeLines = new ArrayList<>();

  /** What the scenario's reader should know of where it came from. */
  final List<String> comments = new ArrayList<>();

  boolean forwards;
  boolean hasMadeUpAddress;

  SiteNode(String name, @Nullable NodeConfig config) {
    this.name = name;
    this.config = config;
  }

  boolean isImported() {
    return config != null;
  }

  List<Net> nets() {
    return nids.stream().map(Nid::net).distinct().toList();
  }

  boolean isOn(Net net) {
    for (Nid nid : nids) {
      if (nid.netBits() == net.bits()) {
        return true;
      }
    }
    return false;
  }

  boolean sharesNetWith(SiteNode other) {
    return nids.stream().anyMatch(nid -> other.isOn(nid.net()));
  }

  Nid nidOn(Net net) {
    return nids.stream().filter(nid -> nid.netBits() == net.bits()).findFirst().orElseThrow();
  }

  /** The nets that it has a route to. */
  List<Net> farNets() {
    return routes.stream().map(SitePlan.Route::net).distinct().toList();
  }

  @Override
  public String toString() {
    return name;
  }

  /** Where its first route to this net stands. */
  @Nullable Line lineOfRouteTo(Net net) {
    return IntStream.range(0, routeLines.size())
        .filter(i -> routes.get(i).net().equals(net))
        .mapToObj(routeLines::get)
        .findFirst()
        .orElse(null);
  }
}
