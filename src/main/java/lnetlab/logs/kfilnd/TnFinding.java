package lnetlab.logs.kfilnd;

import java.util.List;
import lnetlab.io.Names;
import lnetlab.logs.LogLine;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.release.Fix;
import org.jspecify.annotations.Nullable;

/**
 * A finding or a hazard, with the transactions that it is about.
 *
 * @param fix what the state table says would prevent it. For anything else, only a replay tells.
 * @param victim the transaction that suffered it
 * @param culprit the target's transaction whose response caused it
 * @param cast the transfers that a replay or a picture of it needs
 */
record TnFinding(
    Kind kind,
    LogFinding.Confidence confidence,
    @Nullable Fix fix,
    long time,
    String message,
    String why,
    List<LogLine> lines,
    LoggedTn victim,
    @Nullable LoggedTn culprit,
    List<Transfer> cast) {
  /** The last three are hazards. */
  enum Kind {
    MISDELIVERY,
    LOST_STATUS,
    LBUG,
    ILLEGAL_TRANSITION,
    TAG_REUSED,
    UNCLEAR_RESPONSE,
    LATE_RESPONSE
  }

  boolean isMisdelivery() {
    return kind == Kind.MISDELIVERY;
  }

  TnFinding withCast(List<Transfer> others) {
    return new TnFinding(kind, confidence, fix, time, message, why, lines, victim, culprit, others);
  }

  /** As users get it, with the fix that was settled on and the reason for that. */
  LogFinding told(@Nullable Fix named, String reason) {
    return new LogFinding(
        Names.of(kind),
        confidence,
        named,
        time + victim.skew,
        message,
        (why + " " + reason).strip(),
        lines);
  }
}
