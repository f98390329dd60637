package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.time.Time;
import lnetlab.io.Durations;
import lnetlab.kfilnd.Kfilnd;
import lnetlab.logs.LogLine;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.release.Release;
import org.jspecify.annotations.Nullable;

/** Turns a channel's landings into findings about responses that met the wrong receive. */
final class Misdeliveries {
  /** The shortest default timeout of any release. */
  private static final long TIMEOUT =
      new Kfilnd().defaults(Release.V2_15_57).timeoutSeconds() * Time.SECOND;

  private final Landings landings;
  private final Hosts hosts;
  private final boolean exactTimes;

  /**
   * Whether the clocks differ, and a response was delivered that no receive seems to have taken.
   * Then the pairing has slipped, and that a receive lacks its own response proves nothing.
   */
  private final boolean inDoubt;

  private final List<TnFinding> findings = new ArrayList<>();

  private Misdeliveries(Landings landings, Hosts hosts, boolean exactTimes) {
    this.landings = landings;
    this.hosts = hosts;
    this.exactTimes = exactTimes;
    inDoubt =
        landings.pairing.showsSkew()
            && landings.answers.stream()
                .anyMatch(answer -> answer.isDelivered() && landings.matchOf(answer) == null);
  }

  static List<TnFinding> in(Landings landings, Hosts hosts, boolean exactTimes) {
    Misdeliveries judge = new Misdeliveries(landings, hosts, exactTimes);
    LoggedTn previous = null;
    for (LoggedTn request : landings.requests) {
      LoggedTn opening = landings.openingBefore(request);
      String objection = landings.objectionToOwn(request);
      if (landings.tookAnother(request)) {
        judge.misdelivered(request, requireNonNull(landings.matchOf(request)), objection);
      } else if (objection != null && opening != null) {
        judge.fromUnseenResponse(request, opening, objection);
      } else if (previous != null && previous.isAbandoned()) {
        judge.reused(request, previous);
      }
      previous = request;
    }
    landings.answers.forEach(judge::late);
    return judge.findings;
  }

  private void misdelivered(LoggedTn victim, LoggedTn culprit, @Nullable String objection) {
    LoggedTn.Step received = requireNonNull(victim.received);

    long miss = Landings.miss(culprit, received);
    List<String> reasons = new ArrayList<>();
    reasons.add(
        culprit.first.time() < victim.requestedAt()
            ? "The target took the request behind this response "
                + Durations.rough(victim.requestedAt() - culprit.first.time())
                + " before the "
                + victim.noun()
                + " was sent"
            : "The target took two requests with this key, and this response is for the earlier one");
    reasons.add(
        culprit.isDelivered()
            ? "the fabric reported it delivered, "
                + Durations.rough(miss)
                + " from the receive's completion"
            : "the log does not show it delivered, but has no other response that the receive could have taken");
    if (received.status() != 0) {
      reasons.add("the receive got the status that it carried");
    }
    if (objection != null) {
      reasons.add(
          "the receive cannot have taken its own, since "
              + objection.replaceFirst("^its own response", "that"));
    }
    LogFinding.Confidence confidence = confidence(victim, culprit, objection != null, miss);

    boolean unclear = confidence == LogFinding.Confidence.POSSIBLE;
    add(
        unclear ? TnFinding.Kind.UNCLEAR_RESPONSE : TnFinding.Kind.MISDELIVERY,
        confidence,
        culprit.phrase()
            + " by "
            + culprit.local
            + (unclear ? " may have" : "")
            + " completed "
            + victim.phrase()
            + " by "
            + victim.local
            + " ("
            + victim.tagText()
            + "), which did not ask for it",
        String.join("; ", reasons) + ".",
        victim,
        culprit,
        Stream.of(victim, culprit));
  }

