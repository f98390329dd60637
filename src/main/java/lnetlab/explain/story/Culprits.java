package lnetlab.explain.story;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import lnetlab.app.workload.OpFact;
import lnetlab.core.address.OpId;
import lnetlab.core.history.Fact;
import lnetlab.core.history.FaultFired;
import lnetlab.core.history.History;
import lnetlab.engine.run.Outcome;
import lnetlab.explain.Blame;
import lnetlab.explain.Episode;
import lnetlab.explain.FaultTimeline;
import lnetlab.explain.OperationPaths;
import lnetlab.host.RunFact;
import lnetlab.result.Result;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.Edges;
import lnetlab.scenario.fault.FaultInfo;

/** Picks, from all the faults of a run, those that have a part in a story. */
final class Culprits implements History {
  private static final int MOST_TOLD = 8;

  /** So many of the last faults are told where no operation shows which ones matter. */
  private static final int MOST_BYSTANDERS = 2;

  private record Life(long from, long until) {}

  private record Strike(int fault, OpId op) {}

  private final Scenario scenario;
  private final StorySubject cast;
  private final boolean violated;
  private final OperationPaths ways;
  private final Map<OpId, Life> lives = new HashMap<>();
  private final FaultTimeline lasting = new FaultTimeline();
  private final Map<Strike, Story.Line> strikes = new LinkedHashMap<>();
  private final List<Result.FaultRun> runs;
  private final List<Episode> known;

  Culprits(Outcome outcome, StorySubject cast) {
    this.cast = cast;
    scenario = outcome.scenario();
    violated = !outcome.result().isSafe();
    runs = outcome.result().faults();
    known = outcome.setbacks().episodes();
    ways = new OperationPaths(scenario);
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (fact instanceof OpFact.OpStarted started && cast.operations().contains(started.op())) {
      lives.put(started.op(), new Life(time, cast.climax()));
    } else if (fact instanceof OpFact.OpEnded ended && !violated) {
      // What leads to a violation can come after its operations have ended.
      lives.computeIfPresent(ended.op(), (op, life) -> new Life(life.from(), time));
    } else if (fact instanceof RunFact.FaultChanged edge && hasAPart(time, edge)) {
      lasting.add(time, node, edge);
    } else if (fact instanceof FaultFired fired && time <= cast.climax()) {
      onFired(time, node, fired);
    }
  }

  private boolean hasAPart(long time, RunFact.FaultChanged edge) {
    return (time <= cast.climax() || !edge.active())
        && runs.get(edge.fault()).fired()
        && Blame.lasts(scenario.faults().get(edge.fault()));
  }

  /** What strikes the cast's own packets and threads is told by the facts of those. */
  private void onFired(long time, int node, FaultFired fired) {
    FaultInfo fault = scenario.faults().get(fired.fault());
    boolean own = cast.operations().contains(fired.op());
    boolean told =
        own
            ? fault.edges() != Edges.NONE
            : isBlamed(fired.fault(), time)
                || (fired.op().isNone()
                    && fault.edges() != Edges.NONE
                    && overlap(new Episode(fired.fault(), time, time)) >= 0);
    if (told && !Blame.lasts(fault) && strikes.size() < MOST_TOLD) {
      String whom = own ? " " + scenario.ops().name(fired.op()) : "";
      strikes.putIfAbsent(
          new Strike(fired.fault(), fired.op()),
          new Story.Line(time, node, "the " + fault.summary() + " strikes" + whom));
    }
  }

  private boolean isBlamed(int fault, long from) {
    return cast.blamed().stream().anyMatch(each -> each.fault() == fault && each.from() == from);
  }

  /** How long the fault lay on the way of an operation that was under way, or below zero. */
  private long overlap(Episode episode) {
    FaultInfo fault = scenario.faults().get(episode.fault());
    return lives.entrySet().stream()
        .filter(life -> ways.reaches(fault, life.getKey()))
        .mapToLong(life -> episode.overlap(life.getValue().from(), life.getValue().until()))
        .max()
        .orElse(Long.MIN_VALUE);
  }

  /** The faults that last, in order: those that were blamed, and those that lay in the way. */
  List<Episode> episodes() {
    List<Episode> all = new ArrayList<>(lasting.ended());
    lasting.inForce().forEach(begun -> all.add(withItsEnd(begun)));
    Stream<Episode> bystanders =
        all.stream()
            .sorted(
                Comparator.comparing((Episode each) -> isBlamed(each.fault(), each.from()))
                    .thenComparingLong(Episode::from)
                    .reversed())
            .limit(lives.isEmpty() || cast.aboutNodes() ? MOST_BYSTANDERS : 0);
    return Stream.concat(bystanders, lives.isEmpty() ? Stream.empty() : inTheWay(all))
        .distinct()
        .limit(MOST_TOLD)
        .sorted(Comparator.comparingLong(Episode::from))
        .toList();
  }

  private Stream<Episode> inTheWay(List<Episode> all) {
    ToLongFunction<Episode> weight =
        episode -> isBlamed(episode.fault(), episode.from()) ? Long.MAX_VALUE : overlap(episode);
    List<Episode> ranked =
        all.stream()
            .filter(episode -> weight.applyAsLong(episode) > Long.MIN_VALUE)
            .sorted(Comparator.comparingLong(weight).reversed())
            .toList();
    long near = ranked.stream().filter(episode -> weight.applyAsLong(episode) >= 0).count();
    // With none in the way, the last one before may have left something behind.
    return ranked.stream().limit(near == 0 && cast.blamed().isEmpty() ? 1 : near);
  }

  /** When the fault let go is part of a failure's story, however long after that it came. */
  private Episode withItsEnd(Episode begun) {
    return known.stream()
        .filter(each -> !violated && each.fault() == begun.fault() && each.from() == begun.from())
        .findFirst()
        .orElse(begun);
  }

  /** The strikes that no other fact tells of. */
  List<Story.Line> strikes() {
    return List.copyOf(strikes.values());
  }
}
