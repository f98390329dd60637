package lnetlab.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import lnetlab.io.BadInput;
import lnetlab.io.Json;
import lnetlab.io.Names;
import lnetlab.scenario.Scenario;
import lnetlab.scenario.WorkloadStart;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "validate", description = "Checks scenario files without running them.")
final class ValidateCommand implements Callable<Integer> {
  private record Checked(
      String file,
      boolean valid,
      List<String> errors,
      @Nullable String summary,
      List<String> warnings) {}

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", arity = "1..*", description = "YAML or JSON files.")
  private List<Path> files;

  @Mixin private OverrideOptions overrides;

  @Option(names = "--json", description = "Makes standard output one JSON document.")
  private boolean json;

  @Override
  public Integer call() {
    List<Checked> checked = files.stream().map(this::check).toList();
    for (Checked file : checked) {
      file.errors().forEach(spec.commandLine().getErr()::println);
      file.warnings()
          .forEach(
              warning ->
                  spec.commandLine().getErr().println(file.file() + ": warning: " + warning));
      if (file.valid() && !json) {
        spec.commandLine().getOut().println(file.file() + ": valid; " + file.summary());
      }
    }
    if (json) {
      spec.commandLine().getOut().print(Json.pretty(Map.of("files", checked)));
    }
    return checked.stream().allMatch(Checked::valid) ? Exit.AS_EXPECTED : Exit.BAD_INPUT;
  }

  private Checked check(Path file) {
    try {
      Scenario scenario = overrides.load(file);
      return new Checked(
          file.toString(),
          true,
          List.of(),
          Names.count(scenario.nodes().size(), "node")
              + ", "
              + scenario.ops().counted()
              + ", "
              + Names.count(scenario.faults().size(), "fault")
              + (scenario.commands().isEmpty()
                  ? ""
                  : ", " + Names.count(scenario.commands().size(), "command")),
          Stream.concat(WorkloadStart.obstacle(scenario).stream(), scenario.warnings().stream())
              .toList());
    } catch (BadInput bad) {
      return new Checked(
          file.toString(),
          false,
          String.valueOf(bad.getMessage()).lines().toList(),
          null,
          List.of());
    }
  }
}
