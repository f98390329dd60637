package lnetlab.output;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.app.lnetctl.CommandLine;
import lnetlab.app.lnetctl.Devices;
import lnetlab.app.workload.OpKind;
import lnetlab.app.workload.StreamPlan;
import lnetlab.check.Violation;
import lnetlab.core.address.InterfaceId;
import lnetlab.core.address.Nid;
import lnetlab.core.time.NamedTimes;
import lnetlab.core.time.Time;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.fault.FaultInfo;
import lnetlab.scenario.plan.Command;
import lnetlab.scenario.plan.OpTable;
import lnetlab.shrink.NodeSetup;
import lnetlab.shrink.RealNodeResult;
import org.jspecify.annotations.Nullable;

/** The part of a ticket that is run on real nodes: the set-up, the steps and the result. */
record RealNodeScript(Scenario real, Violation violation, @Nullable Overrides against) {
  /** The node on which {@code lst} runs. */
  private static final int CONSOLE = 0;

  private static final int LARGEST_BULK = 1 << 20;

  /** Something that is done at a time. */
  private record Step(int node, long time, String line) {}

  String markdown() {
    List<Step> steps = steps();
    List<String> parts =
        new ArrayList<>(
            List.of(
                whatWasRun(),
                "### Set up",
                "Run these as root, with no Lustre module loaded. Give each device its address first, or put your own names and addresses in their place throughout."));
    forEachNode(node -> parts.add(block(node, setupOf(node))));
    if (!selftests().isEmpty()) {
      parts.add("Once all are up, prepare the traffic. Keep this shell for the later steps.");
      parts.add(block(CONSOLE, session()));
    }
    parts.add("### Steps");
    parts.add(
        "Start these on all nodes at the same moment, straight after the set-up."
            + (steps.stream().anyMatch(step -> step.time() % Time.SECOND != 0)
                ? " A time with a fraction could not be rounded, so it may take many tries to hit."
                : ""));
    forEachNode(
        node -> {
          List<Step> own = steps.stream().filter(step -> step.node() == node).toList();
          if (!own.isEmpty()) {
            parts.add(block(node, timed(own)));
          }
        });
    parts.add("### Result");
    parts.addAll(
        RealNodeResult.of(real, violation, against)
            .map(this::shown)
            .orElseGet(this::fromTheSource));
    return String.join("\n\n", parts);
  }

  private String whatWasRun() {
    return "lnetlab ran the `lnetctl` and `lctl` lines on its model, at these times, and got the same finding. `"
        + Ticket.COMMANDS_FILE
        + "` is that run."
        + (real.faults().isEmpty() ? "" : " There, `ip link` is a `link-down` fault.")
        + (real.commands().stream().anyMatch(NodeSetup::isPartOfOne)
            ? ""
            : " Its nodes boot with their configuration, since the finding did not show after the set-up below. So it depends on timing.")
        + (selftests().isEmpty()
            ? ""
            : " It has transfers of its own in place of `lst`, whose requests meet the same faults and may get in the way.")
        + (selftests().stream().allMatch(source -> source.plan().addressing().match())
            ? ""
            : " The finding also needs a transfer that matches no buffer. `lst` makes one only once its request has timed out.");
  }

  private List<String> setupOf(int node) {
    NodeSetup setup = new NodeSetup(real.plans().get(node));
    List<Nid> nids = real.nodes().nids(node);
    return Stream.of(
            nids.stream()
                .map(nid -> "# " + Devices.nameOf(nid, nids) + " has the address " + nid.host()),
            setup.modprobeLines().stream(),
            setup.lnetctlLines().stream(),
            Stream.of("modprobe lnet_selftest").filter(unused -> !selftests().isEmpty()))
        .flatMap(each -> each)
        .toList();
  }

  private List<OpTable.Source> selftests() {
    return real.ops().sources().stream()
        .filter(source -> !RealNodeResult.isSinglePing(source))
        .toList();
  }

  private List<String> session() {
    List<String> lines =
        new ArrayList<>(List.of("export LST_SESSION=$$", "lst new_session --timeout 3600 finding"));
    forEachNode(node -> lines.add("lst add_group node" + node + " " + real.nodes().nid(node)));
    for (OpTable.Source source : selftests()) {
      StreamPlan plan = source.plan();
      // A selftest's server makes the transfer, as Lustre's does.
      boolean byServer = plan.kind() == OpKind.GET || plan.kind() == OpKind.PUT;
      String test =
          plan.kind() == OpKind.PING
              ? "ping"
              : "brw %s check=full size=%d"
                  .formatted(
                      plan.kind() == OpKind.GET || plan.kind() == OpKind.WRITE ? "write" : "read",
                      Math.min(LARGEST_BULK, Math.max(1, (plan.maxSize() + 7) / 8) * 8));
      lines.add("lst add_batch batch" + plan.number());
      lines.add(
          "lst add_test --batch batch%d --loop %d --concurrency %d --from node%d --to node%d %s"
              .formatted(
                  plan.number(),
                  plan.count(),
                  plan.concurrency(),
                  byServer ? plan.target() : source.initiator(),
                  byServer ? source.initiator() : plan.target(),
                  test));
    }
    return lines;
  }

