package lnetlab.testing;

import java.util.List;
import lnetlab.core.state.Dice;

/** Scenarios made up from a seed. */
public final class Generated {
  private Generated() {}

  /** Any mix of operations on a healthy fabric. */
  public static Lab healthy(long seed) {
    return healthy(seed, "1@kfi");
  }

  public static Lab healthy(long seed, String firstNid) {
    Dice dice = new Dice(seed);
    int nodes = 2 + dice.below(2);
    StringBuilder yaml =
        new StringBuilder(
            "seed: "
                + seed
                + "\ndriver: {release: "
                + dice.pick(Lab.releases())
                + ", peer_credits: "
                + (1 + dice.below(16))
                + "}\n");
    yaml.append(
        "fabric: {members: "
            + (1 + dice.below(2))
            + "}\nnodes:\n  n: {nid: "
            + firstNid
            + ", count: "
            + nodes
            + ", endpoints: 2}\nworkload:\n");
    for (int entry = 2 + dice.below(4); entry > 0; entry--) {
      int from = dice.below(nodes);
      String op =
          dice.pick(
              List.of(
                  "get",
                  "get",
                  "get, match: false",
                  "put",
                  "put, ack: true",
                  "put, match: false",
                  "write",
                  "read"));
      yaml.append(
          "  - {op: "
              + op
              + ", at: "
              + dice.below(3) * dice.below(20)
              + "us, from: n-"
              + from
              + ", to: n-"
              + (from + 1 + dice.below(nodes - 1)) % nodes
              + ", endpoint: "
              + dice.below(2)
              + ", size: "
              + dice.pick(List.of("1MiB", "1MiB", "256B", "[1B, 8KiB]"))
              + dice.pick(List.of("", ", count: 6, concurrency: 3", ", count: 4, every: 70s"))
              + "}\n");
    }
    return Lab.of(yaml.toString());
  }

  /** The same under every kind of fault, with jitter and a bandwidth limit now and then. */
  public static Lab chaotic(long seed) {
    Lab lab = healthy(seed).set("chaos={max_faults: 8}");
    return seed % 2 == 0 ? lab : lab.set("fabric.jitter=15us", "fabric.bandwidth=10GB/s");
  }

  /**
   * The same on a net of this type with IP addresses, under the faults that any driver can meet.
   */
  public static Lab chaotic(long seed, String net) {
    Lab lab =
        healthy(seed, "10.0.0.1@" + net)
            .set("chaos={max_faults: 8, kinds: [delay, drop, partition, pause, power-off]}");
    return seed % 2 == 0 ? lab : lab.set("fabric.jitter=15us", "fabric.bandwidth=10GB/s");
  }
}
