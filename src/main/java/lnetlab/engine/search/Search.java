package lnetlab.engine.search;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a search did, before its candidates are shrunk.
 *
 * @param runs random runs, or the ends of runs that an exhaustive search reached
 * @param transitions moves from one instant to the next, in an exhaustive search
 * @param steps events that the model took
 * @param cutShort the runs that were given up because they went on too long
 * @param stopped why it ended before it had done what was asked, or null
 * @param fixes how often each fix that was switched by hand made a difference
 * @param violations each distinct first violation, as its kind and operations
 */
public record Search(
    boolean exhaustive,
    long runs,
    long states,
    long transitions,
    long steps,
    long operations,
    long cutShort,
    @Nullable String stopped,
    List<String> reached,
    List<String> missed,
    Map<String, Long> fixes,
    List<Candidate> candidates,
    Set<String> violations) {
  private static final String INTERRUPTED = "it was interrupted";

  /** The shards of earlier releases have no counts of fixes. */
  public Search {
    fixes = requireNonNullElse(fixes, Map.of());
  }

  public boolean isComplete() {
    return exhaustive && stopped == null && cutShort == 0;
  }

  public boolean wasInterrupted() {
    return INTERRUPTED.equals(stopped);
  }

  public Search interrupted() {
    return new Search(
        exhaustive,
        runs,
        states,
        transitions,
        steps,
        operations,
        cutShort,
        INTERRUPTED,
        reached,
        missed,
        fixes,
        candidates,
        violations);
  }

  /** What this search and another shard of it did together. */
  public Search and(Search other) {
    Candidates both = new Candidates();
    Stream.concat(candidates.stream(), other.candidates.stream()).forEach(both::add);
    List<String> neither = missed.stream().filter(other.missed::contains).toList();
    Map<String, Long> counts = new TreeMap<>(fixes);
    other.fixes.forEach((fix, count) -> counts.merge(fix, count, Long::sum));
    return new Search(
        false,
        runs + other.runs,
        0,
        0,
        steps + other.steps,
        operations + other.operations,
        cutShort + other.cutShort,
        stopped != null ? stopped : other.stopped,
        Stream.concat(reached.stream(), missed.stream().filter(other.reached::contains)).toList(),
        neither,
        counts,
        both.toList(),
        Set.of());
  }
}
