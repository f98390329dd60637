package lnetlab.logs.kfilnd;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.address.Errno;
import lnetlab.kfilnd.Kfilnd;
import lnetlab.kfilnd.KfilndFix;
import lnetlab.kfilnd.StateTable;
import lnetlab.kfilnd.TnState;
import lnetlab.lnd.Drivers;
import lnetlab.logs.LogLine;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.release.Build;
import lnetlab.release.Change;
import lnetlab.release.Fix;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** Finds what one transaction shows by itself: LBUGs, forbidden steps and lost statuses. */
final class Breaches {
  private static final Build MOST_LENIENT = Build.of(Release.DEFAULT);

  private Breaches() {}

  /** Null if the statement is something that a driver may do. */
  static @Nullable TnFinding inStatement(LoggedTn tn, LogLine line, Statement.Detail detail) {
    if (detail instanceof Statement.Invalid invalid) {
      return finding(
          TnFinding.Kind.LBUG,
          LogFinding.Confidence.PROVEN,
          fixFor(invalid),
          tn,
          line,
          tn.local
              + " hit an LBUG at "
              + tn.stamp(line.time())
              + ": "
              + invalid.state()
              + " does not allow "
              + invalid.event(),
          "The driver says so itself, and halts the node.");
    } else if (detail instanceof Statement.Handling step
        && !StateTable.allows(MOST_LENIENT, step.state(), step.event())) {
      return illegal(tn, line, "took " + step.event() + " in " + step.state());
    } else if (detail instanceof Statement.Moved moved
        && !StateTable.leadsTo(moved.from(), moved.to())) {
      return illegal(tn, line, "went from " + moved.from() + " to " + moved.to());
    }
    return null;
  }

  /** Null unless the transaction got an error from its target and still reported success. */
  static @Nullable TnFinding lostStatus(LoggedTn tn, Release release) {
    LoggedTn.Step received = tn.received;
    if (received == null
        || received.status() == 0
        || tn.freed == null
        || tn.status != 0
        || (tn.acknowledged != null && tn.acknowledged.status() != 0)) {
      return null;
    }
    // In any other case the status is kept, and it is only its line that is missing.
    boolean early = received.state() == TnState.WAIT_COMP && !Change.KEYED_TN_LINES.isIn(release);
    if (!early
        && received.state() != TnState.WAIT_TIMEOUT_TAG_COMP
        && !(tn.sawIdle && received.state() == TnState.WAIT_COMP)) {
      return null;
    }
    return finding(
        TnFinding.Kind.LOST_STATUS,
        tn.sawIdle ? LogFinding.Confidence.PROVEN : LogFinding.Confidence.LIKELY,
        received.state() == TnState.WAIT_COMP ? KfilndFix.EARLY_STATUS : null,
        tn,
        received.line(),
        tn.phrase()
            + " by "
            + tn.local
            + " got status "
            + Errno.describe(received.status())
            + " in "
            + received.state()
            + ", lost it, and reported success without its data",
        "It was freed with no change of status after that event"
            + (tn.sawIdle
                ? ", and the log has it from its start."
                : ", but the log has only part of it."));
  }

  private static TnFinding illegal(LoggedTn tn, LogLine line, String what) {
    return finding(
        TnFinding.Kind.ILLEGAL_TRANSITION,
        LogFinding.Confidence.LIKELY,
        null,
        tn,
        line,
        "a transaction of " + tn.local + " " + what + " at " + tn.stamp(line.time()),
        "No modelled release allows that, but the log shows no LBUG, so this may be another build.");
  }

  private static @Nullable Fix fixFor(Statement.Invalid invalid) {
    Build oldest = Build.of(Kfilnd.RELEASES.get(0));
    return StateTable.allows(oldest, invalid.state(), invalid.event())
        ? null
        : Stream.of(KfilndFix.values())
            .filter(
                fix ->
                    Drivers.firstWith(fix).isPresent()
                        && StateTable.allows(oldest.with(fix), invalid.state(), invalid.event()))
            .findFirst()
            .orElse(null);
  }

  private static TnFinding finding(
      TnFinding.Kind kind,
      LogFinding.Confidence confidence,
      @Nullable Fix fix,
      LoggedTn tn,
      LogLine line,
      String message,
      String why) {
    List<LogLine> lines = new ArrayList<>(tn.milestones().toList());
    if (tn.acknowledged != null) {
      lines.add(tn.acknowledged.line());
    }
    lines.add(line);
    lines.add(tn.last);
    return new TnFinding(
        kind, confidence, fix, line.time(), message, why, lines, tn, null, List.of());
  }
}
