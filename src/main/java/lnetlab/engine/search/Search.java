package lnetlab.engine.search;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a search did, before its candidates are shrunk.
 *
 * @param runs random runs, or the ends of runs that an exhaustive search reached
 * @param transitions moves from one instant to the next, in an exhaustive search
 * @param steps events that the model took
 * @param stopped why an exhaustive search did not cover its bounds, or null
 * @param violations each distinct first violation, as its kind and operations
 */
public record Search(
    boolean exhaustive,
    long runs,
    long states,
    long transitions,
    long steps,
    long operations,
    @Nullable String stopped,
    List<String> reached,
    List<String> missed,
    List<Candidate> candidates,
    Set<String> violations) {
  public boolean isComplete() {
    return exhaustive && stopped == null;
  }

  public Search withoutCandidates() {
    return new Search(
        exhaustive,
        runs,
        states,
        transitions,
        steps,
        operations,
        stopped,
        reached,
        missed,
        List.of(),
        violations);
  }

  /** What this search and another shard of it did together. */
  public Search and(Search other) {
    Candidates both = new Candidates();
    Stream.concat(candidates.stream(), other.candidates.stream()).forEach(both::add);
    List<String> neither = missed.stream().filter(other.missed::contains).toList();
    return new Search(
        false,
        runs + other.runs,
        0,
        0,
        steps + other.steps,
        operations + other.operations,
        null,
        Stream.concat(reached.stream(), missed.stream().filter(other.reached::contains)).toList(),
        neither,
        both.toList(),
        Set.of());
  }
}
