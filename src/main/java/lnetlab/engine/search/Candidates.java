package lnetlab.engine.search;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The schedules that are worth shrinking: for each signature, the simplest few that differ in their
 * faults. What is kept does not depend on the order of adding, so threads and shards agree.
 */
final class Candidates {
  private static final int MOST_ALIKE = 40;
  private static final Comparator<Candidate> SIMPLEST =
      Comparator.<Candidate>comparingInt(candidate -> candidate.faults().size())
          .thenComparingLong(Candidate::rank);

  private final Map<String, Map<List<String>, Candidate>> kept = new TreeMap<>();

  synchronized void add(Candidate candidate) {
    Map<List<String>, Candidate> alike =
        kept.computeIfAbsent(candidate.signature(), unused -> new HashMap<>());
    alike.merge(
        candidate.faults(),
        candidate,
        (old, other) -> SIMPLEST.compare(old, other) <= 0 ? old : other);
    if (alike.size() > MOST_ALIKE) {
      alike.remove(Collections.max(alike.values(), SIMPLEST).faults());
    }
  }

  synchronized List<Candidate> toList() {
    return kept.values().stream()
        .flatMap(alike -> alike.values().stream())
        .sorted(SIMPLEST)
        .toList();
  }
}
