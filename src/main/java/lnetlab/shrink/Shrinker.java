package lnetlab.shrink;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.core.address.OpId;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.lnd.OpEvent;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.TimeKey;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.plan.TimeSlot;
import lnetlab.scenario.spec.When;

/**
 * Makes a scenario smaller and plainer, one change at a time, and keeps a change only if its replay
 * still meets the goal. It stops when no operation or fault can go, or when it is told to.
 */
final class Shrinker {
  /** Up to this many operations, repeated ones are taken apart. */
  private static final int MOST_SINGLES = 300;

  /** From a longer list, whole runs of entries go first. */
  private static final int SHORT_LIST = 8;

  private final Predicate<TrialRun> goal;
  private final BooleanSupplier mustStop;
  private final long mostSteps;
  private TrialRun best;

  Shrinker(TrialRun start, Predicate<TrialRun> goal) {
    this(start, goal, () -> false);
  }

  /** It asks whether it must stop before each replay. */
  Shrinker(TrialRun start, Predicate<TrialRun> goal, BooleanSupplier mustStop) {
    this.goal = goal;
    this.mustStop = mustStop;
    best = start;
    mostSteps = Sim.stepsForVariantOf(start.facts());
  }

  static Predicate<TrialRun> having(ViolationKind kind) {
    return run -> run.has(kind);
  }

  /** Removes what can go while every other thing keeps its time. */
  Shrinker cut() {
    if (best.scenario().hasSites()) {
      IntStream.range(0, best.file().faults().size()).forEach(this::aimByTime);
    }
    lowerCounts();
    if (best.scenario().ops().areAtMost(MOST_SINGLES)) {
      accept(TimeField.pinned(best));
      accept(SingleOperations.of(best));
    }
    removeWhilePossible();
    return this;
  }

  /** Turns times into triggers, and removes what can go once the rest follows along. */
  Shrinker polish() {
    return polish(
        field ->
            best.scenario().hasSites()
                ? Stream.concat(field.roundings(best).stream(), field.spellings(best).stream())
                    .toList()
                : field.spellings(best));
  }

  /** The same, but it makes times round and leaves them fixed. */
  Shrinker polishWithFixedTimes() {
    return polish(field -> field.roundings(best));
  }

  private Shrinker polish(Function<TimeField, List<When>> spellings) {
    do {
      IntStream.range(0, best.file().faults().size()).forEach(this::simplify);
      anchor(spellings);
    } while (removeWhilePossible() || removeNodes());
    return this;
  }

  TrialRun best() {
    return best;
  }

  /** A fault on LNet's own nth packet counts those of operations too, so none of them could go. */
  private void aimByTime(int index) {
    Fault fault = best.file().faults().get(index);
    long onset = best.timeline().onset(index);
    if (onset != Time.NEVER && fault.op() == null && fault.timing().at() == null) {
      for (Fault simpler : fault.with(TimeKey.AT, When.at(onset)).simpler()) {
        accept(best.file().edit(draft -> draft.faults.set(index, simpler)));
      }
    }
  }

  private void lowerCounts() {
    for (int index = 0; index < best.file().workload().size(); index++) {
      int entry = index;
      int count =
          best.scenario().ops().sources().stream()
              .filter(source -> source.plan().at() == TimeSlot.OP_AT.of(entry))
              .mapToInt(
                  source -> source.plan().lasting() > 0 ? startedBy(source) : source.plan().count())
              .max()
              .orElse(1);
      if (best.file().workload().get(entry).repetition().lasting() != null
          && !accept(withCount(entry, count))) {
        continue;
      }
      for (int step = count / 2; step > 0; step /= 2) {
        while (count > step && accept(withCount(entry, count - step))) {
          count -= step;
        }
      }
    }
  }

  private int startedBy(OpTable.Source source) {
    return best.occurrences().keySet().stream()
        .map(OpEvent.Occurrence::op)
        .filter(op -> op.stream() == source.plan().number())
        .mapToInt(OpId::ordinal)
        .max()
        .orElse(1);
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
    int size = list.apply(best.file()).size();
    for (int run = size > SHORT_LIST ? size / 2 : 1; run > 0; run /= 2) {
      for (int end = list.apply(best.file()).size(); end > 0; end -= run) {
        int[] gone = IntStream.iterate(end - 1, i -> i >= 0, i -> i - 1).limit(run).toArray();
        Consumer<ScenarioFile.Draft> removal =
            draft -> IntStream.of(gone).forEach(index -> remover.accept(draft, index));
        any |=
            accept(best.file().edit(removal))
                || (!best.scenario().triggers().isEmpty()
                    && accept(TimeField.pinned(best).edit(removal)));
      }
    }
    return any;
  }

  /** Whether any of a site's nodes went. */
  private boolean removeNodes() {
    boolean any = false;
    for (String name :
        best.scenario().hasSites() ? best.file().nodes().keySet() : Set.<String>of()) {
      any |= FewerNodes.without(name, best.file()).filter(this::accept).isPresent();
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
  private void anchor(Function<TimeField, List<When>> spellings) {
    accept(TimeField.pinned(best));
    NamedTimes namedTimes = best.namedTimes();
    for (TimeField timing :
        TimeField.allIn(best.file()).stream()
            .sorted(Comparator.comparingLong(each -> -namedTimes.timeOf(each.slot())))
            .toList()) {
      for (When spelling : spellings.apply(timing)) {
        if (accept(timing.set(best.file(), spelling))) {
          break;
        }
      }
    }
  }

  boolean accept(ScenarioFile changed) {
    if (mustStop.getAsBoolean()) {
      return false;
    }
    Optional<TrialRun> replay =
        TrialRun.of(best.scenario(), changed, mostSteps)
            .filter(run -> run.abandoned() <= best.abandoned() && goal.test(run));
    replay.ifPresent(run -> best = run);
    return replay.isPresent();
  }
}
