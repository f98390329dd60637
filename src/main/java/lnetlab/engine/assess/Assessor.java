package lnetlab.engine.assess;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lnetlab.core.time.Time;
import lnetlab.engine.run.Outcome;
import lnetlab.engine.search.Workers;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Brackets;
import lnetlab.io.Names;
import lnetlab.io.Progress;
import lnetlab.io.Units;
import lnetlab.result.Assessment;
import lnetlab.result.Counter;
import lnetlab.result.Impact;
import lnetlab.result.Result;
import lnetlab.scenario.plan.NodeTable;

/** Makes the runs of an assessment, or of one shard of it, on several threads. */
public final class Assessor {
  /** About how many runs it takes to follow up an outage that fails jobs. */
  private static final int FOLLOW_UP_RUNS = 10;

  /**
   * An outage that fails nothing by this length seldom does later, which helps to guess the work.
   */
  private static final long OFTEN_EVICTS = 2 * Time.MINUTE;

  private record Job(SitePart part, long length, List<Long> instants) {}

  private record Attempt(Job job, long at) {}

  /**
   * @param cause of its first eviction, or empty
   */
  record Trial(Assessment.Outage outage, long firstEviction, String cause) {}

  private final AssessmentPlan plan;
  private final Progress progress;
  private final Instants traffic;
  private final AtomicLong done = new AtomicLong();
  private final AtomicLong expected = new AtomicLong();

  public Assessor(AssessmentPlan plan, Progress progress) {
    this.plan = plan;
    this.progress = progress;
    traffic = new Instants(plan.site());
  }

  /**
   * A shard takes the outages whose numbers leave this remainder. They come in the order of those
   * numbers.
   */
  public Assessment run(int shard, int shards, int askedThreads) {
    int threads = plan.fitting(askedThreads);
    Result healthy = Sim.run(plan.site(), List.of(traffic), progress).ifStarted().result();
    List<SitePart> parts = SitePart.of(plan.site(), traffic);
    long longest = plan.longest();
    List<Job> all =
        plan.lengths().stream()
            .flatMap(
                length ->
                    parts.stream()
                        .map(part -> new Job(part, length, traffic.on(part.links(), longest))))
            .toList();
    List<Job> own =
        IntStream.range(0, all.size()).filter(i -> i % shards == shard).mapToObj(all::get).toList();
    List<Attempt> attempts =
        own.stream().flatMap(job -> job.instants.stream().map(at -> new Attempt(job, at))).toList();
    expected.set(
        attempts.size()
            + FOLLOW_UP_RUNS * own.stream().filter(job -> job.length > OFTEN_EVICTS).count() / 2);
    Iterator<Trial> trials = Workers.map(attempts, threads, this::attempt).iterator();
    List<List<Trial>> byJob =
        own.stream()
            .map(
                job ->
                    job.instants.stream()
                        .map(at -> trials.next())
                        .sorted(Comparator.comparing(Trial::outage, Assessment.WORST_FIRST))
                        .toList())
            .toList();
    expected.set(
        done.get()
            + FOLLOW_UP_RUNS
                * byJob.stream()
                    .filter(each -> each.get(0).outage.impact() == Impact.FAILED)
                    .count());
    Assessment.Baseline baseline =
        new Assessment.Baseline(
            requireNonNull(healthy.impact()),
            healthy.totals().operations(),
            requireNonNull(healthy.latency()).max());
    FollowUp followUp = new FollowUp(plan, traffic, this::count);
    List<Assessment.Outage> outages =
        Workers.map(
            byJob,
            threads,
            each -> baseline.impact() == Impact.FAILED ? each.get(0).outage : followUp.of(each));
    return new Assessment(
        Assessment.FORMAT,
        plan.site().name(),
        baseline,
        outages,
        warnings(healthy, parts, longest));
  }

  private void count() {
    long now = done.incrementAndGet();
    progress.report("Assessing", now, Math.max(now + 1, expected.get()));
  }

  private Trial attempt(Attempt attempt) {
    SitePart part = attempt.job.part;
    long length = attempt.job.length;
    OutageWatch watch = new OutageWatch(plan.site(), attempt.at, attempt.at + length);
    Outcome outcome =
        Sim.run(
            plan.with(part.kind(), part.target(), attempt.at, length),
            List.of(watch),
            Progress.NONE);
    count();
    Result result = outcome.result();
    NodeTable nodes = plan.site().nodes();
    Set<String> evicted =
        result.evictions().stream().map(Result.Eviction::client).collect(Collectors.toSet());
    return new Trial(
        new Assessment.Outage(
            part.kind(),
            part.target(),
            part.alike(),
            part.role(),
            Time.seconds(length),
            Time.seconds(attempt.at),
            requireNonNull(result.impact()),
            result.verdict(),
            requireNonNull(result.latency()).max(),
            result.totals().lost(),
            result.count(Counter.EVICTIONS),
            watch.felt(),
            IntStream.range(0, nodes.size())
                .filter(node -> outcome.setbacks().of(node).isPresent())
                .mapToObj(nodes::name)
                .toList(),
            IntStream.range(0, nodes.size())
                .filter(
                    node -> outcome.setbacks().of(node).filter(own -> own.lost() > 0).isPresent())
                .mapToObj(nodes::name)
                .toList(),
            watch.cutOff().mapToObj(nodes::name).toList(),
            IntStream.range(0, nodes.size())
                .mapToObj(nodes::name)
                .filter(evicted::contains)
                .toList(),
            null,
            null,
            null),
        watch.firstEviction(),
        result.evictions().isEmpty() ? "" : result.evictions().get(0).cause());
  }

  private List<String> warnings(Result healthy, List<SitePart> parts, long longest) {
    List<String> warnings = new ArrayList<>();
    if (healthy.impact() != Impact.NONE) {
      warnings.add(
          "operations %s even with no fault, so every row shows that too; 'lnetlab run' tells why"
              .formatted(healthy.impact() == Impact.FAILED ? "fail" : "wait a second or more"));
    }
    if (!plan.given().faults().isEmpty()) {
      warnings.add("the scenario's own faults are left out");
    }
    if (plan.site().file().until() != null) {
      warnings.add("'until' ends each run, so what still waits then counts as failed");
    }
    if (parts.stream()
        .anyMatch(
            part ->
                traffic.on(part.links(), longest).get(0) + longest * 3 / 4 > traffic.lastStart())) {
      warnings.add(
          "the workload starts its last operation at %s, so it does not last through an outage of %s, which may do more harm than is shown"
              .formatted(Units.formatTime(traffic.lastStart()), Units.formatTime(longest)));
    }
    List<String> idle =
        parts.stream()
            .filter(part -> plan.site().hasSites() && !traffic.carryAny(part.links()))
            .flatMap(part -> Brackets.folded(part.alike()).stream())
            .toList();
    if (!idle.isEmpty()) {
      warnings.add(
          "no operation uses " + Names.some(idle) + ", so little is known of what that loss does");
    }
    if (!plan.site().hasFileIo()) {
      warnings.add(
          "the workload has no file I/O, so nothing is resent above LNet and nobody can be evicted; import the site with --servers");
    }
    warnings.addAll(healthy.warnings());
    return warnings;
  }
}
