package lnetlab.engine.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.sim.Remedies;
import lnetlab.engine.sim.Sim;
import lnetlab.fault.Fault;
import lnetlab.io.Document;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.lnd.Fix;
import lnetlab.result.ViolationKind;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.ScenarioFile;
import lnetlab.spec.ExpectSpec;

/** Turns a search's candidates into findings: it replays, shrinks, groups and names them. */
public final class Findings {
  private static final Comparator<TrialRun> SMALLEST =
      Comparator.<TrialRun, Boolean>comparing(
              replay -> replay.main().kind() == ViolationKind.MISDELIVERY)
          .thenComparingLong(
              replay -> replay.scenario().ops().total() + replay.scenario().faults().size())
          .thenComparingInt(replay -> replay.file().toYaml().length());

  private record Cause(ViolationKind kind, List<String> transitions, List<List<Fix>> fixes) {}

  private record Shrunk(TrialRun replay, Cause cause) {}

  private Findings() {}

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
    return of(scenario, candidates, List.of(), threads, progress);
  }

  /** Also takes violated scenarios that an earlier search found. */
  public static List<SearchFinding> of(
      Scenario scenario,
      List<Candidate> candidates,
      List<ScenarioFile> earlier,
      int threads,
      Progress progress) {
    SearchSpace space = SearchSpace.of(scenario);
    AtomicInteger done = new AtomicInteger();
    List<Shrinker> cut =
        Workers.map(
            candidates,
            threads,
            candidate -> {
              progress.report("Shrinking", done.getAndIncrement(), candidates.size());
              return new Shrinker(replay(space, candidate)).cut();
            });
    // Many come down to the same few faults, and one of those is enough to polish.
    Map<String, Shrinker> distinct = new LinkedHashMap<>();
    cut.forEach(shrinker -> distinct.putIfAbsent(shapeOf(shrinker.best()), shrinker));
    earlier.stream()
        .flatMap(file -> TrialRun.of(space.scenario(), file).stream())
        .forEach(replay -> distinct.putIfAbsent(shapeOf(replay), new Shrinker(replay)));
    done.set(0);
    List<Shrunk> shrunk =
        Workers.map(
            List.copyOf(distinct.values()),
            threads,
            shrinker -> {
              progress.report("Finding causes", done.getAndIncrement(), distinct.size());
              return withCause(shrinker.polish().best());
            });
    Map<Cause, List<TrialRun>> byCause =
        shrunk.stream()
            .collect(
                Collectors.groupingBy(
                    Shrunk::cause,
                    LinkedHashMap::new,
                    Collectors.mapping(Shrunk::replay, Collectors.toList())));
    List<SearchFinding> findings = new ArrayList<>();
    byCause.forEach(
        (cause, replays) ->
            findings.add(
                finish(
                    Collections.min(replays, SMALLEST),
                    cause,
                    findings.size() + 1,
                    replays.size())));
    return findings;
  }

  private static TrialRun replay(SearchSpace space, Candidate candidate) {
    ScenarioFile written = ScheduleWriter.of(space, candidate);
    return TrialRun.of(space.scenario(), written)
        .filter(replay -> !replay.violations().isEmpty())
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "the search found a "
                        + candidate.signature()
                        + " that this does not replay:\n"
                        + written.toYaml()));
  }

  private static String shapeOf(TrialRun replay) {
    Stream<String> faults = replay.file().faults().stream().map(Fault::shape);
    return replay.main().kind()
        + " "
        + replay.transitions()
        + replay.scenario().ops().total()
        + faults.sorted().toList();
  }

  private static Shrunk withCause(TrialRun replay) {
    ViolationKind kind = replay.main().kind();
    // Whether a misdelivery carries data is chance, not cause.
    return new Shrunk(
        replay,
        new Cause(
            kind == ViolationKind.MISDELIVERY ? ViolationKind.CORRUPTION : kind,
            replay.transitions(),
            kind.isAboutMemory()
                ? List.of()
                : Remedies.find(Sim.run(replay.scenario()), Progress.NONE).minimal()));
  }

  /** Replays the very text that will be saved. */
  private static SearchFinding finish(TrialRun replay, Cause cause, int number, int schedules) {
    ViolationKind kind = replay.main().kind();
    String name = number + "-" + Names.of(kind);
    ScenarioFile file =
        replay
            .file()
            .edit(
                draft -> {
                  draft.version = ScenarioFile.FORMAT;
                  draft.name = name;
                  draft.description =
                      "Found in " + replay.scenario().name() + ": " + replay.main().message() + ".";
                  draft.expect = ExpectSpec.violation(kind);
                });
    Outcome outcome = Sim.run(Scenario.of(Document.parse(name + ".yaml", file.toYaml())));
    if (!outcome.unmet().isEmpty()) {
      throw new IllegalStateException(
          "a shrunk finding does not replay:\n" + outcome.scenario().document().toYaml());
    }
    return new SearchFinding(
        kind,
        replay.main().message(),
        cause.transitions(),
        Remedies.apply(outcome) ? Remedies.find(outcome, Progress.NONE) : null,
        outcome,
        schedules);
  }
}
