package lnetlab.bench;

import akka.actor.ActorSystem;
import akka.cluster.Cluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The seconds that some JVMs take to start and to be Up in one cluster, with Akka's defaults. */
public final class DefaultJoin {
  private DefaultJoin() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 1) {
      join(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
    }
    int seed = Peers.freePort();
    long start = System.nanoTime();
    List<Process> members = new ArrayList<>();
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      members.add(Peers.start(DefaultJoin.class, i == 0 ? seed : 0, seed));
    }
    for (Process member : members) {
      if (member.getInputStream().read() < 0) {
        throw new IOException("a member died before it was up");
      }
    }
    System.out.println((System.nanoTime() - start) / 1e9);
  }

  private static void join(int port, int seed) throws IOException {
    ActorSystem system =
        ActorSystem.create(
            "peer",
            Peers.config(
                "cluster",
                port,
                "akka.cluster.seed-nodes = [\"akka://peer@127.0.0.1:" + seed + "\"]"));
    Cluster.get(system).registerOnMemberUp((Runnable) () -> System.out.println("up"));
    Peers.liveAsLongAsParent();
  }
}
