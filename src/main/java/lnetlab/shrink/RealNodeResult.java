package lnetlab.shrink;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.Answer;
import lnetlab.app.lnetctl.CommandFact;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.check.Violation;
import lnetlab.core.time.Time;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.When;
import org.jspecify.annotations.Nullable;

/**
 * A command that tells a broken node from a sound one, with what the model prints for each.
 *
 * @param at when to run it, or {@link Time#NEVER} if it is one of the traffic's pings
 */
public record RealNodeResult(int node, long at, String line, String sound, String broken) {
  /** The keys that hold a state. Counters differ after any fault. */
  private static final String STATE =
      "nid:|gateway:|status:|state:|health value:|available_tx_credits:";

  /** Half way between two router checks, and long enough for all that recovers. */
  private static final long FIRST_LOOK = 330 * Time.SECOND;

  /** What has changed by then was only slow, and tells nothing. */
  private static final long SECOND_LOOK = 1530 * Time.SECOND;

  private record Probe(int node, String line) {}

  /** A sound node is one on the baseline or, with none, one that met no fault. */
  public static Optional<RealNodeResult> of(
      Scenario real, Violation violation, @Nullable Overrides baseline) {
    return baseline == null ? lastingState(real, violation.node()) : failedPing(real, baseline);
  }

  private static Optional<RealNodeResult> failedPing(Scenario real, Overrides baseline) {
    List<OpTable.Source> pings =
        real.ops().sources().stream().filter(RealNodeResult::isSinglePing).toList();
    if (pings.size() < real.ops().sources().size()) {
      return Optional.empty();
    }
    List<CommandEntry> lines =
        pings.stream()
            .map(
                ping ->
                    command(
                        real,
                        new Probe(ping.initiator(), lineOf(ping, real)),
                        real.namedTimes().timeOf(ping.plan().at())))
            .toList();
    Scenario byHand =
        real.edit(
            draft -> {
              draft.expect = null;
              draft.workload.clear();
            });
    List<Answer> broken = answers(byHand, lines);
    List<Answer> sound = answers(byHand.with(baseline), lines);
    return IntStream.range(0, Math.min(broken.size(), sound.size()))
        .filter(i -> sound.get(i).exit() == 0 && broken.get(i).exit() != 0)
        .mapToObj(
            i ->
                new RealNodeResult(
                    pings.get(i).initiator(),
                    real.namedTimes().timeOf(pings.get(i).plan().at()),
                    lines.get(i).run(),
                    sound.get(i).text(),
                    broken.get(i).text()))
        .findFirst();
  }

  public static boolean isSinglePing(OpTable.Source source) {
    return source.plan().kind() == OpKind.PING && source.plan().count() == 1;
  }

  public static String lineOf(OpTable.Source ping, Scenario real) {
    StreamPlan.Addressing addressing = ping.plan().addressing();
    return "lnetctl ping "
        + (addressing.source() == null ? "" : "--source " + addressing.source() + " ")
        + requireNonNullElse(addressing.to(), real.nodes().nid(ping.plan().target()));
  }

  private static Optional<RealNodeResult> lastingState(Scenario real, int suspect) {
    long last = real.namedTimes().latest() / Time.SECOND * Time.SECOND;
    List<Probe> probes =
        IntStream.range(0, real.nodes().size())
            .boxed()
            .sorted(Comparator.comparing(node -> node != suspect))
            .flatMap(node -> probesOn(node, real.nodes()))
            .toList();
    List<CommandEntry> lines =
        LongStream.of(FIRST_LOOK, SECOND_LOOK)
            .boxed()
            .flatMap(wait -> probes.stream().map(probe -> command(real, probe, last + wait)))
            .toList();
    List<Answer> broken = answers(real, lines);
    List<Answer> sound =
        answers(
            real.edit(
                draft -> {
                  draft.faults.clear();
                  draft.commands.removeIf(
                      each -> each.run().matches("lctl (net_|set_param).*|lnetctl fault .*"));
                }),
            lines);
    if (broken.size() < lines.size() || sound.size() < lines.size()) {
      return Optional.empty();
    }
    return IntStream.range(0, probes.size())
        .filter(i -> stateIn(broken.get(i)).equals(stateIn(broken.get(i + probes.size()))))
        .mapToObj(
            i ->
                new RealNodeResult(
                    probes.get(i).node(),
                    last + FIRST_LOOK,
                    probes.get(i).line() + " | grep -E '" + STATE + "'",
                    stateIn(sound.get(i)),
                    stateIn(broken.get(i))))
        .filter(result -> !result.sound.isEmpty() && !result.sound.equals(result.broken))
        .findFirst();
  }

  private static Stream<Probe> probesOn(int node, NodeTable nodes) {
    return Stream.concat(
            IntStream.range(0, nodes.size())
                .filter(other -> other != node)
                .mapToObj(other -> "lnetctl peer show -v 2 --nid " + nodes.nid(other)),
            Stream.of("lnetctl route show -v", "lnetctl net show -v 2"))
        .filter(unused -> nodes.isSite(node))
        .map(line -> new Probe(node, line));
  }

  private static String stateIn(Answer answer) {
    return answer
        .text()
        .lines()
        .filter(Pattern.compile(STATE).asPredicate())
        .collect(Collectors.joining("\n"));
  }

  private static CommandEntry command(Scenario real, Probe probe, long at) {
    return new CommandEntry(
        null, When.at(at), List.of(real.nodes().name(probe.node())), probe.line());
  }

  /** What these further commands print, as far as they end. */
  private static List<Answer> answers(Scenario scenario, List<CommandEntry> lines) {
    int first = scenario.commands().size();
    Map<Integer, Answer> ended = new HashMap<>();
    Sim.run(
        scenario.edit(draft -> draft.commands.addAll(lines)),
        List.of(
            (time, node, fact) -> {
              if (fact instanceof CommandFact.CommandEnded end) {
                ended.put(end.command() - first, end.answer());
              }
            }),
        Progress.NONE);
    return IntStream.range(0, lines.size())
        .takeWhile(ended::containsKey)
        .mapToObj(ended::get)
        .toList();
  }
}
