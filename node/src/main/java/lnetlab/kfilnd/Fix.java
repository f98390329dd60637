package lnetlab.kfilnd;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every switch in the driver. A release is a set of them; a candidate is one that none has. */
public enum Fix {
  KEEP_STALE_PEERS(
      "keep-stale-peers",
      "LU-16214",
      "2.15.54",
      "A failure makes the peer stale and keeps its entry."),
  TX_FAIL_AFTER_DATA("tx-fail-after-data", "LU-16989", "2.15.58", "WAIT_SEND_COMP takes TX_FAIL."),
  DATA_AFTER_TX_FAIL("data-after-tx-fail", "LU-16995", "2.15.58", "FAIL takes TAG_RX_OK."),
  NETWORK_TIMEOUT_ON_CANCEL(
      "network-timeout-on-cancel",
      "LU-16990",
      "2.15.58",
      "A timed-out bulk has health NETWORK_TIMEOUT."),
  EARLY_STATUS("early-status", "LU-17270", "2.15.61", "WAIT_COMP keeps the status of TAG_RX_OK."),
  PURGE_PEER(
      "purge-peer", "LU-17271", "2.15.61", "Deletes the peer when the target's state is unknown."),
  KEY_BEFORE_PEER(
      "key-before-peer", "LU-17271", "2.15.61", "Allocation takes the MR key, then the peer."),
  SINGLE_HELLO(
      "single-hello", "LU-17838", "2.15.64", "One thread alone replaces an unanswered hello."),
  WAIT_HELLO_RESPONSE(
      "wait-hello-response",
      "LU-17839",
      "2.15.64",
      "Only a hello response makes a peer up to date."),
  ATOMIC_PEER_DELETE(
      "atomic-peer-delete", "LU-17840", "2.15.64", "A deleted peer leaves the cache at once."),
  SESSION_KEY_IN_REQUEST(
      "session-key-in-request", "LU-17841", "2.15.64", "A bulk request carries its session key."),
  REPLAY_EARLY_RX(
      "replay-early-rx", "LU-19474", "2.16.60", "A message from a new peer waits for the hello."),

  // Candidates, for what docs/findings.md describes.
  STATUS_AFTER_TIMEOUT(
      "status-after-timeout", null, null, "WAIT_TIMEOUT_TAG_COMP keeps the status of TAG_RX_OK."),
  PURGE_ON_RECEIVE_ERROR(
      "purge-on-receive-error", null, null, "TAG_RX_FAIL in WAIT_TAG_COMP deletes the peer."),
  RANDOM_SESSION_KEY(
      "random-session-key", null, null, "Each boot counts session keys from a random start."),
  EARLY_RECEIVE_ERROR(
      "early-receive-error", null, null, "TAGGED_RECV_POSTED and SEND_FAILED take TAG_RX_FAIL.");

  private final String id;
  private final @Nullable String ticket;
  private final @Nullable String firstTag;
  private final String summary;

  Fix(String id, @Nullable String ticket, @Nullable String firstTag, String summary) {
    this.id = id;
    this.ticket = ticket;
    this.firstTag = firstTag;
    this.summary = summary;
  }

  public Optional<String> ticket() {
    return Optional.ofNullable(ticket);
  }

  /** The first tag in Lustre's repository that has it. */
  public Optional<String> firstTag() {
    return Optional.ofNullable(firstTag);
  }

  /** The first modelled release that has it. */
  public Optional<Release> since() {
    return firstTag().flatMap(Release::firstFrom);
  }

  public String summary() {
    return summary;
  }

  long bit() {
    return 1L << ordinal();
  }

  @Override
  public String toString() {
    return id;
  }
}
