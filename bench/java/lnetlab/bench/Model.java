package lnetlab.bench;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.DoubleStream;
import lnetlab.engine.search.ExhaustiveSearch;
import lnetlab.engine.search.RandomSearch;
import lnetlab.engine.sim.Sim;
import lnetlab.io.Progress;
import lnetlab.release.Release;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;

/** The speed of sim and of the two searches. */
public final class Model {
  private static final int GETS = 1 << 20;
  private static final int HOPS = 2;
  private static final int RUNS = 500_000;
  private static final OperatingSystemMXBean SYSTEM =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  private Model() {}

  public static void main(String[] args) {
    Scenario threeGets =
        Scenario.load(Path.of("scenarios/search/three-gets.yaml"))
            .with(Overrides.release(Release.V2_16_0));
    switch (args[0]) {
      case "sim" -> {
        int pairs = Integer.parseInt(args[1]);
        Scenario scenario = pairs(pairs, "workload.0.count=" + GETS / pairs);
        System.out.println(perCpuSecond(() -> Sim.run(scenario).result().totals().succeeded()));
      }
      case "routed" -> {
        Scenario scenario = Scenario.load(Path.of("bench/routed.yaml"));
        System.out.println(
            perCpuSecond(() -> HOPS * Sim.run(scenario).result().totals().succeeded()));
      }
      case "exhaustive" -> System.out.println(perCpuSecond(() -> transitions(threeGets, 1)));
      case "exhaustive-threads" ->
          System.out.println(
              rate(() -> transitions(threeGets, Integer.parseInt(args[1])), System::nanoTime));
      case "random" ->
          System.out.println(
              perCpuSecond(
                  () ->
                      new RandomSearch(RUNS, 0, 1, 1)
                          .run(threeGets, () -> false, Progress.NONE)
                          .operations()));
      case "threads" -> System.out.println(runsASecond(threeGets, Integer.parseInt(args[1])));
      default -> throw new IllegalArgumentException("there is no benchmark " + args[0]);
    }
  }

  static Scenario pairs(int pairs, String... more) {
    return Scenario.load(Path.of("bench/peers/pairs.yaml"))
        .with(setting("nodes.server.count=" + pairs, "nodes.client.count=" + pairs))
        .with(setting(more));
  }

  private static Overrides setting(String... assignments) {
    return new Overrides(null, List.of(), List.of(), null, List.of(assignments));
  }

  private static long transitions(Scenario scenario, int threads) {
    ExhaustiveSearch.Means means = new ExhaustiveSearch.Means(threads, () -> false, Long.MAX_VALUE);
    return new ExhaustiveSearch(scenario, true, means, Progress.NONE).run().transitions();
  }

  private static double runsASecond(Scenario scenario, int threads) {
    return rate(
        () ->
            new RandomSearch(RUNS, 0, 1, threads).run(scenario, () -> false, Progress.NONE).runs(),
        System::nanoTime);
  }

  /** The whole process's CPU time, so the garbage collector's counts too. */
  private static double perCpuSecond(LongSupplier work) {
    return rate(work, SYSTEM::getProcessCpuTime);
  }

  /** The median of three rounds, after one that warms the JIT. */
  private static double rate(LongSupplier work, LongSupplier nanos) {
    return DoubleStream.generate(
            () -> {
              long start = nanos.getAsLong();
              return work.getAsLong() * 1e9 / (nanos.getAsLong() - start);
            })
        .limit(4)
        .skip(1)
        .sorted()
        .toArray()[1];
  }
}
