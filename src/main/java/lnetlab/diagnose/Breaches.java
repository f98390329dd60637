package lnetlab.diagnose;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import lnetlab.dk.LogLine;
import lnetlab.dk.Statement;
import lnetlab.input.Names;
import lnetlab.kfilnd.Driver;
import lnetlab.kfilnd.Fix;
import lnetlab.kfilnd.Release;
import lnetlab.kfilnd.StateTable;
import lnetlab.kfilnd.TnState;
import lnetlab.packet.Errno;
import lnetlab.report.Durations;
import org.jspecify.annotations.Nullable;

/** Finds what one transaction shows by itself: LBUGs, forbidden steps and lost statuses. */
final class Breaches {
  private static final Driver MOST_LENIENT = Driver.of(Release.NEWEST);

  private Breaches() {}

  /** Null if the statement is something that a driver may do. */
  static @Nullable Finding inStatement(LoggedTn tn, LogLine line, Statement.Detail detail) {
    if (detail instanceof Statement.Invalid invalid) {
      return finding(
          Finding.Kind.LBUG,
          Finding.Confidence.PROVEN,
          fixFor(invalid),
          tn,
          line,
          tn.local
              + " hit an LBUG at "
              + Durations.stamp(line.time())
              + ": "
              + invalid.state()
              + " does not allow "
              + invalid.event(),
          "The driver says so itself, and halts the node.");
    } else if (detail instanceof Statement.Handling step
        && !StateTable.allows(MOST_LENIENT, step.state(), step.event())) {
      return illegal(tn, line, "took " + step.event() + " in " + step.state());
    } else if (detail instanceof Statement.Moved moved
        && !successors(moved.from()).contains(moved.to())) {
      return illegal(tn, line, "went from " + moved.from() + " to " + moved.to());
    }
    return null;
  }

  /** An LBUG whose line of explanation is missing, or that is not about an event. */
  static Finding bareLbug(LogLine line, String function) {
    return new Finding(
        Finding.Kind.LBUG,
        Finding.Confidence.PROVEN,
        null,
        line.time(),
        "an LBUG in " + Names.printable(function) + " at " + Durations.stamp(line.time()),
        "The driver says so itself. No line names the transaction or the event.",
        List.of(line),
        null,
        null,
        List.of());
  }

  /** Null unless the transaction got an error from its target and still reported success. */
  static @Nullable Finding lostStatus(LoggedTn tn, Release release) {
    LoggedTn.Step received = tn.received;
    if (received == null
        || received.status() == 0
        || tn.freed == null
        || tn.status != 0
        || (tn.acknowledged != null && tn.acknowledged.status() != 0)) {
      return null;
    }
    // In any other case the status is kept, and it is only its line that is missing.
    boolean early = received.state() == TnState.WAIT_COMP && !release.isAtLeast(Release.V2_16_0);
    if (!early
        && received.state() != TnState.WAIT_TIMEOUT_TAG_COMP
        && !(tn.sawIdle && received.state() == TnState.WAIT_COMP)) {
      return null;
    }
    return finding(
        Finding.Kind.LOST_STATUS,
        tn.sawIdle ? Finding.Confidence.PROVEN : Finding.Confidence.LIKELY,
        received.state() == TnState.WAIT_COMP ? Fix.EARLY_STATUS : null,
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

  private static Finding illegal(LoggedTn tn, LogLine line, String what) {
    return finding(
        Finding.Kind.ILLEGAL_TRANSITION,
        Finding.Confidence.LIKELY,
        null,
        tn,
        line,
        "a transaction of " + tn.local + " " + what + " at " + Durations.stamp(line.time()),
        "No modelled release allows that, but the log shows no LBUG, so this may be another build.");
  }

  private static @Nullable Fix fixFor(Statement.Invalid invalid) {
    Driver oldest = Driver.of(Release.values()[0]);
    return StateTable.allows(oldest, invalid.state(), invalid.event())
        ? null
        : Stream.of(Fix.values())
            .filter(
                fix ->
                    fix.since().isPresent()
                        && StateTable.allows(oldest.with(fix), invalid.state(), invalid.event()))
            .findFirst()
            .orElse(null);
  }

  private static Set<TnState> successors(TnState state) {
    return switch (state) {
      case IDLE -> Set.of(TnState.IMM_SEND, TnState.TAGGED_RECV_POSTED, TnState.IMM_RECV);
      case TAGGED_RECV_POSTED -> Set.of(TnState.WAIT_COMP, TnState.SEND_FAILED);
      case SEND_FAILED -> Set.of(TnState.FAIL);
      case WAIT_COMP -> Set.of(TnState.WAIT_TAG_COMP, TnState.WAIT_SEND_COMP, TnState.FAIL);
      case WAIT_TAG_COMP -> Set.of(TnState.WAIT_TIMEOUT_COMP, TnState.WAIT_TIMEOUT_TAG_COMP);
      case IMM_RECV -> Set.of(TnState.WAIT_TAG_RMA_COMP, TnState.WAIT_TAG_COMP);
      case IMM_SEND,
          WAIT_SEND_COMP,
          WAIT_TIMEOUT_COMP,
          WAIT_TIMEOUT_TAG_COMP,
          FAIL,
          WAIT_TAG_RMA_COMP ->
          Set.of();
    };
  }

  private static Finding finding(
      Finding.Kind kind,
      Finding.Confidence confidence,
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
    return new Finding(
        kind, confidence, fix, line.time(), message, why, lines, tn, null, List.of());
  }
}
