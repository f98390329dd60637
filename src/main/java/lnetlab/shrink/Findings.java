package lnetlab.shrink;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.search.Baseline;
import lnetlab.engine.search.Candidate;
import lnetlab.engine.search.Decider;
import lnetlab.engine.search.FailureWords;
import lnetlab.engine.search.ScheduleWriter;
import lnetlab.engine.search.SearchSpace;
import lnetlab.engine.search.Walk;
import lnetlab.engine.search.Workers;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.spec.ExpectSpec;
import lnetlab.scenario.spec.Forms;
import lnetlab.scenario.yaml.Document;
import lnetlab.whatif.Remedies;
import org.jspecify.annotations.Nullable;

/**
 * Turns a search's candidates into findings: it replays, shrinks, groups and names them. Where time
 * is short, it keeps to one schedule of each sort, and reports that as small as it has got.
 */
public final class Findings {
  /** A site's schedules are long, so fewer of each sort are shrunk. */
  private static final int MOST_ALIKE_AT_A_SITE = 6;

  /** For so many schedules of one cause, it looks for real means. */
  private static final int MOST_TRIED_FOR_REAL = 3;

  /** Once these parts of the time are gone, it cuts or polishes only one schedule of each sort. */
  private static final double CUTTING_SHARE = 0.3;

  private static final double POLISHING_SHARE = 0.6;

  private static final Comparator<TrialRun> BEST =
      Comparator.<TrialRun, Boolean>comparing(
              replay -> replay.main().kind() == ViolationKind.MISDELIVERY)
          .thenComparing(replay -> !RealNodeRecipe.hasOnlyRealFaults(replay))
          .thenComparingLong(
              replay -> replay.scenario().ops().total() + replay.scenario().faults().size())
          .thenComparingInt(replay -> replay.file().toYaml().length());

  /** The findings, and how many schedules there was no time to look at. */
  public record Found(List<SearchFinding> findings, int leftOut) {}

  /** What can be told of a schedule's cause before any fix has been tried. */
  private record Sort(Goal goal, List<String> transitions) {}

  /** A schedule that is as small as it gets, or as it got in time. */
  private record Shrunk(TrialRun replay, FindingKey cause, boolean whole) {}

  /** The schedule that stands for a cause, and the same with real commands if that works. */
  private record Chosen(Shrunk shrunk, @Nullable TrialRun commands, boolean inTime) {}

  private final SearchSpace space;
  private final int threads;
  private final DoubleSupplier timeUsed;
  private final Progress progress;
  private final AtomicLong replays = new AtomicLong();
  private final AtomicInteger leftOut = new AtomicInteger();
  private volatile String task = "";

  /** It is told what part of its time is gone, from 0 to 1. */
  public Findings(Scenario scenario, int threads, DoubleSupplier timeUsed, Progress progress) {
    space = SearchSpace.of(scenario);
    this.threads = threads;
    this.timeUsed = timeUsed;
    this.progress = progress;
  }

  /** Whether these schedules still lead where they did. Those of another release may not. */
  public static boolean canReplay(Scenario scenario, List<Candidate> candidates) {
    SearchSpace space = SearchSpace.of(scenario);
    return candidates.stream()
        .allMatch(
            candidate -> {
              Walk walk =
                  new Walk(
                      space,
                      Decider.replaying(candidate.answers()),
                      (time, node, fact, type) -> {},
                      false);
              walk.limitFaults(candidate.budget());
              boolean going = true;
              while (going && walk.violation() == null) {
                going = walk.move();
              }
              return walk.violation() != null
                  && walk.candidate(0, new int[0]).signature().equals(candidate.signature());
            });
  }

  public static List<SearchFinding> of(
      Scenario scenario, List<Candidate> candidates, int threads, Progress progress) {
    return new Findings(scenario, threads, () -> 0, progress).in(candidates, List.of()).findings();
  }

  /** Also takes violated scenarios that an earlier search found. */
  public Found in(List<Candidate> candidates, List<ScenarioFile> earlier) {
    List<TrialRun> cut =
        whileThereIsTime(
            "Shrinking",
            replaysOf(candidates),
            CUTTING_SHARE,
            replay -> shrink(replay, goalOf(replay), Shrinker::cut));
    // Many come down to the same few faults, and one of those is enough to polish.
    Map<String, TrialRun> distinct = new LinkedHashMap<>();
    Stream.concat(cut.stream(), earlier.stream().flatMap(file -> replay(file).stream()))
        .forEach(replay -> distinct.putIfAbsent(shapeOf(replay), replay));
    List<Shrunk> all =
        whileThereIsTime(
            "Finding causes", List.copyOf(distinct.values()), POLISHING_SHARE, this::polish);
    Map<FindingKey, List<Shrunk>> byCause = new LinkedHashMap<>();
    Set<Sort> reported = new HashSet<>();
    for (Shrunk each : all.stream().sorted(Comparator.comparing(one -> !one.whole())).toList()) {
      if (reported.add(sortOf(each.replay())) || each.whole()) {
        byCause.computeIfAbsent(each.cause(), unused -> new ArrayList<>()).add(each);
      } else {
        leftOut.incrementAndGet();
      }
    }
    List<Chosen> chosen =
        stage("Trying real commands", List.copyOf(byCause.values()), this::choose);
    return new Found(
        IntStream.range(0, chosen.size()).mapToObj(i -> finish(chosen.get(i), i + 1)).toList(),
        leftOut.get());
  }