  private List<Step> steps() {
    NamedTimes times = real.namedTimes();
    List<Step> steps = new ArrayList<>();
    for (FaultInfo fault : real.faults()) {
      for (InterfaceId link :
          IntStream.of(fault.nodes())
              .boxed()
              .flatMap(real.nodes()::interfacesOf)
              .filter(fault.plan()::strikesLinkOf)
              .toList()) {
        int node = link.node();
        String line =
            "ip link set "
                + Devices.nameOf(real.nodes().directory().nidOf(link), real.nodes().nids(node));
        steps.add(new Step(node, times.timeOf(fault.span().at()), line + " down"));
        steps.add(new Step(node, times.timeOf(fault.span().until()), line + " up"));
      }
    }
    for (Command command : real.commands()) {
      if (!NodeSetup.isPartOfOne(command)) {
        steps.add(
            new Step(
                command.node(),
                times.timeOf(command.plan().at()),
                CommandLine.forShell(command.plan().line())));
      }
    }
    for (OpTable.Source source : real.ops().sources()) {
      long at = times.timeOf(source.plan().at());
      steps.add(
          RealNodeResult.isSinglePing(source)
              ? new Step(source.initiator(), at, RealNodeResult.lineOf(source, real))
              : new Step(CONSOLE, at, "lst run batch" + source.plan().number()));
    }
    return steps.stream()
        .filter(step -> step.time() != Time.NEVER)
        .sorted(Comparator.comparingLong(Step::time))
        .toList();
  }

  /** What waits for another node runs in the background, so that the next step is on time. */
  private static List<String> timed(List<Step> steps) {
    List<String> lines = new ArrayList<>();
    long now = 0;
    for (Step step : steps) {
      if (step.time() > now || lines.isEmpty()) {
        if (step.time() > now) {
          lines.add("sleep " + seconds(step.time() - now));
        }
        lines.add("# at " + seconds(step.time()) + " s");
        now = step.time();
      }
      lines.add(
          step.line()
              + (step.line().matches("(lnetctl|lctl) (ping|discover) .*|lst run .*") ? " &" : ""));
    }
    return lines;
  }

  private List<String> shown(RealNodeResult result) {
    return List.of(
        against == null
            ? "Run this at " + seconds(result.at()) + " s, or some minutes later."
            : "Look at what this step at " + seconds(result.at()) + " s prints.",
        block(result.node(), List.of(result.line())),
        "A sound node prints:",
        Markdown.fenced("text", result.sound()),
        "A broken node prints:",
        Markdown.fenced("text", result.broken()));
  }

  /** No modelled command shows these, so the lines are those of Lustre's source. */
  private List<String> fromTheSource() {
    int node = Math.max(0, violation.node());
    return switch (violation.kind()) {
      case LBUG ->
          List.of(
              block(node, List.of("dmesg | grep LBUG")),
              "A sound node prints nothing. A broken one prints a line that ends in `LBUG`, or has panicked.");
      case CORRUPTION, MISDELIVERY ->
          List.of(
              block(node, List.of("dmesg | grep 'is corrupted'")),
              "A sound node prints nothing. A broken one prints `Bulk data from NID is corrupted!`, with the NID of its peer.");
      default ->
          selftests().isEmpty()
              ? List.of(
                  block(node, List.of("jobs; lnetctl stats show | grep msgs_alloc")),
                  "Some minutes after the last step, a sound node has no job left and prints `msgs_alloc: 0`. lnetlab found no command whose output differs on a broken one in its model.")
              : List.of(
                  block(
                      CONSOLE,
                      List.of(
                          "lst show_error "
                              + IntStream.range(0, real.nodes().size())
                                  .mapToObj(each -> "node" + each)
                                  .collect(Collectors.joining(" ")),
                          "lst query "
                              + "batch"
                              + selftests().get(selftests().size() - 1).plan().number())),
                  "With sound nodes, no node has errors and the batch is idle. With a broken one, a node has errors, or the batch never ends.");
    };
  }

  private String block(int node, List<String> lines) {
    return "On "
        + Markdown.escaped(real.nodes().name(node))
        + " ("
        + real.nodes().nid(node)
        + "):\n\n"
        + Markdown.fenced("sh", String.join("\n", lines));
  }

  private void forEachNode(IntConsumer action) {
    IntStream.range(0, real.nodes().size()).forEach(action);
  }

  private static String seconds(long time) {
    return Time.seconds(time).stripTrailingZeros().toPlainString();
  }
}
