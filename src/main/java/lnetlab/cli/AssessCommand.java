package lnetlab.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import lnetlab.engine.assess.AssessmentPlan;
import lnetlab.engine.assess.Assessor;
import lnetlab.io.OutFolder;
import lnetlab.output.publish.AssessmentReport;
import lnetlab.result.Assessment;
import lnetlab.result.Impact;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "assess",
    description =
        "Fails each router, server, link and switch of a site in turn, and tells what jobs would see.")
final class AssessCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "SCENARIO",
      description = "A site with its workload, such as 'import' writes.")
  private Path file;

  @Option(
      names = "--outage",
      paramLabel = "LENGTH",
      split = ",",
      description = "How long each part is away. Default: 30s,10m.")
  private List<Duration> outages = new ArrayList<>();

  @Option(
      names = "--tolerate",
      paramLabel = "IMPACT",
      description = "Exits with 1 if an outage is worse: none, delayed or failed. Default: failed.")
  private Impact tolerated = Impact.FAILED;

  @Mixin private ShareOptions share;
  @Mixin private OverrideOptions overrides;
  @Mixin private OutputOptions output;
  @Mixin private JunitOption junit;

  @Override
  public Integer call() {
    AssessmentPlan plan =
        AssessmentPlan.of(
            overrides.load(file),
            outages.isEmpty()
                ? AssessmentPlan.USUAL_LENGTHS
                : outages.stream().map(Duration::toNanos).toList());
    junit.check(output, List.of(file));
    try (OutFolder folder = output.claim(plan.site().name() + "-assess", List.of(file));
        ProgressDisplay progress = new ProgressDisplay(spec.commandLine().getErr())) {
      Assessment found =
          new Assessor(plan, progress).run(share.index(), share.shards(), share.threads());
      AssessmentReport.Shard shard =
          share.isSharded()
              ? new AssessmentReport.Shard(
                  share.index(),
                  share.shards(),
                  file.toString(),
                  plan.site().document().toYaml(),
                  plan.lengths(),
                  tolerated,
                  found)
              : null;
      return new ResultPrinter(spec.commandLine(), folder, progress, output.json(), junit)
          .publish(
              AssessmentReport.write(
                  plan, found, tolerated, shard, share.threads(), folder, progress));
    }
  }
}