  /** The first schedule of each sort always has its turn. */
  private <R> List<R> whileThereIsTime(
      String name, List<TrialRun> replays, double share, Function<TrialRun, R> job) {
    Set<Sort> seen = new HashSet<>();
    List<Supplier<Optional<R>>> turns = new ArrayList<>();
    for (TrialRun replay : replays) {
      boolean first = seen.add(sortOf(replay));
      turns.add(
          () ->
              first || timeUsed.getAsDouble() < share
                  ? Optional.of(job.apply(replay))
                  : Optional.empty());
    }
    List<R> done = stage(name, turns, Supplier::get).stream().flatMap(Optional::stream).toList();
    leftOut.addAndGet(replays.size() - done.size());
    return done;
  }

  private Sort sortOf(TrialRun replay) {
    return new Sort(goalOf(replay), replay.transitions());
  }

  private boolean isOutOfTime() {
    return timeUsed.getAsDouble() >= 1;
  }

  private <T, R> List<R> stage(String name, List<T> inputs, Function<T, R> job) {
    AtomicInteger begun = new AtomicInteger();
    return Workers.map(
        inputs,
        threads,
        input -> {
          task = name + " " + begun.incrementAndGet() + "/" + inputs.size() + ", replays";
          progress.report(task, replays.get(), -1);
          return job.apply(input);
        });
  }

  /** Is asked before each replay. */
  private boolean mustStop() {
    progress.report(task, replays.incrementAndGet(), -1);
    return isOutOfTime();
  }

  /** The simplest schedules of each sort that hold up, in the order of the candidates. */
  private List<TrialRun> replaysOf(List<Candidate> candidates) {
    int most = space.scenario().hasSites() ? MOST_ALIKE_AT_A_SITE : Integer.MAX_VALUE;
    Map<Candidate, TrialRun> kept = new ConcurrentHashMap<>();
    stage(
        "Replaying",
        List.copyOf(
            candidates.stream().collect(Collectors.groupingBy(Candidate::signature)).values()),
        alike -> {
          int held = 0;
          for (int i = 0; i < alike.size() && held < most; i++) {
            if (held > 0 && timeUsed.getAsDouble() >= CUTTING_SHARE) {
              leftOut.addAndGet(Math.min(alike.size() - i, most - held));
              break;
            }
            Optional<TrialRun> replay = replay(alike.get(i));
            if (replay.isPresent()) {
              kept.put(alike.get(i), replay.get());
              held++;
            }
          }
          return held;
        });
    return candidates.stream().map(kept::get).filter(Objects::nonNull).toList();
  }

  private Shrunk polish(TrialRun cut) {
    TrialRun replay = shrink(cut, goalOf(cut), this::polished);
    return new Shrunk(replay, causeOf(replay), !isOutOfTime());
  }

  /** A trigger could come at another time on the baseline. */
  private Shrinker polished(Shrinker shrinker) {
    return space.baseline() == null ? shrinker.polish() : shrinker.polishWithFixedTimes();
  }

  private TrialRun shrink(TrialRun from, Predicate<TrialRun> wanted, UnaryOperator<Shrinker> how) {
    TrialRun best = how.apply(new Shrinker(from, wanted, this::mustStop)).best();
    return best.file().equals(from.file()) ? from : goalOf(from).shownBy(best).orElseThrow();
  }

  private Goal goalOf(TrialRun replay) {
    return Goal.of(replay.main(), space.baseline());
  }

  private FindingKey causeOf(TrialRun replay) {
    return FindingKey.of(replay, space.baseline(), this::isOutOfTime);
  }

