package lnetlab.result;

import java.util.Locale;

/** The things that a run counts. */
public enum Counter {
  OPERATIONS,
  SUCCEEDED,
  FAILED,
  VIOLATIONS,
  PACKETS,
  HELLOS,
  TIMEOUTS,
  REPLAYS,
  CREDIT_WAITS,
  DROPPED_MESSAGES,
  UNMATCHED_MESSAGES,
  ABANDONED_PACKETS,
  PEERS_CREATED,
  PEERS_DELETED,
  RESENDS,
  CHECKSUM_ERRORS,
  REBOOTS,
  FORWARDED_MESSAGES,
  RESENT_MESSAGES,
  DUPLICATE_MESSAGES,
  EVICTIONS,
  RPC_TIMEOUTS,
  RECONNECTS;

  /** Its key in a result and under {@code expect}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
