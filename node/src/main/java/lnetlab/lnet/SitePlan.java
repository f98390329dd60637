package lnetlab.lnet;

import java.util.List;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;

/**
 * How LNet is configured at boot on a node with {@code nids}.
 *
 * @param settings the parameters that differ from their defaults; a later one wins
 */
public record SitePlan(List<Parameter.Setting> settings, List<Route> routes, boolean forwarding) {
  /** A route. Its {@code hops} are {@link #HOPS_UNSET} if none were given. */
  public record Route(Net net, Nid gateway, int hops, int priority) {}

  public static final int HOPS_UNSET = -1;
}