  /** Prefers a schedule whose faults a real node can be given. */
  private Chosen choose(List<Shrunk> alike) {
    List<Shrunk> best =
        alike.stream()
            .sorted(Comparator.comparing(Shrunk::replay, BEST))
            .limit(MOST_TRIED_FOR_REAL)
            .toList();
    Shrunk first = best.get(0);
    Goal goal = goalOf(first.replay());
    Predicate<TrialRun> same =
        run ->
            goal.shownBy(run)
                .filter(shown -> shown.transitions().equals(first.cause().transitions()))
                .filter(shown -> causeOf(shown).equals(first.cause()))
                .isPresent();
    RealNodeRecipe means = new RealNodeRecipe(same, this::mustStop);
    for (Shrunk each : best) {
      Optional<TrialRun> real = means.withRealFaults(each.replay()).flatMap(goal::shownBy);
      if (real.isEmpty()) {
        continue;
      }
      boolean needsRules = !real.get().file().commands().equals(each.replay().file().commands());
      TrialRun small =
          RealNodeRecipe.hasOnlyRealFaults(each.replay())
              ? each.replay()
              : shrink(real.get(), same, this::polished);
      TrialRun commands =
          means
              .withCommands(small)
              .map(run -> new Shrinker(run, same, this::mustStop).polishWithFixedTimes().best())
              .map(means::fromScratch)
              .orElse(null);
      return new Chosen(
          needsRules ? first : new Shrunk(small, first.cause(), first.whole()),
          commands,
          !isOutOfTime());
    }
    return new Chosen(first, null, !isOutOfTime());
  }

  /** It is empty for a regression that turns out to be luck. */
  private Optional<TrialRun> replay(Candidate candidate) {
    ScenarioFile written = ScheduleWriter.of(space, candidate);
    Optional<TrialRun> replay = replay(written);
    if (replay.isEmpty() && space.baseline() == null) {
      throw new IllegalStateException(
          "the search found a "
              + candidate.signature()
              + " that this does not replay:\n"
              + written.toYaml());
    }
    return replay;
  }

  private Optional<TrialRun> replay(ScenarioFile file) {
    Baseline baseline = space.baseline();
    Optional<TrialRun> run = TrialRun.of(space.scenario(), file, 2 * space.mostSteps().get());
    return baseline == null
        ? run.filter(each -> !each.violations().isEmpty())
        : run.flatMap(
            each ->
                Optional.ofNullable(baseline.provenIn(each.scenario(), any -> true))
                    .map(each::showing));
  }

  private static String shapeOf(TrialRun replay) {
    Stream<String> faults = replay.file().faults().stream().map(Fault::shape);
    return replay.main().kind()
        + FailureWords.sortOf(replay.main())
        + replay.transitions()
        + replay.scenario().ops().total()
        + faults.sorted().toList();
  }

  private SearchFinding finish(Chosen chosen, int number) {
    TrialRun replay = chosen.shrunk().replay();
    FindingKey cause = chosen.shrunk().cause();
    Violation main = replay.main();
    String name = number + "-" + Names.of(main.kind());
    Outcome outcome = saved(replay, name);
    boolean remediable =
        space.baseline() == null && chosen.shrunk().whole() && Remedies.apply(outcome);
    TrialRun commands = chosen.commands();
    return new SearchFinding(
        main,
        cause.transitions(),
        cause.fixes(),
        cause.culprits(),
        remediable ? Remedies.find(outcome, Progress.NONE) : null,
        outcome,
        commands == null
            ? null
            : saved(goalOf(replay).shownBy(commands).orElseThrow(), name + "-commands").scenario(),
        chosen.inTime());
  }

  /** Replays the very text that will be saved. */
  private Outcome saved(TrialRun replay, String name) {
    Violation main = replay.main();
    ScenarioFile file =
        replay
            .file()
            .edit(
                draft -> {
                  draft.version = ScenarioFile.FORMAT;
                  draft.name = name;
                  draft.description =
                      "Found in " + replay.scenario().name() + ": " + main.message() + ".";
                  draft.expect =
                      main.kind() == ViolationKind.REGRESSION
                          ? expectationOfRegression(replay)
                          : ExpectSpec.violation(main.kind());
                });
    Outcome outcome =
        Sim.run(Scenario.of(Document.parse(name + ".yaml", space.scenario().toYaml(file))));
    if (!outcome.unmet().isEmpty()) {
      throw new IllegalStateException(
          "a shrunk finding does not replay:\n" + outcome.scenario().document().toYaml());
    }
    return outcome;
  }

  private static ExpectSpec expectationOfRegression(TrialRun replay) {
    Result result = Sim.run(replay.scenario()).result();
    String victim = replay.scenario().ops().name(replay.main().op());
    Map<String, ExpectSpec.EndingSpec> ending = new HashMap<>();
    for (Result.Operation op : result.operations()) {
      if (op.id().equals(victim)) {
        ending.put(
            victim,
            new ExpectSpec.EndingSpec(Objects.toString(op.status(), "none"), op.data(), null));
      }
    }
    return new ExpectSpec(
        new ExpectSpec.OutcomeSpec(
            result.verdict(),
            null,
            List.copyOf(result.kinds()),
            ending,
            Map.of(),
            Forms.empty(ExpectSpec.LatencySpec.class),
            null),
        Map.of());
  }
}
