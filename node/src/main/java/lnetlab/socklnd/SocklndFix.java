package lnetlab.socklnd;

import lnetlab.release.Fix;

/** The fixes in socklnd that can be switched. */
public enum SocklndFix implements Fix {
  CONNECT_TIMEOUT_BLAMES_BOTH(
      Origin.landed(
          "connect-timeout-blames-both",
          "LU-17505",
          "2.15.62",
          "A connect that times out costs both ends health, and its messages are not sent again.")),
  KEEP_SOCKETS_ON_DROP_RULE(
      Origin.landed(
          "keep-sockets-on-drop-rule",
          "LU-17083",
          "2.16.58",
          "A drop rule's error fails only its message, and closes no connection."));

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of values.
  private final Origin origin;

  SocklndFix(Origin origin) {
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
