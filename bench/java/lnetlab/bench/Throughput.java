package lnetlab.bench;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import lnetlab.core.history.Fact;
import lnetlab.core.history.History;
import lnetlab.engine.cluster.LocalCluster;
import lnetlab.engine.cluster.actor.Logging;
import lnetlab.io.Progress;
import lnetlab.nic.NicFact;

/** Packets and acknowledgements a second on the cluster engine, once its JVMs are warm. */
public final class Throughput implements History {
  private long messages;
  private long started;

  @Override
  public void add(long time, int node, Fact fact) {
    if (!(fact instanceof NicFact.PacketPosted)) {
      return;
    }
    long now = System.nanoTime();
    started = started == 0 ? now : started;
    // On a healthy fabric, each packet has one acknowledgement.
    messages += now - started > Relay.WARM_UP.toNanos() ? 2 : 0;
    if (now - started > Relay.WARM_UP.plus(Relay.MEASURED).toNanos()) {
      System.out.println(messages / Relay.MEASURED.toSeconds());
      System.exit(0);
    }
  }

  public static void main(String[] args) {
    Logging.sendTo(OutputStream.nullOutputStream());
    LocalCluster.run(
        Model.pairs(
            Integer.parseInt(args[1]),
            "workload.0.count=100000000",
            "workload.0.concurrency=" + Relay.IN_FLIGHT,
            "driver.peer_credits=" + Relay.IN_FLIGHT,
            "fabric={latency: 10us}"),
        Path.of(args[0]),
        LocalCluster.USUAL_PATIENCE,
        List.of(new Throughput()),
        Progress.NONE);
  }
}
