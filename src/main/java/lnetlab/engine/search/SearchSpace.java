package lnetlab.engine.search;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.core.address.OpId;
import lnetlab.core.time.Time;
import lnetlab.scenario.Chaos;
import lnetlab.scenario.FaultKind;
import lnetlab.scenario.Scenario;

/**
 * What a search may do to a scenario.
 *
 * @param scenario the scenario without its chaos
 * @param outages by kind, the faults that could begin between any two steps
 * @param horizon the time after which nothing depends on the absolute time
 */
record SearchSpace(
    Scenario scenario,
    Chaos chaos,
    Map<FaultKind, List<Injection.Outage>> outages,
    long horizon,
    long operations) {
  static SearchSpace of(Scenario given) {
    Scenario scenario =
        Scenario.of(
            given.document().edit(root -> root.keySet().removeAll(Set.of("chaos", "expect"))));
    Chaos chaos = given.chaos() != null ? given.chaos() : Chaos.usual(scenario);
    int[] nodes = chaos.nodes().members(scenario.nodes().size());
    Map<FaultKind, List<Injection.Outage>> outages = new EnumMap<>(FaultKind.class);
    for (FaultKind kind : chaos.kinds()) {
      Stream<Injection.Outage> all =
          switch (kind) {
            case POWER_OFF, PAUSE ->
                IntStream.of(nodes)
                    .mapToObj(node -> new Injection.Outage(kind, node, 0, 0, OpId.NONE));
            case FAIL_LOC ->
                IntStream.of(nodes)
                    .boxed()
                    .flatMap(
                        node ->
                            Chaos.failPoints(scenario.plans().get(node).drivers().stream()).stream()
                                .map(
                                    point ->
                                        new Injection.Outage(
                                            kind, node, 0, point.code(), OpId.NONE)));
            case PARTITION -> partitions(scenario, chaos);
            default -> null;
          };
      if (all != null) {
        outages.put(kind, all.toList());
      }
    }
    return new SearchSpace(
        scenario, chaos, outages, horizonOf(scenario, chaos), scenario.ops().total());
  }

  /** Each link that carries operations can be cut both ways, or either one. */
  private static Stream<Injection.Outage> partitions(Scenario scenario, Chaos chaos) {
    return scenario.ops().sources().stream()
        .flatMap(
            source ->
                (source.plan().file() == null
                        ? IntStream.of(source.plan().target())
                        : IntStream.of(source.plan().file().servers()))
                    .mapToObj(
                        target ->
                            List.of(
                                Math.min(source.initiator(), target),
                                Math.max(source.initiator(), target))))
        .distinct()
        .filter(ends -> ends.stream().anyMatch(chaos.nodes()::contains))
        .flatMap(
            ends ->
                Stream.of(
                    cut(ends.get(0), ends.get(1), 0),
                    cut(ends.get(0), ends.get(1), 1),
                    cut(ends.get(1), ends.get(0), 1)));
  }

  private static Injection.Outage cut(int from, int to, int oneWay) {
    return new Injection.Outage(FaultKind.PARTITION, from, to, oneWay, OpId.NONE);
  }

  private static long horizonOf(Scenario scenario, Chaos chaos) {
    if (scenario.faults().stream().anyMatch(fault -> fault.span().every() > 0)) {
      return Time.NEVER;
    }
    return LongStream.concat(
            LongStream.of(scenario.namedTimes().latest()), LongStream.of(chaos.at(), chaos.until()))
        .filter(time -> time != Time.NEVER)
        .max()
        .orElse(0);
  }

  boolean allows(FaultKind kind) {
    return chaos.kinds().contains(kind);
  }

  boolean hasThreads() {
    return scenario.plans().stream().anyMatch(plan -> plan.memory() != null);
  }
}
