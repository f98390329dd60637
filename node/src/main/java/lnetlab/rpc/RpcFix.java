package lnetlab.rpc;

import lnetlab.release.Fix;

/** Past bugs of the RPC layer. To switch one of these off brings its bug back. */
public enum RpcFix implements Fix {
  INHERIT_DEADLINE(
      Origin.landed(
          "inherit-deadline",
          "LU-10889",
          "2.11.51",
          "A request takes over the deadline of its resend.")),
  DROP_OLD_REQUESTS(
      Origin.landed(
          "drop-old-requests",
          "LU-13899",
          "2.13.56",
          "A request from an old connection is dropped, and gets no ESTALE.")),
  SERIALIZE_WRITES(
      Origin.landed(
              "serialize-writes",
              "LU-10958",
              "2.14.0",
              "Buffered writes of one block take turns. LU-15894 took it out in 2.15.51.")
          .revertedIn("2.15.51")),
  NEW_REPLY_BITS(
      Origin.landed(
          "new-reply-bits",
          "LU-14594",
          "2.14.52",
          "A late reply to one attempt cannot complete the next.")),
  DROP_DUPLICATE_BULK(
      Origin.landed(
          "drop-duplicate-bulk",
          "LU-14876",
          "2.14.54",
          "A resent read or write never runs beside its original.")),
  CHECK_QUEUED_DUPLICATES(
      Origin.landed(
          "check-queued-duplicates",
          "LU-15190",
          "2.14.56",
          "A resend is dropped even if its original is only queued.")),
  FAIL_UNLINKED_BULK(
      Origin.landed(
          "fail-unlinked-bulk",
          "LU-12567",
          "2.14.56",
          "A read whose reply came but whose bulk timed out is done again.")),
  IGNORE_OLD_PINGS(
      Origin.landed(
          "ignore-old-pings",
          "LU-16483",
          "2.15.56",
          "A lost ping does not disconnect an import that has had a later answer."));

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of values.
  private final Origin origin;

  RpcFix(Origin origin) {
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
