package lnetlab.app.lnetctl;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import lnetlab.core.address.Errno;
import lnetlab.core.address.Nid;
import lnetlab.lnet.Credits;
import lnetlab.lnet.Forwarding;
import lnetlab.lnet.Lnet;
import lnetlab.lnet.LnetFix;
import lnetlab.lnet.PeerNi;
import lnetlab.lnet.Route;
import lnetlab.lnet.SitePlan;

/** Answers {@code lnetctl route} and {@code lnetctl routing}. */
record RouteCommands(Lnet lnet) {
  Answer answer(Request.OfRoutes request) {
    if (request instanceof Request.RouteAdd add) {
      return add(add);
    } else if (request instanceof Request.RouteDel del) {
      return delete(del);
    } else if (request instanceof Request.RouteShow show) {
      return list(route -> isAskedFor(route, show), show.verbose(), show.verbose());
    }
    return routing(false);
  }

  private Answer add(Request.RouteAdd add) {
    for (Nid gateway : add.gateways()) {
      int status =
          lnet.routes()
              .add(
                  new SitePlan.Route(
                      add.net(),
                      gateway,
                      add.hops() == Request.UNSET ? SitePlan.HOPS_UNSET : add.hops(),
                      add.priority()));
      if (status != 0) {
        return Answer.refused("add", "route", status, whyNotAdded(status));
      }
      lnet.control().setSensitivity(gateway, add.sensitivity());
    }
    return Answer.SILENT;
  }

  private static String whyNotAdded(int status) {
    if (status == Errno.EHOSTUNREACH.status()) {
      return "No interface configured on the same net as gateway";
    }
    return status == Errno.EEXIST.status()
        ? "Route already exists or the specified network is local"
        : "invalid settings for route creation";
  }

  private Answer delete(Request.RouteDel del) {
    List<Route> named =
        lnet.routes().all().stream()
            .filter(
                route ->
                    route.plan().net().equals(del.net()) && leadsThrough(route, del.gateways()))
            .toList();
    named.forEach(lnet.routes()::remove);
    return Answer.unless(
        named.isEmpty() ? Errno.ENOENT.status() : 0, "del", "route", "failed to delete route");
  }

  /** Any NID of a gateway names it. */
  private static boolean leadsThrough(Route route, List<Nid> gateways) {
    return gateways.contains(route.plan().gateway())
        || route.gateway().nis().stream().map(PeerNi::nid).anyMatch(gateways::contains);
  }

  private static boolean isAskedFor(Route route, Request.RouteShow show) {
    SitePlan.Route plan = route.plan();
    return (show.net() == null || plan.net().equals(show.net()))
        && (show.gateways().isEmpty() || leadsThrough(route, show.gateways()))
        && (show.hops() == Request.UNSET || plan.hops() == show.hops())
        && (show.priority() == Request.UNSET || plan.priority() == show.priority());
  }

  Answer export(boolean backup) {
    return list(route -> true, true, !backup);
  }

  private Answer list(Predicate<Route> which, boolean settings, boolean state) {
    List<Keys> routes = new ArrayList<>();
    for (Route route :
        lnet.routes().all().stream()
            .filter(which)
            .sorted(Comparator.comparing(route -> route.plan().net()))
            .toList()) {
      Keys keys =
          new Keys()
              .put("net", route.plan().net().toString())
              .put("gateway", route.plan().gateway());
      if (settings) {
        keys.put("hop", route.plan().hops()).put("priority", route.plan().priority());
      }
      if (settings && !lnet.has(LnetFix.ONE_HEALTH_SENSITIVITY)) {
        keys.put("health_sensitivity", route.gateway().sensitivity());
      }
      if (state) {
        keys.put("state", lnet.routes().isAlive(route) ? "up" : "down")
            .put("type", route.isSingleHop() ? "single-hop" : "multi-hop");
      }
      routes.add(keys);
    }
    return Answer.listing(Layout.WIDE, "route", routes);
  }

  /** A node that has never routed has no pools, and prints nothing. */
  Answer routing(boolean backup) {
    Keys pools = new Keys();
    Keys sizes = new Keys();
    for (Forwarding.Pool pool : Forwarding.Pool.values()) {
      Credits buffers = lnet.forwarding().pool(pool);
      if (buffers == null) {
        return Answer.SILENT;
      }
      String name = pool.name().toLowerCase(Locale.ROOT);
      pools.put(
          name,
          new Keys()
              .put("npages", pool.pages())
              .put("nbuffers", buffers.capacity())
              .put("credits", buffers.free())
              .put("mincredits", buffers.least()));
      sizes.put(name, buffers.capacity());
    }
    Keys enable = new Keys().put("enable", lnet.routing().ordinal());
    Keys all =
        backup
            ? new Keys().put("routing", enable)
            : new Keys().put("routing", List.of(new Keys().put("cpt[0]", pools), enable));
    return Answer.of(Layout.CLASSIC, all.put("buffers", sizes));
  }
}
