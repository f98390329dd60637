package lnetlab.logs.kfilnd;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;

/** Notices two nodes whose clocks disagree: each logs transfers, but never when the other does. */
final class ClockCheck {
  private record Pair(Nid initiator, Nid target) {}

  private static final class Evidence {
    long matched;
    long unmatched;
    long firstRequest = Time.NEVER;
    long firstAnswer = Time.NEVER;
  }

  private final Map<Pair, Evidence> pairs = new LinkedHashMap<>();

  void count(LoggedTn tn, Landings landings) {
    Nid peer = requireNonNull(tn.peer);
    Evidence evidence =
        pairs.computeIfAbsent(
            tn.initiator ? new Pair(tn.local, peer) : new Pair(peer, tn.local),
            unused -> new Evidence());
    if (!tn.initiator) {
      evidence.firstAnswer = Math.min(evidence.firstAnswer, tn.first.time());
      return;
    }
    evidence.firstRequest = Math.min(evidence.firstRequest, tn.requestedAt());
    if (landings.pairing.isFirm(tn)) {
      evidence.matched++;
    } else if (tn.received != null) {
      evidence.unmatched++;
    }
  }

  List<String> warnings(Map<Nid, Long> skews) {
    List<String> warnings = new ArrayList<>();
    pairs.forEach(
        (pair, seen) -> {
          if (seen.matched == 0 && seen.unmatched > 0 && seen.firstAnswer != Time.NEVER) {
            warnings.add(
                "no request of "
                    + pair.initiator()
                    + " reached "
                    + pair.target()
                    + " when it was sent, so their clocks may differ;"
                    + " if both logs begin with the same transfer, try --skew "
                    + pair.target()
                    + "="
                    + Time.seconds(
                            skews.getOrDefault(pair.target(), 0L)
                                + seen.firstAnswer
                                - seen.firstRequest)
                        .toPlainString()
                    + "s");
          }
        });
    return warnings;
  }
}
