package lnetlab.engine.search;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import lnetlab.core.time.NamedTimes;
import lnetlab.fault.Fault;
import lnetlab.plan.TimeSlot;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.ScenarioFile;
import lnetlab.spec.When;

/**
 * Makes a violating scenario smaller and plainer, one change at a time, and keeps a change only if
 * a replay still gives the same kind of violation. It stops when no operation or fault can go.
 */
final class Shrinker {
  /** Up to this many operations, repeated ones are taken apart. */
  private static final int MOST_SINGLES = 300;

  private final Predicate<TrialRun> goal;
  private TrialRun best;

  Shrinker(TrialRun violating) {
    this(violating, having(violating.main().kind()));
  }

  /** Keeps the changes after which the goal still holds. */
  Shrinker(TrialRun start, Predicate<TrialRun> goal) {
    this.goal = goal;
    best = start;
  }

  static Predicate<TrialRun> having(ViolationKind kind) {
    return run -> run.has(kind);
  }

  /** Removes what can go while every other thing keeps its time. */
  Shrinker cut() {
    lowerCounts();
    if (best.scenario().ops().total() <= MOST_SINGLES) {
      accept(TimeField.pinned(best));
      accept(SingleOperations.of(best));
    }
    removeWhilePossible();
    return this;
  }

  /** Turns times into triggers, and removes what can go once the rest follows along. */
  Shrinker polish() {
    do {
      IntStream.range(0, best.file().faults().size()).forEach(this::simplify);
      anchor();
    } while (removeWhilePossible());
    return this;
  }

  TrialRun best() {
    return best;
  }

  private void lowerCounts() {
    for (int index = 0; index < best.file().workload().size(); index++) {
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

  private ScenarioFile withCount(int entry, int count) {
    return best.file()
        .edit(draft -> draft.workload.set(entry, draft.workload.get(entry).withCount(count)));
  }

  /** Whether anything went. */
  private boolean removeWhilePossible() {
    boolean any = false;
    while (removeEach(ScenarioFile::faults, (draft, index) -> draft.faults.remove(index))
        || removeEach(ScenarioFile::commands, (draft, index) -> draft.commands.remove(index))
        || removeEach(ScenarioFile::workload, Shrinker::removeOperation)
        || removeEach(ScenarioFile::order, (draft, index) -> draft.order.remove(index))) {
      any = true;
    }
    return any;
  }

  private boolean removeEach(
      Function<ScenarioFile, List<?>> list, ObjIntConsumer<ScenarioFile.Draft> remover) {
    boolean any = false;
    for (int index = list.apply(best.file()).size() - 1; index >= 0; index--) {
      int gone = index;
      Consumer<ScenarioFile.Draft> removal = draft -> remover.accept(draft, gone);
      any |=
          accept(best.file().edit(removal))
              || (!best.scenario().triggers().isEmpty()
                  && accept(TimeField.pinned(best).edit(removal)));
    }
    return any;
  }

  /** An operation takes the faults on it along. */
  private static void removeOperation(ScenarioFile.Draft draft, int index) {
    String id = draft.workload.remove(index).id();
    draft.faults.removeIf(
        fault ->
            id != null
                && fault.op() != null
                && (fault.op().equals(id) || fault.op().startsWith(id + "#")));
  }

  private void simplify(int index) {
    Fault fault = best.file().faults().get(index);
    for (Fault simpler : fault.simpler()) {
      if (!simpler.equals(fault)
          && accept(best.file().edit(draft -> draft.faults.set(index, simpler)))) {
        simplify(index);
        return;
      }
    }
  }

  /** The latest times go first, so that each follows along when an earlier one moves. */
  private void anchor() {
    accept(TimeField.pinned(best));
    NamedTimes namedTimes = best.namedTimes();
    for (TimeField timing :
        TimeField.allIn(best.file()).stream()
            .sorted(Comparator.comparingLong(each -> -namedTimes.timeOf(each.slot())))
            .toList()) {
      for (When spelling : timing.spellings(best)) {
        if (accept(timing.set(best.file(), spelling))) {
          break;
        }
      }
    }
  }

  boolean accept(ScenarioFile changed) {
    Optional<TrialRun> replay =
        TrialRun.of(best.scenario(), changed)
            .filter(run -> run.abandoned() <= best.abandoned() && goal.test(run));
    replay.ifPresent(run -> best = run);
    return replay.isPresent();
  }
}
