package lnetlab.logs.incident;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import lnetlab.core.time.Time;

/** Decides whether an incident's lines prove its cause. */
final class Proof {
  /**
   * A link that went down longer ago than this before the trouble may have nothing to do with it.
   */
  private static final long PROMPT = 3 * Time.MINUTE;

  private final List<Group> ranked;
  private final Map<String, String> owners;
  private final Map<String, List<SymptomCount>> troubles;

  /**
   * @param troubles by node, what its Lustre complained of
   */
  Proof(List<Group> ranked, Map<String, String> owners, Map<String, List<SymptomCount>> troubles) {
    this.ranked = ranked;
    this.owners = owners;
    this.troubles = troubles;
  }

  boolean shows(Group group, boolean isExplained) {
    if (group.routine || !group.isFirm()) {
      return group.routine;
    }
    if (group.cause.isSilence()) {
      return !isExplained && group.nid != null && showsSilence(group);
    }
    return group
        .tallies()
        .filter(tally -> tally.symptom().cause() == group.cause && tally.symptom().doubt() == null)
        .anyMatch(
            tally ->
                tally.is(Symptom.Weight.FAULT)
                    || (tally.is(Symptom.Weight.CONTEXT) && isFelt(tally, group)));
  }

  /**
   * Storage must have held up Lustre's own threads, and a link must have gone just before the
   * trouble began.
   */
  private boolean isFelt(SymptomCount context, Group group) {
    if (group.cause == Cause.STORAGE_STALL) {
      return group
          .tallies()
          .anyMatch(
              tally -> tally.is(Symptom.Weight.ECHO) && tally.symptom().cause() == group.cause);
    }
    return troubles.getOrDefault(context.node(), List.of()).stream()
        .filter(
            trouble ->
                trouble.span.isComparableTo(context.span)
                    && trouble.span.gapTo(context.span) <= Grouping.NEAR)
        .mapToLong(trouble -> trouble.span.first())
        .min()
        .stream()
        .anyMatch(
            first ->
                first >= context.span.first() - Time.SECOND
                    && first <= context.span.last() + PROMPT);
  }

  /**
   * One node's word is not enough, since its own link could be down. Nor is that of many who lost
   * others too.
   */
  private boolean showsSilence(Group group) {
    if (group
        .tallies()
        .anyMatch(
            tally ->
                tally.symptom().is(Symptom.Trait.ANSWERED)
                    && group.nid != null
                    && group.nid.equals(tally.key.subject()))) {
      return true;
    }
    if (group.cause == Cause.RESPONSE_TIMEOUT) {
      return false;
    }
    Set<String> witnesses = witnessesOf(group);
    Predicate<Group> isSame =
        other ->
            Objects.equals(other.nid, group.nid)
                || (owners.containsKey(other.nid)
                    && Objects.equals(owners.get(other.nid), owners.get(group.nid)));
    // A route also goes down, and its gateway loses health, when what lies behind a sound router
    // falls silent.

    boolean missed =
        group.cause == Cause.PEER_UNREACHABLE
            || ranked.stream()
                .filter(isSame)
                .flatMap(Group::tallies)
                .anyMatch(
                    tally ->
                        tally.symptom().cause() == Cause.PEER_UNREACHABLE
                            && tally.is(Symptom.Weight.FAULT)
                            && !tally.symptom().is(Symptom.Trait.INDIRECT)
                            && Objects.equals(tally.key.subject(), group.nid));
    return witnesses.size() > 1
        && missed
        && ranked.stream()
            .filter(
                other ->
                    other.nid != null
                        && !other.routine
                        && other.cause.isSilence()
                        && !isSame.test(other)
                        && other.span.gapTo(group.span) <= Grouping.NEAR)
            .allMatch(other -> Collections.disjoint(witnessesOf(other), witnesses));
  }

  private static Set<String> witnessesOf(Group group) {
    return group
        .tallies()
        .filter(
            tally ->
                tally.is(Symptom.Weight.FAULT)
                    && tally.symptom().cause() != Cause.RESPONSE_TIMEOUT
                    && tally.symptom().doubt() == null
                    && !tally.symptom().is(Symptom.Trait.INDIRECT)
                    && group.nodes.contains(tally.node())
                    && Objects.toString(group.nid)
                        .startsWith(Objects.toString(tally.key.subject())))
        .map(SymptomCount::node)
        .collect(Collectors.toSet());
  }
}
