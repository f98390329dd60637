package lnetlab.logs.kfilnd;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import lnetlab.core.time.Time;
import org.jspecify.annotations.Nullable;

/**
 * Works out which response used up each of a channel's receives. The candidates have the receive's
 * tag and status, were not refused, and were under way while the receive was posted.
 */
final class Landings {
  private static final int MOST_IN_FLIGHT = 64;

  /** A response that is under way for this long is late, whatever the error of the clocks. */
  private static final long LATE = Time.SECOND;

  final List<LoggedTn> requests;
  final List<LoggedTn> answers;
  final Pairing pairing;

  /** From a receive to the response that it took, and from that response back. */
  private final Map<LoggedTn, LoggedTn> taken = new HashMap<>();

  /** For each receive, the last one before it that ended without its own response. */
  private final Map<LoggedTn, LoggedTn> openings = new HashMap<>();

  Landings(List<LoggedTn> channel) {
    requests = sorted(channel, true, LoggedTn::requestedAt);
    answers = sorted(channel, false, tn -> tn.first.time());
    pairing = new Pairing(requests, answers);
    Deque<LoggedTn> unposted = new ArrayDeque<>(sorted(channel, false, LoggedTn::postedAt));
    List<LoggedTn> inFlight = new ArrayList<>();
    LoggedTn opening = null;
    for (LoggedTn request : requests) {
      if (opening != null) {
        openings.put(request, opening);
      }
      LoggedTn.Step received = request.received;
      if (received != null) {
        while (!unposted.isEmpty() && unposted.element().postedAt() <= received.time()) {
          inFlight.add(unposted.remove());
        }
        inFlight.removeIf(
            answer ->
                taken.containsKey(answer)
                    || answer.isRefused()
                    || doneAt(answer) < request.postedAt());
        inFlight.subList(0, Math.max(0, inFlight.size() - MOST_IN_FLIGHT)).clear();
        land(request, received, inFlight);
      }
      if (request.isAbandoned() || tookAnother(request)) {
        opening = request;
      }
    }
  }

  private static List<LoggedTn> sorted(
      List<LoggedTn> channel, boolean initiators, ToLongFunction<LoggedTn> time) {
    return channel.stream()
        .filter(tn -> tn.initiator == initiators)
        .sorted(Comparator.comparingLong(time))
        .toList();
  }

  /** Its own response has the benefit of the doubt, unless another one fits the time better. */
  private void land(LoggedTn request, LoggedTn.Step received, List<LoggedTn> inFlight) {
    LoggedTn best = objectionToOwn(request) == null ? pairing.partnerOf(request) : null;
    boolean ownFits = best != null;
    for (LoggedTn other : inFlight) {
      if (isStray(other, request, received, ownFits)
          && (best == null || miss(other, received) < miss(best, received))) {
        best = other;
      }
    }
    if (best != null) {
      taken.put(request, best);
      taken.put(best, request);
    }
  }

  private boolean isStray(
      LoggedTn answer, LoggedTn request, LoggedTn.Step received, boolean ownFits) {
    LoggedTn asker = pairing.partnerOf(answer);
    if (request.equals(asker)
        || !answer.mayShareTag(request)
        || answer.responseStatus != received.status()) {
      return false;
    }
    // A receive that the log never sees end may have taken its response just before its node died.
    boolean orphaned =
        asker == null
            ? answer.postedAt() < request.postedAt() - LATE
                || (!ownFits && openings.containsKey(request))
            : asker.requestedAt() < request.requestedAt()
                && (asker.withdrawn != null
                    || tookAnother(asker)
                    || (asker.isAbandoned() && !ownFits));
    return orphaned && (answer.isDelivered() || !ownFits);
  }

  private static long doneAt(LoggedTn answer) {
    return answer.delivered == null ? Time.NEVER : answer.delivered.time();
  }

  /** How far the sender's completion is from the receiver's. */
  static long miss(LoggedTn answer, LoggedTn.Step received) {
    return answer.isDelivered() ? Math.abs(doneAt(answer) - received.time()) : Time.NEVER;
  }

  /** Why the receive cannot have taken its own response, where the log has both and shows that. */
  @Nullable String objectionToOwn(LoggedTn request) {
    LoggedTn own = pairing.partnerOf(request);
    LoggedTn.Step received = request.received;
    if (own == null || received == null) {
      return null;
    } else if (own.isRefused()) {
      return "its own response found no receive";
    } else if (own.responseStatus != received.status()) {
      return "its own response carried status " + own.responseStatus + ", not " + received.status();
    } else if (!own.mayShareTag(request)) {
      return "its own response went to " + own.tagText();
    }
    return own.postedAt() > received.time() + Pairing.SLACK
        ? "its own response was posted only later"
        : null;
  }

  /** The response that a receive took, or the receive that a response landed in. */
  @Nullable LoggedTn matchOf(LoggedTn tn) {
    return taken.get(tn);
  }

  @Nullable LoggedTn openingBefore(LoggedTn request) {
    return openings.get(request);
  }

  boolean tookAnother(LoggedTn request) {
    LoggedTn response = taken.get(request);
    return response != null && !response.equals(pairing.partnerOf(request));
  }

  Transfer transferOf(LoggedTn tn) {
    LoggedTn request = tn.initiator ? tn : pairing.partnerOf(tn);
    LoggedTn answer = tn.initiator ? pairing.partnerOf(tn) : tn;
    return new Transfer(request, answer, answer == null ? null : taken.get(answer));
  }
}
