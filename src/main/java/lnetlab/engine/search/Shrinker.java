package lnetlab.engine.search;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import lnetlab.core.time.NamedTimes;
import lnetlab.io.Document;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.TimeSlot;

/**
 * Makes a violating scenario smaller and plainer, one change at a time, and keeps a change only if
 * a replay still gives the same kind of violation. It stops when no operation or fault can go.
 */
final class Shrinker {
  /** Up to this many operations, repeated ones are taken apart. */
  private static final int MOST_SINGLES = 300;

  private final ViolationKind kind;
  private TrialRun best;

  Shrinker(TrialRun violating) {
    kind = violating.main().kind();
    best = violating;
  }

  /** Removes what can go while every other thing keeps its time. */
  Shrinker cut() {
    lowerCounts();
    if (best.scenario().ops().total() <= MOST_SINGLES) {
      accept(TimeField.pinned(best));
      accept(ScheduleWriter.withSingleOperations(best));
    }
    removeWhilePossible();
    return this;
  }

  /** Turns times into triggers, and removes what can go once the rest follows along. */
  Shrinker polish() {
    do {
      for (String key : List.of("from", "to", "nth")) {
        dropKey("faults", key, fault -> fault.containsKey("op"));
      }
      dropKey("faults", "node", fault -> fault.containsKey("op"));
      anchor();
    } while (removeWhilePossible());
    return this;
  }

  TrialRun best() {
    return best;
  }

  private void lowerCounts() {
    for (int index = 0; index < size("workload"); index++) {
      int entry = index;
      int count =
          best.scenario().ops().sources().stream()
              .filter(source -> source.plan().at() == TimeSlot.OP_AT.of(entry))
              .mapToInt(source -> source.plan().count())
              .max()
              .orElse(1);
      for (int step = count / 2; step > 0; step /= 2) {
        while (count > step && accept(withCount(entry, count - step))) {
          count -= step;
        }
      }
    }
  }

  private Document withCount(int entry, int count) {
    return best.document()
        .edit(
            root ->
                Document.asMap(Document.listAt(root, "workload").get(entry)).put("count", count));
  }

  /** Whether anything went. */
  private boolean removeWhilePossible() {
    boolean any = false;
    while (removeEach("faults") || removeEach("workload") || removeEach("order")) {
      any = true;
    }
    return any;
  }

  private boolean removeEach(String list) {
    boolean any = false;
    for (int index = size(list) - 1; index >= 0; index--) {
      any |=
          accept(without(best.document(), list, index))
              || (!best.scenario().triggers().isEmpty()
                  && accept(without(TimeField.pinned(best), list, index)));
    }
    return any;
  }

  /** An operation takes the faults on it along. */
  private static Document without(Document document, String list, int index) {
    return document.edit(
        root -> {
          Object gone = Document.listAt(root, list).remove(index);
          if (list.equals("workload") && Document.asMap(gone).get("id") instanceof String id) {
            Document.listAt(root, "faults")
                .removeIf(
                    fault ->
                        Document.asMap(fault).get("op") instanceof String op
                            && (op.equals(id) || op.startsWith(id + "#")));
          }
        });
  }

  private void dropKey(String list, String key, Predicate<Map<String, Object>> allowed) {
    for (int index = 0; index < size(list); index++) {
      Map<String, Object> root = best.document().tree();
      Map<String, Object> item = Document.asMap(Document.listAt(root, list).get(index));
      if (allowed.test(item) && item.remove(key) != null) {
        accept(Document.of(best.document().source(), root));
      }
    }
  }

  /** The latest times go first, so that each follows along when an earlier one moves. */
  private void anchor() {
    accept(TimeField.pinned(best));
    NamedTimes namedTimes = best.namedTimes();
    for (TimeField timing :
        TimeField.allIn(best.document()).stream()
            .sorted(Comparator.comparingLong(each -> -namedTimes.timeOf(each.slot())))
            .toList()) {
      for (Object spelling : timing.spellings(best)) {
        if (accept(timing.set(best.document(), spelling))) {
          break;
        }
      }
    }
  }

  private int size(String list) {
    return Document.listAt(best.document().tree(), list).size();
  }

  private boolean accept(Document changed) {
    Optional<TrialRun> replay =
        TrialRun.of(changed).filter(run -> run.has(kind) && run.abandoned() <= best.abandoned());
    replay.ifPresent(run -> best = run);
    return replay.isPresent();
  }
}
