package lnetlab.logs.incident;

import java.util.List;
import lnetlab.logs.LogLine;
import org.jspecify.annotations.Nullable;

/**
 * The messages that have one cause and one NID at fault.
 *
 * @param nid null where the lines cannot tell whose fault it is
 * @param kind for an eviction, the timer that struck, if the logs show it
 * @param suspects where the fault may lie, the likeliest first
 * @param count how many there were, with those that the console held back
 * @param nodes the hosts or files that logged them
 * @param evidence each kind of message, the most telling first
 * @param lines a few of each kind
 * @param farNets for a router, the nets that were lost with it
 * @param follows the index of an earlier incident that may explain this one
 */
public record Incident(
    Cause cause,
    @Nullable String nid,
    Certainty confidence,
    boolean harmless,
    @Nullable String kind,
    List<Suspect> suspects,
    long count,
    Period span,
    String message,
    String advice,
    List<String> nodes,
    List<Evidence> evidence,
    List<LogLine> lines,
    List<String> farNets,
    @Nullable Integer follows) {
  /** Whether its lines prove the cause, or other causes give them too. */
  public enum Certainty {
    SHOWN,
    POSSIBLE
  }

  /** So many messages mean this. */
  public record Evidence(long count, String meaning) {}

  public boolean isShown() {
    return confidence == Certainty.SHOWN;
  }
}
