package lnetlab.kfilnd;

import lnetlab.release.Fix;

/** Every switch in the driver. */
public enum KfilndFix implements Fix {
  KEEP_STALE_PEERS(
      Origin.landed(
          "keep-stale-peers",
          "LU-16214",
          "2.15.54",
          "A failure makes the peer stale and keeps its entry.")),
  TX_FAIL_AFTER_DATA(
      Origin.landed("tx-fail-after-data", "LU-16989", "2.15.58", "WAIT_SEND_COMP takes TX_FAIL.")),
  DATA_AFTER_TX_FAIL(
      Origin.landed("data-after-tx-fail", "LU-16995", "2.15.58", "FAIL takes TAG_RX_OK.")),
  NETWORK_TIMEOUT_ON_CANCEL(
      Origin.landed(
          "network-timeout-on-cancel",
          "LU-16990",
          "2.15.58",
          "A timed-out bulk has health NETWORK_TIMEOUT.")),
  EARLY_STATUS(
      Origin.landed(
          "early-status", "LU-17270", "2.15.61", "WAIT_COMP keeps the status of TAG_RX_OK.")),
  PURGE_PEER(
      Origin.landed(
          "purge-peer",
          "LU-17271",
          "2.15.61",
          "Deletes the peer when the target's state is unknown.")),
  KEY_BEFORE_PEER(
      Origin.landed(
          "key-before-peer", "LU-17271", "2.15.61", "Allocation takes the MR key, then the peer.")),
  SINGLE_HELLO(
      Origin.landed(
          "single-hello", "LU-17838", "2.15.64", "One thread alone replaces an unanswered hello.")),
  WAIT_HELLO_RESPONSE(
      Origin.landed(
          "wait-hello-response",
          "LU-17839",
          "2.15.64",
          "Only a hello response makes a peer up to date.")),
  ATOMIC_PEER_DELETE(
      Origin.landed(
          "atomic-peer-delete", "LU-17840", "2.15.64", "A deleted peer leaves the cache at once.")),
  SESSION_KEY_IN_REQUEST(
      Origin.landed(
          "session-key-in-request",
          "LU-17841",
          "2.15.64",
          "A bulk request carries its session key.")),
  REPLAY_EARLY_RX(
      Origin.landed(
          "replay-early-rx",
          "LU-19474",
          "2.16.60",
          "A message from a new peer waits for the hello.")),

  // Candidates, for what docs/findings.md describes.
  STATUS_AFTER_TIMEOUT(
      Origin.candidate(
          "status-after-timeout", "WAIT_TIMEOUT_TAG_COMP keeps the status of TAG_RX_OK.")),
  PURGE_ON_RECEIVE_ERROR(
      Origin.candidate("purge-on-receive-error", "TAG_RX_FAIL in WAIT_TAG_COMP deletes the peer.")),
  RANDOM_SESSION_KEY(
      Origin.candidate("random-session-key", "Each boot counts session keys from a random start.")),
  EARLY_RECEIVE_ERROR(
      Origin.candidate(
          "early-receive-error", "TAGGED_RECV_POSTED and SEND_FAILED take TAG_RX_FAIL.")),
  ROTATE_MR_KEYS(
      Origin.flawed("rotate-mr-keys", "MR keys are taken in turn. It is wrong: they come round."));

  @SuppressWarnings("ImmutableEnumChecker") // It is a record of values.
  private final Origin origin;

  KfilndFix(Origin origin) {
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
