package lnetlab.release;

import java.util.Locale;

/** The rows that come with a release and cannot be switched: defaults, commands and log forms. */
public enum Change implements Behaviour {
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
  GRACEFUL_ROUTING(
      "LU-15135",
      "2.16.58",
      "A router starts and stops only after its peers have had time to know."),
  PEER_NID_IN_POSTS("LU-19474", "2.16.60", "kfilnd's lines for posts name the peer's NID."),
  STATUS_FOLLOWS_HEALTH(
      "LU-19476",
      "2.17.0",
      "Every failure costs health, and a local interface is DOWN from health 0 until it is 1000.");

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of values.
  private final Origin origin;

  Change(String ticket, String firstTag, String summary) {
    String id = name().toLowerCase(Locale.ROOT).replace('_', '-');
    origin = Origin.landed(id, ticket, firstTag, summary);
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
