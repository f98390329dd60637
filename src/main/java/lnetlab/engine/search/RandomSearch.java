package lnetlab.engine.search;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import lnetlab.io.Progress;
import lnetlab.scenario.Scenario;

/**
 * Random runs on several threads. Runs are numbered, and guided within fixed groups, so what a
 * number of runs finds depends on neither threads nor shards.
 *
 * @param shard this search takes the groups whose number is this, modulo {@code shards}
 */
public record RandomSearch(long runs, int shard, int shards, int threads) {
  public Search run(Scenario scenario, BooleanSupplier outOfTime, Progress progress) {
    SearchSpace space = SearchSpace.of(scenario);
    Candidates candidates = new Candidates();
    AtomicLong nextGroup = new AtomicLong(shard % shards);
    AtomicLong done = new AtomicLong();
    AtomicLong steps = new AtomicLong();
    AtomicLong cutShort = new AtomicLong();
    Supplier<Coverage> worker =
        () -> {
          Coverage coverage = new Coverage();
          for (long group = nextGroup.getAndAdd(shards);
              group * RunGroup.SIZE < runs && !outOfTime.getAsBoolean();
              group = nextGroup.getAndAdd(shards)) {
            // Long-lived counters of two threads can end up on one cache line.
            Coverage ofGroup = new Coverage();
            RunGroup members = new RunGroup(space, group, ofGroup);
            long total =
                done.addAndGet(
                    members.run(
                        (int) Math.min(RunGroup.SIZE, runs - group * RunGroup.SIZE),
                        outOfTime,
                        candidates));
            coverage.addAll(ofGroup);
            steps.addAndGet(members.walk().steps());
            cutShort.addAndGet(members.walk().cutShort());
            progress.report(
                "Runs", total, runs == Long.MAX_VALUE ? -1 : Math.max(total, runs / shards));
          }
          return coverage;
        };
    Coverage all = new Coverage();
    Workers.map(Collections.nCopies(threads, worker), threads, Supplier::get).forEach(all::addAll);
    return new Search(
        false,
        done.get(),
        0,
        0,
        steps.get(),
        all.operations,
        cutShort.get(),
        null,
        all.list(space.scenario(), true),
        all.list(space.scenario(), false),
        all.fixes(space),
        candidates.toList(),
        Set.of());
  }
}
