package lnetlab.logs.kfilnd;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import lnetlab.lnd.Fix;
import lnetlab.lnd.Release;
import lnetlab.logs.LogLine;
import org.jspecify.annotations.Nullable;

/**
 * Something that a log shows to have gone wrong or, as a hazard, to have been able to.
 *
 * @param why the evidence behind the confidence
 * @param fix what prevents it, if any release does
 * @param victim the transaction that suffered it
 * @param culprit the target's transaction whose response caused it
 * @param cast the transfers that a replay or a picture of it needs
 */
public record LogFinding(
    Kind kind,
    Confidence confidence,
    @Nullable Fix fix,
    long time,
    String message,
    String why,
    List<LogLine> lines,
    @Nullable LoggedTn victim,
    @Nullable LoggedTn culprit,
    List<Transfer> cast) {
  /** The last three are hazards. */
  public enum Kind {
    MISDELIVERY,
    LOST_STATUS,
    LBUG,
    ILLEGAL_TRANSITION,
    TAG_REUSED,
    UNCLEAR_RESPONSE,
    LATE_RESPONSE
  }

  /** A hazard is only possible, and does not change the exit status. */
  public enum Confidence {
    PROVEN,
    LIKELY,
    POSSIBLE
  }

  public LogFinding {
    lines = lines.stream().distinct().sorted(Comparator.comparingLong(LogLine::time)).toList();
  }

  public @Nullable String ticket() {
    return fix == null ? null : fix.ticket().orElse(null);
  }

  public @Nullable String fixedIn() {
    return fix == null ? null : fix.since().map(Release::toString).orElse(null);
  }

  public @Nullable String firstTag() {
    return fix == null ? null : fix.firstTag().orElse(null);
  }

  /** Such as {@code LU-16989, first fixed in 2.15.58 (modelled from 2.15.60)}. */
  public String remedy() {
    return ticket() == null
        ? "no known ticket"
        : ticket()
            + ", first fixed in "
            + firstTag()
            + (Objects.equals(firstTag(), fixedIn()) ? "" : " (modelled from " + fixedIn() + ")");
  }

  LogFinding withCast(List<Transfer> others) {
    return new LogFinding(
        kind, confidence, fix, time, message, why, lines, victim, culprit, others);
  }
}
