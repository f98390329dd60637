package lnetlab.release;

import java.util.Locale;

/** The rows that come with a release and cannot be switched: defaults, commands and log forms. */
public enum Change implements Behaviour {
  MAX_PING_INTERVAL(
      "LU-14979", "2.15.51", "The longest wait between recovery pings is a parameter."),
  ROUTE_FLAG_FROM_REPLY(
      "LU-15595", "2.15.52", "A route's logged state follows the gateway's far net."),
  NO_POOL_FLOOR(
      "LU-15595",
      "2.15.53",
      "2.15.5",
      "A router's pool may have less than a quarter of its default."),
  DEBUG_PEER("LU-15234", "2.15.53", "lnetctl has the command debug peer."),
  NETLINK_LCTL_PING(
      "LU-10003", "2.15.54", "lctl ping gives the cause of a failure, and bare NIDs."),
  LOCKED_PRIMARY_NID(
      "LU-14668",
      "2.15.55",
      "2.15.4",
      "The NID by which Lustre names a server stays its primary one."),
  DELETE_ALL_POLICIES(
      "LU-16574", "2.15.57", "lnetctl has udsp del --all, and refuses an unknown index."),
  NETLINK_TOOLS(
      "LU-10391",
      "2.15.59",
      "lnetctl has new layouts and errors, and its ping no longer gives up after 1 s."),
  NET_BY_NID("LU-13642", "2.15.62", "lnetctl net add and net del take a NID."),
  TYPE_OF_SERVICE("LU-12452", "2.15.63", "An interface has the tunable tos."),
  NETLINK_FAULTS(
      "LU-9680", "2.15.64", "lnetctl has the command fault, and new keys for debug recovery."),
  RESEND_COUNTERS("LU-18555", "2.16.58", "The statistics count failed and successful resends."),
  BACKUP_WITHOUT_TIMEOUT("LU-19194", "2.16.59", "A backup leaves the driver's timeout out."),
  MORE_INTERFACES("LU-19563", "2.17.55", "max_interfaces is 4,096 by default, and not 200."),
  LONGER_TRANSACTION_TIMEOUT(
      "LU-15288", "2.15.54", "The transaction timeout is 150 s, and not 50."),
  RECOVERY_SUMMARY("LU-16643", "2.15.55", "The console lists the interfaces in recovery."),
  LINK_STATE_LINE("LU-16836", "2.15.57", "LNet itself logs a change of link state."),
  MORE_KFI_CREDITS("LU-16997", "2.15.58", "A kfi interface has 512 credits, and not 256."),
  SEND_COMP_FAIL_POINTS(
      "LU-16989", "2.15.58", "kfilnd has the injection points of WAIT_SEND_COMP."),
  COMMON_TN_ALLOCATION("LU-17271", "2.15.61", "kfilnd logs an allocation from another function."),
  HELLO_FAIL_POINTS("LU-17838", "2.15.64", "kfilnd has the injection points of its hellos."),
  KEYED_TN_LINES(
      "LU-17935",
      "2.15.64",
      "kfilnd's lines show each transaction's keys, and a hello response has its request's type."),
  RACE_BY_NID_HASH("LU-17743", "2.15.64", "A hash of the NID decides o2iblnd's connection races."),
  NO_WSQ_FLAGS("LU-14499", "2.16.0", "o2iblnd's line for a timeout has no WSQ flags."),
  OWN_DRIVER_TIMEOUTS(
      "LU-18566",
      "2.16.53",
      "Each driver has a timeout of its own, from which a message's deadline follows."),

  LONGER_LOCK_EXTENSION(
      "LU-16062",
      "2.15.52",
      "I/O under a lock that is called back extends its timer by ldlm_enqueue_min or more."),
  PROMPT_EVICTION(
      "LU-16002", "2.15.53", "A silent client gets no second wait while others are active."),
  LEAST_ESTIMATE(
      "LU-12064",
      "2.15.59",
      "at_min is 5 s, and not 0, so a request's deadline is 16 s, and not 7."),
  NO_NEEDLESS_EVICTION(
      "LU-14708",
      "2.15.59",
      "A client that never locked or wrote anything gets over the loss of its export."),
  QUICK_FIRST_CONNECTS(
      "LU-17906",
      "2.16.51",
      "The first round of connects has short deadlines, however slow the net was."),
  ADAPTIVE_EVICTION(
      "LU-18878",
      "2.16.55",
      "A client may be silent for a time that follows from the estimates, and not for six ping intervals."),
  PEER_NID_IN_POSTS("LU-19474", "2.16.60", "kfilnd's lines for posts name the peer's NID.");

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of values.
  private final Origin origin;

  Change(String ticket, String firstTag, String summary) {
    origin = Origin.landed(id(), ticket, firstTag, summary);
  }

  Change(String ticket, String firstTag, String backport, String summary) {
    origin = Origin.landed(id(), ticket, firstTag, summary).backportedTo(backport);
  }

  private String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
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
