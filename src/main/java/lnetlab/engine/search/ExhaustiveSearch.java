package lnetlab.engine.search;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntMaps;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import lnetlab.io.BadInput;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * Tries every schedule, with one fault and then with more, so that simple findings come first.
 *
 * <p>A fixed number of {@link DepthFirstWorker}s share the work in rounds. They learn of each
 * other's states, and hand each other branches, only between rounds. So threads decide how long a
 * round takes, and nothing about what is found.
 *
 * <p>Alike operations are not taken to be interchangeable. Each takes the lowest free key, which is
 * just what decides a stale write. Even ignoring their numbers, which is unsound, spared only 4% of
 * the states of three GETs.
 */
public final class ExhaustiveSearch {
  /** Far beyond what any search could finish. */
  public static final int MOST_FAULTS = 100;

  /** As many cores can be used. With more, too many states would be searched twice in one round. */
  static final int DESCENTS = 64;

  private static final int MOVES_IN_A_ROUND = 512;
  private static final int PART_FOR_AN_ESTIMATE = 100;

  /** What a state costs at worst, while its table doubles. */
  private static final long BYTES_PER_STATE = 48;

  private static final long BYTES_PER_LEVEL = 8_192;

  /**
   * What a search may use. It stops early, and says so, if it runs out of time or memory.
   *
   * @param memory in bytes
   */
  public record Means(int threads, BooleanSupplier outOfTime, long memory) {}

  private final SearchSpace space;
  private final boolean reduced;
  private final Means means;
  private final Progress progress;
  private final Candidates candidates = new Candidates();
  private final List<DepthFirstWorker> descents = new ArrayList<>();
  private Long2IntOpenHashMap visited = new Long2IntOpenHashMap();
  private @Nullable String stopped;

  public ExhaustiveSearch(Scenario scenario, boolean reduced, Means means, Progress progress) {
    space = SearchSpace.of(scenario);
    this.reduced = reduced;
    this.means = means;
    this.progress = progress;
    if (space.chaos().maxFaults() > MOST_FAULTS) {
      throw new BadInput(
          scenario.document().source()
              + ": an exhaustive search needs chaos.max_faults of at most "
              + MOST_FAULTS
              + "; 2 to 4 is usual");
    }
  }

  public Search run() {
    try (Workers workers = new Workers(means.threads())) {
      deepen(false, workers);
      if (drifted() && stopped == null) {
        visited = new Long2IntOpenHashMap();
        deepen(true, workers);
      }
    }
    Coverage coverage = new Coverage();
    Set<String> violations = new TreeSet<>();
    for (DepthFirstWorker descent : descents) {
      coverage.addAll(descent.coverage);
      violations.addAll(descent.violations);
    }
    return new Search(
        true,
        sum(descent -> descent.runs),
        states(),
        sum(descent -> descent.transitions),
        sum(descent -> descent.walk().steps()),
        coverage.operations,
        sum(descent -> descent.walk().cutShort()),
        stopped,
        coverage.list(space.scenario(), true),
        coverage.list(space.scenario(), false),
        coverage.fixes(space),
        candidates.toList(),
        violations);
  }

  /**
   * Whether it is likely to take more than so many transitions. The search with one fault tells how
   * many ways there are to place one, and further faults combine in any order.
   */
  public static boolean isLargerThan(long most, Scenario scenario) {
    SearchSpace space = SearchSpace.of(scenario);
    long allowed = most / PART_FOR_AN_ESTIMATE;
    double none = transitionsUpTo(allowed, space, 0);
    double one = space.chaos().maxFaults() == 0 ? none : transitionsUpTo(allowed, space, 1);
    double estimate = one;
    for (int faults = 2; faults <= space.chaos().maxFaults() && estimate <= most; faults++) {
      estimate *= Math.max(1, one / none / faults);
    }
    return one >= allowed || estimate > most;
  }

  private static long transitionsUpTo(long most, SearchSpace space, int faults) {
    DepthFirstWorker.Pass pass =
        new DepthFirstWorker.Pass(faults, true, false, new Long2IntOpenHashMap());
    DepthFirstWorker descent = new DepthFirstWorker(0, space, pass, new Candidates());
    descent.begin(pass, DepthFirstWorker.Branch.root());
    descent.search((int) most, () -> false);
    return descent.transitions;
  }

  private void deepen(boolean exact, Workers workers) {
    int most = space.chaos().maxFaults();
    for (int faults = Math.min(1, most); faults <= most && mayGoOn(exact); faults++) {
      DepthFirstWorker.Pass pass = new DepthFirstWorker.Pass(faults, reduced, exact, visited);
      descents.forEach(DepthFirstWorker::stop);
      idleDescent(pass).begin(pass, DepthFirstWorker.Branch.root());
      for (List<DepthFirstWorker> busy = busy(); !busy.isEmpty() && mayGoOn(exact); busy = busy()) {
        workers.forEach(busy, descent -> descent.search(MOVES_IN_A_ROUND, means.outOfTime()));
        busy.forEach(this::learnFrom);
        checkMeans(faults);
        shareOut(pass);
      }
    }
  }

  private boolean mayGoOn(boolean exact) {
    return stopped == null && (exact || !drifted());
  }

  private boolean drifted() {
    return descents.stream().anyMatch(DepthFirstWorker::drifted);
  }

  private List<DepthFirstWorker> busy() {
    return descents.stream().filter(descent -> !descent.isIdle()).toList();
  }

  private void learnFrom(DepthFirstWorker descent) {
    for (Long2IntMap.Entry state : Long2IntMaps.fastIterable(descent.fresh)) {
      int before = visited.put(state.getLongKey(), state.getIntValue());
      if (before > state.getIntValue()) {
        visited.put(state.getLongKey(), before);
      }
    }
    descent.fresh.clear();
  }

  /** Each descent that was busy gives at most one branch, so small searches use few. */
  private void shareOut(DepthFirstWorker.Pass pass) {
    List<DepthFirstWorker> busy = busy();
    busy.stream()
        .filter(descent -> descent.firstSpare() >= 0)
        .sorted(Comparator.comparingInt(DepthFirstWorker::firstSpare))
        .limit(DESCENTS - busy.size())
        .toList()
        .forEach(donor -> idleDescent(pass).begin(pass, donor.spare()));
  }

  private DepthFirstWorker idleDescent(DepthFirstWorker.Pass pass) {
    if (descents.stream().noneMatch(DepthFirstWorker::isIdle)) {
      descents.add(new DepthFirstWorker(descents.size(), space, pass, candidates));
    }
    return descents.stream().filter(DepthFirstWorker::isIdle).findFirst().orElseThrow();
  }

  private void checkMeans(int faults) {
    progress.report("States with " + Names.count(faults, "fault"), states(), -1);
    long levels = sum(DepthFirstWorker::depth) + MOVES_IN_A_ROUND;
    boolean full =
        visited.size() * BYTES_PER_STATE
                + levels * (BYTES_PER_LEVEL + 64L * space.scenario().nodes().size())
            > means.memory();
    boolean more = !busy().isEmpty() || faults < space.chaos().maxFaults();
    if (more && (full || means.outOfTime().getAsBoolean())) {
      stopped = (full ? "memory" : "time") + " ran out with " + Names.count(faults, "fault");
    }
  }

  private long states() {
    return visited.size() + sum(descent -> descent.unmerged);
  }

  private long sum(ToLongFunction<DepthFirstWorker> figure) {
    return descents.stream().mapToLong(figure).sum();
  }
}
