package lnetlab.engine.search;

import java.util.List;

/**
 * A schedule that led to a violation, before shrinking.
 *
 * @param signature roughly what led to the violation
 * @param faults the sorts of fault that it has
 * @param budget how many faults it was allowed
 * @param rank its run's number; the earlier of two alike is kept
 * @param answers what the decider answered, which replays it
 */
public record Candidate(
    String signature, List<String> faults, int budget, long rank, int[] answers) {}
