package lnetlab.lnet;

import java.util.List;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.lnd.Tunables;

/**
 * How LNet is configured at boot on a node with {@code nids}.
 *
 * @param settings the parameters that differ from their defaults; a later one wins
 */
public record SitePlan(
    List<Parameter.Setting> settings,
    List<NetTunables> nets,
    List<Route> routes,
    boolean forwarding) {
  /** The driver's settings on one net, which come before those of the node. */
  public record NetTunables(Net net, Tunables tunables) {}

  /** A route. Its {@code hops} are {@link #HOPS_UNSET} if none were given. */
  public record Route(Net net, Nid gateway, int hops, int priority) {}

  public static final int HOPS_UNSET = -1;

  public Tunables tunablesOn(Net net) {
    for (NetTunables each : nets) {
      if (each.net().equals(net)) {
        return each.tunables();
      }
    }
    return Tunables.UNSET;
  }
}
