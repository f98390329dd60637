package lnetlab.lnet;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;

/**
 * Where a node's LNet stands, for the judgement at the end of a site's run.
 *
 * @param usable its interfaces that are in use, and have a link as far as it knows
 * @param up those of them that it reports as UP, and will go on doing so
 * @param injecting whether a command has set a rule or a {@code fail_loc} that goes on striking
 * @param otherRoutes the routes that it has added since it booted, and those that it has deleted
 */
public record PathStatus(
    List<Nid> usable,
    List<Nid> up,
    boolean routing,
    boolean injecting,
    List<SitePlan.Route> otherRoutes,
    List<Refusal> refusals) {
  /** What is passed over. */
  public enum Subject {
    /** An interface of its own. */
    INTERFACE,
    /** A peer's interface, in what the node itself sends. */
    PEER,
    /** A neighbour's interface, in what the node forwards to it. */
    DESTINATION,
    ROUTE
  }

  /**
   * One thing that is passed over.
   *
   * @param nid the interface, or the route's gateway
   * @param net the route's remote net, or else the interface's own
   * @param curable whether the next message would begin a discovery, which ends it if the peer
   *     reports UP
   */
  public record Refusal(Subject subject, Nid nid, Net net, int health, boolean curable) {
    /** Whether it is the same but for the health. */
    public boolean isLike(Refusal other) {
      return subject == other.subject && nid.equals(other.nid) && net.equals(other.net);
    }
  }

  public static PathStatus of(Lnet lnet) {
    List<LocalNi> usable = lnet.interfaces().stream().filter(ni -> !ni.fatal).toList();
    boolean routing = lnet.routing() == Forwarding.Mode.ENABLED;
    return new PathStatus(
        usable.stream().map(LocalNi::nid).toList(),
        usable.stream()
            .filter(ni -> ni.up && (!routing || lnet.forwarding().goesDown(ni) > lnet.now()))
            .map(LocalNi::nid)
            .toList(),
        routing,
        lnet.control().rules().stream().anyMatch(FaultRule::hasStruck)
            || lnet.kernel().failLoc().isLastingCommand(),
        otherRoutes(lnet),
        refusals(lnet, usable));
  }

  private static List<SitePlan.Route> otherRoutes(Lnet lnet) {
    SitePlan site = lnet.plan().site();
    return eitherOnly(
        site == null ? List.of() : site.routes(),
        lnet.routes().all().stream().map(Route::plan).toList());
  }

  /** Its routes now, given those that it booted with. */
  public List<SitePlan.Route> routes(List<SitePlan.Route> atBoot) {
    return otherRoutes.isEmpty() ? atBoot : eitherOnly(atBoot, otherRoutes);
  }

  private static <T> List<T> eitherOnly(List<T> one, List<T> other) {
    return Stream.concat(
            one.stream().filter(each -> !other.contains(each)),
            other.stream().filter(each -> !one.contains(each)))
        .toList();
  }

  private static List<Refusal> refusals(Lnet lnet, List<LocalNi> usable) {
    List<Refusal> refusals = new ArrayList<>();
    for (LocalNi ni : usable) {
      if (isOutranked(ni, usable, lnet)) {
        refusals.add(refusal(Subject.INTERFACE, ni.nid(), ni.health(), false));
      }
    }
    for (PeerNi ni : lnet.peerTable().values()) {
      if ((ni.up && ni.health().isFull()) || lnet.interfaceOf(ni.nid()) != null) {
        continue;
      }
      boolean outranked = isOutranked(ni, lnet);
      boolean asks = !lnet.discovery().isUpToDate(ni.peer);
      // A report of UP, or a second one, gives an interface that was never heard from its health
      // back.
      boolean restored =
          (ni.up || !lnet.has(LnetFix.STATUS_FOLLOWS_HEALTH))
              && !ni.wasHeard()
              && lnet.has(LnetFix.PUSH_LINK_STATE);
      if (outranked) {
        refusals.add(refusal(Subject.PEER, ni.nid(), ni.health(), asks && restored));
      }
      if (isKeptFromForwarding(ni, outranked, lnet)) {
        boolean healthMatters =
            !lnet.has(LnetFix.ROUTE_IGNORES_HEALTH) || lnet.has(LnetFix.FORWARD_TO_HEALTHIER_NI);
        refusals.add(
            refusal(
                Subject.DESTINATION,
                ni.nid(),
                ni.health(),
                asks && (restored || !outranked || !healthMatters)));
      }
    }
    for (Route route : lnet.routes().all()) {
      if (!lnet.routes().isAlive(route)) {
        refusals.add(
            new Refusal(Subject.ROUTE, route.plan().gateway(), route.plan().net(), 0, false));
      }
    }
    return List.copyOf(refusals);
  }

  private static Refusal refusal(Subject subject, Nid nid, HealthValue health, boolean curable) {
    return new Refusal(subject, nid, nid.net(), health.value(), curable);
  }

  /** Interfaces on two nets are rivals only if some peer is on both. */
  private static boolean isOutranked(LocalNi ni, List<LocalNi> usable, Lnet lnet) {
    Predicate<LocalNi> rival =
        other ->
            other.isOn(ni.nid().net())
                || lnet.peerTable().values().stream()
                    .anyMatch(
                        peerNi ->
                            peerNi.isOn(ni.nid().net())
                                && lnet.interfaceOf(peerNi.nid()) == null
                                && peerNi.peer.nis.stream()
                                    .anyMatch(each -> each.isOn(other.nid().net())));
    return usable.stream()
        .filter(other -> other.health().value() > ni.health().value())
        .anyMatch(rival);
  }

  /** A peer's interfaces behind routers are used only if it has none on a local net. */
  private static boolean isOutranked(PeerNi ni, Lnet lnet) {
    Predicate<PeerNi> local = each -> lnet.isOn(each.nid().net());
    Predicate<PeerNi> candidate =
        ni.peer.nis.stream().anyMatch(local)
            ? local
            : each -> lnet.routes().leadsTo(each.nid().net());
    return ni.peer.is(PeerFlag.MULTI_RAIL)
        && candidate.test(ni)
        && ni.peer.nis.stream()
            .filter(candidate)
            .anyMatch(each -> each.health().value() > ni.health().value());
  }

  /** The last router drops what is for a dead interface, unless it chooses a better one. */
  private static boolean isKeptFromForwarding(PeerNi ni, boolean outranked, Lnet lnet) {
    boolean dead = !lnet.liveness().isAlive(ni);
    return lnet.routing() == Forwarding.Mode.ENABLED
        && lnet.isOn(ni.nid().net())
        && ((outranked && (dead || lnet.has(LnetFix.FORWARD_TO_HEALTHIER_NI)))
            || (dead && lnet.forwarding().wouldDropFor(ni)));
  }

  /**
   * Whether it has work besides router checks, or something that may yet recover or be dropped for.
   */
  public static boolean isBusy(Lnet lnet) {
    boolean routes = lnet.routing() == Forwarding.Mode.ENABLED;
    return lnet.messages().toList().stream().anyMatch(message -> !PingInfo.isFor(message.header))
        || new Requests(lnet).awaitsForUser()
        || lnet.routing() == Forwarding.Mode.STARTING
        || lnet.routing() == Forwarding.Mode.STOPPING
        || lnet.allInterfaces().stream().anyMatch(ni -> ni.health().isInRecovery() && !ni.fatal)
        || lnet.peerTable().values().stream()
            .anyMatch(
                ni ->
                    ni.health().isInRecovery()
                        || (routes
                            && lnet.isOn(ni.nid().net())
                            && ni.wasHeard()
                            && !lnet.liveness().isAlive(ni))
                        || (ni.peer.round != null
                            && (!ni.peer.is(PeerFlag.RTR_DISCOVERY)
                                || !ni.peer.round.callers.isEmpty())));
  }

  /** Whether any message or response is awaited, even that of a router check. */
  public static boolean isChecking(Lnet lnet) {
    return lnet.messages().size() > 0 || !lnet.requests().isEmpty();
  }
}
