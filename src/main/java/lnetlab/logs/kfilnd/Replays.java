package lnetlab.logs.kfilnd;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lnetlab.io.BadInput;
import lnetlab.logs.diagnosis.LogFinding;
import lnetlab.logs.diagnosis.Reproduction;
import org.jspecify.annotations.Nullable;

/**
 * Replays the findings, one channel at a time, and names for each the fix that its replay shows.
 */
final class Replays {
  private static final int MOST_REPLAYS = 20;
  private static final int MOST_FINDINGS_IN_ONE = 12;

  private final List<TnFinding> findings;
  private final Map<TnFinding, Trial> trials = new HashMap<>();
  private @Nullable Trial first;

  Replays(List<TnFinding> findings, Hosts hosts) {
    this.findings = findings;
    List<TnFinding> waiting = new ArrayList<>(findings);
    waiting.removeIf(each -> each.cast().isEmpty() || each.cast().get(0).either().posted == null);
    for (int left = MOST_REPLAYS; left > 0 && !waiting.isEmpty(); left--) {
      List<TnFinding> together = withOthersOnItsChannel(waiting);
      waiting.removeAll(together);
      // After the first, only a misdelivery has anything to learn from its replay.
      if (first == null || together.stream().anyMatch(TnFinding::isMisdelivery)) {
        tryOut(together, hosts)
            .ifPresent(
                trial -> {
                  first = first == null ? trial : first;
                  together.forEach(each -> trials.put(each, trial));
                });
      }
    }
  }

  /** Transfers with other keys would only take this one's key in the replay. */
  private static List<TnFinding> withOthersOnItsChannel(List<TnFinding> waiting) {
    KeySharers channel = channelOf(waiting.get(0));
    return channel == null
        ? List.of(waiting.get(0))
        : waiting.stream()
            .filter(each -> channel.equals(channelOf(each)))
            .limit(MOST_FINDINGS_IN_ONE)
            .toList();
  }

  private static @Nullable KeySharers channelOf(TnFinding finding) {
    return KeySharers.of(finding.cast().get(0).either());
  }

  private static Optional<Trial> tryOut(List<TnFinding> together, Hosts hosts) {
    try {
      boolean misdelivers = together.stream().anyMatch(TnFinding::isMisdelivery);
      Trial free =
          new Trial(
              FindingScenario.of(together, hosts, FindingScenario.Timekeeping.FREE), misdelivers);
      return Optional.of(
          free.reproduces()
              ? free
              : new Trial(
                  FindingScenario.of(together, hosts, FindingScenario.Timekeeping.PINNED),
                  misdelivers));
    } catch (BadInput outOfRange) {
      return Optional.empty();
    }
  }

  List<LogFinding> findings() {
    return findings.stream().map(this::tell).toList();
  }

  private LogFinding tell(TnFinding finding) {
    Trial trial = trials.get(finding);
    if (!finding.isMisdelivery()) {
      return finding.told(finding.fix(), "");
    }
    return trial == null
        ? finding.told(null, "It was not replayed, so no fix is named.")
        : finding.told(trial.fix(), trial.reservation());
  }

  /**
   * Null if no finding has a transfer whose post the log shows, or no valid scenario can hold it.
   */
  @Nullable Reproduction first() {
    return first == null ? null : first.reproduction();
  }
}
