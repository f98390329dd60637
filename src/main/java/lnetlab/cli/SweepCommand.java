package lnetlab.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import lnetlab.engine.sweep.CellTally;
import lnetlab.engine.sweep.Seeds;
import lnetlab.engine.sweep.SweepPlan;
import lnetlab.engine.sweep.SweepRunner;
import lnetlab.engine.sweep.SweepSums;
import lnetlab.engine.sweep.Varied;
import lnetlab.io.OutFolder;
import lnetlab.output.publish.SweepReport;
import lnetlab.scenario.yaml.Document;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "sweep",
    description = "Runs a scenario for many seeds and settings, and compares the settings.")
final class SweepCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", description = "A YAML or JSON file.")
  private Path file;

  @Option(
      names = "--seeds",
      paramLabel = "RANGES",
      description = "Such as 1-200 or 3,7,10-20. Default: the scenario's own seed.")
  private @Nullable String seeds;

  @Option(
      names = "--vary",
      paramLabel = "PATH=A,B",
      description = "Gives a path each of these values, as --set would. Repeat it for a grid.")
  private List<String> varied = new ArrayList<>();

  @Mixin private ExpectOption expect;

  @Mixin private ShareOptions share;

  @Mixin private OverrideOptions overrides;

  @Mixin private OutputOptions output;

  @Mixin private JunitOption junit;

  @Override
  public Integer call() {
    SweepPlan plan = readPlan();
    junit.check(output, List.of(file));
    try (OutFolder folder = output.claim(plan.check().name() + "-sweep", List.of(file));
        Interruption interruption = Interruption.finishing(folder);
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      List<CellTally.Sum> sums =
          new SweepRunner(plan, share.index(), share.shards(), progress)
              .run(share.threads(), interruption::hasHappened);
      return new ResultPrinter(spec.commandLine(), folder, progress, output.json(), junit)
          .publish(
              SweepReport.write(
                  new SweepSums(plan, sums),
                  share.isSharded()
                      ? new SweepReport.Shard(
                          share.index(),
                          share.shards(),
                          file.toString(),
                          SweepReport.Recipe.of(plan),
                          sums)
                      : null,
                  share.threads(),
                  interruption::hasHappened,
                  folder,
                  progress));
    }
  }

  private SweepPlan readPlan() {
    if (seeds != null && overrides.overrides().seed() != null) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "--seed and --seeds both give the seeds; keep one");
    }
    List<Varied> paths =
        varied.stream().map(each -> OptionText.read(spec, "--vary", each, Varied::parse)).toList();
    Seeds given = seeds == null ? null : OptionText.read(spec, "--seeds", seeds, Seeds::parse);
    return SweepPlan.of(Document.read(file), overrides.overrides(), given, paths, expect.isKept());
  }
}
