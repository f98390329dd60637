package lnetlab.o2iblnd;

import lnetlab.release.Fix;

/** The fixes in o2iblnd that can be switched. */
public enum O2iblndFix implements Fix {
  DEADLINE_WHILE_CONNECTING(
      Origin.landed(
          "deadline-while-connecting",
          "LU-16184",
          "2.15.53",
          "A message may wait a whole timeout for its connection, and does not expire at the next scan.")),
  TIME_OUT_CONNECT_REQUEST(
      Origin.landed(
          "time-out-connect-request",
          "LU-17480",
          "2.15.64",
          "A connect gives up within seconds, so that its messages can take another rail."));

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of values.
  private final Origin origin;

  O2iblndFix(Origin origin) {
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
