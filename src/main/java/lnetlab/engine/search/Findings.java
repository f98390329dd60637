package lnetlab.engine.search;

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
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.check.Violation;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Remedies;
import lnetlab.engine.sim.Sim;
import lnetlab.fault.Fault;
import lnetlab.io.Document;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.result.Result;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.spec.ExpectSpec;
import lnetlab.spec.Forms;
import org.jspecify.annotations.Nullable;

/**
 * Turns a search's candidates into findings: it replays, shrinks, groups and names them. When time
 * runs out, it still reports one schedule of each sort, as small as that has got.
 */
public final class Findings {
  /** A site's schedules are long, so fewer of each sort are shrunk. */
  private static final int MOST_ALIKE_AT_A_SITE = 6;

  /** For so many schedules of one cause, it looks for real means. */
  private static final int MOST_TRIED_FOR_REAL = 3;

  private static final Comparator<TrialRun> BEST =
      Comparator.<TrialRun, Boolean>comparing(
              replay -> replay.main().kind() == ViolationKind.MISDELIVERY)
          .thenComparing(replay -> !RealMeans.hasOnlyRealFaults(replay))
          .thenComparingLong(
              replay -> replay.scenario().ops().total() + replay.scenario().faults().size())
          .thenComparingInt(replay -> replay.file().toYaml().length());

  /** A schedule that is as small as it gets, or as it got in time. */
  private record Shrunk(TrialRun replay, Cause cause, boolean whole) {}

  /** The schedule that stands for a cause, and the same with real commands if that works. */
  private record Chosen(Shrunk shrunk, @Nullable TrialRun commands) {}

  private final SearchSpace space;
  private final int threads;
  private final BooleanSupplier outOfTime;
  private final Progress progress;
  private final AtomicLong replays = new AtomicLong();
  private volatile String task = "";

  public Findings(Scenario scenario, int threads, BooleanSupplier outOfTime, Progress progress) {
    space = SearchSpace.of(scenario);
    this.threads = threads;
    this.outOfTime = outOfTime;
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
                      (time, node, fact) -> {},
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
    return new Findings(scenario, threads, () -> false, progress).in(candidates, List.of());
  }

  /** Also takes violated scenarios that an earlier search found. */
  public List<SearchFinding> in(List<Candidate> candidates, List<ScenarioFile> earlier) {
    // Many come down to the same few faults, and one of those is enough to polish.
    Map<String, TrialRun> distinct = new LinkedHashMap<>();
    Stream.concat(cut(candidates).stream(), earlier.stream().flatMap(file -> replay(file).stream()))
        .forEach(replay -> distinct.putIfAbsent(shapeOf(replay), replay));
    List<Shrunk> all = stage("Finding causes", List.copyOf(distinct.values()), this::polish);
    Map<Cause, List<Shrunk>> byCause = new LinkedHashMap<>();
    Set<Goal> reported = new HashSet<>();
    for (Shrunk each : all.stream().sorted(Comparator.comparing(one -> !one.whole())).toList()) {
      if (reported.add(goalOf(each.replay())) || each.whole()) {
        byCause.computeIfAbsent(each.cause(), unused -> new ArrayList<>()).add(each);
      }
    }
    List<Chosen> chosen =
        stage("Trying real commands", List.copyOf(byCause.values()), this::choose);
    return IntStream.range(0, chosen.size()).mapToObj(i -> finish(chosen.get(i), i + 1)).toList();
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
    return outOfTime.getAsBoolean();
  }

  private List<TrialRun> cut(List<Candidate> candidates) {
    return stage(
        "Shrinking",
        replaysOf(candidates),
        replay -> shrink(replay, goalOf(replay), Shrinker::cut));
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
          for (int i = 0; i < alike.size() && held < most && (held == 0 || !mustStop()); i++) {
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
    return new Shrunk(replay, causeOf(replay), !outOfTime.getAsBoolean());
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

  private Cause causeOf(TrialRun replay) {
    return Cause.of(replay, space.baseline(), outOfTime);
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
    RealMeans means = new RealMeans(same, this::mustStop);
    for (Shrunk each : best) {
      Optional<TrialRun> real = means.withRealFaults(each.replay()).flatMap(goal::shownBy);
      if (real.isEmpty()) {
        continue;
      }
      boolean needsRules = !real.get().file().commands().equals(each.replay().file().commands());
      TrialRun small =
          RealMeans.hasOnlyRealFaults(each.replay())
              ? each.replay()
              : shrink(real.get(), same, this::polished);
      TrialRun commands =
          means
              .withCommands(small)
              .map(run -> new Shrinker(run, same, this::mustStop).polishWithFixedTimes().best())
              .orElse(null);
      return new Chosen(
          needsRules ? first : new Shrunk(small, first.cause(), first.whole()), commands);
    }
    return new Chosen(first, null);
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
    Optional<TrialRun> run = TrialRun.of(space.scenario(), file);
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
        + Symptom.sortOf(replay.main())
        + replay.transitions()
        + replay.scenario().ops().total()
        + faults.sorted().toList();
  }

  private SearchFinding finish(Chosen chosen, int number) {
    TrialRun replay = chosen.shrunk().replay();
    Cause cause = chosen.shrunk().cause();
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
        chosen.shrunk().whole());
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
    Outcome outcome = Sim.run(Scenario.of(Document.parse(name + ".yaml", file.toYaml())));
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
            List.copyOf(result.kinds()),
            ending,
            Map.of(),
            Forms.empty(ExpectSpec.LatencySpec.class),
            null),
        Map.of());
  }
}
