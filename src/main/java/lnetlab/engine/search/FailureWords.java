package lnetlab.engine.search;

import java.util.regex.Pattern;
import lnetlab.check.Violation;
import lnetlab.core.address.Errno;
import lnetlab.core.history.HistoryEntry;
import lnetlab.core.time.Time;
import lnetlab.lnet.LnetFact;
import lnetlab.result.ViolationKind;

/** Words for how an operation went wrong, and what is left of them without the particulars. */
public final class FailureWords {
  /** What follows a message's first word, and names a NID, a net or a number. */
  private static final Pattern PARTICULARS = Pattern.compile("^\\S+|\\S*[@\\d]\\S*");

  private FailureWords() {}

  static boolean isSetback(LnetFact.OfMessage fact) {
    return fact instanceof LnetFact.NoPath
        || fact instanceof LnetFact.Dropped
        || fact instanceof LnetFact.ForwardFailed
        || fact instanceof LnetFact.Unmatched;
  }

  /** Such as {@code fails with EHOSTUNREACH after its initiator finds no route that is up}. */
  static String of(OperationOutcomes.Fate fate) {
    String end =
        fate.ended == Time.NEVER
            ? "never ends"
            : fate.status == 0
                ? "reports success without its data arriving"
                : "fails with " + Errno.nameOf(fate.status);
    HistoryEntry setback = fate.setback;
    return setback == null ? end : end + " after " + words(setback, fate.initiator);
  }

  private static String words(HistoryEntry setback, int initiator) {
    String who = setback.node() == initiator ? "its initiator" : "another node";
    if (setback.fact() instanceof LnetFact.NoPath none) {
      return who + (none.hasRoutes() ? " finds no route that is up" : " finds no interface to use");
    } else if (setback.fact() instanceof LnetFact.Dropped dropped) {
      return switch (dropped.reason()) {
        case PAST_DEADLINE -> who + " drops a message that is past its deadline";
        case PEER_NOT_ALIVE -> "a router drops a message for a peer that it takes for dead";
        case BAD_DESTINATION -> who + " drops a message that is not addressed to it";
        case NOT_ROUTING -> "a node that does not route drops a message";
        case ASYMMETRIC_ROUTE -> who + " drops a message that came by an asymmetric route";
        case RULE -> "a rule drops a message";
      };
    } else if (setback.fact() instanceof LnetFact.Discovered) {
      return who + " fails to discover a peer";
    }
    return setback.fact() instanceof LnetFact.ForwardFailed
        ? "a router fails to forward a message"
        : "a message matches no buffer";
  }

  /** What tells one sort of this violation from another, where no transition of a driver does. */
  public static String sortOf(Violation violation) {
    return violation.kind() == ViolationKind.UNRECOVERED
            || violation.kind() == ViolationKind.REGRESSION
        ? PARTICULARS.matcher(violation.message()).replaceAll("").strip()
        : "";
  }
}
