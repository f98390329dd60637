package lnetlab.logs.kfilnd;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/** Works out which request each of a channel's answers was for. No line says so outright. */
final class Pairing {
  /** How far apart two nodes may log one event: the wire, the host, and the error of NTP. */
  static final long SLACK = 10 * Time.MILLISECOND;

  /** What a request takes to arrive, and its acknowledgement to return, where neither is held. */
  private static final long HOP = 12 * Time.MICROSECOND;

  private static final int MOST_LOOKED_AT = 64;

  private record Candidate(LoggedTn request, LoggedTn answer, long distance) {}

  private final Map<LoggedTn, LoggedTn> partners = new HashMap<>();

  /** Both sides of the pairs that rest on more than a guess. */
  private final Set<LoggedTn> firm = new HashSet<>();

  private boolean skewed;

  /**
   * The requests are in the order sent, and the answers in the order of their requests' arrival.
   */
  Pairing(List<LoggedTn> requests, List<LoggedTn> answers) {
    pairByTiming(requests, answers);
    pairTheRest(
        requests.stream().filter(tn -> !partners.containsKey(tn)).toList(),
        answers.stream().filter(tn -> !partners.containsKey(tn)).toList());
  }

  @Nullable LoggedTn partnerOf(LoggedTn tn) {
    return partners.get(tn);
  }

  /** Whether the log rules out that this answer was for this request. */
  boolean rulesOut(LoggedTn request, LoggedTn answer) {
    return firm.contains(request)
        || firm.contains(answer)
        || !fits(request, answer)
        || answer.first.time() < request.requestedAt() - SLACK;
  }

  /** A request arrives just after it is sent or, if the fabric held it, just before its TX_OK. */
  private void pairByTiming(List<LoggedTn> requests, List<LoggedTn> answers) {
    List<Candidate> candidates = new ArrayList<>();
    int next = 0;
    for (LoggedTn answer : answers) {
      while (next < requests.size() && requests.get(next).requestedAt() <= answer.first.time()) {
        next++;
      }
      for (LoggedTn request :
          requests.subList(Math.max(0, next - 2), Math.min(requests.size(), next + 1))) {
        long distance = distance(request, answer.first.time());
        if (distance != Time.NEVER && fits(request, answer)) {
          candidates.add(new Candidate(request, answer, distance));
        }
      }
    }
    candidates.sort(Comparator.comparingLong(Candidate::distance));
    for (Candidate candidate : candidates) {
      if (!partners.containsKey(candidate.request()) && !partners.containsKey(candidate.answer())) {
        pair(candidate.request(), candidate.answer(), true);
        skewed |= candidate.distance() > SLACK;
      }
    }
  }

  /** Arrivals between the send and its completion rank before those that need the clocks to err. */
  private static long distance(LoggedTn request, long arrival) {
    long sent = request.requestedAt();
    LoggedTn.Step done = request.acknowledged;
    long acknowledged = done != null && done.status() == 0 ? done.time() : sent;
    long hop = Math.min(HOP, (acknowledged - sent) / 2);
    long distance =
        Math.min(Math.abs(arrival - sent - hop), Math.abs(acknowledged - hop - arrival));
    boolean between = arrival >= sent && (done == null || arrival <= done.time());
    return distance > SLACK ? Time.NEVER : between ? distance : SLACK + distance;
  }

  /**
   * A request that waited in the target is taken to be the newest that is unanswered, which blames
   * nobody. But a host that comes back takes all that waited at once, in the order sent.
   */
  private void pairTheRest(List<LoggedTn> requests, List<LoggedTn> answers) {
    List<LoggedTn> waiting = new ArrayList<>();
    int next = 0;
    for (int start = 0, end = 0; start < answers.size(); start = end) {
      long arrival = answers.get(start).first.time();
      while (end < answers.size() && answers.get(end).first.time() - arrival <= SLACK) {
        end++;
      }
      while (next < requests.size() && requests.get(next).requestedAt() <= arrival) {
        waiting.add(requests.get(next++));
      }
      for (int i = end - 1; i >= start; i--) {
        takeNewest(waiting, answers.get(i), end - start > 1);
      }
    }
  }

  private void takeNewest(List<LoggedTn> waiting, LoggedTn answer, boolean inBurst) {
    for (int i = waiting.size() - 1; i >= Math.max(0, waiting.size() - MOST_LOOKED_AT); i--) {
      if (fits(waiting.get(i), answer)) {
        pair(waiting.remove(i), answer, inBurst);
        return;
      }
    }
  }

  /**
   * Only when both nodes speak protocol version 2 does the target log the request's own session
   * key.
   */
  private static boolean fits(LoggedTn request, LoggedTn answer) {
    return (request.type == null || answer.type == null || request.type == answer.type)
        && (request.size == 0 || answer.size <= request.size)
        && (!request.keyed || !answer.keyed || request.mayShareTag(answer));
  }

  private void pair(LoggedTn request, LoggedTn answer, boolean isFirm) {
    partners.put(request, answer);
    partners.put(answer, request);
    if (isFirm) {
      firm.add(request);
      firm.add(answer);
    }
  }

  boolean isFirm(LoggedTn tn) {
    return firm.contains(tn);
  }

  /** Whether some request seems to arrive before it was sent, or after it was acknowledged. */
  boolean showsSkew() {
    return skewed;
  }
}
