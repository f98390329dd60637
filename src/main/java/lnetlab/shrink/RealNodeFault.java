package lnetlab.shrink;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import lnetlab.core.address.Net;
import lnetlab.core.address.Nid;
import lnetlab.core.time.Time;
import lnetlab.kernel.FailLoc;
import lnetlab.lnd.Drivers;
import lnetlab.scenario.ScenarioFile;
import lnetlab.scenario.fault.FailLocFault;
import lnetlab.scenario.fault.Fault;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.fault.LinkDown;
import lnetlab.scenario.fault.Timing;
import lnetlab.scenario.plan.NodeTable;
import lnetlab.scenario.spec.CommandEntry;
import lnetlab.scenario.spec.When;

/** Something that can be done to a real node, in place of a fault that only the model can make. */
record RealNodeFault(List<Fault> faults, List<CommandEntry> commands) {
  /** With more nodes than this, there is too much to try. */
  private static final int MOST_NODES = 12;

  private static final List<String> DROP_ERRORS =
      List.of("", " -e remote_dropped", " -e local_timeout", " -e network_timeout");

  /** From when until when a fault acts, in whole seconds that take all of that in. */
  private record Window(long from, long until) {
    Timing timing() {
      return until == Time.NEVER
          ? Timing.from(When.at(from))
          : Timing.between(When.at(from), When.at(until));
    }
  }

  /** Whether a real node can be given this very fault. */
  static boolean isReal(Fault fault) {
    return (fault instanceof LinkDown || fault instanceof FailLocFault)
        && fault.timing().every() == null;
  }

  /** What might do the work of one of a run's faults, the plainest first. */
  static List<RealNodeFault> allFor(FaultInfo fault, TrialRun run) {
    NodeTable nodes = run.scenario().nodes();
    long begins = run.timeline().onset(fault.number());
    if (nodes.size() > MOST_NODES || begins == Time.NEVER) {
      return List.of();
    }
    long ends =
        fault.fault().times().keySet().stream()
            .mapToLong(key -> run.namedTimes().timeOf(key.slot().of(fault.number())))
            .filter(time -> time > begins && time != Time.NEVER)
            .max()
            .orElse(Time.NEVER);
    long from = begins - begins % Time.SECOND;
    Window window =
        new Window(from, ends == Time.NEVER ? ends : ends - ends % Time.SECOND + Time.SECOND);
    List<IntFunction<Stream<RealNodeFault>>> ways =
        List.of(
            node -> failLocs(nodes, node, new Window(from, Time.NEVER)),
            node -> failLocs(nodes, node, window),
            node ->
                nodes.nids(node).stream()
                    .filter(nid -> Drivers.of(nid.net()).reportsLinkState())
                    .map(nid -> of(LinkDown.of(nid, window.timing()))),
            node -> DROP_ERRORS.stream().map(error -> dropping(nodes, node, window, error)),
            node -> delaying(nodes, node, window));
    return ways.stream()
        .flatMap(way -> IntStream.range(0, nodes.size()).mapToObj(way).flatMap(each -> each))
        .distinct()
        .toList();
  }

  private static RealNodeFault of(Fault fault) {
    return new RealNodeFault(List.of(fault), List.of());
  }

  private static Stream<RealNodeFault> failLocs(NodeTable nodes, int node, Window window) {
    return nodes.nids(node).stream()
        .flatMap(nid -> Drivers.of(nid.net()).failPoints().stream())
        .flatMap(point -> Stream.of(point.code(), point.code() | FailLoc.ONCE))
        .map("0x%X"::formatted)
        .map(word -> of(new FailLocFault(List.of(nodes.name(node)), word, null, window.timing())));
  }

  private static RealNodeFault dropping(NodeTable nodes, int node, Window window, String error) {
    return rules(nodes, node, "drop", error, window);
  }

  /** Deleting a delay rule lets its messages go, so it stays until they have gone by themselves. */
  private static Stream<RealNodeFault> delaying(NodeTable nodes, int node, Window window) {
    long seconds = (window.until() - window.from()) / Time.SECOND;
    return window.until() == Time.NEVER
        ? Stream.empty()
        : LongStream.of(seconds, seconds + 1, seconds - 1)
            .filter(latency -> latency > 0)
            .mapToObj(
                latency ->
                    rules(
                        nodes,
                        node,
                        "delay",
                        " -l " + latency,
                        new Window(window.from(), window.until() + 2 * Time.SECOND)));
  }

  /** A rule for each pair of nets, of which the shrinker keeps those that matter. */
  private static RealNodeFault rules(
      NodeTable nodes, int node, String kind, String options, Window window) {
    List<Net> nets =
        IntStream.range(0, nodes.size())
            .boxed()
            .flatMap(each -> nodes.nids(each).stream())
            .map(Nid::net)
            .distinct()
            .toList();
    List<String> on = List.of(nodes.name(node));
    List<CommandEntry> commands = new ArrayList<>();
    for (Net from : nets) {
      for (Net to : nets) {
        String line =
            "lctl net_%s_add -s '*@%s' -d '*@%s' -r 1%s".formatted(kind, from, to, options);
        commands.add(new CommandEntry(null, When.at(window.from()), on, line));
      }
    }
    if (window.until() != Time.NEVER) {
      commands.add(
          new CommandEntry(null, When.at(window.until()), on, "lctl net_" + kind + "_del -a"));
    }
    return new RealNodeFault(List.of(), commands);
  }

  void addTo(ScenarioFile.Draft draft) {
    draft.faults.addAll(faults);
    draft.commands.addAll(commands);
  }
}
