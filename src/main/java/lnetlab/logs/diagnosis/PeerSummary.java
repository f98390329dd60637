package lnetlab.logs.diagnosis;

import java.math.BigDecimal;
import java.util.List;

/**
 * One node's dealings with one peer, in either role. Hellos count only if they fail.
 *
 * @param errors the transactions that failed other than by timing out
 * @param unfinished those whose end the log lacks
 */
public record PeerSummary(
    String node,
    String peer,
    long transfers,
    long timeouts,
    long errors,
    long unfinished,
    List<Completion> slowest) {
  /** A transaction that ran from {@code line} to its end in that many seconds. */
  public record Completion(BigDecimal seconds, String what, int status, String line) {}
}