  private LogFinding.Confidence confidence(
      LoggedTn victim, LoggedTn culprit, boolean ownRuledOut, long miss) {
    // Where the target's log has stopped, the receive's own response may just be missing from it.
    boolean watched =
        ownRuledOut
            || culprit.isDelivered()
            || hosts.loggedSince(culprit.local, victim.requestedAt())
            || (victim.acknowledged != null && victim.acknowledged.status() != 0);
    if (!watched
        || (inDoubt && !culprit.isDelivered())
        || !landings.pairing.rulesOut(victim, culprit)) {
      return LogFinding.Confidence.POSSIBLE;
    }
    boolean older = culprit.first.time() < victim.requestedAt() - Pairing.SLACK;
    boolean seenLanding = culprit.isDelivered() && (ownRuledOut || miss <= Pairing.SLACK);
    return exactTimes && older && seenLanding
        ? LogFinding.Confidence.PROVEN
        : LogFinding.Confidence.LIKELY;
  }

  private void fromUnseenResponse(LoggedTn victim, LoggedTn opening, String objection) {
    boolean firm = exactTimes && !inDoubt && landings.pairing.isFirm(victim);
    add(
        firm ? TnFinding.Kind.MISDELIVERY : TnFinding.Kind.UNCLEAR_RESPONSE,
        firm ? LogFinding.Confidence.LIKELY : LogFinding.Confidence.POSSIBLE,
        victim.phrase()
            + " by "
            + victim.local
            + " ("
            + victim.tagText()
            + ") took a response that "
            + (firm ? "was not" : "may not have been")
            + " its own",
        "The receive completed although "
            + objection
            + ", and "
            + opening.phrase()
            + " had left a response outstanding. The log lacks that response.",
        victim,
        null,
        Stream.of(victim, opening));
  }

  private void reused(LoggedTn request, LoggedTn abandoned) {
    LoggedTn answer = landings.pairing.partnerOf(abandoned);
    boolean over =
        answer != null && answer.delivered != null && answer.delivered.time() < request.postedAt();
    if (!over && abandoned.withdrawn != null && abandoned.mayShareTag(request)) {
      add(
          TnFinding.Kind.TAG_REUSED,
          LogFinding.Confidence.POSSIBLE,
          request.local
              + " posted "
              + request.tagText()
              + " again at "
              + request.stamp(request.postedAt())
              + ", while "
              + request.peer
              + " could still answer "
              + abandoned.phrase(),
          "The earlier receive ended without its response. The log shows no late response landing in this one.",
          request,
          null,
          Stream.of(request, abandoned));
    }
  }

  private void late(LoggedTn answer) {
    LoggedTn.Step done = answer.delivered;
    if (done != null && isLate(answer) && landings.matchOf(answer) == null) {
      add(
          TnFinding.Kind.LATE_RESPONSE,
          LogFinding.Confidence.POSSIBLE,
          answer.phrase()
              + " by "
              + answer.local
              + " was delivered "
              + Durations.rough(done.time() - answer.first.time())
              + " after its request came",
          "That outlasts a timeout, yet it found a receive. The log of "
              + answer.peer
              + " would show whose.",
          answer,
          null,
          Stream.of(answer));
    }
  }

  static boolean isLate(LoggedTn answer) {
    return answer.isDelivered() && answer.last.time() - answer.first.time() > TIMEOUT;
  }

  private void add(
      TnFinding.Kind kind,
      LogFinding.Confidence confidence,
      String message,
      String why,
      LoggedTn victim,
      @Nullable LoggedTn culprit,
      Stream<LoggedTn> involved) {
    List<Transfer> cast = involved.map(landings::transferOf).distinct().toList();
    List<LogLine> lines =
        cast.stream().flatMap(Transfer::sides).flatMap(LoggedTn::milestones).toList();
    long time =
        victim.received != null && kind != TnFinding.Kind.TAG_REUSED
            ? victim.received.time()
            : victim.postedAt();
    findings.add(
        new TnFinding(kind, confidence, null, time, message, why, lines, victim, culprit, cast));
  }
}
