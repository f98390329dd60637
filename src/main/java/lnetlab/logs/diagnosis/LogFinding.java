package lnetlab.logs.diagnosis;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import lnetlab.lnd.Drivers;
import lnetlab.logs.LogLine;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * A bug that a log shows or, as a hazard, leaves possible.
 *
 * @param fix what prevents it, if that is known
 * @param why the evidence behind the confidence
 */
public record LogFinding(
    String kind,
    Confidence confidence,
    @Nullable Fix fix,
    long time,
    String message,
    String why,
    List<LogLine> lines) {
  /** The one kind that needs no driver's analysis. */
  static final String LBUG = "lbug";

  /** A hazard is only possible, and does not change the exit status. */
  public enum Confidence {
    PROVEN,
    LIKELY,
    POSSIBLE
  }

  public LogFinding {
    lines = lines.stream().distinct().sorted(Comparator.comparingLong(LogLine::time)).toList();
  }

  LogFinding alsoCiting(List<LogLine> more) {
    return new LogFinding(
        kind,
        confidence,
        fix,
        time,
        message,
        why,
        Stream.concat(lines.stream(), more.stream()).toList());
  }

  public @Nullable String ticket() {
    return fix == null ? null : fix.ticket().orElse(null);
  }

  public @Nullable String fixedIn() {
    return fix == null ? null : Drivers.firstWith(fix).map(Release::toString).orElse(null);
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
}
