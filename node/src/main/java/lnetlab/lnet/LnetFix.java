package lnetlab.lnet;

import lnetlab.release.Fix;

/** The fixes in LNet's core that can be switched. */
public enum LnetFix implements Fix {
  DROP_PAST_DEADLINE(
      Origin.landed(
          "drop-past-deadline",
          "LU-16303",
          "2.15.53",
          "A message that waited for credits beyond its deadline fails, and is not sent late.")),
  MATCH_ANY_PEER_NID(
      Origin.landed(
              "match-any-peer-nid",
              "LU-17476",
              "2.15.62",
              "A buffer that names one NID of a peer matches messages from all of them.")
          .backportedTo("2.15.5")),
  USE_FATAL_NI(
      Origin.landed(
          "use-fatal-ni",
          "LU-14955",
          "2.15.52",
          "An interface whose link is down is chosen as a last resort.")),
  PUSH_LINK_STATE(
      Origin.landed(
          "push-link-state",
          "LU-16563",
          "2.15.55",
          "A node pushes a change of link state, and its peers penalise that interface.")),
  DOWN_LOCKED_PRIMARY(
      Origin.landed(
          "down-locked-primary",
          "LU-20023",
          "2.17.53",
          "A locked primary NID that the peer no longer lists turns DOWN.")),
  KEEP_PEER_ON_NET_DELETE(
      Origin.landed(
          "keep-peer-on-net-delete",
          "LU-20403",
          "2.17.57",
          "Deleting a net keeps the peers that have a NID on another local net.")),

  FORWARD_TO_QUIET_PEER(
      Origin.landed(
              "forward-to-quiet-peer",
              "LU-16999",
              "2.15.58",
              "A router does not take a healthy neighbour for dead because it is silent.")
          .mendingRegressionOf("2.15.52")),
  FORWARD_PAST_DEADLINE(
      Origin.landed(
          "forward-past-deadline",
          "LU-17854",
          "2.15.64",
          "A router forwards a message however long it waited for credits.")),
  NOTIFY_SETS_STATUS(
      Origin.landed(
          "notify-sets-status",
          "LU-17855",
          "2.15.64",
          "A driver's report makes a neighbour DOWN, and a router then drops its messages at once.")),
  ROUTE_IGNORES_HEALTH(
      Origin.landed(
          "route-ignores-health",
          "LU-18444",
          "2.16.58",
          "Health ranks the routes, and only a gateway's status takes one down.")),
  FORWARD_TO_HEALTHIER_NI(
      Origin.landed(
          "forward-to-healthier-ni",
          "LU-19827",
          "2.17.51",
          "The last router chooses another interface of a destination that has lost health.")),
  ROUTE_SURVIVES_LOCAL_NI(
      Origin.landed(
          "route-survives-local-ni",
          "LU-20379",
          "2.17.55",
          "With discovery off, one bad local interface does not take a route down.")),
  ROUND_ROBIN_ACROSS_NETS(
      Origin.landed(
          "round-robin-across-nets",
          "LU-15713",
          "2.15.51",
          "Nets take turns. Without it, one that was down takes all traffic until it has caught up.")),
  CHECK_EACH_ROUTER_NET(
      Origin.landed(
          "check-each-router-net",
          "LU-15929",
          "2.15.52",
          "A router check goes out on the net that is due, however unhealthy that is.")),
  DIRECT_SEND_TO_DOWN_PEER(
      Origin.landed(
              "direct-send-to-down-peer",
              "LU-16106",
              "2.15.52",
              "A router drops only what it forwards to a dead neighbour, and not its own messages.")
          .backportedTo("2.15.2")),
  PING_ENDS_ON_FAILED_SEND(
      Origin.landed(
          "ping-ends-on-failed-send",
          "LU-16290",
          "2.15.53",
          "A ping whose send fails ends at once with that error, and does not wait to time out.")),
  ONE_HEALTH_SENSITIVITY(
      Origin.landed(
          "one-health-sensitivity",
          "LU-18444",
          "2.16.58",
          "A gateway loses as much health as any peer, and not 1 at a time.")),
  GRACEFUL_ROUTING(
      Origin.landed(
          "graceful-routing",
          "LU-15135",
          "2.16.58",
          "A router starts and stops only after its peers have had time to know.")),
  STATUS_FOLLOWS_HEALTH(
      Origin.landed(
          "status-follows-health",
          "LU-19476",
          "2.17.0",
          "Every failure costs health, and on any node an interface stays DOWN until its health rises to 1000.")),
  KEEP_POOL_SIZES(
      Origin.landed(
          "keep-pool-sizes",
          "LU-20039",
          "2.17.53",
          "A router that is switched off and on keeps the sizes of its pools.")),
  RESTORE_STATUS_ON_LINK_UP(
      Origin.landed(
          "restore-status-on-link-up",
          "LU-20093",
          "2.17.53",
          "A healthy interface whose link returns is UP again, and its peers are told."));

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of strings and numbers.
  private final Origin origin;

  LnetFix(Origin origin) {
    this.origin = origin;
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public String toString() {
    return origin.id();
  }
}
