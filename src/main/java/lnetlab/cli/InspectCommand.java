package lnetlab.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import lnetlab.io.Json;
import lnetlab.io.OutFolder;
import lnetlab.net.NodeSet;
import lnetlab.output.inspect.Inspection;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.plan.NodeTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "inspect",
    description = "Shows each node's peers, keys, transactions, health and routes at one moment.")
final class InspectCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", description = "A YAML or JSON file.")
  private Path file;

  @Option(
      names = "--at",
      paramLabel = "TIME|OP:EVENT",
      description = "Such as 135s or first:timed-out. Default: the end of the run.")
  private String moment = "end";

  @Option(
      names = "--node",
      paramLabel = "NAME",
      description = "Only this node or group. Repeat it for more.")
  private List<String> names = new ArrayList<>();

  @Mixin private OverrideOptions overrides;

  @Mixin private OutputOptions output;

  @Override
  public Integer call() {
    Scenario scenario = overrides.load(file);
    int[] nodes = chosen(scenario.nodes());
    try (OutFolder folder =
        output.hasFolder() ? output.claim(scenario.name(), List.of(file)) : null) {
      Inspection inspection =
          OptionText.read(spec, "--at", moment, at -> Inspection.of(scenario, at, nodes));
      String json = Json.pretty(inspection);
      if (folder != null) {
        folder.write("inspection.json", json);
        folder.commit();
      }
      spec.commandLine().getOut().print(output.json() ? json : inspection.text());
      return Exit.AS_EXPECTED;
    }
  }

  private int[] chosen(NodeTable table) {
    List<NodeSet> sets =
        names.stream().map(name -> OptionText.read(spec, "--node", name, table::named)).toList();
    return IntStream.range(0, table.size())
        .filter(node -> sets.isEmpty() || sets.stream().anyMatch(set -> set.contains(node)))
        .toArray();
  }
}
