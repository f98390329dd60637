package lnetlab.lnet;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;

/**
 * Where a node's LNet stands, for the judgement at the end of a site's run.
 *
 * @param usable its interfaces that are in use and have a link
 * @param up those of them that are UP, and on a net from which it was pinged lately
 * @param hasRules whether a drop or delay rule is in force
 */
public record Standing(
    List<Nid> usable, List<Nid> up, boolean routing, boolean hasRules, List<Refusal> refusals) {
  /** What selection passes over. */
  public enum Subject {
    INTERFACE,
    PEER,
    ROUTE
  }

  /**
   * One thing that selection passes over.
   *
   * @param nid the interface, or the route's gateway
   * @param net the route's remote net, or else the interface's own
   */
  public record Refusal(Subject subject, Nid nid, Net net, int health) {}

  public static Standing of(Lnet lnet) {
    List<LocalNi> usable = lnet.interfaces().stream().filter(ni -> !ni.fatal).toList();
    List<Refusal> refusals = new ArrayList<>();
    int best = usable.stream().mapToInt(ni -> ni.health().value()).max().orElse(0);
    usable.stream()
        .filter(ni -> ni.health().value() < best)
        .forEach(ni -> refusals.add(refusal(Subject.INTERFACE, ni.nid(), ni.health())));
    lnet.peerTable().values().stream()
        .filter(ni -> isRefused(ni, lnet))
        .forEach(ni -> refusals.add(refusal(Subject.PEER, ni.nid(), ni.health())));
    lnet.routes().all().stream()
        .filter(route -> !lnet.routes().isAlive(route))
        .forEach(
            route ->
                refusals.add(
                    new Refusal(Subject.ROUTE, route.plan().gateway(), route.plan().net(), 0)));
    return new Standing(
        usable.stream().map(LocalNi::nid).toList(),
        usable.stream()
            .filter(ni -> ni.up && lnet.forwarding().goesDown(ni) > lnet.now())
            .map(LocalNi::nid)
            .toList(),
        lnet.routing() == Forwarding.Mode.ENABLED,
        lnet.hasRules(),
        List.copyOf(refusals));
  }

  private static Refusal refusal(Subject subject, Nid nid, HealthValue health) {
    return new Refusal(subject, nid, nid.net(), health.value());
  }

  /** A status matters only to a router, which drops what it would forward to a dead peer. */
  private static boolean isRefused(PeerNi ni, Lnet lnet) {
    if ((ni.up && ni.health().isFull()) || lnet.interfaceOf(ni.nid()) != null) {
      return false;
    }
    Predicate<PeerNi> local = each -> lnet.isOn(each.nid().net());
    Predicate<PeerNi> rival = each -> local.test(each) == local.test(ni);
    boolean outranked =
        ni.peer.is(PeerFlag.MULTI_RAIL)
            && (local.test(ni) || ni.peer.nis.stream().noneMatch(local))
            && ni.peer.nis.stream()
                .filter(rival)
                .anyMatch(each -> each.health().value() > ni.health().value());
    return outranked
        || (lnet.routing() == Forwarding.Mode.ENABLED
            && lnet.settings().isOn(Parameter.PEER_TIMEOUT)
            && local.test(ni)
            && ni.peer.nis.stream().filter(local).noneMatch(new Liveness(lnet)::isAlive));
  }

  /** Whether it has work besides router checks and recovery pings. */
  public static boolean isBusy(Lnet lnet) {
    return lnet.messages().toList().stream().anyMatch(message -> !PingInfo.isFor(message.header))
        || new Requests(lnet).awaitsForUser()
        || lnet.routing() == Forwarding.Mode.STARTING
        || lnet.routing() == Forwarding.Mode.STOPPING
        || lnet.peerTable().values().stream()
            .map(PeerNi::peer)
            .anyMatch(
                peer ->
                    peer.round != null
                        && (!peer.is(PeerFlag.RTR_DISCOVERY) || !peer.round.callers.isEmpty()));
  }
}
