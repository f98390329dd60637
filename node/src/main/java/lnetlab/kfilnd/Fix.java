package lnetlab.kfilnd;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every switch in the driver. A release is a set of them; a candidate is one that none has. */
public enum Fix {
  KEEP_STALE_PEERS(
      "LU-16214", Release.V2_15_57, "A failure makes the peer stale and keeps its entry."),
  TX_FAIL_AFTER_DATA("LU-16989", Release.V2_15_60, "WAIT_SEND_COMP takes TX_FAIL."),
  DATA_AFTER_TX_FAIL("LU-16995", Release.V2_15_60, "FAIL takes TAG_RX_OK."),
  NETWORK_TIMEOUT_ON_CANCEL(
      "LU-16990", Release.V2_15_60, "A timed-out bulk has health NETWORK_TIMEOUT."),
  EARLY_STATUS("LU-17270", Release.V2_15_61, "WAIT_COMP keeps the status of TAG_RX_OK."),
  PURGE_PEER("LU-17271", Release.V2_15_61, "Deletes the peer when the target's state is unknown."),
  KEY_BEFORE_PEER("LU-17271", Release.V2_15_61, "Allocation takes the MR key, then the peer."),
  SINGLE_HELLO("LU-17838", Release.V2_16_0, "One thread alone replaces an unanswered hello."),
  WAIT_HELLO_RESPONSE(
      "LU-17839", Release.V2_16_0, "Only a hello response makes a peer up to date."),
  ATOMIC_PEER_DELETE("LU-17840", Release.V2_16_0, "A deleted peer leaves the cache at once."),
  SESSION_KEY_IN_REQUEST("LU-17841", Release.V2_16_0, "A bulk request carries its session key."),
  REPLAY_EARLY_RX("LU-19474", Release.V2_17_0, "A message from a new peer waits for the hello."),

  // Candidates, for what docs/findings.md describes.
  STATUS_AFTER_TIMEOUT(null, null, "WAIT_TIMEOUT_TAG_COMP keeps the status of TAG_RX_OK."),
  PURGE_ON_RECEIVE_ERROR(null, null, "TAG_RX_FAIL in WAIT_TAG_COMP deletes the peer."),
  RANDOM_SESSION_KEY(null, null, "Each boot counts session keys from a random start."),
  EARLY_RECEIVE_ERROR(null, null, "TAGGED_RECV_POSTED and SEND_FAILED take TAG_RX_FAIL.");

  private final @Nullable String ticket;
  private final @Nullable Release since;
  private final String summary;

  Fix(@Nullable String ticket, @Nullable Release since, String summary) {
    this.ticket = ticket;
    this.since = since;
    this.summary = summary;
  }

  public Optional<String> ticket() {
    return Optional.ofNullable(ticket);
  }

  /** The first modelled release that has it. */
  public Optional<Release> since() {
    return Optional.ofNullable(since);
  }

  public String summary() {
    return summary;
  }

  long bit() {
    return 1L << ordinal();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
