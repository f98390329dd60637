package lnetlab.bench;

import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.engine.cluster.LocalCluster;
import lnetlab.engine.cluster.actor.Logging;
import lnetlab.io.Progress;
import lnetlab.scenario.Overrides;
import lnetlab.scenario.Scenario;

/**
 * Packets per CPU-second of all the JVMs of a cluster, once they are warm. It takes a folder for
 * logs, the number of pairs, and the GETs in flight on each. It is also built against earlier
 * commits.
 */
public final class Throughput implements History {
  private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warm", 40));
  private static final Duration MEASURED = Duration.ofSeconds(Long.getLong("measured", 20));

  private long started;
  private long packets;
  private long cpuAtStart;

  /** It has no {@code Override}, since earlier commits made every fact. */
  public boolean wantsDetail() {
    return false;
  }

  @Override
  public void add(long time, int node, Fact fact) {
    if (!fact.getClass().getName().endsWith("$PacketPosted")) {
      return;
    }
    long now = System.nanoTime();
    started = started == 0 ? now : started;
    if (now - started > WARM_UP.toNanos() && packets++ == 0) {
      cpuAtStart = cpuNanos();
    }
    if (now - started > WARM_UP.plus(MEASURED).toNanos()) {
      System.out.println(packets * 1e9 / (cpuNanos() - cpuAtStart));
      System.exit(0);
    }
  }

  private static long cpuNanos() {
    return Stream.concat(Stream.of(ProcessHandle.current()), ProcessHandle.current().descendants())
        .mapToLong(jvm -> jvm.info().totalCpuDuration().orElseThrow().toNanos())
        .sum();
  }

  public static void main(String[] args) {
    Logging.sendTo(OutputStream.nullOutputStream());
    List<String> settings =
        List.of(
            "nodes.server.count=" + args[1],
            "nodes.client.count=" + args[1],
            "workload.0.count=100000000",
            "workload.0.concurrency=" + args[2],
            "driver.peer_credits=" + args[2],
            "fabric={latency: 10us}");
    LocalCluster.run(
        Scenario.load(Path.of("bench/peers/pairs.yaml"))
            .with(new Overrides(null, List.of(), List.of(), null, settings)),
        Path.of(args[0]),
        LocalCluster.USUAL_PATIENCE,
        List.of(new Throughput()),
        Progress.NONE);
  }
}
