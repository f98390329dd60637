package lnetlab.engine.assess;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.NidExpression;
import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.InterfaceId;
import lnetlab.lnet.SitePlan;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.plan.OpTable;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.FabricSpec;
import lnetlab.scenario.spec.NodeSpec;

/**
 * Sorts a site's nodes, interfaces and switches into classes that nothing in the scenario tells
 * apart. It starts from their own settings, and splits each class by the classes of its members'
 * neighbours until none splits.
 */
public final class Likeness {
  private record Tie(int label, int to) {}

  private final Scenario scenario;
  private final NodeTable nodes;

  /** A node's number, an {@link InterfaceId}, or a switch's name. */
  private final Map<Object, Integer> things = new LinkedHashMap<>();

  private final List<List<Tie>> ties = new ArrayList<>();
  private final Map<Object, Integer> labels = new HashMap<>();
  private int[] classes;

  public Likeness(Scenario scenario) {
    this.scenario = scenario;
    nodes = scenario.nodes();
    IntStream.range(0, nodes.size()).forEach(this::describe);
    nodes
        .switches()
        .forEach((name, members) -> members.forEach(member -> tie(name, "switch", member)));
    describeWorkload();
    describeExceptions();
    classes = new int[things.size()];
    for (int count = 1, before = 0; count > before; ) {
      before = count;
      count = split();
    }
  }

  private int indexOf(Object thing) {
    return things.computeIfAbsent(
        thing,
        unused -> {
          ties.add(new ArrayList<>());
          return ties.size() - 1;
        });
  }

  private int labelOf(Object label) {
    return labels.computeIfAbsent(label, unused -> labels.size());
  }

  private void mark(Object thing, Object label) {
    int own = indexOf(thing);
    ties.get(own).add(new Tie(2 * labelOf(label), own));
  }

  private void tie(Object from, Object label, Object to) {
    int one = indexOf(from);
    int other = indexOf(to);
    ties.get(one).add(new Tie(2 * labelOf(label), other));
    ties.get(other).add(new Tie(2 * labelOf(label) + 1, one));
  }

  private void describe(int node) {
    NodeSpec spec = nodes.spec(node);
    mark(
        node,
        Arrays.asList(
            nodes.isSite(node),
            nodes.isRouter(node),
            spec.driver(),
            spec.lnet(),
            spec.nets(),
            spec.endpoints(),
            spec.buffers()));
    nodes
        .interfacesOf(node)
        .forEach(id -> tie(node, List.of(id.index() == 0, nodes.directory().nidOf(id).net()), id));
    for (SitePlan.Route route :
        nodes.isSite(node)
            ? requireNonNull(scenario.plans().get(node).site()).routes()
            : List.<SitePlan.Route>of()) {
      InterfaceId gateway = nodes.directory().find(route.gateway());
      tie(node, List.of(route.net(), route.hops(), route.priority()), gateway);
    }
  }

  private void describeWorkload() {
    for (OpTable.Source source : scenario.ops().sources()) {
      StreamPlan plan = source.plan();
      tie(
          source.initiator(),
          List.of(
              plan.kind(),
              plan.count(),
              plan.lasting(),
              plan.every(),
              plan.concurrency(),
              plan.maxSize(),
              plan.addressing().ack(),
              plan.file() != null && plan.file().buffered()),
          plan.target());
      Stream.of(plan.addressing().to(), plan.addressing().source())
          .filter(Objects::nonNull)
          .forEach(nid -> tie(source.initiator(), "named", nodes.directory().find(nid)));
    }
    scenario.ops().sources().stream()
        .map(source -> scenario.ops().serversOf(source.plan()))
        .distinct()
        .forEach(
            servers ->
                servers.stream()
                    .skip(1)
                    .forEach(partner -> tie(servers.get(0), "partner", partner)));
    markAll(scenario.file().files().mds(), "mds");
  }

  private void describeExceptions() {
    for (FabricSpec.LinkSpec link : scenario.file().fabric().links()) {
      markAll(link.from(), List.of("from", link));
      markAll(link.to(), List.of("to", link));
    }
    for (CommandEntry command : scenario.file().commands()) {
      // Each node adds its own peers, and is no different for that.
      if (!command.run().matches("lnetctl peer add .*|.* (show|get_param)\\b.*")) {
        markAll(command.node(), Arrays.asList(command.run(), command.at(), command.input()));
        Stream.of(command.run().split("[\\s='\"]+"))
            .filter(word -> word.contains("@"))
            .forEach(word -> markMatching(word, command.run()));
      }
    }
  }

  private void markAll(List<String> names, Object label) {
    names.forEach(
        name ->
            IntStream.of(nodes.named(name).members(nodes.size()))
                .forEach(node -> mark(node, label)));
  }

  private void markMatching(String word, String command) {
    List<NidExpression> patterns =
        Stream.of(word.split("(?<=@\\w{1,11}),")).flatMap(Likeness::patternOf).toList();
    IntStream.range(0, nodes.size())
        .boxed()
        .flatMap(nodes::interfacesOf)
        .filter(
            id ->
                patterns.stream().anyMatch(pattern -> pattern.matches(nodes.directory().nidOf(id))))
        .forEach(id -> mark(id, List.of(word, command)));
  }

  private static Stream<NidExpression> patternOf(String word) {
    try {
      return Stream.of(NidExpression.parse(word));
    } catch (IllegalArgumentException noNid) {
      return Stream.empty();
    }
  }

  /** Gives how many classes there then are. */
  private int split() {
    Map<List<Long>, Integer> seen = new HashMap<>();
    int[] old = classes;
    classes =
        IntStream.range(0, old.length)
            .map(
                thing ->
                    seen.computeIfAbsent(
                        LongStream.concat(
                                LongStream.of(old[thing]),
                                ties.get(thing).stream()
                                    .mapToLong(tie -> (long) tie.label << 32 | old[tie.to])
                                    .sorted())
                            .boxed()
                            .toList(),
                        unused -> seen.size()))
            .toArray();
    return seen.size();
  }

  private <T> List<List<T>> sort(Stream<T> members) {
    return List.copyOf(
        members
            .collect(
                Collectors.groupingBy(
                    member -> classes[requireNonNull(things.get(member))],
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values());
  }

  public List<List<Integer>> nodes() {
    return sort(IntStream.range(0, nodes.size()).boxed());
  }

  List<List<InterfaceId>> links() {
    return sort(IntStream.range(0, nodes.size()).boxed().flatMap(nodes::interfacesOf));
  }

  List<List<String>> switches() {
    return sort(nodes.switches().keySet().stream());
  }
}
