package lnetlab.scenario.plan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lnetlab.core.address.InterfaceId;
import lnetlab.lnet.SitePlan;
import org.jspecify.annotations.Nullable;

/** The hops that messages may take between two nodes, by the routes that the nodes boot with. */
public final class Hops {
  /** Two nodes that exchange packets. */
  public record Hop(int from, int to) {}

  private final NodeTable nodes;
  private final List<@Nullable SitePlan> sites;

  public Hops(NodeTable nodes, List<@Nullable SitePlan> sites) {
    this.nodes = nodes;
    this.sites = sites;
  }

  /** For neighbours, and for nodes that no route joins, it is the one hop between them. */
  public List<Hop> between(int from, int to) {
    Hop direct = new Hop(from, to);
    return nodes.nidFacing(to, from).isPresent() ? List.of(direct) : routed(direct);
  }

  private List<Hop> routed(Hop ends) {
    Set<Hop> hops = new LinkedHashSet<>();
    follow(ends.from(), ends.to(), hops);
    Set<Hop> back = new LinkedHashSet<>();
    follow(ends.to(), ends.from(), back);
    back.forEach(hop -> hops.add(new Hop(hop.to(), hop.from())));
    return hops.isEmpty() ? List.of(ends) : List.copyOf(hops);
  }

  private void follow(int from, int to, Set<Hop> hops) {
    SitePlan site = sites.get(from);
    if (nodes.nidFacing(to, from).isPresent()) {
      hops.add(new Hop(from, to));
    } else if (site != null) {
      for (SitePlan.Route route : site.routes()) {
        InterfaceId gateway = nodes.directory().find(route.gateway());
        if (gateway.exists()
            && nodes.isOn(to, route.net())
            && hops.add(new Hop(from, gateway.node()))) {
          follow(gateway.node(), to, hops);
        }
      }
    }
  }
}
