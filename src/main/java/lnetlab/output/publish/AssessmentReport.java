package lnetlab.output.publish;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lnetlab.engine.assess.AssessmentPlan;
import lnetlab.engine.search.Workers;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Json;
import lnetlab.io.JunitReport;
import lnetlab.io.OutFolder;
import lnetlab.io.Progress;
import lnetlab.output.AssessmentSummary;
import lnetlab.output.report.AssessmentPage;
import lnetlab.output.report.RunReport;
import lnetlab.result.Assessment;
import lnetlab.result.Impact;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;
import org.jspecify.annotations.Nullable;

/**
 * What {@code assess} and {@code merge} print and save, in the shape of {@code assessment.json}.
 *
 * @param shard what {@code merge} needs
 */
public record AssessmentReport(@JsonUnwrapped Assessment assessment, @Nullable Shard shard) {
  /** Which part of which assessment this was, and its outages in the order of their numbers. */
  public record Shard(
      int index,
      int of,
      String source,
      String scenario,
      List<Long> lengths,
      Impact tolerate,
      Assessment part) {}

  /** Joins the parts, which come by their index, as if one process had made them all. */
  public static Assessment merge(List<Assessment> parts) {
    Assessment first = parts.get(0);
    int rounds = parts.stream().mapToInt(part -> part.outages().size()).max().orElseThrow();
    return new Assessment(
        Assessment.FORMAT,
        first.scenario(),
        first.baseline(),
        IntStream.range(0, rounds)
            .boxed()
            .flatMap(
                round ->
                    parts.stream().flatMap(part -> part.outages().stream().skip(round).limit(1)))
            .toList(),
        first.warnings());
  }

  /** Writes its files, and gives what is left to print. Each outage's report takes one more run. */
  public static Publication write(
      AssessmentPlan plan,
      Assessment found,
      Impact tolerated,
      @Nullable Shard shard,
      int threads,
      OutFolder folder,
      Progress progress) {
    List<Assessment.Outage> ranked = found.ranked().outages();
    AtomicInteger done = new AtomicInteger();
    List<Assessment.Outage> outages =
        Workers.map(
            IntStream.range(0, ranked.size()).boxed().toList(),
            plan.fitting(threads),
            row -> {
              Assessment.Outage written =
                  write(plan, ranked.get(row), AssessmentPage.stemOf(row, ranked.get(row)), folder);
              progress.report("Writing reports", done.incrementAndGet(), ranked.size());
              return written;
            });
    Assessment whole =
        new Assessment(
            found.version(),
            found.scenario(),
            found.baseline(),
            outages,
            Stream.concat(
                    shard == null
                        ? Stream.empty()
                        : Stream.of(
                            "this is one shard of "
                                + shard.of()
                                + ", so it lacks the other outages; 'lnetlab merge' joins them"),
                    found.warnings().stream())
                .toList());
    String document = Json.pretty(new AssessmentReport(whole, shard));
    folder.write("scenario.yaml", plan.site().document().toYaml());
    folder.write("report.html", new AssessmentPage(whole, plan.site()).html());
    folder.write("assessment.json", document);
    List<JunitReport.Case> tests =
        outages.stream()
            .map(
                outage ->
                    new JunitReport.Case(
                        whole.scenario(),
                        AssessmentSummary.loss(outage),
                        outage.impact().isWorseThan(tolerated)
                            ? "it " + AssessmentSummary.effect(outage)
                            : null,
                        "It "
                            + AssessmentSummary.effect(outage)
                            + "\nIts run is "
                            + outage.scenario()))
            .toList();
    return new Publication(
        "lnetlab assess",
        tests,
        document,
        AssessmentSummary.of(whole)
            + "\nThe page is "
            + folder.path().resolve("report.html")
            + "\n",
        whole.warnings(),
        whole.isWithin(tolerated));
  }

  private static Assessment.Outage write(
      AssessmentPlan plan, Assessment.Outage outage, String stem, OutFolder folder) {
    Scenario scenario = plan.scenarioOf(outage);
    folder.write(stem + ".html", RunReport.html(Sim.run(scenario)));
    Assessment.Cure cure = outage.remedy();
    if (cure != null) {
      String spared = scenario.with(Overrides.assigning(cure.setting())).document().toYaml();
      cure =
          new Assessment.Cure(
              cure.setting(),
              cure.longestWait(),
              cure.cost(),
              folder.write(stem + "-spared.yaml", spared).toString());
    }
    return outage.with(
        outage.longestWithoutEviction(),
        cure,
        folder.write(stem + ".yaml", scenario.document().toYaml()).toString());
  }
}
